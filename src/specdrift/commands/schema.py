import json
from typing import Annotated, Literal

import typer


def command(
    document: Annotated[
        Literal["report", "compact", "compact-list", "review", "coverage", "config"],
        typer.Argument(
            metavar="DOCUMENT",
            help="`report` for `check --json`, `compact` for `check --compact`, `compact-list` for"
            " `list --compact`, `review` for `review --json`, `coverage` for"
            " `coverage --json`, or `config`.",
        ),
    ],
) -> None:
    """Print the JSON Schema of a report or of the config."""
    if document == "config":
        from specdrift.config.tables import config_schema as schema
    elif document == "review":
        from specdrift.reports.schema import review_schema as schema
    elif document == "coverage":
        from specdrift.reports.coverage.schema import coverage_schema as schema
    elif document == "compact":
        from specdrift.reports.compact_schema import compact_report_schema as schema
    elif document == "compact-list":
        from specdrift.reports.compact_schema import compact_list_schema as schema
    else:
        from specdrift.reports.schema import report_schema as schema
    print(json.dumps(schema(), indent=2))
