"""How sure it is that a place in the code is what a sentence of the spec is about.

Both are reduced to weighted stems, which count for less the further out they are found. A tie of
about 1 is one telling word that stands close by on both sides.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from specdrift.judges.facts.code.pages import Page
from specdrift.judges.facts.code.sites import Site
from specdrift.judges.facts.rules.cases import Case
from specdrift.judges.facts.rules.worth import number_worth, text_worth
from specdrift.judges.facts.stated.facts import Fact, Passage
from specdrift.text.words import COMMON, squash, stems

Weights = dict[str, float]

_COMMON_WORTH = 0.5
_COUNTED_STEMS = 4
_BY_CONTEXT_ALONE = 0.8
_USES_READ = 6
_TEXT_READ = 200
_LONG_ID = 10  # a shorter one, such as FR-001, recurs in other specs


def weigh(*groups: tuple[float, Iterable[str]]) -> Weights:
    """Each stem at the highest weight that it is given."""
    weights: Weights = {}
    for weight, group in sorted(groups, key=lambda pair: pair[0]):
        weights.update(dict.fromkeys(group, weight))
    return weights


def shared(spec: Weights, code: Weights) -> Weights:
    return {
        stem: spec[stem] * code[stem] * (_COMMON_WORTH if stem in COMMON else 1)
        for stem in spec.keys() & code.keys()
    }


def best_sum(worths: Iterable[float], count: int = _COUNTED_STEMS) -> float:
    return sum(sorted(worths, reverse=True)[:count])


def passage_weights(case: Case, passage: Passage, near: Iterable[str] = ()) -> Weights:
    return weigh((1, near), (0.8, passage.words), (0.5, passage.around), (0.5, case.reading.topic))


def surroundings(page: Page, line: int) -> list[tuple[float, list[str]]]:
    """The blocks, definition and file that a line is in."""
    headers = zip((0.7, 0.5, 0.4), page.headers(line), strict=False)
    return [
        *((weight, stems(page.lines[header - 1])) for weight, header in headers),
        (0.6, stems(page.definition_at(line).name)),
        (0.5, stems(" ".join(page.path.rpartition(".")[0].split("/")[-2:]))),
    ]


def tag_worth(case: Case, remarks: str) -> float:
    """What it says that a comment there cites the requirement."""
    name = case.requirement.id
    if not case.requirement.explicit_id or name not in remarks or name.isalpha() or " " in name:
        return 0
    cited = re.search(rf"(?<![A-Za-z\d.-]){re.escape(name)}(?![\w-]|\.\w)", remarks)
    return 0 if not cited else 2.5 if len(name) >= _LONG_ID else 1


def score(case: Case, fact: Fact, site: Site) -> float:
    """The tie, with what the value itself and its use add to it or take from it."""
    spec = passage_weights(case, case.reading.passages[fact.passage], fact.near)
    for stem in stems(fact.text):
        spec.pop(stem, None)
    own, code = _site_weights(site)
    agreed = shared(spec, code)
    total = best_sum(agreed.values())
    total += tag_worth(case, site.page.remarks(site.line, site.line))
    total += (number_worth if fact.kind == "number" else text_worth)(case, fact, site, set(spec))
    if names_key(fact, site):
        total += 0.8
    elif (
        fact.key
        and fact.kind == "number"
        and not own.issuperset(stems(fact.key.rpartition(".")[2]))
    ):
        total -= _BY_CONTEXT_ALONE
    elif case.reading.english and _is_commonplace(fact, site):
        total -= _BY_CONTEXT_ALONE * all(spec.get(stem, 0) < 0.8 for stem in own)
    elif _is_bare_abroad(case, fact) and agreed.keys() <= COMMON:
        total -= _BY_CONTEXT_ALONE
    return total - 0.5 * fact.example


def _is_bare_abroad(case: Case, fact: Fact) -> bool:
    """Across a whole repository, an equal number with no unit and no word in common is chance."""
    is_bare = fact.kind == "number" and not fact.unit.dimension and fact.role in ("", "default")
    return is_bare and not case.reading.english and not case.mapped


def _is_commonplace(fact: Fact, site: Site) -> bool:
    """Any function about the same subject may have a 3 or an "all" for reasons of its own."""
    if fact.kind == "number":
        return fact.number < 10 and not fact.unit.dimension and fact.role != "exit"
    return not fact.distinct and not site.is_name


def names_key(fact: Fact, site: Site) -> bool:
    names = re.findall(r"\w[\w-]*", f"{site.use.label} {site.use.wider}") if fact.key else ()
    key = squash(fact.key.rpartition(".")[2])
    return any(
        squash(name).removeprefix("default").removesuffix("default") == key for name in names
    )


@lru_cache(maxsize=512)
def _site_weights(site: Site) -> tuple[frozenset[str], Weights]:
    """The stems of its own statement, and those with everything around them."""
    page = site.page
    start, end = page.starts[site.line - 1], page.starts[page.line_at(site.end - 1)] - 1
    rest = f"{page.code[start : site.start]} {page.code[site.end : end]}"
    own = weigh(
        (1, stems(site.use.label)),
        (0.8, stems(f"{site.use.wider} {(site.text or '')[:_TEXT_READ]}")),
        (0.8, stems(page.annotated(site.line))),
        (0.6, stems(rest)),
    )
    around = weigh(
        (0.5, stems(page.remarks(site.line, site.line))),
        (0.5, _stems_of_uses(site)),
        *surroundings(page, site.line),
    )
    weights = {stem: max(own.get(stem, 0), around.get(stem, 0)) for stem in (*own, *around)}
    # A value that stands alone on its line is said of whatever it is nested under.
    headers = [] if own.keys() - stems(site.text or "") else surroundings(page, site.line)[0][1]
    return frozenset((*own, *headers)), weights


def _stems_of_uses(site: Site) -> list[str]:
    """A constant is about whatever it is used for."""
    page, name = site.page, site.use.label
    if not site.use.whole or not name.isidentifier() or page.is_config:
        return []
    if name.islower() and page.constant_at(name) != site.start:
        return []
    lines = [page.line_at(offset) for offset in page.whole_words(name)][: _USES_READ + 1]
    uses = [f"{page.lines[line - 1]} {page.definition_at(line).name}" for line in lines]
    return stems(" ".join(uses))
