"""Numbers that follow from a changed one, such as the 31 minutes that test a limit of 30."""

import re
from collections.abc import Iterator, Sequence

from specdrift.accept.mentions import Mention, Mentions
from specdrift.accept.numbers import ORDINAL, new_number, ordinal_value
from specdrift.accept.sameness import Subject
from specdrift.accept.swaps import Swap
from specdrift.judges.facts.matching import match
from specdrift.judges.facts.stated.quantities import quantities
from specdrift.judges.facts.stated.typography import as_typed

# How far the mention is from the old value, and stays from the new. None where that is unsure.
Derived = tuple[Mention, int | None]

_SMALLEST = 3  # any number is next to 1 or 2 by chance


def derived(
    swap: Swap, subject: Subject, mentions: Mentions, rewritten: Sequence[Mention]
) -> Iterator[Derived]:
    """`rewritten` are the mentions of the old value, in that spec, which get the new one."""
    if swap.fact.kind != "number" or swap.fact.role in ("exit", "status"):
        return
    for mention in mentions.numbers if rewritten else ():
        if not match(mention.fact, swap.old):
            yield from _of_number(mention, rewritten, swap, subject)
    for source in rewritten:
        yield from _restatement(source, swap)
        yield from _ordinals(source, mentions)
        yield from _on_its_line(source)


def _of_number(
    mention: Mention, sources: Sequence[Mention], swap: Swap, subject: Subject
) -> Iterator[Derived]:
    own = [each for each in sources if each.claim.requirement == mention.claim.requirement]
    if any(_is_worked_out(mention, source) for source in own):
        yield mention, None
    fact, claim = mention.fact, mention.claim
    limit = next((each.fact for each in own or sources if mention.measures_the_same(each)), None)
    if limit is None:
        return
    scale = limit.unit.value / fact.unit.value
    then, now = limit.number * scale, (new_number(limit, swap.old, swap.new) or 0) * scale
    if not mention.statement.supposes:
        # "A password of 7 characters MUST be refused" may test a limit of 8, or be a rule itself.
        is_beside = own or any(len(s.counted) > 1 and s.counted == mention.counted for s in sources)
        if is_beside and abs(fact.number - then) == 1 and then >= _SMALLEST:
            yield mention, None
        return
    as_limit = mention._replace(fact=fact._replace(number=then))
    if not own and subject.compare(as_limit, is_blocked=False) != "same":
        return
    # The requirement may state it, or the old value, of something else as well.
    stated = [f for f in claim.facts if not claim.stated.statements[f.statement].supposes]
    others = {f for f in stated if f.number == fact.number or match(f, swap.old)}
    is_plain = others <= {source.fact for source in own}
    if abs(fact.number - then) == 1 and then >= _SMALLEST:
        yield mention, int(fact.number - then) if is_plain else None
    elif min(then, now) <= fact.number <= max(then, now):
        yield mention, None  # it is on the other side of the limit now


def _is_worked_out(mention: Mention, source: Mention) -> bool:
    """As the 60 is in "20 ticks (about 60 s)" and in "(default 20, ~60 s)"."""
    between = mention.text[source.column : mention.column]
    is_aside = re.fullmatch(r"[^()]{1,30}\([^()]{0,20}|[^,]{1,20}, (?:[~≈=]|about )", between)
    small, large = sorted((mention.fact.number, source.fact.number))
    is_related = small > 1 and (large % small == 0 or large - small == 1)
    return mention.line == source.line and bool(is_aside) and is_related


def _restatement(source: Mention, swap: Swap) -> Iterator[Derived]:
    """The same value in another unit, as in "30 minutes (1800 s)"."""
    text, end = as_typed(source.text), source.column + len(source.fact.written)
    gap = re.match(r"[`*]* ?(?:\(|=) ?(?:i\.e\.,? |or )?[`*]*", text[end:])
    if gap:
        column = end + gap.end()
        fact = next(quantities(text[column:]), None)
        if fact and fact.offset == 0 and fact.unit != source.fact.unit and match(fact, swap.old):
            yield source._replace(column=column, fact=fact), 0


def _ordinals(source: Mention, mentions: Mentions) -> Iterator[Derived]:
    """The fifth and the sixth attempt, where five are allowed."""
    limit, (_, first, last) = source.fact, source.claim.requirement.span
    if limit.unit.dimension or limit.number < _SMALLEST or not source.counted:
        return
    for line, text in enumerate(mentions.lines, 1):
        for found in re.finditer(ORDINAL, text):
            fact = limit._replace(written=found[0], number=ordinal_value(found[0]))
            mention = source._replace(line=line, column=found.start(), text=text, fact=fact)
            step = int(fact.number - limit.number)
            is_counted = source.counted[-1] in mention.counted
            if step in (0, 1) and first <= line <= last:
                yield mention, step if is_counted else None
            elif step in (0, 1) and is_counted:
                yield mention, None


def _on_its_line(source: Mention) -> Iterator[Derived]:
    """The same digits in a notation that is not read, such as `PT30M` or "(1-100)"."""
    if digits := re.match(r"\d{2,}\b", source.fact.written):
        pattern = rf"(?:(?<=\d[-–])|(?<=\bP)|(?<=\bPT)){digits[0]}(?![.,-]?\d)"
        for found in re.finditer(pattern, source.text):
            fact = source.fact._replace(written=digits[0])
            yield source._replace(column=found.start(), fact=fact), None
