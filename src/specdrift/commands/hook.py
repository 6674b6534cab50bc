from typing import Annotated

import typer

from specdrift.agent_hooks.agents import AGENTS, EVENTS
from specdrift.agent_hooks.answering import answer
from specdrift.commands.printing import say
from specdrift.model.problems import SpecdriftError
from specdrift.repo.git import Git
from specdrift.setup.agents.installing import agents_named, install_agents, uninstall_agents
from specdrift.setup.hooks import install_hooks, uninstall_hooks

app = typer.Typer(help="Install or remove the git hook, and the hooks of coding agents.")

Agents = Annotated[
    list[str] | None,
    typer.Option(
        "--agent",
        metavar="AGENT",
        help=f"A coding agent: {', '.join(AGENTS)}.",
        autocompletion=lambda: list(AGENTS),
    ),
]


@app.command()
def install(
    names: Agents = None,
    git_hook: Annotated[
        bool, typer.Option(help="With --agent, install the git hook too, as by default.")
    ] = True,
) -> None:
    """Check each commit and merge. A hook that is already there is kept, and runs first."""
    agents, root = agents_named(names or ()), Git().root
    if not agents and not git_hook:
        raise SpecdriftError("usage", "--no-git-hook leaves nothing to install.", "Add --agent.")
    if agents:
        say(*install_agents(root, agents))
    try:
        say(*install_hooks(root) if git_hook else ())
    except SpecdriftError as error:
        if not agents:
            raise
        say(f"The git hook, which is what stops a commit, was not installed. {error}")


@app.command()
def uninstall(names: Agents = None) -> None:
    """Remove all our hooks and put back what was there, or with --agent only that agent's."""
    agents, root = agents_named(names or ()), Git().root
    if agents:
        say(*uninstall_agents(root, agents) or ["There are no such hooks to remove."])
        say("The git hook is as it was.")
    else:
        say(*uninstall_hooks(root))
        say(*uninstall_agents(root, list(AGENTS.values())))


@app.command()
def agent(
    name: Annotated[str, typer.Argument(help=f"One of {', '.join(AGENTS)}.")],
    event: Annotated[str, typer.Argument(help=f"One of {', '.join(EVENTS)}.")],
) -> int:
    """Answer a coding agent's hook. The agent runs this, and sends JSON on stdin."""
    return answer([name, event])
