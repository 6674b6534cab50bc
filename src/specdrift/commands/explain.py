"""`specdrift explain`"""

import typer

from specdrift.commands import flags, shared
from specdrift.commands.printing import print_json, print_rows
from specdrift.commands.sessions import open_session
from specdrift.gate.decisions import severity
from specdrift.judges.facts.stated.description import describe
from specdrift.model.results import Result
from specdrift.pipeline.options import Options
from specdrift.pipeline.run import run
from specdrift.pipeline.session import Session
from specdrift.reports.explanation import document, rows


@shared.with_options("staged", "diff", *shared.CONFIG, *shared.JUDGES)
def command(options: Options, key: flags.Key, json: flags.Json = False) -> None:
    """Show one check's question, evidence and answers, and the rule that decided it."""
    with open_session(options, quiet=json) as session:
        result = _worst_result(session, options._replace(keys=(key,)))
    stated = {
        verdict.check.key: describe(verdict.check.requirement)
        for verdict in result.verdicts
        if verdict.check.requirement
    }
    if json:
        print_json(document(result, stated))
    else:
        print_rows(rows(result, stated))
    raise typer.Exit(2 if result.errors else 0)


def _worst_result(session: Session, options: Options) -> Result:
    """With no scope given, whoever asks has most likely just had a change blocked."""
    result = run(session, options)
    if options.scope != "full" or result.exit_code:
        return result
    for scope in (options._replace(staged=True), options._replace(diff="HEAD")):
        changed = run(session, scope)
        result = result._replace(usage=result.usage.plus(changed.usage))
        if not changed.errors and _severity(changed) > _severity(result):
            note = f"This is the verdict on your uncommitted change, as with --{changed.scope}."
            return changed._replace(warnings=(*changed.warnings, note), usage=result.usage)
    return result


def _severity(result: Result) -> int:
    return max((severity(v.status, v.reason) for v in result.verdicts), default=0)
