"""Which HTTP methods a path in the code is for."""

import re

from specdrift.code.parsed.file import Site
from specdrift.text.words import HTTP_METHODS

_VERB = f"({'|'.join(sorted(HTTP_METHODS))})"
_CALLED = rf"(?i)(?:\b|http|map){_VERB}(?:mapping)?(?:\(\s*| )(?:(?:value|path) ?= ?)?$"
_LISTED = r"(?i)methods(?:=\[|\()([^\])\n]+)[\])]"
_LOOKBACK = 60


def methods_at(site: Site) -> set[str]:
    """In lower case. It is empty where the code does not say."""
    file = site.file
    before = file.code[max(0, site.start - _LOOKBACK) : site.start]
    if found := re.search(_CALLED, before) or re.match(rf"(?i){_VERB} /", site.text or ""):
        return {found[1].lower()}
    listed = re.search(_LISTED, file.lines[site.line - 1])
    return set(re.findall(_VERB, listed[1].lower())) if listed else set()
