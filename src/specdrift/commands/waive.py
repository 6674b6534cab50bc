"""`specdrift waive`"""

from typing import Annotated

import typer

from specdrift.commands import flags, shared
from specdrift.commands.printing import say
from specdrift.commands.sessions import open_session
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.options import Options


@shared.with_options(*shared.CONFIG)
def command(
    options: Options,
    key: flags.Key,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why it is set aside.")] = "",
    remove: Annotated[bool, typer.Option("--remove", help="Take the waiver back.")] = False,
) -> None:
    """Set one check aside, until its requirement's text changes."""
    from specdrift.pipeline.recording import waive

    if not remove and not reason.strip():
        raise SpecdriftError("usage", "A waiver takes a reason.", "Add --reason TEXT.")
    with open_session(options) as session:
        key, lock = waive(session, options, key, None if remove else reason.strip())
    done = f"{key} is checked again." if remove else f"Waived {key}."
    how = ", using `git add --sparse`" if lock.is_sparse else ""
    say(f"{done} Stage {lock.path} with your change{how}.")
