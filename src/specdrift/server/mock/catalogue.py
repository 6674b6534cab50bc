"""Every fault of the mock, by name."""

from difflib import get_close_matches

from specdrift.model.problems import SpecdriftError
from specdrift.server.mock.aliases import JEVCOMPAT_FAULTS
from specdrift.server.mock.faults import Fault
from specdrift.server.mock.outages import OUTAGES
from specdrift.server.mock.violations import VIOLATIONS

FAULTS = OUTAGES | VIOLATIONS


def find_fault(name: str) -> Fault:
    if name in JEVCOMPAT_FAULTS:
        name = JEVCOMPAT_FAULTS[name].slug
    if name not in FAULTS:
        near = "".join(f"Did you mean {match}? " for match in get_close_matches(name, FAULTS, 1))
        hint = f"{near}--list-faults shows them all."
        raise SpecdriftError("usage", f"The mock has no fault {name!r}.", hint)
    return FAULTS[name]


def parse_fault(written: str) -> tuple[str, int | None]:
    """`NAME`, or `NAME:N` for the first N requests only."""
    name, colon, times = written.partition(":")
    if colon and not times.isdecimal():
        message = f"In --fault {written}, {times!r} is no number of requests."
        raise SpecdriftError("usage", message, f"Write {name} or, say, {name}:2.")
    return name, int(times) if colon else None


def fault_table() -> str:
    lines = []
    aliases = {clause.slug: alias for alias, clause in JEVCOMPAT_FAULTS.items()}
    for name, fault in FAULTS.items():
        breaks = f"breaks {fault.breaks.number}" if fault.breaks else "a bad day"
        also = f" (or {aliases[name]})" if aliases.get(name, name) != name else ""
        lines.append(f"{name:<19}{breaks:<13}{fault.description}{also}\n")
    return "".join(lines)
