"""Signs in the repository that a fact which the code lacks is this code's to have.

Specs mention samples, libraries and plans in too many ways to list, so a sentence cannot tell.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from specdrift.code.files import is_source, is_test
from specdrift.code.literals.values import HOLE
from specdrift.coverage.history import Removal, Sought
from specdrift.coverage.promises import Mention, is_binding, mention_of
from specdrift.coverage.traces import Traces
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.sentences import sentences
from specdrift.judges.facts.wanted import must_be_found
from specdrift.model.coverage import AuditedFact, Sign
from specdrift.text.words import is_compound, split

_CALL = r"([A-Za-z_][\w.:]*)\(.*\)"
_NAME = r"[A-Za-z_]\w*((\.|::?)\w+)*"
_CONSTANT = r"[A-Z]{2,}\d*(_[A-Z\d]+)+"
_TERM = r"[A-Z][a-z]+(_[A-Z]\w*)+"  # as a Kiro glossary spells its own
_ROUTE = r"/(?!(tmp|etc|usr|var|opt|dev|proc)/)[\w/{}<>:-]+"
_FILE = r"[\w.-]+(/[\w.-]+)+\.[a-z]{1,5}"
_SAMPLE = r"[\d\[]|\b[NX]\b"  # what a message was filled in with
_SHORTEST = 6  # characters, of a text that is looked for in the history
_ENOUGH = 2  # found facts, to be more than chance
_SHORT_COMMIT = 7


class Absent(NamedTuple):
    """A fact with no place in the code."""

    text: str
    spec_line: int
    sign: Sign | None = None  # from the code as it is
    sought: Sought | None = None  # if the history may have it
    kind: str = ""  # if the spec's other facts of this kind may speak for it
    is_doubtful: bool = False  # so only the history can make it worth a mention


class Stated(NamedTuple):
    """The facts of one requirement."""

    matched: list[AuditedFact]
    absent: list[Absent]
    found_kinds: list[tuple[str, str]]  # each with the text of a matched fact


def stated_in(
    claim: ParsedClaim, matched: Mapping[Fact, AuditedFact], rest: Sequence[Fact], traces: Traces
) -> Stated:
    said = list(sentences(claim.requirement)) if rest else []
    absent: dict[str, Absent] = {}
    for fact in rest:
        if found := _absent(claim, mention_of(fact, said[fact.statement]), traces):
            # One sentence may forbid it, and the next say how to check.
            naming = (sentence for sentence in said if fact.written in sentence.text)
            if found.sought and not all(mention_of(fact, each).is_kept for each in naming):
                found = found._replace(sought=None)
            # A call is read whole, and again as its name.
            absent.setdefault(_plain(fact).text or fact.written, found)
    kinds = [(_kind(fact), fact.written) for fact in matched if _kind(fact)]
    return Stated(list(matched.values()), list(absent.values()), kinds)


def settled(
    spec: Sequence[Stated], removals: Mapping[Sought, Removal]
) -> Iterator[tuple[list[AuditedFact], list[AuditedFact]]]:
    """For each requirement of one spec, its facts, and those that it lacks with no sign."""
    found = Counter(kind for kind, _ in {pair for each in spec for pair in each.found_kinds})
    lacking = Counter(kind for kind, _ in {(a.kind, a.text) for each in spec for a in each.absent})
    for stated in spec:
        facts, unconfirmed = list(stated.matched), []
        for absent in stated.absent:
            fact = AuditedFact(absent.text, "not_found", absent.spec_line)
            removal = removals.get(absent.sought) if absent.sought else None
            is_usual = absent.kind and found[absent.kind] >= max(_ENOUGH, lacking[absent.kind])
            if removal and removal.is_drift:
                how = f"{absent.text} (left {removal.path} in {removal.commit[:_SHORT_COMMIT]})"
                facts.append(fact._replace(sign="removed", message=how))
            elif (absent.sign or is_usual) and not removal:
                facts.append(fact._replace(sign=absent.sign or "neighbours"))
            elif not absent.is_doubtful:
                unconfirmed.append(fact)
        yield facts, unconfirmed


def _absent(claim: ParsedClaim, mention: Mention, traces: Traces) -> Absent | None:
    written, fact = mention.fact.written, _plain(mention.fact)
    is_wanted = must_be_found(claim, mention.fact)
    if fact.kind == "number":
        is_wanted = is_wanted and mention.is_setting
    sought = _sought(claim, mention, fact, is_wanted)
    if not (is_wanted or sought):
        return None
    absent = Absent(written, claim.requirement.span.line + fact.line, sought=sought)
    if traces.explain(fact):
        # A comment outlives the name that it speaks of.
        is_marked = fact.kind == "name" and mention.is_in_code
        is_gone = sought and is_marked and not traces.code_has(fact)
        return absent._replace(is_doubtful=True) if is_gone else None
    if not is_wanted:
        return absent._replace(is_doubtful=True)
    if not mention.is_demanded:
        return absent
    if _has_family(mention, traces):
        return absent._replace(sign="family")
    is_sample = fact.kind == "message" and re.search(_SAMPLE, written)
    is_argument = fact.kind == "flag" and mention.is_in_code and not mention.opens_code
    return absent if is_sample or is_argument else absent._replace(kind=_kind(fact))


def _plain(fact: Fact) -> Fact:
    """A call is known by its name, since the spec makes up its arguments."""
    call = re.fullmatch(_CALL, fact.written) if fact.kind == "name" else None
    return fact._replace(text=call[1]) if call else fact


def _sought(claim: ParsedClaim, mention: Mention, fact: Fact, is_wanted: bool) -> Sought | None:
    text = max(fact.text.split(HOLE), key=len).strip()
    is_name = fact.kind == "name" and re.fullmatch(_NAME, fact.text.replace("-", "_"))
    is_public = fact.method or (fact.kind == "flag" and text.startswith("--"))
    is_spelled = is_wanted or is_public or (is_name and is_compound(text) and mention.is_in_code)
    if len(text) < _SHORTEST or not (is_spelled and is_binding(claim) and mention.is_kept):
        return None
    if mention.is_aside or re.fullmatch(_TERM, text):
        return None
    line = claim.requirement.text.split("\n")[fact.line].strip()
    return Sought(text, claim.requirement.span.path, line)


def _has_family(mention: Mention, traces: Traces) -> bool:
    """The product has others that start as it does."""
    written = mention.fact.written
    if mention.fact.kind == "name":
        return bool(re.fullmatch(_CONSTANT, written)) and traces.has_constants(split(written)[0])
    if mention.fact.kind != "path":
        return False
    if re.fullmatch(_ROUTE, written):
        return traces.has_routes(written.split("/")[1])
    # Any other file is likely to be written at run time.
    is_code = re.fullmatch(_FILE, written) and is_source(written) and not is_test(written)
    return bool(is_code and traces.has_folder(written.rpartition("/")[0]))


def _kind(fact: Fact) -> str:
    """A spec whose other facts of a kind are in the code gives that kind as the code has it.

    Not so with names, since a library's are as likely to be found as the product's.
    """
    if fact.kind == "number":
        return fact.role if fact.role in ("exit", "status") else "number"
    if fact.kind == "message":
        # A phrase in lower case is more often a term or a command line.
        return "message" if re.match(r"[A-Z][a-z]+\b", fact.written) else ""
    if fact.kind == "flag":
        return "flag"
    return "route" if fact.method else ""
