"""The handlers of routes. One may give only the end of its path, and its router the rest."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from specdrift.code.literals.values import HOLE
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.surface.routes import ROUTE, VERB
from specdrift.judges.facts.change.hunks import ParsedHunk, ParsedSide
from specdrift.judges.facts.matching import path_parts, segments
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import pieces, squash

_PATH = r"""\(\s*(?:(?:value|path) ?= ?)?(["'`][^"'`\s]*["'`])"""
# An annotation, whose path may be left out, or a statement that goes on to name a handler.
_HANDLER = (
    rf"(?im)^[ \t]*(?:(?:@(?:\w+\.)?|\[http){VERB}(?:mapping)?(?:{_PATH}|\(\)|\]|$)"
    rf"|(?:app|\w*route[rs]?|server|fastify|\w+(?=(?-i:\.[A-Z])))\.(?:map)?{VERB}{_PATH},)"
)
_SIGNS = ("outer", "app.", "Mapping", "ontroller", ".Map", "gin.", "echo.", "Blueprint", "fastify")
_BASE = r"(?:/?(?:api|v\d+))*/?"
_PREFIX = (
    r"(?:prefix ?[=:] ?|(?:RequestMapping|@Controller|\[Route|Group)\((?:(?:value|path) ?= ?)?"
    r"""|\.use\((?=[^,]+, router\)))["']([\w/{}:-]+)["']"""
)


class Handler(NamedTuple):
    method: str
    site: Site  # of its path, or of an annotation that has none
    line: int  # where it starts

    def ends(self, fact: Fact) -> bool:
        """Whether it has the method, if one is stated, and its own path ends the stated one."""
        return fact.method in (self.method, "") and segments(fact.text).endswith(self._path())

    def serves(self, fact: Fact) -> bool:
        """With its file's prefix or, where that is given elsewhere, with its file's name."""
        if not self.ends(fact):
            return False
        stated, file = segments(fact.text), self.site.file
        prefixes = [
            found[1] for found in file.matches(_PREFIX) if not re.fullmatch(_BASE, found[1])
        ]
        if paths := [self._path(_with_holes(prefix)) for prefix in prefixes]:
            return any(stated.endswith(path) or path.endswith(stated) for path in paths)
        before = stated.removesuffix(self._path())
        if re.fullmatch(_BASE, before):
            return self._path() == stated or bool(path_parts(self._path()))
        last, resource = squash(before.rpartition("/")[2]), _resource_of(file.path)
        return "*" not in before and last.removesuffix("s") == resource.removesuffix("s")

    @property
    def words(self) -> list[str]:
        """What a requirement that states its route is sure to have."""
        own = pieces(self.site.text or "")
        return [self.method, *(own or [_resource_of(self.site.file.path).removesuffix("s")])]

    def _path(self, prefix: str = "") -> str:
        return re.sub("//+", "/", segments(f"{prefix}/{self.site.text}"))


def handlers_in(file: ParsedFile) -> list[Handler]:
    return file.once(Handler, lambda: [_handler(file, found) for found in file.matches(_HANDLER)])


def lost_handlers(hunks: Iterable[ParsedHunk]) -> Iterator[tuple[ParsedHunk, Handler]]:
    """Those whose file has no handler of that method and path any more."""
    for hunk in hunks:
        if lost := handlers_on(hunk.old):
            kept = handlers_in(hunk.new.file) if hunk.new.file else []
            same = {(handler.method, handler.site.text) for handler in kept}
            yield from ((hunk, old) for old in lost if (old.method, old.site.text) not in same)


def handlers_on(side: ParsedSide) -> list[Handler]:
    if not (side.file and side.lines and any(map(side.file.code.__contains__, _SIGNS))):
        return []
    lines = set(side.lines)
    return [h for h in handlers_in(side.file) if h.line in lines or h.site.line in lines]


def _handler(file: ParsedFile, found: re.Match[str]) -> Handler:
    path = 4 if found[4] else 2 if found[2] else 0
    text = _with_holes(found[path][1:-1]) if path else ""
    start, end = found.span(path)
    site = Site(file, start, end, file.line_at(start), ROUTE, text)
    return Handler((found[1] or found[3]).lower(), site, file.line_at(found.start()))


def _with_holes(path: str) -> str:
    return re.sub(r"\$?\{.*?\}", HOLE, path)


def _resource_of(path: str) -> str:
    """`orders` for `orders.routes.ts`, `OrdersController.cs` or `orders/router.py`."""
    roles = ("route", "routes", "router", "controller", "api", "views", "endpoints", "index")
    for name in reversed(path.rpartition(".")[0].split("/")[-2:]):
        if words := [word for word in pieces(name) if word not in roles]:
            return "".join(words)
    return ""
