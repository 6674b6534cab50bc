"""The shape of `review --json`. Only type checkers and `specdrift schema` import this."""

from typing import Any, Literal

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

from specdrift.model.results import Scope
from specdrift.reports.schema import ProblemJson, ShortlistedJson, published


@with_config(ConfigDict(title="specdrift review", use_attribute_docstrings=True, extra="forbid"))
class ReviewJson(TypedDict):
    """What `specdrift review --json` prints, on every exit."""

    schema_version: Literal[1]
    scope: Scope
    requirements: list[ShortlistedJson]
    """Those that the change bears on, best first."""
    errors: list[ProblemJson]
    """With any, the exit code is 2 and the list may be incomplete."""
    warnings: list[str]


def review_schema() -> dict[str, Any]:
    return published(ReviewJson)
