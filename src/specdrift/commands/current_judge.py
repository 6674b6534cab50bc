"""The configs and the judge that apply here, for commands that also work outside a repository."""

from specdrift.model.settings import JudgeSettings, Project
from specdrift.pipeline.inputs import read_inputs
from specdrift.pipeline.models import Models
from specdrift.pipeline.options import Options
from specdrift.pipeline.session import Session
from specdrift.repo.git import find_root
from specdrift.store import Store


def current_projects(options: Options) -> list[Project]:
    if not (options.config or find_root(".")):
        return [Project(None)]
    with Session(cache=options.cache) as session:
        return read_inputs(session, options).projects


def current_judge(options: Options) -> tuple[JudgeSettings, str | None]:
    """Its settings, and the base URL in the user's config."""
    models = Models(options, Store())
    return models.settings(current_projects(options)[0]), models.user.base_url
