"""The judge that applies here, for commands that also work outside a repository."""

from specdrift.config.user import load_user_settings
from specdrift.model.settings import JudgeSettings
from specdrift.pipeline.inputs import open_workspace
from specdrift.pipeline.models import combined, judge_settings
from specdrift.pipeline.options import Options
from specdrift.repo.git import find_root
from specdrift.store import Store


def current_judge(options: Options) -> tuple[JudgeSettings, str | None]:
    """Its settings, and the base URL in the user's config."""
    if options.config or find_root(options.folder):
        with open_workspace(options) as workspace:
            settings = judge_settings(workspace, workspace.projects[0])
            return settings, workspace.user_settings.base_url
    user = load_user_settings(Store())
    return combined(options, None, user.judge), user.base_url
