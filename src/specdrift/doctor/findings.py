"""One thing that the doctor looked at."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

from specdrift.model.problems import Problem

Topic = Literal[
    "repository", "git", "config", "hook", "agent", "judge", "key", "server", "model", "reasoner"
]


class Diagnosis(NamedTuple):
    topic: Topic
    status: Literal["ok", "warning", "error"]
    message: str
    hint: str = ""
    details: Mapping[str, object] = MappingProxyType({})  # for programs

    @classmethod
    def of(cls, topic: Topic, problem: Problem) -> "Diagnosis":
        return cls(topic, "error", problem.message, problem.hint, {"kind": problem.kind})
