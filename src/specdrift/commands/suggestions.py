"""What the shell offers for a flag's value. Each imports only when Tab is pressed."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from specdrift.model.problems import SpecdriftError

if TYPE_CHECKING:
    from specdrift.model.results import Check


def formats() -> list[str]:
    from specdrift.reports.formats import FORMATS

    return list(FORMATS)


def providers() -> list[str]:
    from specdrift.judges.systemone.providers import PROVIDERS

    return list(PROVIDERS)


def agents() -> list[str]:
    from specdrift.judges.reasoning.agents import AGENTS

    return list(AGENTS)


def targets() -> list[str]:
    return _plain_words(check.target for check in _checks())


def check_ids() -> list[str]:
    return _plain_words(check.id for check in _checks())


def _checks() -> list["Check"]:
    from specdrift.pipeline.inputs import read_inputs
    from specdrift.pipeline.options import Options
    from specdrift.pipeline.plan.planning import plan
    from specdrift.pipeline.select.selection import select
    from specdrift.pipeline.session import Session

    try:
        with Session() as session:
            # Tab must not run a repository's code.
            planned = plan(select(read_inputs(session, Options(python_config=False))))
            return [case.check for job in planned.targets for case in job.cases]
    except SpecdriftError:
        return []


def _plain_words(names: Iterable[str]) -> list[str]:
    """Those that need no quotes: zsh evaluates what is offered, and bash inserts it as it is."""
    return [name for name in dict.fromkeys(names) if re.fullmatch(r"\w[\w./~+-]*", name)]
