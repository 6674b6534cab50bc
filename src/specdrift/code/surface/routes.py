"""Which HTTP methods a path in the code is for, and which route a file is."""

import re

from specdrift.code.literals.values import Use
from specdrift.code.parsed.file import Site
from specdrift.text.words import HTTP_METHODS

ROUTE = Use(label="route", whole=True)  # of a site that is known to serve its path
VERB = f"({'|'.join(sorted(HTTP_METHODS))})"
_CALLED = rf"(?i)(?:\b|http|map){VERB}(?:mapping)?(?:\(\s*| )(?:(?:value|path) ?= ?)?$"
_LISTED = r"(?i)methods(?:=\[|\()([^\])\n]+)[\])]"
_LOOKBACK = 60
# Next.js, SvelteKit and Nuxt make a route of a file's place.
_ROUTE_FILE = (
    r"(?:.*/)?(?:app(/.+)/(?:route|page)|routes(/.+)/\+(?:server|page)|(?:pages|server)(/api/.+?)"
    r"(?:/index)?(?:\.[a-z]+)?)\.(?:[jt]sx?|svelte)"
)


def methods_at(site: Site) -> set[str]:
    """In lower case. It is empty where the code does not say."""
    file = site.file
    before = file.code[max(0, site.start - _LOOKBACK) : site.start]
    if found := re.search(_CALLED, before) or re.match(rf"(?i){VERB} /", site.text or ""):
        return {found[1].lower()}
    listed = re.search(_LISTED, file.lines[site.line - 1])
    return set(re.findall(VERB, listed[1].lower())) if listed else set()


def route_of(path: str) -> str:
    """`app/(shop)/orders/[id]/page.tsx` is `/orders/:id`. It is empty for any other file."""
    found = re.fullmatch(_ROUTE_FILE, path)
    folders = re.sub(r"/\([^/]*\)", "", found[found.lastindex or 0]) if found else ""
    return re.sub(r"\[+\.*(\w+)\]+", r":\1", folders)
