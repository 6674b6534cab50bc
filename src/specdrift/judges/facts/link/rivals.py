"""The places that still have a value or a name which a change took from one place."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from math import log1p

from specdrift.code.parsed.declarations import declares
from specdrift.code.parsed.file import Site
from specdrift.judges.facts.change.changes import ParsedChange, TargetChange
from specdrift.judges.facts.change.events import Event
from specdrift.judges.facts.change.migrations import is_migration
from specdrift.judges.facts.change.product import is_incidental
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.place import OVERLAPS, defines, place_features
from specdrift.judges.facts.link.scores import Features, Weights, present, score
from specdrift.judges.facts.matching import (
    Match,
    folders_before,
    gives_default,
    match,
    names_key,
    path_parts,
)
from specdrift.judges.facts.occurrences import (
    echoes,
    identifiers,
    occurrences,
    occurrences_in,
    times_in,
)
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import QUALIFIERS, pieces, squash, stems

_MOST_USES = "the change takes most of its uses"
_COMPARED = 24  # places; with more, the first stand for the rest
_SENTENCE_START = r"(?:^(?:\W*+[\w.-]++\**:)?|\. |。)[^\w`]{0,40}(?:The )?"  # also after an ID
# As in "MUST expose `open()` (for reading), `close()` and ".
_OFFERS = (
    r"\b(?:define|declare|expose|offer|provide)s? (?:(?:an?|the) (?:[\w-]+ ){0,2})?"
    r"(?:`[^`]++`(?: \([^)]*\))?,? (?:and )?)*"
)
_TO_BE_USED = r"\b(be|is) (used|called|invoked)\b"


def fit(features: Features) -> float:
    """How well a place fits, by no weights, so that fitting them does not move any feature."""
    return sum([value if name in OVERLAPS else value / 2 for name, value in features.items()])


def rival_features(
    claim: ParsedClaim,
    fact: Fact,
    event: Event,
    own_fit: float,
    change: TargetChange,
    weights: Weights,
    least: float,
) -> Features:
    """Each place can only lower the score, so the search ends once that is under `least`."""
    old, whole = event.old, change.whole
    taken = max(0, whole.times_taken(fact.text))
    features = present({_MOST_USES: taken / (taken + 1)})
    # However common its word is, a command or a flag is gone with its definition.
    is_undefined = defines(fact, old)
    if fact.text and not is_undefined and score(features, weights) >= least:
        features |= present({"many files still have it": -log1p(change.after.count(fact.text))})
    left = _rivals(claim, fact, event, change)
    rivals = islice((s for s in left if not is_undefined or _may_offer(fact, s, whole)), _COMPARED)
    is_removed, leads = event.kind == "removed", []
    is_moved = is_declared = is_kept = is_in_source = is_called = is_offered = False
    trailing: Counter[str] = Counter()
    is_a_used_subject = old.is_name and not declares(old) and _is_the_subject(claim, fact)
    while score(features, weights) >= least and (rival := next(rivals, None)):
        is_new = whole.brought_in(rival)
        if not (old.is_name or is_undefined) and _depends_on(rival, event, fact, is_new):
            continue
        if not is_new and (name := _why_it_trails(rival, old)):
            trailing[name] += 1
            features = features | {name: -log1p(trailing[name])}
            continue
        lead = own_fit - fit(place_features(claim, fact, rival))
        if not is_new and lead >= 0 and _are_twins(fact, event, rival):
            continue
        is_moved |= is_new and not (lead > 0 and _is_set_anew(event))
        is_declared |= declares(rival) if rival.is_name else old.is_name
        is_kept |= rival.is_name and rival.file is event.hunk.new.file and declares(rival)
        is_offered |= _only_showed_a_flag(fact, event) and defines(fact, rival)
        is_called |= is_new and _is_called_in_its_place(fact, rival, event)
        is_in_source |= not rival.file.is_config
        leads.append(lead)
        lead = min(leads)
        ahead = max(min(lead, 1), 0)
        features = present(
            features
            | {
                _MOST_USES: taken / (taken + len(leads) + 1),
                "a place that is left fits nearly as well": ahead - 1,
                "a place that is left fits as well": -(lead <= 0),
                "its file still defines the name": -is_kept,
                "the command or flag has another definition": -is_undefined * (1 - ahead),
                "one use changed, and the sentence is about the definition": -(
                    is_offered or (is_declared and is_a_used_subject)
                ),
                "it moved into what its line now calls": -is_called,
                "a removed thing is still somewhere": -is_removed,
                "a config file leaves it to the source": -(
                    is_removed and old.file.is_config and is_in_source
                ),
                "a small change leaves it where it fits as well": -(lead <= 0 and whole.is_small),
                "a small change moves it": -(is_moved and whole.is_small),
            }
        )
    return features


def _why_it_trails(rival: Site, old: Site) -> str:
    """The feature for a place that follows the lost one, and may only have been overlooked."""
    if is_incidental(rival.file.path) and not is_incidental(old.file.path):
        return "a script, a sample or the like still has it"
    if old.is_name and rival.is_name and declares(old) and not declares(rival):
        return "its definition went, and a use is left"
    return ""


def _may_offer(fact: Fact, site: Site, change: ParsedChange) -> bool:
    """We cannot read every framework, so a new place may, as may a flag that is parsed by hand."""
    is_compared = site.use.role in ("comparison", "pattern", "")
    is_parsed = fact.kind == "flag" and site.text == fact.text and is_compared
    return defines(fact, site) or change.brought_in(site) or is_parsed


def _is_set_anew(event: Event) -> bool:
    """Whether its place is still there, and has another value."""
    old, new = event.old, event.new
    is_rebound = new and old.use.whole and new.use.whole and old.use.label == new.use.label
    return bool(is_rebound and event.kind == "replaced") or event.hunk.only_swaps_values


def _only_showed_a_flag(fact: Fact, event: Event) -> bool:
    """Whether a text that had it, such as a sample command line, was deleted whole."""
    old = event.old
    is_shown = fact.kind == "flag" and " " in (old.text or "") and not defines(fact, old)
    return is_shown and not event.hunk.new.lines


def _is_the_subject(claim: ParsedClaim, fact: Fact) -> bool:
    """Whether the sentence says what the named thing does, and not who must use it."""
    first = claim.stated.statements[fact.statement].line
    lines = claim.requirement.text.split("\n")[first : fact.line + 1] or [""]
    name = rf"`[\w.:]*\b{re.escape(fact.text)}\b"
    opens = re.search(rf"{_SENTENCE_START}{name}[^`]*` ?\w", lines[-1])
    is_offered = re.search(_OFFERS + name, " ".join(" ".join(lines).split()))
    return bool(opens or is_offered) and not re.search(_TO_BE_USED, lines[-1])


def _is_called_in_its_place(fact: Fact, rival: Site, event: Event) -> bool:
    """Whether it is in a function that the line now calls, or is a constant that it now names."""
    hunk, function = event.hunk, rival.file.definition_at(rival.line).name.rpartition(".")[2]
    names = {function} if f"{function}(" in hunk.new.text else set()
    if rival.use.whole and not (rival.file is hunk.new.file and rival.line in hunk.new.lines):
        names.add(rival.use.label)
    is_named = names.intersection(hunk.new.tokens).difference(hunk.old.tokens)
    return bool(is_named) and match(fact, rival) == Match.WHOLE


def _rivals(claim: ParsedClaim, fact: Fact, event: Event, change: TargetChange) -> Iterator[Site]:
    """Added lines come first, its own file's foremost. What was removed may live on anywhere."""
    old, whole = event.old, change.whole
    added_to = sorted(whole.files_added_to, key=lambda file: file is not event.hunk.new.file)
    found: list[Iterator[Site]] = [filter(whole.is_new, occurrences_in(fact, added_to))]
    is_any_style = old.is_name or event.kind == "removed" or defines(fact, old)
    may_be_a_name = fact.kind in ("name", "flag") and is_any_style
    for file_set in change.outward() if event.kind == "removed" else [change.after]:
        found.append(occurrences(claim, fact, file_set, old.file.path))
        if may_be_a_name:
            found.append(identifiers(fact, file_set, old.file.path, claim))
    seen = set()
    for site in chain.from_iterable(found):
        if (site.file, site.start) not in seen and _could_stand_in(site, fact, event, whole):
            seen.add((site.file, site.start))
            yield site


