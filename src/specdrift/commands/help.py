"""What `--help` says, as data that docs/cli.md shares, and without Typer's boxes and type names."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from specdrift.commands.printing import print_rows
from specdrift.reports.rows import INDENT, Row

_OTHER_OPTIONS = "Options"
_WIDEST_TERM = 28


class Help(NamedTuple):
    description: str
    usage: str
    sections: dict[str, list[tuple[str, str]]]  # each term, and what it means


def describe(context: Any) -> Help:
    command = context.command
    children = getattr(command, "commands", {})
    sections: dict[str, list[tuple[str, str]]] = {"Arguments": []}
    for name, child in children.items():
        title = child.rich_help_panel or "Commands"
        sections.setdefault(title, []).append((name, child.get_short_help_str(limit=200)))
    for parameter in command.get_params(context):
        if isinstance(parameter, TyperArgument):
            title, term = "Arguments", _argument(parameter)
        else:
            title, term = parameter.rich_help_panel or _OTHER_OPTIONS, _option(parameter)
        sections.setdefault(title, []).append((term, _meaning(parameter)))
    sections[_OTHER_OPTIONS] = sections.pop(_OTHER_OPTIONS)
    operands = ["COMMAND"] if children else [term for term, _ in sections["Arguments"]]
    return Help(
        " ".join(command.help.split()),
        " ".join([context.command_path, "[OPTIONS]", *operands]),
        {title: entries for title, entries in sections.items() if entries},
    )


def _placeholder(parameter: TyperArgument | TyperOption) -> str:
    return parameter.metavar or parameter.name.upper()


def _argument(argument: TyperArgument) -> str:
    name = _placeholder(argument)
    return (name if argument.required else f"[{name}]") + ("..." if argument.nargs < 0 else "")


def _option(option: TyperOption) -> str:
    names = sorted(option.opts, key=lambda name: name.startswith("--")) + option.secondary_opts
    return ", ".join(names) + ("" if option.is_flag else f" {_placeholder(option)}")


def _meaning(parameter: TyperArgument | TyperOption) -> str:
    notes = [parameter.help or ""]
    if isinstance(parameter, TyperOption):
        notes += ["Required."] * parameter.required + ["Repeatable."] * parameter.multiple
    if isinstance(parameter.show_default, str):
        notes.append(f"Default: {parameter.show_default}.")
    elif parameter.default not in (None, "") and not isinstance(parameter.default, bool):
        notes.append(f"Default: {parameter.default}.")
    return " ".join(notes)


def _rows(described: Help) -> Iterator[Row]:
    yield Row((("", ""),), described.description)
    yield Row()
    yield Row((("Usage: ", "bold"),), described.usage)
    for title, entries in described.sections.items():
        yield Row()
        yield Row(body=f"{title}:", style="bold")
        width = min(_WIDEST_TERM, max(len(term) for term, _ in entries))
        for term, meaning in entries:
            yield Row((INDENT, (f"{term:{width}}  ", "cyan")), meaning)


class _PlainHelp:
    def format_help(self, ctx: Any, formatter: Any) -> None:
        print_rows(_rows(describe(ctx)))


class Command(_PlainHelp, TyperCommand):
    pass


class Group(_PlainHelp, TyperGroup):
    pass
