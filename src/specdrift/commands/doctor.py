"""`specdrift doctor`"""

from collections.abc import Iterator, Sequence

import typer

from specdrift.commands import flags, shared
from specdrift.commands.printing import print_json, print_rows
from specdrift.commands.sessions import open_session
from specdrift.doctor.examination import examine
from specdrift.doctor.findings import Diagnosis
from specdrift.model import VERSION
from specdrift.pipeline.options import Options
from specdrift.reports.rows import Row
from specdrift.text.phrases import plural

_STYLES = {"ok": "green", "warning": "bold yellow", "error": "bold red"}


@shared.with_options(*shared.CONFIG, "offline", *shared.ENDPOINT)
def command(options: Options, json: flags.Json = False) -> None:
    """Test the config, the hook, the key and the model. It sends no code. Exit 2 means an error."""
    with open_session(options) as session:
        findings = examine(session, options)
    status = max((finding.status for finding in findings), key=list(_STYLES).index)
    if json:
        listed = [finding._asdict() | {"details": dict(finding.details)} for finding in findings]
        document = {"schema_version": 1, "status": status, "version": VERSION, "findings": listed}
        print_json(document)
    else:
        print_rows(_rows(findings))
    raise typer.Exit(2 if status == "error" else 0)


def _rows(findings: Sequence[Diagnosis]) -> Iterator[Row]:
    width = max(len(finding.topic) for finding in findings) + 2
    for topic, status, message, hint, _ in findings:
        yield Row(((f"{status:<9}", _STYLES[status]), (topic.ljust(width), "bold")), message)
        for line in hint.splitlines():
            yield Row(((" " * (9 + width), ""),), line, "dim")
    statuses = [finding.status for finding in findings]
    counts = [plural(statuses.count(s), s) for s in ("error", "warning") if s in statuses]
    yield Row()
    yield Row(((", ".join(counts) or "All is well", "bold"),), f" · specdrift {VERSION}")
