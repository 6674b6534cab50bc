"""The line of code that holds a fact. An audit has thousands, so few files are read for each."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.parsed.file_set import FileSet
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.if_replaced import score_if_replaced
from specdrift.judges.facts.link.scores import BLOCKS
from specdrift.judges.facts.matching import Match, match
from specdrift.judges.facts.occurrences import identifiers, needles, occurrences_in
from specdrift.judges.facts.stated.facts import Fact
from specdrift.model.text import Span
from specdrift.store import memo_key
from specdrift.text.words import stems

FILES_TO_SEARCH = 6
_FILES_FOR_A_NUMBER = 16  # since only the words round it say which they are
_MOST_SITES = 12  # that are weighed for one fact; the likeliest files come first
_LINES_AROUND = 3

_Form = Literal["value", "identifier"]


class Placed(NamedTuple):
    place: Span
    guards: bool = False  # an edit there would block


class _Weighed(NamedTuple):
    """A site as the cache holds it."""

    line: int
    fit: Literal["sure", "likely", "chance"]
    is_name: bool


class SiteSearch:
    """For the facts of one requirement. `beside` is the file that is tried first.

    What each file holds is cached, so after an edit only the edited files are weighed again.
    """

    def __init__(self, claim: ParsedClaim, file_set: FileSet, beside: str) -> None:
        self._claim = claim
        self._file_set = file_set
        self._beside = beside
        self._code = file_set.parsed.code
        requirement = claim.requirement
        wording = requirement.span.path, requirement.id, requirement.explicit_id, requirement.text
        self._key = memo_key("weighed sites", wording, claim.stated, claim.mapped)
        self._known: dict[object, list[_Weighed]] = self._code.store.get(self._key) or {}
        self._used: dict[object, list[_Weighed]] = {}

    def place(self, fact: Fact) -> Placed | None:
        likely = None
        for path, (line, fit, is_name) in islice(self._sites(fact), _MOST_SITES):
            if fit == "sure":
                return Placed(Span(path, line, line), fact.distinct or not is_name)
            if fit == "likely" and likely is None:
                likely = Placed(Span(path, line, line))
        return likely

    def save(self) -> None:
        if self._used != self._known:
            self._code.store.put(self._key, self._used)

    def _sites(self, fact: Fact) -> Iterator[tuple[str, _Weighed]]:
        for form, file in self._files(fact):
            key = (self._claim.facts.index(fact), form, file.path, self._code.content(file.path))
            if key not in self._known:
                self._used[key] = list(self._weigh(fact, form, file))
            else:
                self._used[key] = self._known[key]
            yield from ((file.path, site) for site in self._used[key])

    def _files(self, fact: Fact) -> Iterator[tuple[_Form, ParsedFile]]:
        """Values are looked for first, and then identifiers."""
        most = _FILES_FOR_A_NUMBER if fact.kind == "number" else FILES_TO_SEARCH
        for file in self._file_set.likeliest(self._needles(fact), self._beside, most):
            yield "value", file
        if fact.kind in ("name", "flag") and not fact.prose:
            for file in self._file_set.likeliest([fact.text], self._beside):
                yield "identifier", file

    def _needles(self, fact: Fact) -> Iterator[str]:
        """Made only if the file `beside` does not settle it, since each is a pass over the code."""
        if fact.kind == "number":
            yield from (*fact.near, *self._claim.stated.statements[fact.statement].words)
            yield f"{fact.number:g}"
            return
        # Where some file has the text whole, those that share only a word of it need no reading.
        yield from [fact.text] if self._file_set.has(fact.text) else needles(fact)
        if fact.kind == "flag":  # its word may be everywhere, and quoted only where it is defined
            yield from (f'"{fact.text}"', f"'{fact.text}'")

    def _weigh(self, fact: Fact, form: _Form, file: ParsedFile) -> Iterator[_Weighed]:
        if form == "identifier":
            sites = identifiers(fact, FileSet(self._file_set.parsed, []), file.path)
        else:
            sites = (site for site in occurrences_in(fact, [file]) if _holds(fact, site))
        for site in islice(sites, _MOST_SITES):
            if score_if_replaced(self._claim, fact, site) >= BLOCKS:
                yield _Weighed(site.line, "sure", site.is_name)
                return
            is_likely = _is_about(self._claim, fact, site)
            yield _Weighed(site.line, "likely" if is_likely else "chance", site.is_name)


def _holds(fact: Fact, site: Site) -> bool:
    """The prefix "/api" does not show that the code has `/api/refunds`."""
    if fact.kind == "path" and match(fact, site) == Match.PART:
        names = re.findall(r"(?<![:\w-])[\w-]+", fact.text)
        return bool(names) and names[-1] in (site.text or "")
    return True


def _is_about(claim: ParsedClaim, fact: Fact, site: Site) -> bool:
    """An equal number or plain word is a coincidence, unless the code round it says otherwise."""
    if fact.role in ("exit", "status") or (fact.kind != "number" and not fact.prose):
        return True
    around = site.file.lines[max(0, site.line - 1 - _LINES_AROUND) : site.line + _LINES_AROUND]
    words = {word for word in stems(" ".join(around)) if not word.isdigit()}
    return not words.isdisjoint((*fact.near, *claim.stated.statements[fact.statement].words))
