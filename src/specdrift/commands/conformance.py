"""The work of `specdrift server test`, apart from Typer, which is slower to load than it is."""

import sys
from collections.abc import Sequence

from specdrift.judges.systemone.providers import server_root
from specdrift.reports.json_text import without_log_commands
from specdrift.reports.output import append_job_summary, write
from specdrift.server.conformance import rendering
from specdrift.server.conformance.client import ConformanceOptions
from specdrift.server.conformance.rendering import DEFAULT_LAYOUT, RENDERERS, Layout
from specdrift.server.conformance.run import examine


def examine_and_report(
    options: ConformanceOptions,
    format: str = "terminal",
    outputs: Sequence[str] = (),
    layout: Layout = DEFAULT_LAYOUT,
    badge: bool = False,
) -> int:
    files = [rendering.split_output(output) for output in outputs]
    report = examine(options._replace(url=server_root(options.url, "URL")))
    for file_format, path in files:
        rendering.save(RENDERERS[file_format](report, layout), path)
    if format == "github":
        format = "terminal"
        if warning := append_job_summary(rendering.as_markdown(report, layout)):
            print(f"warning: {warning}", file=sys.stderr)
    write(without_log_commands(RENDERERS[format](report, layout)), as_utf8=format != "terminal")
    if badge and format == "terminal":
        write(f"\n{rendering.badge_markdown(report)}\n")
    elif badge:  # stdout holds a document
        print(rendering.badge_markdown(report), file=sys.stderr)
    return report.exit_code
