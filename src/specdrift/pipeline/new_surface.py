"""What a change newly offers, compared with what the specs say of its siblings."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from specdrift.code.files import is_source, is_test, is_vendored
from specdrift.code.surface.offers import Offer, surface_of
from specdrift.code.word_index import raw_texts
from specdrift.judges.facts.change.product import is_incidental
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.targets import holds_a_spec, possible_targets
from specdrift.text.words import is_compound, pieces, squash

_SEVERAL_NAMES = r"(?a)(?<![\w-])([\w-]++)\{(\w+(?:, ?\w+)+)\}"  # as in `SMTP_{HOST,PORT}`
_MOST_NEIGHBOURS = 20  # files that are read for the siblings of a new file's names


def unmentioned_offers(inputs: Inputs, paths: Sequence[str]) -> list[Offer]:
    """Those of these changed files, where the specs mention at least half of their siblings."""
    code, omitted = inputs.code, dict(inputs.code.omitted)
    new = _new_offers(inputs, paths)
    specs, fresh = SpecWords(inputs), set(new)
    groups = defaultdict(list)
    for offer in new:
        groups[offer.location.span.path, offer.kind, offer.owner].append(offer)
    found = []
    surfaces = _Surfaces(inputs, fresh)
    for (path, kind, owner), offers in groups.items():
        siblings = surfaces.old_names(path).get((kind, owner), set())
        if not siblings and not owner and kind != "flag":
            others = (surfaces.old_names(other) for other in _neighbours(inputs, path))
            siblings = {name for names in others for name in names.get((kind, 0), ())}
        described = sum(map(specs.describe, siblings))
        if described and 2 * described >= len(siblings):
            found += [offer for offer in offers if not specs.mention(offer.name)]
    code.omitted = omitted  # that list is of what the judges did not see
    return list({(offer.kind, offer.name): offer for offer in found}.values())


class _Surfaces:
    def __init__(self, inputs: Inputs, new: set[Offer]) -> None:
        self._code = inputs.code
        self._new = new
        self._names: dict[str, dict[tuple[str, int], set[str]]] = {}

    def old_names(self, path: str) -> dict[tuple[str, int], set[str]]:
        """By their kind and owner."""
        if path not in self._names:
            names = self._names[path] = defaultdict(set)
            for offer in surface_of(self._code, path):
                if offer not in self._new:
                    names[offer.kind, offer.owner].add(offer.name)
        return self._names[path]


def _new_offers(inputs: Inputs, paths: Sequence[str]) -> list[Offer]:
    """What any parent had in any changed file has only moved."""
    change = inputs.changes[0]
    new = []
    for path in filter(may_offer, paths):
        added = {line for hunk in change.hunks([path]) for line in hunk.new.numbers}
        offers = surface_of(inputs.code, path) if added else []
        new += [offer for offer in offers if offer.location.span.line in added]
    for change in inputs.changes if new else ():
        # In a merge, a file that is as this parent had it is among our paths but not its own.
        compared = list(filter(may_offer, {*change.paths, *paths}))
        change.before.load(compared)
        old = {(o.kind, o.name) for path in compared for o in surface_of(change.before, path)}
        new = [offer for offer in new if (offer.kind, offer.name) not in old]
    return new


def may_offer(path: str) -> bool:
    return is_source(path) and not (is_test(path) or is_vendored(path) or is_incidental(path))


def _neighbours(inputs: Inputs, path: str) -> list[str]:
    def by_folder() -> dict[str, list[str]]:
        folders = defaultdict(list)
        for other in inputs.snapshot.paths:
            folders[other.rpartition("/")[0]].append(other)
        return folders

    beside = inputs.code.once(("folders",), by_folder)[path.rpartition("/")[0]]
    return list(filter(may_offer, beside))[:_MOST_NEIGHBOURS]


def every_spec(inputs: Inputs) -> list[str]:
    """The paths of the specs of all targets, whether or not the run selects them."""
    snapshot = inputs.snapshot
    paths: set[str] = set()
    for target in possible_targets(inputs.projects, snapshot, inputs.store):
        with suppress(SpecdriftError):
            if holds_a_spec(inputs, target, snapshot):
                paths.update(target.spec_paths(snapshot))
    return sorted(paths)


class SpecWords:
    """The words of every spec, of every open proposal, and of the files `also`."""

    def __init__(self, inputs: Inputs, also: Sequence[str] = ()) -> None:
        self._inputs = inputs
        self._also = also

    def describe(self, name: str) -> bool:
        """A plain word counts only where a spec marks it as code."""
        if is_compound(name) or name.startswith(("-", "/")) or name.isupper():
            return self.mention(name)
        return squash(name) in self._marked

    def mention(self, name: str) -> bool:
        if "/" in name or name.startswith(("{", ":")):
            # A router may be mounted under a prefix, and parameters are spelled in many ways.
            route = f"/{_route(name.rstrip('*')).strip('/')}"
            serves_a_tree = name.endswith(("/", "*"))
            endings = ("\n", "/") if serves_a_tree else ("\n",)
            return any(route + ending in self._routes for ending in endings)
        if name.startswith("--"):
            flag = squash(name.removeprefix("--no-"))
            return flag in self._flags or flag.startswith(self._flag_families)
        word = squash(re.split("[.:]", name)[-1])
        return word in self._words or (name.islower() and word in self._unprefixed)

    def speak_of(self, name: str) -> bool:
        """A name of several words counts in any style, as `--log-level` does in "log level"."""
        if self.mention(name):
            return True
        words = pieces(name.removeprefix("--no-"))
        if len(words) < 2 or "/" in name:
            return False
        return "".join(words) in self._words or f" {' '.join(words)} " in self._prose

    @cached_property
    def _prose(self) -> str:
        return f" {' '.join(re.findall(r'[a-z]+', self._text.lower()))} "

    @cached_property
    def _text(self) -> str:
        snapshot = self._inputs.snapshot
        paths = {path for path in snapshot.documents if "openspec/changes/" in path}
        paths = {path for path in paths if "/changes/archive/" not in path}
        texts = raw_texts(snapshot, sorted(paths.union(every_spec(self._inputs), self._also)))
        text = b"\n".join(text for _, text in texts).decode(errors="replace")
        text = text.replace("--[no-]", "--")
        return re.sub(_SEVERAL_NAMES, _spelled_out, text) if "_{" in text else text

    @cached_property
    def _words(self) -> set[str]:
        return set(map(squash, set(re.findall(r"(?a)[\w-]+", self._text))))

    @cached_property
    def _unprefixed(self) -> set[str]:
        """A library of settings fills the key `log_level` from the variable `SHOP_LOG_LEVEL`."""
        return set(map(squash, re.findall(r"\b[A-Z]+_([A-Z\d]+_[A-Z\d_]+)", self._text)))

    @cached_property
    def _marked(self) -> set[str]:
        spans = " ".join(re.findall(r"""`[^`\n]+`|"\w+"|\*\*\w+\*\*""", self._text))
        return set(map(squash, re.findall(r"(?a)[\w-]+", spans)))

    @cached_property
    def _flags(self) -> set[str]:
        """Go's have one dash."""
        pattern = r"(?a)(?:--|(?<=[`\s])-(?=[a-z]{2}))(?:no-)?(\w[\w-]*)"
        return set(map(squash, re.findall(pattern, self._text)))

    @cached_property
    def _flag_families(self) -> tuple[str, ...]:
        """As in "the `--tls-*` flags"."""
        return tuple(map(squash, re.findall(r"(?a)`--?(\w[\w-]*)-\*`", self._text)))

    @cached_property
    def _routes(self) -> str:
        written = set(re.findall(r"(?a)/[\w/{}<>:.-]*[\w}>]", self._text))
        return "".join(f"{_route(route)}\n" for route in written)


def _spelled_out(found: re.Match[str]) -> str:
    return " ".join(f"{found[1]}{ending.strip()}" for ending in found[2].split(","))


def _route(written: str) -> str:
    return re.sub(r"\{[^/]*\}|<[^/]*>|:\w+", "*", written).lower()
