"""Who can see a name in the code."""

import re

from specdrift.code.parsed.file import Site

# A parameter that also declares a public field.
_PROMOTED = r"\b(public|readonly)\b[^,(]*$"
_IMPORT = r"\s*(import|from|use|using|require|alias|#include)\b(?! *=)"


def is_local(site: Site) -> bool:
    """Whether it is a variable of one function, which nothing outside can depend on."""
    standing = site.file.reader.standing(site.start)
    if "-" in site.written or (standing == "parameter" and site.file.syntax.named_arguments):
        return False
    if standing not in ("inside", "parameter") or not site.written[0].islower():
        return False
    before, after = _around(site)
    if standing == "parameter":
        return not before.rstrip().endswith((".", "@")) and not re.search(_PROMOTED, before)
    return not (before.endswith((".", "@", "->", "::")) or after.startswith("(") or _is_key(site))


def declares(site: Site) -> bool:
    """Whether the name is given here, as against being used."""
    before, after = _around(site)
    if not site.file.syntax.functions and not site.file.is_config:
        return re.fullmatch(r"[\w\s]*", before) is not None  # with no tree, it must open its line
    if site.file.reader.standing(site.start) != "inside":
        return not re.match(_IMPORT, before) and not before.endswith((".", "::"))
    sets_member = before.endswith(("self.", "this.", "@", "this->")) and re.match(
        r" ?[=:][^=]", after
    )
    return bool(sets_member) or _is_key(site)


def is_imported(site: Site) -> bool:
    """On its own line, or in a list under it."""
    file = site.file
    texts = [_around(site)[0], *(file.lines[line - 1] for line in file.headers(site.line)[:1])]
    return any(re.match(_IMPORT, text) for text in texts)


def is_private(site: Site) -> bool:
    file, name = site.file, site.written
    if name.startswith("_"):
        return True
    private, section = file.syntax.private, file.syntax.private_section
    if section and re.search(section, file.code[: site.start]):
        return True
    line = file.lines[site.line - 1]
    return bool(private and re.search(private.replace("NAME", re.escape(name)), line))


def _around(site: Site) -> tuple[str, str]:
    file = site.file
    before = file.code[file.starts[site.line - 1] : site.start]
    return before, file.code[site.end : file.starts[site.line] - 1]


def _is_key(site: Site) -> bool:
    before, after = _around(site)
    opens = before.rstrip()[-1:] in ("", "{", ",", "(", "[")
    return opens and re.match(r": (?![\w\[\]<>| ]+ = )", after) is not None
