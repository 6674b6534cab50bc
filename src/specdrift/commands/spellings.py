"""Flags of the tools that we replace, which Typer cannot read as they are, spelled as ours."""

from specdrift.reports.formats import FORMATS, format_for_path


def in_our_spelling(arguments: list[str]) -> list[str]:
    spelled: list[str] = []
    rest = list(arguments)
    while rest and rest[0] != "--":
        word = rest.pop(0)
        flag, equals, attached = word.partition("=")
        following = rest[0] if rest and not rest[0].startswith("-") else ""
        value = attached if equals else following
        if arguments[:1] == ["check"] and flag == "--output-format" and value:
            word = f"--format={'terminal' if value == 'text' else value}"
        elif arguments[:1] == ["check"] and flag == "--report":
            if not equals and not _names_report(value):
                value = ""
            word = _report_flag(value)
        elif arguments[:2] == ["server", "test"] and flag == "--json" and _names_file(value):
            word = f"--output=json={value}"
        else:
            value = ""
        spelled.append(word)
        if value and not equals:
            rest.pop(0)
    return spelled + rest


def _names_report(word: str) -> bool:
    """Anything else after `--report` is a path to check, and must not be written over."""
    from specdrift.specs.assertion_files import is_assertion_file

    return word in FORMATS or (format_for_path(word) is not None and not is_assertion_file(word))


def _report_flag(value: str) -> str:
    if not value or value in FORMATS:
        return f"--format={value or 'markdown'}"
    return f"--output={format_for_path(value) or 'markdown'}={value}"


def _names_file(word: str) -> bool:
    return bool(word) and "://" not in word
