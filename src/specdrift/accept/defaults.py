"""When another choice becomes the default, the old one keeps its name and the mark moves."""

import re
from collections.abc import Iterator

from specdrift.accept.mentions import Mention, Mentions
from specdrift.accept.names import whole_word
from specdrift.accept.swaps import Swap
from specdrift.judges.facts.stated.cues import DEFAULT_MARK
from specdrift.model.spec_changes import SpecEdit
from specdrift.text.words import stems

_QUOTES = "[\"'`*]*"
_UNSET = "(?:omitted|absent|unset|missing|not (?:set|given|provided|specified))"
_VALUE = "\0"  # stands for each character of the old default
# The ways to say "or it is left out". The first group gives way to the template.
_LEFT_OUT = {
    rf"({_UNSET},? or (?:is )?)(?:explicitly )?(?:set to )?{_QUOTES}{_VALUE}": "",
    rf"{_VALUE}{_QUOTES}( or (?:is )?{_UNSET}| \(or {_UNSET}\))(?=$|[,.;)]| \()": "",
    rf"\b(no `([^`]+)`(?: \w+)? or )(?:the )?`\2[ =:]+{_VALUE}": "",
    rf"\b(omits (`[^`]+`) or sets it) to {_QUOTES}{_VALUE}": r"sets \2",
}


def moved_default(mention: Mention, swap: Swap, mentions: Mentions) -> list[SpecEdit]:
    """No edits, unless the requirement has one place for the new default."""
    new = swap.new.text
    if mention.fact.kind != "name" or mention.fact.role != "default" or not new:
        return []
    _, first, last = mention.claim.requirement.span
    named = mentions.of_text(mention.fact._replace(text=new, written=new))
    choices = [each for each in named if first <= each.line <= last]
    if mark := re.compile(f"{_QUOTES}({DEFAULT_MARK})").match(mention.text, _end(mention)):
        return list(_in_a_list(mention, mark, choices))
    return list(_in_scenarios(mention, choices, mentions))


def is_among_marked_choices(mention: Mention, new: str) -> bool:
    """Whether its line marks it, or the new value, as the default."""
    marked = rf"(?:{_VALUE}|(?<![\w-]){re.escape(new)}){_QUOTES}{DEFAULT_MARK}"
    return mention.fact.kind == "name" and bool(re.search(marked, _shape(mention)))


def _in_a_list(mention: Mention, mark: re.Match[str], choices: list[Mention]) -> Iterator[SpecEdit]:
    """As in "`fast` (default) or `safe`"."""
    quotes = mention.text[mark.start() : mark.start(1)]
    alike = [each for each in choices if each.text.startswith(quotes, _end(each))]
    nearest = [each for each in alike if each.line == mention.line] or alike
    if len(nearest) == 1:
        yield _edit(mention, *mark.span(1), "")
        yield _marked(nearest[0], _end(nearest[0]) + len(quotes), mark[1])


def _in_scenarios(
    mention: Mention, choices: list[Mention], mentions: Mentions
) -> Iterator[SpecEdit]:
    """One for a setting that "is omitted or `false`" now holds only where it is `false`."""
    shape = _shape(mention)
    cuts = ((re.search(pattern, shape), new) for pattern, new in _LEFT_OUT.items())
    cut = next(((found, new) for found, new in cuts if found), None)
    setting = set(stems(" ".join(re.findall(r"`([^`]+)`", shape))))
    steps = [each for each in choices if each.is_stated and each.statement.supposes]
    steps = [each for each in steps if setting and setting <= set(stems(each.text))]
    if not cut or len(steps) != 1 or steps[0].line == mention.line:
        return
    yield _edit(mention, *cut[0].span(1), cut[0].expand(cut[1]))
    yield _marked(steps[0], len(steps[0].text.rstrip(" ,.")), " (the default)")
    scenario = mention.scenario
    for line in range(scenario.line, scenario.end_line + 1) if scenario else ():
        on_it = mention._replace(line=line, text=mentions.lines[line - 1])
        yield from (
            _edit(on_it, *mark.span(), "") for mark in re.finditer(DEFAULT_MARK, on_it.text)
        )


def _end(mention: Mention) -> int:
    found = whole_word(mention.fact).match(mention.text, mention.column)
    return found.end() if found else mention.column + len(mention.fact.written)


def _shape(mention: Mention) -> str:
    text, start, end = mention.text, mention.column, _end(mention)
    return text[:start] + _VALUE * (end - start) + text[end:]


def _marked(mention: Mention, end: int, mark: str) -> SpecEdit:
    return _edit(mention, mention.column, end, mention.text[mention.column : end] + mark)


def _edit(mention: Mention, start: int, end: int, new: str) -> SpecEdit:
    return SpecEdit(mention.path, mention.line, start, mention.text[start:end], new, mention.text)
