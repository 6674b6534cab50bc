"""The handlers of routes. One may give only the end of its path, and its router the rest."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from specdrift.code.literals.values import HOLE
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.surface.routes import ROUTE, VERB, methods_at
from specdrift.judges.facts.change.hunks import ParsedHunk
from specdrift.judges.facts.matching import path_parts, segments
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.patterns import has_any, word_set
from specdrift.text.words import pieces, squash

# A file with none of these has no handler, and need not be parsed.
_SIGNS = word_set(
    "outer. oute. outes. app. server. fastify. bp. @api. Mapping @Controller [Http .Map"
    ' .route( .GET(" .POST(" .Get("/ .Post("/'
)
_PATH = r"""\(\s*(?:(?:value|path) ?= ?)?(["'`](?!\$)[^"'`\s]*["'`])"""
# An annotation, whose path may be left out, or a router's statement that goes on to name a handler.
_HANDLER = (
    rf"(?im)^[ \t]*+(?:(?:(?:@(?:\w+\.)?|\[http){VERB}(?:mapping)?|@\w+\.(?:api_)?route)"
    rf"(?:{_PATH}|\(\)|\]|$)"
    rf"|(?:app|\w*route[rs]?|server|fastify|\w+(?=(?-i:\.[A-Z])))\.(?:map)?{VERB}{_PATH},)"
)
_PREFIX = (
    r"(?:prefix ?[=:] ?|(?:RequestMapping|@Controller|[\[.]Route|Group)\((?:(?:value|path) ?= ?)?"
    r"""|\.use\((?=[^,\n]+, router\)))["']([\w/{}:-]+)["']"""
)
_DECORATOR_CHARS = 300
_BASE = r"(?:/?(?:api|v\d+))*/?"
_ROLES = word_set("route routes router controller api views endpoints index")


class Handler(NamedTuple):
    method: str
    path: str  # its own part, as `segments` gives it
    site: Site  # of its path, or of an annotation that has none
    line: int  # where it starts

    def serves(self, fact: Fact) -> bool:
        """One that ends the route, with its file's prefix or else with its file's name."""
        stated, file = segments(fact.text), self.site.file
        if paths := [_joined(_with_holes(each), self.site.text or "") for each in self.prefixes]:
            return any(stated.endswith(path) or path.endswith(stated) for path in paths)
        before = stated.removesuffix(self.path)
        if re.fullmatch(_BASE, before):
            return self.path == stated or bool(path_parts(self.path))
        last = squash(before.rpartition("/")[2]).removesuffix("s")
        return "*" not in before and last == _resource_of(file.path)

    @property
    def prefixes(self) -> list[str]:
        found = self.site.file.matches(_PREFIX)
        return [each[1] for each in found if not re.fullmatch(_BASE, each[1])]

    @property
    def words(self) -> tuple[str, str]:
        """What a requirement that states its route is sure to have."""
        return self.method, max(
            pieces(self.path), key=len, default=_resource_of(self.site.file.path)
        )


class Handlers:
    def __init__(self, handlers: Iterable[Handler]) -> None:
        self._by_path: dict[str, list[Handler]] = defaultdict(list)
        self._by_line: dict[int, list[Handler]] = defaultdict(list)
        for handler in handlers:
            self._by_path[handler.path].append(handler)
            for line in {handler.line, handler.site.line}:
                self._by_line[line].append(handler)

    def ending(self, fact: Fact) -> Iterator[Handler]:
        """Those whose own path ends the stated one, and that have its method if it has one."""
        stated = segments(fact.text)
        for slash in re.finditer("/", stated) if self._by_path else ():
            own = self._by_path.get(stated[slash.start() :], ())
            yield from (handler for handler in own if fact.method in (handler.method, ""))

    def has(self, other: Handler) -> bool:
        return any(each.method == other.method for each in self._by_path.get(other.path, ()))

    def on(self, lines: Iterable[int]) -> list[Handler]:
        return list(dict.fromkeys(each for line in lines for each in self._by_line.get(line, ())))


def handlers_in(file: ParsedFile) -> Handlers:
    def read() -> Handlers:
        found = file.matches(_HANDLER) if has_any(file.source.text, _SIGNS) else ()
        return Handlers(handler for each in found for handler in _handlers(file, each))

    return file.once(Handlers, read)


def lost_handlers(hunks: Iterable[ParsedHunk]) -> dict[Handler, ParsedHunk]:
    """Those whose file has no handler of that method and path any more."""
    return {
        old: hunk
        for hunk in hunks
        if hunk.old.file and hunk.old.lines
        for old in handlers_in(hunk.old.file).on(hunk.old.lines)
        if not (hunk.new.file and handlers_in(hunk.new.file).has(old))
    }


def _handlers(file: ParsedFile, found: re.Match[str]) -> Iterator[Handler]:
    group = 4 if found[4] else 2 if found[2] else 0
    text = _with_holes(found[group][1:-1]) if group else ""
    start, end = found.span(group)
    site = Site(file, start, end, file.line_at(start), ROUTE, text)
    named = found[1] or found[3]
    for method in [named.lower()] if named else _listed_methods(site):
        yield Handler(method, _joined("", text), site, file.line_at(found.start()))


def _listed_methods(site: Site) -> list[str]:
    """Flask lists them, or means GET. A list that we cannot read gives none."""
    if methods := methods_at(site):
        return sorted(methods)
    rest = site.file.code[site.end : site.end + _DECORATOR_CHARS].partition("def ")[0]
    return [] if "methods" in rest else ["get"]


def _with_holes(path: str) -> str:
    return re.sub(r"\$?\{.*?\}", HOLE, path)


def _joined(prefix: str, path: str) -> str:
    return re.sub("//+", "/", segments(f"{prefix}/{path}"))


def _resource_of(path: str) -> str:
    """`order` for `orders.routes.ts`, `OrdersController.cs` or `orders/router.py`."""
    for name in reversed(path.rpartition(".")[0].split("/")[-2:]):
        if words := [word for word in pieces(name) if word not in _ROLES]:
            return "".join(words).removesuffix("s")
    return ""
