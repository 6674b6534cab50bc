"""What to search for, to find a query's code."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from specdrift.evidence.requests import Query
from specdrift.model.specs import Requirement
from specdrift.store import Store
from specdrift.text import terms
from specdrift.text.translation import in_english, is_foreign

Weights = dict[int, float]  # by term

_LITERAL = r"`[^`\n]{1,200}`|\"[^\"\n]{1,200}\"|(?<!\w)--[\w-]+|\b\d[\d,_]*"
_MAX_PARTS = 24  # each is a search of its own
# How much each kind of text counts.
_PLACE = 0.3  # the spec's name and the headings
_DETAIL = 0.9
_STATEMENT = 1.0
_STATED_LITERAL = 1.3
_WRITTEN_ID = 8.0  # a comment that cites it outweighs any wording
_POSITIONAL_ID = 1.0  # every Kiro spec has a 3.2
_PAIR_SHARE = 0.6  # its two words have counted already


class SearchTerms(NamedTuple):
    whole: Weights
    parts: tuple[Weights, ...] = ()  # scenarios and listed steps, each with code of its own


def terms_for_all(queries: Sequence[Query], store: Store) -> dict[str, SearchTerms]:
    """By key. They are cached, since a spec seldom changes."""
    wording = [(query.wording, _wording(query.requirement)) for query in queries]
    found = store.memo(("search terms", wording), lambda: list(map(terms_for, queries)))
    return {query.key: wanted for query, wanted in zip(queries, found, strict=True)}


def _wording(requirement: Requirement | None) -> object:
    if requirement is None:
        return None
    return requirement.id, requirement.fingerprint, requirement.headings, requirement.span.path


def terms_for(query: Query) -> SearchTerms:
    requirement = query.requirement
    if requirement is None:
        return SearchTerms(_weighed([(_STATEMENT, query.wording)], is_foreign(query.wording)))
    scenarios = [scenario.text for scenario in requirement.scenarios]
    place = (*requirement.span.path.rpartition(".")[0].split("/")[-2:], *requirement.headings)
    literals = re.findall(_LITERAL, "\n".join((requirement.statement, *scenarios)))
    # The words of an ID such as `auth.expiry`, without a prefix such as `REQ-`.
    in_id = re.sub(r"[A-Z]+-|\d+", " ", requirement.id) if requirement.explicit_id else ""
    texts = [
        *((_PLACE, text) for text in place),
        *((_DETAIL, text) for text in (in_id, *scenarios)),
        *((_STATEMENT, text) for text in (requirement.statement, query.wording)),
        *((_STATED_LITERAL, text) for text in literals),
    ]
    foreign = is_foreign(requirement.statement)
    whole = _weighed(texts, foreign)
    whole[terms.tag(requirement.id)] = _WRITTEN_ID if requirement.explicit_id else _POSITIONAL_ID
    parts = [*scenarios, *requirement.statement.split("\n")][:_MAX_PARTS]
    if len(parts) == 1:
        return SearchTerms(whole)
    return SearchTerms(whole, tuple(_weighed([(_STATEMENT, part)], foreign) for part in parts))


def _weighed(texts: Iterable[tuple[float, str]], foreign: bool) -> Weights:
    """A term has the weight of the last text that holds it."""
    weights: Weights = {}
    for weight, text in texts:
        for words in map(terms.words, (text, in_english(text)) if foreign else (text,)):
            weights.update(dict.fromkeys(terms.pairs(words), weight * _PAIR_SHARE))
            weights.update(dict.fromkeys(words, weight))
    return weights
