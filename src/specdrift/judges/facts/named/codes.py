"""Two exit or status codes that the spec states, and that the code gives in each other's place."""

import re
from collections.abc import Iterator, Sequence

from specdrift.code.parsed.file import Site
from specdrift.judges.facts.change.changes import TargetChange
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.phrases import place, said, shown
from specdrift.judges.facts.named.settings import Settings
from specdrift.judges.facts.named.stated_values import Stated
from specdrift.judges.facts.named.word_sets import ByWords
from specdrift.judges.facts.occurrences import occurrences_in
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.evidence import Finding
from specdrift.text.words import stems

_CODE_WORDS = frozenset(stems("exit status code http error bad"))
_GIVING = {"exit": r"(?i)exit", "status": r"(?i)status|abort|http|error"}
_FIRST_FAILURE = {"exit": 1, "status": 400}
_CONDITION = r"\b(?:if|elif|elsif|unless)\b(.*?)(?:[{:]\s|[{:]?$|\b(?:return|throw)\b)"
_MAX_FILES = 8

_Codes = ByWords[tuple[int, Site]]  # by the words that say when each is given, with their count


def swapped_codes(
    claims: Sequence[ParsedClaim], settings: Settings, change: TargetChange | None
) -> Iterator[tuple[ParsedClaim, Finding]]:
    """One code alone proves little, since an error may well end in a more general one."""
    facts = [(c, fact) for c in claims for fact in c.facts if fact.clause and not fact.example]
    for role in _GIVING:
        stated = [(claim, fact) for claim, fact in facts if fact.role == role]
        numbers = {f"{fact.number:g}" for _, fact in stated}
        if change and len(numbers) > 1:  # only a swap that it made
            swaps = (hunk for hunk in change.hunks if hunk.is_one_for_one)
            numbers &= {token for hunk in swaps for token in hunk.old.tokens}
        if len(numbers) > 1:
            yield from _swapped(stated, _codes(role, stated, settings), change)


def _swapped(
    stated: list[Stated], codes: _Codes, change: TargetChange | None
) -> Iterator[tuple[ParsedClaim, Finding]]:
    differing: list[tuple[ParsedClaim, Fact, Site, float]] = []
    for claim, fact in stated:
        site = _code_for(fact, codes)
        if site and site.amount and site.amount.value != fact.number:
            differing.append((claim, fact, site, site.amount.value))
    pairs = {(site.file, fact.number, held) for _, fact, site, held in differing}
    for claim, fact, site, held in differing:
        is_news = change is None or change.whole.brought_in(site)
        if (site.file, held, fact.number) in pairs and is_news:
            message = f"the spec says {shown(fact)}, the code says {said(fact, site)}"
            yield claim, claim.finding(fact, True, message, place(site.file, site.line), site)


def _code_for(fact: Fact, codes: _Codes) -> Site | None:
    """The one code that has most of the words that say when the fact's is given."""
    found = list(codes.within(set(fact.clause)))
    most = max((count for count, _ in found), default=0)
    best = [site for count, site in found if count == most]
    return best[0] if len({site.amount for site in best}) == 1 else None


def _codes(role: str, stated: list[Stated], settings: Settings) -> _Codes:
    described = [(site.use.label, site) for site in settings.codes(role)]
    # A condition has the same words whether it holds or not, so success is left out.
    failures = {fact.number: fact for _, fact in stated if fact.number >= _FIRST_FAILURE[role]}
    for number, fact in failures.items() if len(failures) > 1 else ():
        needle = "exit" if role == "exit" else f"{number:g}"
        for site in occurrences_in(fact, settings.file_set.likeliest([needle], "", _MAX_FILES)):
            if site.use.role != "comparison" and re.search(_GIVING[role], site.use.label):
                described.append((_condition_of(site), site))
    codes: _Codes = ByWords()
    for text, site in described:
        if words := set(stems(text)) - _CODE_WORDS:
            codes.add(words, (len(words), site))
    return codes


def _condition_of(site: Site) -> str:
    """That of the branch which it is directly in."""
    lines = (site.file.lines[line - 1] for line in (site.line, *site.file.headers(site.line)[:1]))
    for text in lines:
        if re.search(r"\belse\b(?! if)", text):
            break
        if found := re.search(_CONDITION, text):
            return found[1]
    return ""
