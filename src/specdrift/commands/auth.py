"""`specdrift auth`: keep a provider's key in the OS keyring."""

import sys
from typing import Annotated

import typer

from specdrift.commands import suggestions
from specdrift.commands.current_judge import current_judge
from specdrift.commands.printing import print_rows, say
from specdrift.judges.systemone import keys
from specdrift.judges.systemone.providers import DEFAULT_PROVIDER, PROVIDERS, find_provider
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.options import Options
from specdrift.reports.rows import Row, detail

app = typer.Typer(help="Keep a provider's API key in the OS keyring.")

_LONGEST_KEY = 8192

Provider = Annotated[
    str | None,
    typer.Option(
        "--judge",
        "--provider",
        metavar="PROVIDER",
        help=f"Whose key: {', '.join(PROVIDERS)}.",
        autocompletion=suggestions.providers,
        show_default="the configured one",
    ),
]


# Stray arguments are refused here, since the usual complaint would print them.
@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def login(context: typer.Context, provider: Provider = None) -> None:
    """Save a key. It is read from a hidden prompt, or from stdin when that is piped."""
    if context.args:
        message = "A key is not taken as an argument, where shell history and `ps` would show it."
        raise SpecdriftError("usage", message, "Run `specdrift auth login` alone, or pipe it in.")
    provider = _chosen(provider)
    if not _has_keyring():
        raise SpecdriftError("auth", "This machine has no keyring.", _without_keyring(provider))
    keys.save_key(provider, _read_key(provider))
    _report(f"Saved the key for {provider} in the keyring.", provider)


@app.command()
def logout(provider: Provider = None) -> None:
    """Remove a saved key."""
    provider = _chosen(provider)
    done = "Removed the" if keys.delete_key(provider) else "There is no"
    _report(f"{done} saved key for {provider}.", provider)


@app.command()
def status(provider: Provider = None) -> None:
    """Show where the key comes from, and never the key. Exit 1 means a missing key."""
    provider = _chosen(provider)
    given, saved = keys.environment_key(provider), keys.saved_key(provider)
    if key := given or saved:
        aside = ", which wins over the one in the keyring" if given and saved else ""
        say(f"The key for {provider} comes from {key.source}{aside}.")
    elif not PROVIDERS[provider].needs_key:
        say(f"{provider} has no key, and needs none.")
    else:
        advice = keys.how_to_set_key(provider)
        if not _has_keyring():
            advice = f"This machine has no keyring. {_without_keyring(provider)}"
        print_rows([Row((), f"There is no key for {provider}."), detail(advice)])
        raise typer.Exit(1)


def _chosen(provider: str | None) -> str:
    provider = provider or current_judge(Options())[0].provider or DEFAULT_PROVIDER
    find_provider(provider)
    return provider


def _has_keyring() -> bool:
    """Asked before the key is, and because a keyring that is switched off drops keys silently."""
    import keyring

    try:
        return bool(keyring.get_keyring().priority > 0)
    except Exception:  # each backend fails in its own way
        return False


def _without_keyring(provider: str) -> str:
    names = PROVIDERS[provider].key_variables
    return f"Put the key in the environment variable {names[0]}." if names else ""


def _read_key(provider: str) -> str:
    if sys.stdin.isatty():
        return str(typer.prompt(f"API key for {provider}", hide_input=True, err=True))
    piped = sys.stdin.buffer.read(_LONGEST_KEY + 1)
    if len(piped) > _LONGEST_KEY:
        raise SpecdriftError(
            "usage", "The input is too long to be a key.", "Pipe in the key alone."
        )
    return piped.decode("utf-8-sig", errors="replace")


def _report(done: str, provider: str) -> None:
    say(done)
    if key := keys.environment_key(provider):
        print_rows([detail(f"{key.source} is set, and the environment wins over the keyring.")])
