"""The command tree. A command's module is imported only when it is run or listed."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from specdrift.commands import completion
from specdrift.commands.fast_path import print_version, with_default_revision
from specdrift.commands.help import Command, Group
from specdrift.commands.spellings import in_our_spelling
from specdrift.model.problems import SpecdriftError

# The headings of `--help`, which are those of the manual.
START, TASKS, REFERENCE = "Start", "Tasks", "Reference"

# Each is a module here, with a function `command` or, for a group, a Typer named `app`.
COMMANDS = {
    "init": START,
    "check": START,
    "accept": START,
    "baseline": START,
    "doctor": START,
    "review": TASKS,
    "coverage": TASKS,
    "explain": TASKS,
    "waive": TASKS,
    "hook": TASKS,
    "auth": TASKS,
    "probe": TASKS,
    "canary": TASKS,
    "server": TASKS,
    "list": REFERENCE,
    "rules": REFERENCE,
    "schema": REFERENCE,
    "cache": REFERENCE,
}


def _print_version(wanted: bool) -> None:
    if wanted:
        raise typer.Exit(print_version())


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
    install_completion: completion.Install = None,
    show_completion: completion.Show = None,
) -> None:
    """Stop a commit whose code no longer does what the Markdown specs say."""


def build(arguments: Sequence[str] = ()) -> typer.Typer:
    app = typer.Typer(
        name="specdrift",
        cls=Group,
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        module = import_module(f"specdrift.commands.{name}")
        if hasattr(module, "app"):
            for registered in module.app.registered_commands:
                registered.cls = Command
            app.add_typer(
                module.app,
                name=name,
                cls=Group,
                no_args_is_help=True,
                rich_help_panel=COMMANDS[name],
            )
        else:
            app.command(name, cls=Command, rich_help_panel=COMMANDS[name])(module.command)
    return app


def run_command(arguments: list[str]) -> int:
    try:
        app = build(arguments or completion.words_to_complete())
        spelled = completion.with_default_shell(with_default_revision(in_our_spelling(arguments)))
        code = app(spelled, prog_name="specdrift", standalone_mode=False)
    except typer.Abort:
        raise KeyboardInterrupt from None
    except typer.TyperException as error:
        # Raised, not printed, so that `--json` gets its document for a mistyped flag too.
        context = getattr(error, "ctx", None)
        if (
            context
            and len(arguments) < len(context.command_path.split())
            and hasattr(context.command, "commands")
        ):
            return 2  # a bare group, whose help has been shown
        hint = f"See `{context.command_path if context else 'specdrift'} --help`."
        message = " ".join(error.format_message().split()).replace("Value error, ", "")
        raise SpecdriftError("usage", message, hint) from None
    return code if isinstance(code, int) else 0
