"""`specdrift canary`: notice when the model's answers change."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from specdrift.commands import flags, shared
from specdrift.commands.current_judge import current_judge, current_projects
from specdrift.commands.printing import print_json, print_rows
from specdrift.commands.sessions import open_session
from specdrift.judges.systemone import providers
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.options import Options
from specdrift.pipeline.session import Session
from specdrift.repo.git import find_root

if TYPE_CHECKING:
    from specdrift.canary.asking import Model
    from specdrift.canary.reporting import CanaryReport

app = typer.Typer(help="Notice when the model's answers change.")

# Hidden, so that the copies of code in the cases are not taken for the repository's code.
FOLDER = Path(".specdrift", "canaries")

Samples = Annotated[int, typer.Option(min=1, max=50, metavar="N", help="Samples of each answer.")]


@app.command()
@shared.with_options(*shared.CONFIG, *shared.ENDPOINT, "concurrency")
def run(
    options: Options,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH", help="Case files, or folders of them.", show_default=FOLDER.as_posix()
        ),
    ] = None,
    json: flags.Json = False,
) -> None:
    """Ask stored cases afresh. Exit 1 means that an answer moved, and 2 that it could not run."""
    from specdrift.canary.drift import run_cases
    from specdrift.canary.reporting import of_cases

    def work(session: Session) -> "CanaryReport":
        return of_cases(*run_cases(paths or [_default_folder(options)], _model(session, options)))

    _report(options, json, work)


@app.command()
@shared.with_options("targets", *shared.CONFIG, *shared.ENDPOINT, "concurrency")
def record(
    options: Options,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH", help="Case files to record.", show_default="this repository's checks"
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Where to write.",
            show_default=f"in place, or {FOLDER.as_posix()}",
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace what was recorded.")] = False,
    samples: Samples = 5,
    json: flags.Json = False,
) -> None:
    """Write cases from today's answers, with tolerances from repeated samples."""
    from specdrift.canary import recording, reporting, repository

    def work(session: Session) -> "CanaryReport":
        if paths and options.targets:
            raise SpecdriftError("usage", "--target does not apply to case files.", "Give one.")
        asked = _model(session, options)
        warnings: list[str] = []
        if paths:
            blanks = recording.blanks_from_files(paths, output)
        else:
            into = output or _default_folder(options)
            blanks, warnings = repository.blanks_from_checks(session, options, asked.endpoint, into)
        return reporting.of_recording(recording.record(blanks, asked, samples, force), warnings)

    _report(options, json, work)


@app.command()
@shared.with_options(
    "paths", "targets", *shared.CONFIG, "judge", "base_url", "concurrency", "no_cache"
)
def compare(
    options: Options,
    model: Annotated[str, typer.Option(metavar="NAME", help="The model to try.")],
    old_model: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="NAME", help="The model to start from.", show_default="the pinned one"
        ),
    ] = None,
    samples: Samples = 3,
    json: flags.Json = False,
) -> None:
    """Show which of this repository's verdicts another model would flip. Exit 1 means one would."""
    from specdrift.canary import comparing, reporting

    if not model.strip():  # as from an unset variable; the pinned model would agree with itself
        raise typer.BadParameter("--model is empty.")
    options = options._replace(model=old_model)
    _report(
        options,
        json,
        lambda session: reporting.of_comparison(
            comparing.compare(session, options, model, samples)
        ),
    )


def _default_folder(options: Options) -> Path:
    """Beside the config that was found, unless the current folder has cases of its own."""
    root = find_root(".")
    if root is None or options.config or FOLDER.is_dir():
        return FOLDER
    return Path(os.path.relpath(Path(root, current_projects(options)[0].folder, FOLDER)))


def _model(session: Session, options: Options) -> "Model":
    from specdrift.canary.asking import Model

    settings, saved_url = current_judge(options)
    model = settings.model
    if settings.provider in (None, providers.DEFAULT_PROVIDER):
        # jev-watch's variables. Ignored, they would let its users' cases go to another server.
        model = model or providers.variable(providers.MODEL_VARIABLE)
        model = model or providers.variable("JEV_MODEL")
        if not saved_url and (url := providers.variable("JEV_API_URL")):
            saved_url = providers.server_root(url, "JEV_API_URL")
    endpoint = providers.resolve_endpoint(settings.provider, model, options.base_url, saved_url)
    return Model(endpoint, settings, session.on_progress)


def _report(options: Options, json: bool, work: Callable[[Session], "CanaryReport"]) -> None:
    if options.is_offline:
        message = "A canary asks the model, and SPECDRIFT_OFFLINE is set."
        raise SpecdriftError("usage", message, "Unset it.")
    with open_session(options, quiet=json) as session:
        report = work(session)
    if json:
        print_json(report.document())
    else:
        print_rows(report.rows())
    raise typer.Exit(report.exit_code)
