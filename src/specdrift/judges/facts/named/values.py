"""The value that the code gives to a name, also where it is not written beside that name."""

import re
from collections.abc import Iterator

from specdrift.code.literals.folding import fold, fold_text
from specdrift.code.literals.values import Use
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.parsed.file_set import FileSet
from specdrift.text.words import is_compound, squash

_REFERENCE = r"[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*"
# From a function's name to the first thing that it evaluates.
_TO_RESULT = r"\((?:&?self)?\)[^{}=:;\n]{0,60}(?:\{|=>|[:=])\s*(?:return\s+)?(?:\w+::from\()?"
_AFTER_RESULT = (
    r"\)?(?:\.(?:to_string|to_owned|into)\(\))?;?[ \t]*(?:\}|\n[ \t]*(?![ \t.?:*+/|&-])|$)"
)
# From a field's name to the constant, member or function that it is set to.
_TO_REFERENCE = (
    r"(?:: *[\w.\[\]<>|? ]{1,40}? *=| *=|:) *(?:\w+\(default(?:_factory)?=)?"
    rf"({_REFERENCE})(?:\(\))?[ \t]*(?:[,;)]|\n|$)"
)
# In an annotation above a field, as clap and serde have them.
_ANNOTATED_DEFAULT = rf'\bdefault(?:_value(?:_t)?)? *= *(?:"(?=\w+_\w+")|(?="|\d))?({_REFERENCE})?'
_PLACEHOLDER_DEFAULT = r":([\w./-]+)\}"  # Spring's ${retry.max-attempts:3}
_DEFAULT_VARIANT = r"\s*\{[^{}]*?#\[default\]\s*(\w+)"
_LOOKUP = (
    r"(?i)\b(?:get(?:attr|_?env|int|long|property|ordefault)?|fetch|env|defaultquery)"
    r"""\((?:[\w.]+, )?["':][\w.-]+["']?, $|\.(?:unwrap_or|orelse|getorelse)\($"""
)
_ANNOTATIONS = 4
_MAX_FILES = 8


def indirect_values(file: ParsedFile, offset: int, name: str, code: FileSet) -> Iterator[Site]:
    """Those behind a function, a constant, an enum or an annotation, as if bound to the name."""
    end = offset + len(name)
    found = (
        _result(file, offset, name, code) if is_compound(name) else None,
        _referred(file, offset, end, code),
        _annotated(file, offset, end, code),
        _placeholder_default(file, offset, end),
        _default_variant(file, offset, end),
    )
    return (site._replace(use=Use("binding", name, whole=True)) for site in found if site)


def is_fallback(site: Site) -> bool:
    """Whether it is used when a lookup finds nothing, as in `port ?? 80` and `get("port", 80)`."""
    code = site.file.code
    is_last = site.use.role == "argument" and code.startswith(")", site.end)
    lookup = is_last and re.search(_LOOKUP, code[max(0, site.start - 100) : site.start])
    return site.use.role == "fallback" or bool(lookup)


def member_name(site: Site) -> str:
    """The `Info` of `Level::Info`."""
    found = re.fullmatch(r"(?:\w+(?:\.|::))*[A-Z]\w*(?:\.|::)(\w+)", site.written)
    return found[1] if found else site.written if site.is_name else ""


def has_sibling(site: Site, text: str, code: FileSet) -> bool:
    """Whether the site is a member of an enum that has a member for `text` as well."""
    if not member_name(site):
        return False
    *_, owner, _ = [site.use.label, *re.split(r"\.|::", site.written)]
    for file in code.parse(code.words.get(owner, [])[:_MAX_FILES]):
        opening = rf"\b(?:enum|class) {re.escape(owner)}\b.*(?:\n(?:[ \t{{].*)?)*"
        for body in file.matches(opening):
            if squash(text) in map(squash, re.findall(r"\w[\w-]*", body[0])):
                return True
    return False


def _result(file: ParsedFile, offset: int, name: str, code: FileSet | None) -> Site | None:
    """What the function that is defined here returns, if it does nothing else."""
    head = re.compile(_TO_RESULT).match(file.code, offset + len(name))
    if head is None or file.reader.standing(offset) == "inside":
        return None
    site = _literal_at(file, head.end())
    if site is None and code and (found := re.compile(_REFERENCE).match(file.code, head.end())):
        site = _resolved(file, *found.span(), code)
    return site if site and re.compile(_AFTER_RESULT).match(file.code, site.end) else None


def _referred(file: ParsedFile, offset: int, end: int, code: FileSet) -> Site | None:
    found = re.compile(_TO_REFERENCE).match(file.code, end)
    if found is None or not is_setting_at(file, offset):
        return None
    # A lone capitalised word after a colon is the field's type.
    if re.fullmatch(r"[A-Z][a-z]\w*", found[1]):
        return None
    return _resolved(file, *found.span(1), code)


def _annotated(file: ParsedFile, offset: int, end: int, code: FileSet) -> Site | None:
    line = file.line_at(offset)
    if not file.code.startswith(":", end):
        return None
    for above in range(line - 1, max(0, line - 1 - _ANNOTATIONS), -1):
        if not file.lines[above - 1].lstrip().startswith("#["):
            break
        span = file.starts[above - 1], file.starts[above]
        if found := re.compile(_ANNOTATED_DEFAULT).search(file.code, *span):
            if found[1]:
                return _resolved(file, *found.span(1), code)
            site = _literal_at(file, found.end())
            return site and site._replace(amount=site.amount or fold(site.text or ""))
    return None


def _placeholder_default(file: ParsedFile, offset: int, end: int) -> Site | None:
    found = re.compile(_PLACEHOLDER_DEFAULT).match(file.code, end)
    if found is None or not re.search(r"\$\{[\w.-]*$", file.code[max(0, offset - 80) : offset]):
        return None
    amount = fold_text(found[1]) or fold(found[1])
    return Site(file, *found.span(1), file.line_at(end), Use(), found[1], amount)


def _default_variant(file: ParsedFile, offset: int, end: int) -> Site | None:
    is_enum = file.code.endswith("enum ", 0, offset)
    found = re.compile(_DEFAULT_VARIANT).match(file.code, end) if is_enum else None
    return file.name_at(found.start(1), found[1]) if found else None


def _resolved(file: ParsedFile, start: int, end: int, code: FileSet) -> Site | None:
    mention = file.mention(start, end)
    name = mention.written
    for offset in file.uses_of(name) if name.islower() and name.isidentifier() else ():
        if site := _result(file, offset, name, None):
            return site
    if re.split(r"[.:]", name)[-1].islower():
        return None  # a variable
    site = code.resolved(mention)
    if member := member_name(mention):
        return site if site.text else site._replace(text=member, is_name=True)
    return site if site.amount or site.text else None


def _literal_at(file: ParsedFile, start: int) -> Site | None:
    return next((site for site in file.sites_at([start]) if site.start == start), None)


def is_setting_at(file: ParsedFile, offset: int) -> bool:
    """Whether it is outside any function, or in one that builds the defaults."""
    if file.reader.standing(offset) != "inside":
        return True
    headers = file.headers(file.line_at(offset))
    return any("fn default()" in file.lines[header - 1] for header in headers)
