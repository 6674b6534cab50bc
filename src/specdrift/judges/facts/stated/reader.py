"""From a requirement to its facts, each with the words that say what it is about."""

import re
from collections import defaultdict
from collections.abc import Iterator

from specdrift.code.secrets import MASK
from specdrift.judges.facts.stated import cues
from specdrift.judges.facts.stated.facts import Fact, StatedFacts, Statement
from specdrift.judges.facts.stated.literals import literals
from specdrift.judges.facts.stated.prohibitions import forbidden
from specdrift.judges.facts.stated.quantities import quantities
from specdrift.judges.facts.stated.sentences import Sentence, sentences
from specdrift.model.specs import Requirement
from specdrift.specs.keywords import after_keyword
from specdrift.text.offsets import line_finder
from specdrift.text.words import stems

_NEAR_STEMS = 4
_LINK_BYTES = 9  # two short words, or three Chinese characters
_TOPIC_CHARS = 300
_AROUND_STEMS = 60
_BOUND_STEMS = {"<=": "max", ">": "max", ">=": "min", "<": "min"}


def read_requirement(requirement: Requirement) -> StatedFacts:
    found = list(sentences(requirement))
    scenes: dict[int, list[str]] = defaultdict(list)
    for sentence in found:
        scenes[sentence.scene].append(sentence.text)
    scene_text = {scene: " ".join(texts) for scene, texts in scenes.items()}
    scene_stems = {scene: _distinct(text)[:_AROUND_STEMS] for scene, text in scene_text.items()}
    failing = {scene for scene, text in scene_text.items() if cues.FAILURE.search(text.lower())}
    line_at = line_finder(requirement.text)
    statements: list[Statement] = []
    facts: list[Fact] = []
    for sentence in found:
        for fact in _facts(sentence):
            line = line_at(sentence.start + fact.offset) - 1
            facts.append(fact._replace(line=line, statement=len(statements)))
        statements.append(
            Statement(
                line_at(sentence.start) - 1,
                _distinct(sentence.text),
                _distinct(sentence.lead) + scene_stems[sentence.scene],
                sentence.scene in failing or _demands(sentence),
                bool(cues.SUPPOSITION.match(sentence.text)),
            )
        )
    folder_and_file = " ".join(requirement.span.path.split("/")[-2:])
    topic = [requirement.id, *requirement.headings[-2:], folder_and_file]
    prose = cues.PHRASE.sub("", requirement.statement[:_TOPIC_CHARS])
    return StatedFacts(
        tuple(facts),
        tuple(statements),
        _distinct(" ".join([*topic, requirement.statement[:_TOPIC_CHARS]])),
        len(cues.ENGLISH.findall(prose)) >= len(cues.FOREIGN.findall(prose)),
    )


def _demands(sentence: Sentence) -> bool:
    """Of one whose scene speaks of no failure."""
    lead = sentence.lead.lower()
    return bool(cues.CHECK.search(f"{lead} {sentence.text.lower()}") or cues.FAILURE.search(lead))


def _distinct(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(stems(text)))


def _facts(sentence: Sentence) -> Iterator[Fact]:
    text = sentence.text
    found = [*literals(text), *quantities(text)]
    unwanted = forbidden(found, sentence)
    phrases = [
        m.span() for m in cues.PHRASE.finditer(text) if not cues.QUANTITY.fullmatch(m[0][1:-1])
    ]
    seen = set()
    for fact in found:
        before = text[max(0, fact.offset - 120) : fact.offset]
        after = text[fact.offset + len(fact.written) :][:120]
        if (
            fact in unwanted
            or MASK in fact.written
            or cues.RETIRED_BEFORE.search(before)
            or cues.RETIRED_AFTER.match(after[1:])
        ):
            continue
        is_input = fact.kind == "message" and cues.SUPPOSITION.match(text)
        fact = _placed(fact._replace(example=True) if is_input else fact, before, after, sentence)
        is_count = fact.kind == "number" and not (fact.role or fact.bound or fact.unit.dimension)
        if is_count and cues.SCENARIO_TITLE.match(text):
            fact = fact._replace(example=True)  # it counts what the scenario sets up
        if (fact.identity, fact.near) not in seen:
            seen.add((fact.identity, fact.near))
            # A number inside a message or an expression is a sample, unless it is given a name.
            span = next((text[a:b] for a, b in phrases if a < fact.offset < b), "")
            is_inside = fact.kind == "number" and bool(span)
            if is_inside and cues.CODE_WITH_WORD.match(span):
                fact = fact._replace(span="".join(span[1:-1].split()))
            is_compared = fact.bound and not cues.RANGE.search(fact.written)
            if is_inside and not (
                fact.key or is_compared or fact.role == "status" or before.lower().endswith("exit(")
            ):
                fact = fact._replace(example=True, role="")
            yield fact
            if fact.kind == "flag" and cues.LEFT_OUT.match(after):
                # Saying what happens without a switch says that it is off unless it is given.
                yield fact._replace(
                    kind="name",
                    written=f"{fact.text} off",
                    text="false",
                    key=fact.text,
                    role="default",
                    distinct=False,
                )


