"""`specdrift accept`"""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from specdrift.commands import shared
from specdrift.commands.printing import say
from specdrift.commands.sessions import open_session
from specdrift.model.problems import SpecdriftError
from specdrift.model.results import Verdict
from specdrift.model.spec_changes import SpecEdit
from specdrift.pipeline.options import Options
from specdrift.reports.escaping import printable
from specdrift.reports.places import place, spec_span
from specdrift.text.phrases import plural

if TYPE_CHECKING:
    from specdrift.accept.offer import Acceptance
    from specdrift.accept.rewrites import Leftover
    from specdrift.accept.writing import NewText


@shared.with_options("staged", "diff", *shared.CONFIG, *shared.JUDGES)
def command(
    options: Options,
    keys: Annotated[
        list[str] | None,
        typer.Argument(metavar="[KEY]...", help="Accept only these checks, by key or ID."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Write without asking.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the edits, and write nothing.")
    ] = False,
    retire: Annotated[
        bool, typer.Option("--retire", help="Also retire requirements whose code was removed.")
    ] = False,
    proposal: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Write OpenSpec edits as a proposal of this name."),
    ] = None,
) -> None:
    """The code is right: rewrite the values and names that the specs state to match it."""
    from specdrift.accept.deltas import require_name
    from specdrift.accept.offer import chosen_edits, is_edited, new_texts, offer, remaining
    from specdrift.accept.writing import write

    if options.scope == "range":
        hint = "Check the branch out, and name its base alone, as in `--diff main`."
        raise SpecdriftError("usage", "A range of commits cannot be edited.", hint)
    if proposal is not None:
        require_name(proposal)
    options = options._replace(keys=tuple(keys or ()))
    asks = not (yes or dry_run) and sys.stdin.isatty() and sys.stdout.isatty()
    with open_session(options) as session:
        found = offer(session, options)
        if not found.drift:
            say("There is nothing to accept: no check found drift.")
            if options.scope == "full" and offer(session, options._replace(staged=True)).drift:
                say("What is staged does drift. To accept that, add --staged.")
            return
        # A model's wording is written unread only where this very command asks for that.
        may_draft = not yes or options.reasoner.names_one
        edits, leftovers = chosen_edits(found, _retirements(found, retire, asks), may_draft)
        texts = new_texts(found.inputs, edits, proposal)
        _show(texts)
        _list_leftovers(leftovers)
        if not texts:
            _list_drift(found.drift)
            raise typer.Exit(0 if dry_run else 1)
        if dry_run:
            _list_drift([verdict for verdict in found.drift if not is_edited(verdict, edits)])
            say("Nothing was changed: this is a dry run.")
            return
        if not (yes or asks):
            message = "Nothing was changed: there is no terminal to ask in."
            raise SpecdriftError("usage", message, "Add --yes to write these edits.")
        if asks and not typer.confirm("Write these edits?", default=False):
            say("Nothing was changed.")
            raise typer.Exit(1)
        write(found.inputs.snapshot, texts, stage=options.staged)
        say(f"{'Wrote and staged' if options.staged else 'Wrote'} {plural(len(texts), 'file')}.")
        left = remaining(found, edits)
    _list_drift(left)
    named = {verdict.check.key for verdict in found.drift}
    raise typer.Exit(int(any(not keys or verdict.check.key in named for verdict in left)))


def _retirements(found: "Acceptance", retire: bool, asks: bool) -> list[SpecEdit]:
    chosen = []
    for requirement, edit, part in found.retirements:
        name = f"{requirement.id} ({place(requirement.span)})"
        name = printable(f"the {part} on line {edit.line} of {name}" if part else name)
        if asks and not retire:
            say(printable(edit.old.strip() if part else requirement.statement))
        if retire or (asks and typer.confirm(f"The code for {name} is gone. Retire it?")):
            chosen.append(edit)
        elif not asks:
            say(f"The code for {name} is gone. --retire retires it.")
    return chosen


def _show(texts: list["NewText"]) -> None:
    from difflib import unified_diff

    from specdrift.accept.files import lines_of
    from specdrift.code.secrets import mask_secrets

    colours = {"+": "green", "-": "red", "@": "cyan"}
    for path, *sides in texts:
        before, after = (lines_of(mask_secrets(side)[0]) for side in sides)
        for line in unified_diff(before, after, f"a/{path}", f"b/{path}", n=0):
            typer.secho(printable(line.rstrip("\r\n")), fg=colours.get(line[0]))


def _list_leftovers(leftovers: list["Leftover"]) -> None:
    if leftovers:
        say("Left as it is, for you to read:")
    lines: dict[tuple[str, str], list[str]] = {}
    for path, line, why, _ in leftovers:
        lines.setdefault((path, why), []).append(str(line))
    for (path, why), own in lines.items():
        say(printable(f"  {path}:{', '.join(dict.fromkeys(own))}: {why}"))


def _list_drift(verdicts: list[Verdict]) -> None:
    if verdicts:
        say("Still to resolve by hand:")
    for verdict in verdicts:
        span = spec_span(verdict)
        where = f"{place(span)}: " if span else ""
        say(printable(f"  {where}{verdict.check.id}: {verdict.message}"))
