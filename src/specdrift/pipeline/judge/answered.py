"""What asking one kind of model gave."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from specdrift.model.questions import Usage
from specdrift.pipeline.case import Case
from specdrift.pipeline.diagnostics import Diagnostics

if TYPE_CHECKING:
    from specdrift.pipeline.judge.inquiries import ModelResult


class Answered(NamedTuple):
    results: Mapping[Case, "ModelResult"] = {}
    usage: Usage = Usage()  # under a dry run, the estimate
    bodies: tuple[str, ...] = ()  # under a verbose dry run
    diagnostics: Diagnostics = Diagnostics()