def _clause(before: str, after: str) -> tuple[str, ...]:
    return _distinct(f"{cues.CLAUSE_END.split(before)[-1]} {cues.CLAUSE_END.split(after)[0]}")


def _is_condition(before: str, after: str) -> bool:
    demand = after_keyword(before)
    is_in_subject = demand == before and cues.CONDITION_AFTER.match(after)
    return bool(is_in_subject or cues.CONDITION.search(demand))


def _is_default(before: str, after: str) -> bool:
    if before.rstrip(" `").endswith("the value of"):
        return False  # it names where the value is
    if "default)" in (before + after).lower():
        before, after = cues.MARKED_DEFAULT.sub("", before), cues.MARKED_DEFAULT.sub("", after)
    return cues.DEFAULT.search(f"{before[-60:]} {after[:25]}".lower()) is not None


def _name_with_default(fact: Fact, before: str) -> str:
    """In any language: a name, little but "is" or "by default", and the value."""
    found = cues.NAME_BEFORE.search(before)
    if found is None or fact.bound or cues.ENGLISH.search(before) or not found[2].strip(" ("):
        return ""
    link, has_cue = cues.DEFAULT.subn("", found[2].lower())
    is_next = len("".join(link.split()).encode()) <= _LINK_BYTES
    return found[1] if is_next and (has_cue or fact.kind == "number") else ""


def _row_with_default(fact: Fact, sentence: Sentence) -> str:
    """The first cell of its row, if the fact opens the cell in a column of defaults."""
    if not (sentence.text.startswith("|") and cues.DEFAULT_COLUMN.search(sentence.lead)):
        return ""
    _, *cells = cues.CELL_END.split(sentence.text[: fact.offset])
    titles = cues.CELL_END.split(sentence.lead.strip().removeprefix("|"))[len(cells) - 1 :]
    opens = len(cells) > 1 and not cells[-1].strip(" `\"'$€£")
    return cells[0] if opens and titles and cues.DEFAULT_COLUMN.fullmatch(titles[0]) else ""


def _placed(fact: Fact, before: str, after: str, sentence: Sentence) -> Fact:
    """The fact with what its neighbourhood says about it."""
    near = stems(before)[-_NEAR_STEMS:]
    if fact.kind == "relation":
        return fact._replace(near=tuple(near))
    # The next number starts another clause: "2 for bad input, 3 for a timeout".
    near += stems(re.split(r"[,;] (?:and |or )?\d", after)[0])[:_NEAR_STEMS]
    if fact.kind == "number":
        near += [*stems(fact.written), *([_BOUND_STEMS[fact.bound]] if fact.bound else [])]
    named = cues.KEY_BEFORE.search(before[-90:])
    key = named[named.lastindex or 0] if named else fact.key
    own_after = (
        cues.NEXT_DEFAULT.split(after)[0] if fact.kind == "name" and not fact.distinct else after
    )
    if fact.kind == "name" and fact.text == fact.written and cues.COMMAND_AFTER.match(after):
        fact = fact._replace(role="subcommand")
    is_default = not fact.role and _is_default(before, own_after)
    if key.lower() == "default":
        parent = cues.LEADING_NAME.match(before) or cues.LEADING_NAME.match(sentence.lead)
        key = parent[1] if parent else ""
    elif row := _row_with_default(fact, sentence):
        parent = cues.LEADING_NAME.match(row)
        is_default, key, near = True, parent[1] if parent else key, [*stems(row), *near]
    elif is_default and not key:
        key = _name_with_default(fact, before)
    method = cues.METHOD_BEFORE.search(before[-12:]) if fact.kind == "path" else None
    tool = cues.TOOL_COMMAND.search(before) if fact.kind == "flag" else None
    return fact._replace(
        is_range=fact.is_range and not _is_condition(before, after),
        tool=tool.groups() if tool else (),
        method=method[1].lower() if method else "",
        near=(*near, *stems(key), *(["default"] if is_default else [])),
        clause=_clause(before, after) if fact.role in ("exit", "status") else (),
        key=key,
        role="default" if is_default else fact.role,
        example=fact.example or bool(cues.EXAMPLE.search(before.lower())),
    )
