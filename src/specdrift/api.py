"""`specdrift.check`, for programs."""

import gc
import os
from collections.abc import Iterable
from typing import Any

from specdrift.model.problems import SpecdriftError, as_problem
from specdrift.model.results import Result, Scope
from specdrift.pipeline.options import options_from
from specdrift.pipeline.run import run
from specdrift.pipeline.session import Session

StrPath = str | os.PathLike[str]


def check(
    folder: StrPath = ".",
    *,
    paths: StrPath | Iterable[StrPath] = (),
    staged: bool = False,
    diff: str | None = None,
    targets: Iterable[str] = (),
    config: StrPath | None = None,
    python_config: bool = True,
    offline: bool = False,
    judge: str | None = None,
    model: str | None = None,
    base_url: str | None = None,
    concurrency: int | None = None,
    reasoner: str | None = None,
    reasoner_url: str | None = None,
    reasoner_model: str | None = None,
    reasoner_command: str | None = None,
    escalate: bool = False,
    strict: bool = False,
    cache: bool = True,
    dry_run: bool = False,
) -> Result:
    """Run `specdrift check` as if from `folder`, and print nothing.

    What the command reports with exit 2 is in the result's `errors`, and is not raised. Calls may
    run side by side in threads. None forks, and none keeps anything once it has returned.
    """
    flags = dict(locals())  # each parameter is named after its flag
    try:
        checked = {name: _checked(name, value) for name, value in flags.items()}
        home = checked.pop("folder")
        options = options_from(checked)
        with Session(home, cache=options.cache) as session:
            return run(session, options)
    except Exception as error:
        scope: Scope = "staged" if staged else "full" if diff is None else "diff"
        return Result(scope, errors=(as_problem(error),))
    finally:
        # A run's objects refer to each other. Only the young are swept, whatever the host holds.
        gc.collect(1)


def _checked(name: str, value: Any) -> Any:
    """The argument as the command line would have given it."""
    default = (check.__kwdefaults__ or {}).get(name, ".")
    if isinstance(default, bool):
        return bool(value)
    if value is None:
        return default
    if name == "concurrency":
        if type(value) is not int or value < 1:
            raise SpecdriftError("usage", f"`concurrency` is {value!r}.", "Give 1 or more.")
        return value
    if isinstance(default, tuple):
        is_many = isinstance(value, Iterable) and not isinstance(value, str | bytes)
        return tuple(_text(name, item) for item in (value if is_many else [value]))
    return _text(name, value)


def _text(name: str, value: object) -> str:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or "\0" in text:
        raise SpecdriftError("usage", f"`{name}` cannot be {value!r}.", "Give a string or a path.")
    return text
