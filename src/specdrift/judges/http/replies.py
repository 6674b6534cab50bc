"""An HTTP reply, read to its end."""

import json
import math
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

NOT_JSON: Any = object()
_MAX_COST = 1e9  # dollars; a larger figure is a server's mistake


def parse_json(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return NOT_JSON


def field(document: Any, *path: str) -> Any:
    """What is at `path` in a document of unknown shape, or None."""
    for name in path:
        document = document.get(name) if isinstance(document, dict) else None
    return document


def model_names(document: Any) -> list[str]:
    """From a model list, in TypeSafe's shape or in the one that gateways and local servers use."""
    entries = field(document, "models") or field(document, "data")
    names = [field(e, "id") or field(e, "name") for e in entries] if type(entries) is list else []
    return [name for name in names if isinstance(name, str)]


def reported_cost(document: Any) -> float | None:
    """The dollars that a gateway says it charged. JSON may write them as a whole number."""
    cost = field(document, "usage", "cost")
    return float(cost) if type(cost) in (int, float) and 0 <= cost < _MAX_COST else None


def one_line(text: str) -> str:
    """A server's words, with nothing in them that a terminal would act on."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]  # looked up in lower case
    body: bytes
    document: Any  # NOT_JSON if the body is none

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asks for: in milliseconds, in seconds or as a date."""
        for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
            try:
                seconds = float(self.headers.get(name, "")) / per_second
            except ValueError:
                continue
            if 0 <= seconds < math.inf:
                return seconds
        from email.utils import parsedate_to_datetime

        try:
            date = parsedate_to_datetime(self.headers.get("retry-after", ""))
            return max(0.0, date.timestamp() - time.time())
        except (ValueError, OverflowError):
            return None
