import json
from typing import Annotated, Literal

import typer


def command(
    document: Annotated[
        Literal["report", "config"],
        typer.Argument(
            metavar="DOCUMENT", help="`report`, which `check --json` prints, or `config`."
        ),
    ],
) -> None:
    """Print the JSON Schema of the report or of the config."""
    if document == "config":
        from specdrift.config.tables import config_schema as schema
    else:
        from specdrift.reports.schema import report_schema as schema
    print(json.dumps(schema(), indent=2))
