"""Running a review and printing it, for both ways of reading the command line."""

from specdrift.commands.printing import print_rows
from specdrift.commands.sessions import open_session
from specdrift.pipeline.options import Options
from specdrift.pipeline.review import review
from specdrift.repo.git import Git
from specdrift.reports import review as report
from specdrift.reports.output import write


def review_and_report(options: Options, json: bool, git: Git | None = None) -> int:
    with open_session(options, quiet=True, git=git) as session:
        found = review(session, options)
    if json:
        write(report.as_json(found), as_utf8=True)
    else:
        print_rows(report.rows(found, options.verbose))
    return 2 if found.errors else 0
