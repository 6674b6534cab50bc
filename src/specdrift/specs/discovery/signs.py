"""A glance at a file's text, to pass over most documents without parsing them."""

from itertools import islice

from specdrift.specs.patterns import lazy

_MARKER = lazy(
    r"\n(?:(?:> ?)?(?:r\[\w|[a-z]{1,8}\[[\w-]{1,80}\.)"  # tracey
    r"|`?[A-Za-z]{1,20}~[\w.~-]{1,200}~\d"  # OpenFastTrace
    r"|#{1,6} \W{0,4}(?i:requirement|requisito|exigence|anforderung|требование|需求|要求|要件"
    r"|요구사항)(?: ?[:：]| ?\d))"  # OpenSpec and Kiro
)
_OPENING_ID = lazy(
    r"\n(?:[^A-Za-z\n]|\[x\]|<[^<>\n]{1,80}>){0,24}+(?:Requirement:? )?"
    r"(?:[A-Z][A-Z0-9]{0,15}[-_][\w.-]{0,80}\d|[A-Z]{1,5}\d|(?i:req|n?fr)-"
    r"|(?<=\*\*)[a-z][\w-]{0,40}\.[\w.-]{1,200}\*\*)"
)
_DECLARATION = lazy(r"RFC ?-?(?:2119|8174)|BCP ?14\b")


def may_hold_requirements(text: str) -> bool:
    """It errs towards yes, since the parser has the last word."""
    lines = f"\n{text}"
    return (
        text.count("SHALL") > 1
        or declares_keywords(text)
        or _MARKER.search(lines) is not None
        or len(list(islice(_OPENING_ID.finditer(lines), 2))) == 2
    )


def declares_keywords(text: str) -> bool:
    """Whether it cites the standard that gives MUST and SHOULD their meaning."""
    return "MUST" in text and _DECLARATION.search(text) is not None
