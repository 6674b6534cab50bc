"""A stated identifier that the code had, and that a change renamed or removed."""

from collections.abc import Iterator
from itertools import chain

from specdrift.code.parsed.declarations import declares, is_local, is_private
from specdrift.code.parsed.file import Site
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.change.revisions import LostName
from specdrift.judges.facts.rules.claims import ParsedClaim
from specdrift.judges.facts.rules.features import CERTAIN, LEAD, SUSPECT
from specdrift.judges.facts.rules.links import link_score, names_key
from specdrift.judges.facts.rules.losses import certain_removal
from specdrift.judges.facts.rules.occurrences import echoes, identifiers, occurrences
from specdrift.judges.facts.rules.phrases import place, place_of_loss, quoted, shown
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Finding
from specdrift.text.words import is_standard, pieces, squash

_MAX_COMPARED = 60


def lost_names(claim: ParsedClaim, change: TargetChange) -> Iterator[Finding]:
    for fact in claim.facts:
        is_name = fact.kind in ("name", "flag") and not claim.newly_states(fact)
        is_name = is_name and (not fact.prose or _is_a_choice(fact, change))
        if is_name and (found := _lost(claim, fact, change) or _overridden(claim, fact, change)):
            yield found


def _is_a_choice(fact: Fact, change: TargetChange) -> bool:
    """Whether a plain word, as in "status Pending", is a member of a type such as `Status`."""
    lost = change.lost_names.get(squash(fact.text), ()) if fact.key else ()
    return bool(lost) and all(name.is_member for name in lost)


def _lost(claim: ParsedClaim, fact: Fact, change: TargetChange) -> Finding | None:
    any_style = fact.distinct or is_standard(fact.text)
    lost = {
        site: name
        for name in change.lost_names.get(squash(fact.text), ())[:_MAX_COMPARED]
        if name.name == fact.text
        or name.is_member
        or name.is_variant
        or (any_style and _is_alike(fact, name))
        if not is_local(site := name.site)
    }
    declared = list(filter(declares, lost))
    if not lost:
        return None
    site = max(declared or lost, key=lambda site: link_score(claim, fact, site))
    name, link = lost[site], link_score(claim, fact, site)
    if declared and fact.distinct and link < CERTAIN:
        link = max(
            link_score(claim, fact, use) for use in lost
        )  # its uses may say more of what it is
    if (
        link < SUSPECT
        or _is_restyled(fact, name, change)
        or (declared and name.name != fact.text and not (any_style or name.is_variant))
    ):
        return None
    needed = CERTAIN if name.successor else certain_removal(claim, name.hunk)
    if not any(_survivors(claim, fact, name, change)):
        standing = site.file.reader.standing(site.start) if declared else "inside"
        renamed = bool(name.successor and (any_style or declared))
        went_with_function = standing == "parameter" and name.hunk.definition[1] is None
        is_field = standing == "outside" and link >= needed + 1
        certain = renamed or is_field or (fact.distinct and not went_with_function)
    elif declared:
        if not _is_the_one_meant(claim, fact, name, change):
            return None
        certain = True
    else:
        if not _is_other_choice(name, change) or (lead := _lead(claim, fact, name, change)) < LEAD:
            return None
        is_named = fact.role == "default" or names_key(fact, site)
        certain = lead >= 2 * LEAD and link >= needed + (0.5 if is_named else 1)
    in_one_file = len({other.file for other in lost}) == 1
    private = declared and in_one_file and fact.kind == "name" and all(map(is_private, declared))
    outcome = f"now says {quoted(name.successor)}" if name.successor else "no longer has it"
    where = place_of_loss(name.hunk, site.line, name.new_line if name.successor else None)
    message = f"the spec says {shown(fact)}, the code {outcome}"
    return claim.finding(fact, certain and link >= needed and not private, message, where)


def _survivors(
    claim: ParsedClaim, fact: Fact, name: LostName, change: TargetChange
) -> Iterator[Site]:
    """What is renamed is missed in its target. What is removed may live on anywhere."""
    lost, exactly = name.site, name.name == fact.text and name.successor
    for file_set in [change.after] if name.successor else change.outward():
        names = identifiers(fact, file_set, name.file.path)
        found = chain(
            (site for site in names if site.text == fact.text or not exactly),
            occurrences(claim, fact, file_set, name.file.path),
        )
        yield from (site for site in found if not echoes(site, lost))


def _lead(claim: ParsedClaim, fact: Fact, name: LostName, change: TargetChange) -> float:
    """By how much the use that was replaced is better linked than any that is left."""
    link = lead = link_score(claim, fact, name.site)
    for site in _survivors(claim, fact, name, change):
        if not (site.is_name and declares(site)):
            lead = min(
                lead, 0 if change.whole.is_new(site) else link - link_score(claim, fact, site)
            )
            if lead < LEAD:
                break
    return lead


def _is_alike(fact: Fact, name: LostName) -> bool:
    """A type `LogLevel` that is deleted was not the variable `LOG_LEVEL`."""
    return bool(name.successor) or fact.text.isupper() == name.name.isupper()


def _is_restyled(fact: Fact, name: LostName, change: TargetChange) -> bool:
    """Whether it may now be spelled another way, or be put together from its words."""
    if name.successor:
        return squash(name.successor) == squash(fact.text) and fact.text != name.name
    return set(pieces(fact.text)) <= change.whole.added_words


def _is_the_one_meant(claim: ParsedClaim, fact: Fact, name: LostName, change: TargetChange) -> bool:
    """Other things have the name too, so it must be clear that the spec means the renamed one."""
    beaten = link_score(claim, fact, name.site) - 2 * LEAD

    def could_be_meant(site: Site) -> bool:
        is_likely = change.whole.is_new(site) or link_score(claim, fact, site) > beaten
        return not site.is_name or (declares(site) and is_likely)

    survivors = _survivors(claim, fact, name, change)
    return bool(name.successor) and not any(map(could_be_meant, survivors))


def _is_other_choice(name: LostName, change: TargetChange) -> bool:
    """Whether a constant or an error type, and nothing else, gave way to an unrelated one."""
    if not name.successor or (name.name.islower() and not name.is_member):
        return False
    if name.site.use.role == "comparison" or len(name.hunk.edits) > 1:
        return False
    derives = rf"\b{name.successor}\b[^,]{{0,60}}?[=:<(s] ?(\w+\.)*{name.name}\b"
    files = change.after.likeliest([name.successor], name.file.path)
    return change.before.has(name.successor) and not any(
        any(file.matches(derives)) for file in files
    )


def _overridden(claim: ParsedClaim, fact: Fact, change: TargetChange) -> Finding | None:
    """A field that is still there, but is now serialised under another name."""
    for field, wire in change.renamed_fields.get(squash(fact.text), ()):
        stated = any(other.text == wire for other in claim.facts)
        if (
            not stated
            and squash(wire) != squash(fact.text)
            and link_score(claim, fact, field) >= CERTAIN
        ):
            message = f"the spec says {shown(fact)}, the code now calls it {quoted(wire)}"
            return claim.finding(fact, True, message, place(field.file, field.line))
    return None
