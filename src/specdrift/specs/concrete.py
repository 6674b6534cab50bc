"""Whether text says something that the code could be held to, wherever it stands."""

from specdrift.specs.patterns import lazy

_FILE = lazy(r"[^ ]*\.(?:mdx?|py|[jt]sx?|go|rs|java|kt|cs|rb|html|vue)(?:[#:].*)?|[\w.][\w./-]*/")
_LITERAL = lazy(
    r"\b(?:GET|POST|PUT|PATCH|DELETE) /|(?:[:：]|message|says|shows) ?[\"“「][^\"”」]{12}"
    r"|\d ?(?:ms|[KMG]i?B|毫秒)(?![a-z])|[a-z]\??: (?:str(?:ing)?|int|number|bool(?:ean)?|float)\b"
)
_QUANTITY = lazy(r"(?:^|\b[a-z]+ |[^\dA-Z][:=] ?)\d(?![\d,.]*[ +]?%)|\d ?[秒초]")
_ANSWERED = lazy(r"[^\d`]*?(?:^|[→?？])[-–—>\s]*A(?:nswer)?[:：](?!.*\bB[:：]| ?(?:TBD|\[))")
_BEFORE = lazy(
    r"\b(?:current(?:ly)?|exist(?:s|ing)|previous(?:ly)?|already|today|legacy|lessons?|was|were|old"
    r"|instead of|from \S*\d\S*(?: \w+)? to|a[ck]?tu[ae]l\w*|exist[ae]nt\w*"
    r"|bisher\w*|derzeit|cannot|lacks?|not yet)\b"
    r"|сейчас|текущ|[现現][有在状行]|目前|当前|既存|従来|기존|현재"
)


def has_literal(text: str) -> bool:
    """Code, a route, a quoted message, a typed field or a machine's limit, but no source file."""
    pieces = text.split("`")
    if len(pieces) > 1 and _FILE.fullmatch(pieces[1]) and pieces[0][-3:] in ("", "\n- "):
        return False  # a list of files
    names_code = not all(map(_FILE.fullmatch, pieces[1::2]))
    return names_code or _LITERAL.search(text) is not None


def is_concrete(text: str) -> bool:
    return has_literal(text) or _QUANTITY.search(text) is not None


def is_answered(text: str) -> bool:
    """A question with values of its own is passed over, as they may have been turned down."""
    return _ANSWERED.match(text) is not None


def looks_back(text: str) -> bool:
    """Whether it may describe the product as it was before the work that the spec asks for."""
    return _BEFORE.search(text.lower()) is not None
