"""A generated question's last line, which names its heading and is no part of what it asks."""

from specdrift.model.questions import Question

_LABEL = "\nUnder the spec's heading: "


def with_heading(question: Question, heading: str) -> Question:
    if not heading:
        return question
    return question._replace(instructions=f"{question.instructions}{_LABEL}{heading}")


def without_heading(question: Question) -> Question:
    return question._replace(instructions=question.instructions.partition(_LABEL)[0])
