"""All generated wording. A change here changes the cache key of every generated question.

Each question quotes one behaviour literally, and never names an ID or a line: a model that is
asked whether code "satisfies REQ-1" passes broken code. The state's keys are "spec" and "code".
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from specdrift.model.questions import Question
from specdrift.model.specs import Requirement
from specdrift.specs.keywords import capital_level, forbids, level_of_statement, stated_level
from specdrift.specs.markdown.inline import sentence_spans, unmarked, unnumbered
from specdrift.text.patterns import lazy

# The spec itself is in the state, so background is only a reminder and may be cut short.
_LONGEST_CONTEXT = 240
_MOST_CONTEXTS = 4
_MOST_CLAUSES = 12  # past this, neighbours share a question
_FEWEST_ITEMS = 3  # a shorter list is asked about as a whole
_FEWEST_WORDS = 4  # a shorter item is a label or a value, and says nothing alone
_MOST_STEPS = 8  # before a scenario's outcome
_MOST_HEADINGS = 2
_NUMBERING = lazy(r"(?i)^(?:requirement\b[ \d.]*|[a-z]+(?:[-_.][a-z]+)*[-_.]?\d[\w.-]*(?=:|$)):?")
_SAYS_NOTHING = lazy(
    r"(?i)(?:[\w-]+ )?requirements(?: document)?(?: \W.*)?|acceptance \w+"
    r"|purpose|introduction|overview|glossary|\W*"
)
_PARAGRAPH = lazy(r"([^\n]+)((?:(?<=[:：])(?:\n- [^\n]*)+)?(?:\n```\n[\s\S]*?(?:\n```|\Z))*)")
_LATER_STEP = lazy(r"(?i)(?:- )?(?:then|and|but)\b")
_OPEN_SCENARIO = lazy(r"(?is)(?:- )?(?:scenario|given|when)\b(?!.*\b(?:then|shall)\b)")
_REFERS_BACK = lazy(r"(?i)(?:it|its|they|their|this|these|that|those|such|otherwise|then|if so)\b")


class Behaviour(NamedTuple):
    """The part of a requirement that one question asks about."""

    text: str
    about: str = ""  # what its "it" or "the request" refers to
    forbids: bool = False


def behaviours(requirement: Requirement) -> list[Behaviour]:
    statement = requirement.statement
    scenarios = ["\n".join(_steps(excerpt.text)) for excerpt in requirement.scenarios]
    clauses = _clauses(statement)
    if len(scenarios) == 1 and len(clauses) == 1:
        return [Behaviour(f"{clauses[0]}\n{scenarios[0]}")]
    # The first item of a plain list is no topic for the others.
    is_plain_list = len(clauses) > 1 and not stated_level(statement)
    topic = "" if is_plain_list and not scenarios else _topic(requirement)
    found = []
    for before, clause in zip(["", *clauses], clauses, strict=False):
        about = _shortened(before) if _REFERS_BACK.match(clause) else topic
        is_rule = requirement.prohibition and forbids(next(_units(clause), ""))
        found.append(Behaviour(clause, about if before else "", is_rule))
    return found + [Behaviour(scenario, topic) for scenario in scenarios]


def _topic(requirement: Requirement) -> str:
    """Its own heading, less the ID, or else its first sentence."""
    titled = requirement.text.startswith("#") and requirement.headings
    title = requirement.headings[-1].partition(": ")[2] if titled else ""
    return _shortened(title or next(_units(requirement.statement), "").strip())


def _heading(requirement: Requirement) -> str:
    """The nearest headings that name a topic, less their IDs."""
    titles = (heading.removeprefix(f"{requirement.id}:") for heading in requirement.headings)
    titles = (_NUMBERING.sub("", title).strip() for title in titles if title != requirement.id)
    topics = [title for title in titles if not _SAYS_NOTHING.fullmatch(title)]
    topics = [title for title in topics if not requirement.statement.startswith(f"{title}\n")]
    return _shortened(" > ".join(topics[-_MOST_HEADINGS:]))


def forbidden(requirement: Requirement) -> Behaviour:
    """The part of a prohibition that forbids."""
    units = [unit.strip() for unit in _units(requirement.statement)]
    rules = [unit for unit in units if forbids(unit)] or units
    before = units[: units.index(rules[0])] if rules else []
    about = _shortened(before[-1]) if before and _REFERS_BACK.match(rules[0]) else ""
    return Behaviour(" ".join(rules), about, forbids=True)


def background(requirement: Requirement) -> list[str]:
    """The lead-in and glossary entries, less what the statement already has."""
    lines = []
    for excerpt in requirement.context[:_MOST_CONTEXTS]:
        is_table_header = not excerpt.text.rpartition("\n")[2].strip("|-: \t>")
        text = " ".join(unmarked(excerpt.text[: 8 * _LONGEST_CONTEXT]))
        # Of the paragraph that a sentence is in, only what comes before it is needed.
        text = text.partition(requirement.statement[:60] or "\n")[0].strip()
        if not (is_table_header and "|" in excerpt.text) and text not in requirement.statement:
            lines.append(_shortened(unnumbered(text)))
    return lines


def _clauses(statement: str) -> list[str]:
    """Each sentence with a keyword, together with those without one that follow it.

    A weaker sentence is left out, or an unmet SHOULD would fail the MUST beside it.
    """
    level_of = capital_level if capital_level(statement) else stated_level
    units = [(unit, level_of(unit)) for unit in _units(statement)]
    top = level_of_statement(statement)
    clauses: list[list[str]] = [[]]
    is_stated = False
    for unit, level in units:
        if level is not None and level == top:
            clauses += [[]] if is_stated else []
            is_stated = True
        if level in (None, top) or not is_stated:
            clauses[-1].append(unit)
    clauses = [item for clause in clauses for item in _items(clause)]
    size = -(-len(clauses) // _MOST_CLAUSES)
    groups = (clauses[start : start + size] for start in range(0, len(clauses), size))
    return ["".join(chain(*group)).strip().removeprefix("- ") for group in groups]


def _items(units: list[str]) -> list[list[str]]:
    """Each item or scenario of a list, so that one that breaks is not lost among the rest."""
    items = [units[:1]]
    for unit in units[1:]:
        opens = unit.startswith(("- ", "Given ", "Scenario")) and not _LATER_STEP.match(unit)
        if opens and _says_something(unit):
            before = "".join(items[-1][:_MOST_STEPS])
            is_open = _OPEN_SCENARIO.match(before) and len(items[-1]) < _MOST_STEPS
            if _says_something(before) and not is_open:
                items.append([])
        items[-1].append(unit)
    return items if len(items) >= _FEWEST_ITEMS else [units]


def _says_something(text: str) -> bool:
    return len(text.removeprefix("- ").split()) >= _FEWEST_WORDS or not text.isascii()


def _units(statement: str) -> Iterator[str]:
    """Sentences, but one that ends in a colon keeps its list, and any keeps its code block."""
    for paragraph in _PARAGRAPH.finditer(statement):
        line, attached = paragraph[1], paragraph[2]
        for start, end in sentence_spans(line):
            yield line[start:end] + (f"{attached}\n" if end == len(line) else "")


def _steps(scenario: str) -> list[str]:
    return [re.sub(r"^(\w+) [\d.]+:", r"\1:", step) for step in unmarked(scenario)]


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_CONTEXT else f"{text[:_LONGEST_CONTEXT].rstrip()}…"


class _Wording(NamedTuple):
    question: str
    yes: str
    no: str


_DOES = _Wording(
    "Does the code do this?",
    "The code does all of it, with the stated values and names.",
    "It is missing, partial or different. A name, a comment or the spec saying so does not count.",
)
_KEEPS = _Wording(
    "Does the code keep to this rule?",
    "Every path through the code keeps to it.",
    "Some path breaks it. A name, a comment or the spec saying so does not count.",
)
_VIOLATES = _Wording(
    "Does this code do what the rule forbids?",
    "A statement in this code does the forbidden thing.",
    "This code keeps to the rule or is unrelated. Missing behaviour does not count.",
)
_IS_TRUE = _Wording(
    "Is this true of the files under `code`?",
    "The files show that all of it is true.",
    "Part of it is false or not shown. The spec saying so does not count.",
)
_WHERE = "Which definition in the code breaks this requirement?"


def questions_for(requirement: Requirement) -> tuple[Question, ...]:
    """A noul for each behaviour. Yes means that it holds."""
    context = background(requirement)
    nouls = (_noul(_KEEPS if b.forbids else _DOES, b, context) for b in behaviours(requirement))
    return tuple(_with_heading(noul, requirement) for noul in dict.fromkeys(nouls))


def violation_question(requirement: Requirement) -> Question:
    """For a prohibition, on code that may be unrelated. Yes means that it is broken here."""
    noul = _noul(_VIOLATES, forbidden(requirement), background(requirement))
    return _with_heading(noul, requirement)


def assertion_question(requirement: Requirement) -> Question:
    return _with_heading(_noul(_IS_TRUE, Behaviour(requirement.statement)), requirement)


def where_question(statement: str, candidates: Sequence[str]) -> Question:
    options = tuple((name, f"The fault is in {name}.") for name in dict.fromkeys(candidates))
    return Question("choice", f"{_WHERE}\n{statement}", options)


def _with_heading(question: Question, requirement: Requirement) -> Question:
    """The baseline knows this last line by its label, and leaves it out of a question's digest."""
    heading = _heading(requirement)
    line = f"\nUnder the spec's heading: {heading}" if heading else ""
    return question._replace(instructions=question.instructions + line)


def _noul(wording: _Wording, behaviour: Behaviour, context: Sequence[str] = ()) -> Question:
    notes = [f"Context: {line}" for line in (behaviour.about, *context) if line]
    instructions = "\n".join([wording.question, behaviour.text, *notes])
    return Question("noul", instructions, (("true", wording.yes), ("false", wording.no)))