def _could_stand_in(site: Site, fact: Fact, event: Event, change: ParsedChange) -> bool:
    if is_migration(site.file.path) and change.migrates_away(fact.text):
        return False  # the older ones are history
    if event.renames_on_the_wire:  # only another field of that name is still sent under it
        is_itself = (site.file, site.line) == (event.old.file, event.old.line)
        return site.is_name and declares(site) and not is_itself and not site.file.is_config
    if fact.kind == "path" and event.new and _has_moved_too(site, fact, event.new):
        return False
    # Where the spec's own spelling was renamed, another spelling is another thing.
    is_exact = event.kind == "renamed" and event.old.text == fact.text
    if is_exact and site.is_name and site.text != fact.text:
        return False
    # A value may move to a config file, and a message to a file of translations.
    has_moved = not event.old.is_name and change.brought_in(site)
    return has_moved or not echoes(site, event.old)


def _has_moved_too(site: Site, fact: Fact, new: Site) -> bool:
    """Whether its line has the folder that the path gained, in one string or joined to it."""
    folders = folders_before(fact.text, new.text or "")
    return bool(folders) and times_in(squash(site.file.lines[site.line - 1]), folders[-1]) > 0


def _depends_on(other: Site, event: Event, fact: Fact, is_new: bool) -> bool:
    """Whether it only reads what the lost value supplied, and so cannot stand in for it."""
    old = event.old
    if other.is_name:
        return False
    if fact.kind == "flag":
        return match(fact, other) < match(fact, old)
    if fact.kind == "path":
        had, kept = path_parts(old.text or ""), path_parts((event.new and event.new.text) or "")
        is_another_part = path_parts(other.text or "").isdisjoint(had - kept or had)
        is_only_a_name = "/" in (old.text or "") and "/" not in (other.text or "")
        is_weaker = is_only_a_name or match(fact, other) < match(fact, old)
        return is_another_part or (is_weaker and not is_new)
    if other.use.comparison not in ("==", "!=") or old.use.comparison:
        return False
    same_subject = pieces(other.use.label)[-1:] == pieces(old.use.label)[-1:]
    supplies = old.use.whole or old.use.role == "fallback"
    return fact.role == "default" or (bool(old.text) and supplies and same_subject)


def _are_twins(fact: Fact, event: Event, other: Site) -> bool:
    """Whether both give the value to the same thing, so that the sentence must hold for each."""
    old = event.old
    if event.kind != "replaced" or not event.hunk.only_swaps_values:
        return False
    if fact.role == "default" and names_key(fact, old) and gives_default(old):
        return True
    if not (old.use.whole and other.use.whole):
        return False
    if fact.kind == "number":
        ours, theirs = (set(stems(site.use.label)) - QUALIFIERS for site in (old, other))
        is_constant = old.use.label.isupper() and other.use.label.isupper()
        return is_constant and bool(ours and fact.unit.dimension) and ours == theirs
    is_quoted = not fact.prose and fact.text not in ("true", "false")
    return is_quoted and old.use.label == other.use.label
