from typing import Annotated

import typer

from specdrift.agent_hooks.agents import AGENTS, EVENTS
from specdrift.agent_hooks.answering import answer


def command(
    name: Annotated[str, typer.Argument(help=f"One of {', '.join(AGENTS)}.")],
    event: Annotated[str, typer.Argument(help=f"One of {', '.join(EVENTS)}.")],
) -> int:
    """Answer a coding agent's hook. The agent runs this, and sends JSON on stdin."""
    return answer([name, event])
