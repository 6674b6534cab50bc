"""Flags that several commands share."""

from typing import Annotated

import typer

from specdrift.commands import suggestions

_SCOPE, _JUDGE, _REASONER = "Scope", "Judge", "Reasoning judge"

Paths = Annotated[
    list[str] | None,
    typer.Argument(metavar="PATH", help="Only what concerns these files, folders or globs."),
]
Staged = Annotated[
    bool, typer.Option("--staged", help="Check the index against HEAD.", rich_help_panel=_SCOPE)
]
Diff = Annotated[
    str | None,
    typer.Option(
        metavar="[REV]",
        help="Check the working tree against REV or HEAD, or the range A..B or A...B.",
        rich_help_panel=_SCOPE,
    ),
]
Targets = Annotated[
    list[str] | None,
    typer.Option(
        "--target",
        metavar="NAME",
        help="Only this target.",
        autocompletion=suggestions.targets,
        rich_help_panel=_SCOPE,
    ),
]
Shard = Annotated[
    str | None,
    typer.Option(metavar="I/N", help="Only share I of N, counting from 1.", rich_help_panel=_SCOPE),
]
Config = Annotated[
    str | None,
    typer.Option(metavar="PATH", help="Use this config, and no other.", rich_help_panel=_SCOPE),
]
NoPythonConfig = Annotated[
    bool,
    typer.Option(
        "--no-python-config", help="Refuse to run a Python config.", rich_help_panel=_SCOPE
    ),
]
Offline = Annotated[
    bool,
    typer.Option(
        "--offline", help="Send nothing: judge stated facts alone.", rich_help_panel=_JUDGE
    ),
]
Judge = Annotated[
    str | None,
    typer.Option(
        metavar="PROVIDER",
        help="Ask a model: typesafe, openrouter, vercel, ollama or llamacpp.",
        autocompletion=suggestions.providers,
        rich_help_panel=_JUDGE,
    ),
]
Model = Annotated[
    str | None, typer.Option(metavar="NAME", help="The model to ask.", rich_help_panel=_JUDGE)
]
BaseUrl = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Your own System One server.", rich_help_panel=_JUDGE),
]
Concurrency = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="The most requests at once.", rich_help_panel=_JUDGE),
]
NoCache = Annotated[
    bool, typer.Option("--no-cache", help="Read and write no cache.", rich_help_panel=_JUDGE)
]
Reasoner = Annotated[
    str | None,
    typer.Option(
        metavar="AGENT",
        help="Ask your own coding agent: claude, codex, gemini or copilot.",
        autocompletion=suggestions.agents,
        rich_help_panel=_REASONER,
    ),
]
ReasonerUrl = Annotated[
    str | None,
    typer.Option(metavar="URL", help="An OpenAI-compatible chat API.", rich_help_panel=_REASONER),
]
ReasonerModel = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The model of that agent or API.", rich_help_panel=_REASONER),
]
ReasonerCommand = Annotated[
    str | None,
    typer.Option(
        metavar="COMMAND",
        help="An agent that reads a prompt on stdin and prints a JSON verdict.",
        rich_help_panel=_REASONER,
    ),
]
ReasonerTimeout = Annotated[
    float | None,
    typer.Option(
        min=0.01,
        metavar="SECONDS",
        help="The time for one verdict.",
        show_default="300",
        rich_help_panel=_REASONER,
    ),
]
Retries = Annotated[
    int | None,
    typer.Option(
        min=0,
        metavar="N",
        help="Retries of a missing verdict.",
        show_default="2",
        rich_help_panel=_REASONER,
    ),
]
Consensus = Annotated[
    int | None,
    typer.Option(
        min=1,
        metavar="N",
        help="Samples of each verdict.",
        show_default="1",
        rich_help_panel=_REASONER,
    ),
]
Agree = Annotated[
    int | None,
    typer.Option(
        min=1,
        metavar="K",
        help="Samples that must agree.",
        show_default="a majority",
        rich_help_panel=_REASONER,
    ),
]
Escalate = Annotated[
    bool,
    typer.Option(
        "--escalate",
        help="Ask System One first, and the reasoner only what is inconclusive.",
        rich_help_panel=_REASONER,
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Compact = Annotated[
    bool, typer.Option("--compact", help="Print short JSON, sized for an agent's context.")
]
Key = Annotated[
    str,
    typer.Argument(
        metavar="KEY", help="A check's key, or its ID.", autocompletion=suggestions.check_ids
    ),
]
