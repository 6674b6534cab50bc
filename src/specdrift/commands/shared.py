"""How the flags that commands share become the `Options` of a run."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, get_args

from specdrift.commands import flags
from specdrift.pipeline.options import options_from

Command = Callable[..., None]

CONFIG = ("config", "no_python_config")
ENDPOINT = ("judge", "model", "base_url")
JUDGES = (
    *("offline", *ENDPOINT, "concurrency", "no_cache"),
    *("reasoner", "reasoner_url", "reasoner_model", "reasoner_command", "reasoner_timeout"),
    *("retries", "consensus", "agree", "escalate"),
)


def with_options(*names: str) -> Callable[[Command], Command]:
    """Give a command these flags. Its first parameter gets the `Options` that they add up to."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            options = options_from({name: given.pop(name) for name in names})
            command(options, **given)

        # Typer reads a command's flags from its signature and annotations.
        _, *own = inspect.signature(command).parameters.values()
        parameters = [*own, *map(_parameter, names)]
        run.__dict__["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _parameter(name: str) -> inspect.Parameter:
    """`no_cache` is declared as `flags.NoCache`."""
    annotation = getattr(flags, name.title().replace("_", ""))
    default = False if get_args(annotation)[0] is bool else None
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=default, annotation=annotation)
