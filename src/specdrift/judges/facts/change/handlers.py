"""Handlers that give only the end of their route, as their router or controller has the rest."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specdrift.code.literals.values import HOLE, Use
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.surface.routes import VERB
from specdrift.judges.facts.change.hunks import ParsedSide
from specdrift.judges.facts.matching import segments
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import pieces, squash

_PATH = r"""\(\s*(?:(?:value|path) ?= ?)?["'`]([^"'`\s]*)["'`]"""
# An annotation, whose path may be left out, or a statement that goes on to name a handler.
_HANDLER = (
    rf"(?im)^[ \t]*(?:(?:@(?:\w+\.)?|\[http){VERB}(?:mapping)?(?:{_PATH}|\(\)|\]|$)"
    rf"|\w+\.(?:map)?{VERB}{_PATH},)"
)
_PREFIX = (
    r"(?i)(?:prefix|mapping|controller|route|group|path|use)\W{1,4}?(?:value ?= ?)?"
    r"""["']([\w/-]+)"""
)


class Handler(NamedTuple):
    method: str
    site: Site

    def serves(self, fact: Fact) -> bool:
        """Its path ends the stated one, and its file's prefix or name has what comes before."""
        stated, own = segments(fact.text), segments(self.site.text or "").replace("//", "/")
        if self.method != fact.method or not stated.endswith(own):
            return False
        before = squash(stated.removesuffix(own).rpartition("/")[2])
        file = self.site.file
        prefixes = [found[1].rstrip("/").rpartition("/")[2] for found in file.matches(_PREFIX)]
        names = map(squash, [*prefixes, _resource_of(file.path)])
        return not before or before.removesuffix("s") in {name.removesuffix("s") for name in names}


def handlers_in(file: ParsedFile) -> Iterator[Handler]:
    for found in file.matches(_HANDLER):
        method, path = found[1] or found[3], found[2] or found[4] or ""
        start, text = found.end() - len(found[0].lstrip()), re.sub(r"\$?\{.*?\}", HOLE, path)
        site = Site(file, start, found.end(), file.line_at(start), Use(label="route", whole=True))
        yield Handler(method.lower(), site._replace(text=text))


def handlers_on(side: ParsedSide) -> list[Handler]:
    if not (side.file and re.search(f"(?i){VERB}", side.text)):
        return []
    return [handler for handler in handlers_in(side.file) if handler.site.line in side.lines]


def _resource_of(path: str) -> str:
    """`orders` for `orders.routes.ts`, `OrdersController.cs` or `orders/router.py`."""
    roles = ("route", "routes", "router", "controller", "api", "views", "endpoints", "index")
    for name in reversed(path.rpartition(".")[0].split("/")[-2:]):
        if words := [word for word in pieces(name) if word not in roles]:
            return "".join(words)
    return ""
