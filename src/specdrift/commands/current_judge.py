"""The judge that applies here, for commands that also work outside a repository."""

from specdrift.model.settings import JudgeSettings, Project
from specdrift.pipeline.inputs import read_inputs
from specdrift.pipeline.models import Models
from specdrift.pipeline.options import Options
from specdrift.pipeline.session import Session
from specdrift.repo.git import find_root
from specdrift.store import Store


def current_judge(options: Options) -> tuple[JudgeSettings, str | None]:
    """Its settings, and the base URL in the user's config."""
    project = Project(None)
    if options.config or find_root("."):
        with Session(cache=options.cache) as session:
            project = read_inputs(session, options).projects[0]
    models = Models(options, Store())
    return models.settings(project), models.user.base_url
