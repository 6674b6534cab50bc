"""Where to mutate for one check: its stated facts, and the conditions that concern it most."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from specdrift.code.codebase import Codebase
from specdrift.code.files import is_test
from specdrift.code.parsed.file import ParsedFile
from specdrift.code.source import Source
from specdrift.evidence.gather import Gathered
from specdrift.judges.facts.places import Place, find_places
from specdrift.model.results import Check
from specdrift.model.text import Span
from specdrift.probes.mutation.conditions import Condition, conditions
from specdrift.probes.mutation.mutations import Mutation, Splice
from specdrift.text import terms

MAX_FILES_RENAMED = 20
# A check gets only a few mutants, so following more would be wasted.
_PLACES_FOLLOWED = 6
_USES_FOLLOWED = 5


def mutations_for(
    check: Check, code: Codebase, paths: Sequence[str], evidence: Gathered
) -> Iterator[Mutation]:
    """Within each kind, the likeliest to break it comes first."""
    places = find_places(check.requirement, code, paths) if check.requirement else []
    yield from _restated(places)
    linked: list[Mutation] = []
    for place in places[:_PLACES_FOLLOWED]:
        linked += _around(code.source(place.path), place)
    yield from linked
    for kind in ("guard", "comparison"):
        if not any(mutation.kind == kind for mutation in linked):
            # One word in common is chance, and will do only for a check with no other mutant.
            yield from _most_alike(check, code, evidence, kind, 2 if places else 0)


def _restated(places: list[Place]) -> Iterator[Mutation]:
    """A name or a message is changed wherever it stands, unless no commit would go so far."""
    groups: dict[str | Place, list[Place]] = {}
    for place in places:
        groups.setdefault(place.fact if place.kind == "name" else place, []).append(place)
    for group in groups.values():
        if len({each.path for each in group}) <= MAX_FILES_RENAMED:
            splices = (Splice(each.path, each.start, each.end, each.replacement) for each in group)
            yield Mutation("value" if " " in group[0].fact else group[0].kind, tuple(splices))


def _around(source: Source, place: Place) -> Iterator[Mutation]:
    """The innermost guard and comparison that hold a stated fact, or the constant that it sets."""
    file = ParsedFile(source)
    spots = [place.start]
    constant = file.definition_at(place.line).name.rpartition(".")[2]
    if constant in source.code.split("\n")[place.line - 1]:
        spots += islice(file.uses_of(constant), _USES_FOLLOWED)
    holding = []
    for spot in spots:
        number = file.line_at(spot)
        nearby = conditions(source, Span(source.path, number, number))
        holding += [each for each in nearby if spot in each.extent]
    for kind in ("guard", "comparison"):
        of_kind = (each for each in holding if each.mutation.kind == kind)
        if innermost := min(of_kind, key=lambda each: len(each.extent), default=None):
            yield innermost.mutation


def _most_alike(
    check: Check, code: Codebase, evidence: Gathered, kind: str, fewest_words: int
) -> Iterator[Mutation]:
    """The one, in its best-ranked definitions, that shares most with the check's wording."""
    wanted = set(terms.words(check.requirement.text if check.requirement else check.title))
    shared = {
        each: wanted.intersection(terms.words(each.text))
        for span, *_ in evidence.best
        if not is_test(span.path)
        for each in conditions(code.source(span.path), span)
        if each.mutation.kind == kind
    }
    uses = Counter(chain.from_iterable(shared.values()))

    def likeness(condition: Condition) -> tuple[float, bool]:
        # A word that many of them have says little about any.
        return sum(1 / uses[word] for word in shared[condition]), condition.leaves

    eligible = [each for each, words in shared.items() if len(words) >= fewest_words]
    if eligible:
        yield max(eligible, key=likeness).mutation
