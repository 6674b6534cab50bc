"""How sure it is that a place in the code is what a sentence of the spec is about.

Both are reduced to weighted stems, which count for less the further out they are found. A link
score of about 1 is one telling word that stands close by on both sides.
"""

import re
from collections.abc import Iterable

from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.judges.facts.rules.claims import ParsedClaim
from specdrift.judges.facts.rules.features import number_weight, text_weight
from specdrift.judges.facts.stated.facts import Fact, Statement
from specdrift.text.words import COMMON, squash, stems

Weights = dict[str, float]

_COMMON_WEIGHT = 0.5  # for a word that most programs have
_COUNTED_STEMS = 4  # or a long sentence would be linked to everything
_BY_CONTEXT_ALONE = 0.8  # taken off where only the surroundings agree
# How many uses of a constant, and how many characters of a string, are read for their words.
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
        stem: spec[stem] * code[stem] * (_COMMON_WEIGHT if stem in COMMON else 1)
        for stem in spec.keys() & code.keys()
    }


def best_sum(weights: Iterable[float], count: int = _COUNTED_STEMS) -> float:
    return sum(sorted(weights, reverse=True)[:count])


def statement_weights(
    claim: ParsedClaim, statement: Statement, near: Iterable[str] = ()
) -> Weights:
    return weigh(
        (1, near), (0.8, statement.words), (0.5, statement.around), (0.5, claim.stated.topic)
    )


def surroundings(file: ParsedFile, line: int) -> list[tuple[float, list[str]]]:
    """The blocks, definition and file that a line is in."""
    headers = zip((0.7, 0.5, 0.4), file.headers(line), strict=False)
    return [
        *((weight, stems(file.lines[header - 1])) for weight, header in headers),
        (0.6, stems(file.definition_at(line).name)),
        (0.5, stems(" ".join(file.path.rpartition(".")[0].split("/")[-2:]))),
    ]


def tag_weight(claim: ParsedClaim, remarks: str) -> float:
    """What it says that a comment there cites the requirement."""
    name = claim.requirement.id
    if not claim.requirement.explicit_id or name not in remarks or name.isalpha() or " " in name:
        return 0
    cited = re.search(rf"(?<![A-Za-z\d.-]){re.escape(name)}(?![\w-]|\.\w)", remarks)
    return 0 if not cited else 2.5 if len(name) >= _LONG_ID else 1


def link_score(claim: ParsedClaim, fact: Fact, site: Site) -> float:
    """The words in common, with what the value itself and its use add to it or take from it."""
    spec = statement_weights(claim, claim.stated.statements[fact.statement], fact.near)
    for stem in stems(fact.text):
        spec.pop(stem, None)
    own, code = _site_weights(site)
    agreed = shared(spec, code)
    total = best_sum(agreed.values())
    total += tag_weight(claim, site.file.remarks(site.line, site.line))
    total += (number_weight if fact.kind == "number" else text_weight)(claim, fact, site, set(spec))
    if names_key(fact, site):
        total += 0.8
    elif (
        fact.key
        and fact.kind == "number"
        and not own.issuperset(stems(fact.key.rpartition(".")[2]))
    ):
        total -= _BY_CONTEXT_ALONE
    elif claim.stated.english and _is_commonplace(fact, site):
        total -= _BY_CONTEXT_ALONE * all(spec.get(stem, 0) < 0.8 for stem in own)
    elif _is_bare_abroad(claim, fact) and agreed.keys() <= COMMON:
        total -= _BY_CONTEXT_ALONE
    return total - 0.5 * fact.example


def _is_bare_abroad(claim: ParsedClaim, fact: Fact) -> bool:
    """Across a whole repository, an equal number with no unit and no word in common is chance."""
    is_bare = fact.kind == "number" and not fact.unit.dimension and fact.role in ("", "default")
    return is_bare and not claim.stated.english and not claim.mapped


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


def _site_weights(site: Site) -> tuple[frozenset[str], Weights]:
    key, known = (_weigh_site, site), site.file.derived
    if key not in known:
        known[key] = _weigh_site(site)
    weights: tuple[frozenset[str], Weights] = known[key]
    return weights


def _weigh_site(site: Site) -> tuple[frozenset[str], Weights]:
    """The stems of its own statement, and those with everything around them."""
    file = site.file
    start, end = file.starts[site.line - 1], file.starts[file.line_at(site.end - 1)] - 1
    rest = f"{file.code[start : site.start]} {file.code[site.end : end]}"
    own = weigh(
        (1, stems(site.use.label)),
        (0.8, stems(f"{site.use.wider} {(site.text or '')[:_TEXT_READ]}")),
        (0.8, stems(file.annotated(site.line))),
        (0.6, stems(rest)),
    )
    around = weigh(
        (0.5, stems(file.remarks(site.line, site.line))),
        (0.5, _stems_of_uses(site)),
        *surroundings(file, site.line),
    )
    weights = {stem: max(own.get(stem, 0), around.get(stem, 0)) for stem in (*own, *around)}
    # A value that stands alone on its line is said of whatever it is nested under.
    headers = [] if own.keys() - stems(site.text or "") else surroundings(file, site.line)[0][1]
    return frozenset((*own, *headers)), weights


def _stems_of_uses(site: Site) -> list[str]:
    """A constant is about whatever it is used for."""
    file, name = site.file, site.use.label
    if not site.use.whole or not name.isidentifier() or file.is_config:
        return []
    if name.islower() and file.constant_at(name) != site.start:
        return []
    lines = [file.line_at(offset) for offset in file.uses_of(name)][: _USES_READ + 1]
    uses = [f"{file.lines[line - 1]} {file.definition_at(line).name}" for line in lines]
    return stems(" ".join(uses))
