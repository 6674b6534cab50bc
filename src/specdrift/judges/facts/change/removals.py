"""Checks, error paths and calls that a change deleted."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from specdrift.code.checks import idioms
from specdrift.code.checks.guards import Guard, refuses, unquoted
from specdrift.code.diff import tokens
from specdrift.code.parsed.file import ParsedFile
from specdrift.judges.facts.change.handlers import handlers_in
from specdrift.judges.facts.change.hunks import ParsedHunk
from specdrift.text.words import pieces

_MAX_MESSAGES = 400  # characters; more would share a word with any requirement
_MAX_LINES = 40  # more is a feature that was removed, and its names tell of that


class Removal(NamedTuple):
    """It is alone where nothing was gained that could be doing its work."""

    guard: Guard
    hunk: ParsedHunk
    alone_in_file: bool


def removals_in(hunks: Sequence[ParsedHunk]) -> Iterator[Removal]:
    by_file: dict[str, dict[str | None, list[ParsedHunk]]] = defaultdict(dict)
    for hunk in hunks:
        path, name = hunk.definition
        by_file[path].setdefault(name, []).append(hunk)
    balance = cache(lambda path, name: _balance(by_file[path][name]))

    @cache
    def gains_nothing(path: str) -> bool:
        return all(_is_filler(balance(path, name)[1]) for name in by_file[path])

    for hunk in hunks:
        file, (path, name) = hunk.old.file, hunk.definition
        is_short = 0 < len(hunk.old.lines) <= _MAX_LINES
        if not (file and is_short) or file.is_config or name is None:
            continue
        gone, come = _balance([hunk])
        text = _is_filler(come) and _lost_text(file, hunk, gone, balance(path, name)[0])
        if text and (guard := _guard(file, hunk, text)):
            yield Removal(guard, hunk, gains_nothing(path))


def only_deletes(hunks: Sequence[ParsedHunk]) -> bool:
    """Whether a few lines went and nothing came, so that no new design can have replaced them."""
    is_small = sum(len(hunk.old.lines) + len(hunk.new.lines) for hunk in hunks) <= 2 * _MAX_LINES
    return is_small and _is_filler(_balance(hunks)[1])


def _guard(file: ParsedFile, hunk: ParsedHunk, text: str) -> Guard | None:
    lines = hunk.old.lines
    written = [file.lines[line - 1] for line in lines]
    if _is_clause(hunk, text):
        outcome = "\n".join(written + file.lines[lines[-1] : lines[-1] + 4])
        return Guard(file, lines, text, refuses(outcome))
    if re.match(idioms.IMPORT, written[0]) or re.match(idioms.RETHROW, text, re.DOTALL):
        return None
    if declared := _declared(file, lines, text):
        return Guard(file, lines, declared, refuses=True)
    acting = unquoted("\n".join(line for line in written if not re.match(idioms.LOGGING, line)))
    verbs = {
        word
        for call in re.findall(r"\w+(?=[!(]| (?!:?=))", acting)
        if call in text
        for word in pieces(call)[:1]
    }
    ends = (found[0].split()[0] for found in re.finditer(idioms.REFUSAL, acting))
    fails = bool(verbs & idioms.CHECKING) or any(end in text.replace(" ", "") for end in ends)
    # A predicate that now always says the same has lost its check too.
    stubbed = re.fullmatch(r"(?i)\s*return (true|false);?", hunk.new.text) and "return" in acting
    cited = re.search(idioms.CITATION, file.remarks(lines[0], lines[0])) and "(" in acting
    is_guard = fails or stubbed or cited or re.search(idioms.CONDITIONAL, unquoted(text))
    if verbs & idioms.CHECKING and len(lines) == 1:
        text += _messages_of(file, text)
    guard = Guard(file, lines, text, fails)
    if is_guard:
        return guard
    is_dropped_call = acting and guard.is_call and not hunk.new.lines
    return guard if is_dropped_call and not handlers_in(file).on(lines) else None


def _declared(file: ParsedFile, lines: tuple[int, ...], text: str) -> str:
    """A check that a library is told to make, with what it is made of. Empty if it is none."""
    written, annotated = file.lines[lines[0] - 1], file.annotated(lines[0])
    is_gate = (
        len(lines) == 1
        and re.search(idioms.GATE, unquoted(text))
        and re.search(idioms.GATED, written)
    )
    if is_gate or re.match(idioms.OPTION, text):
        return f"{text} {annotated}"
    if not re.match(idioms.RULE, text):
        return ""
    chained = file.headers(lines[0])[:1] if written.lstrip()[0] == "." else []
    return f"{text} {annotated or file.lines[(chained or lines)[0] - 1]}"


def _is_clause(hunk: ParsedHunk, text: str) -> bool:
    """Whether it is one operand of a condition, or all of one that is now a constant."""
    if re.search(idioms.CONDITIONAL, text):
        return False
    in_condition = re.match(r"\W*(else )?(if|guard|elif|unless)\b", hunk.new.text)
    is_operand = re.search(r"^,|,$", text) and "\n" not in hunk.old.text
    is_constant = re.search(r"(?i)if\W+(true|false)\W*$", hunk.new.text)
    joined = re.search(idioms.JOINT, unquoted(text))
    return bool(joined or (in_condition and (is_operand or is_constant)))


def _messages_of(file: ParsedFile, call: str) -> str:
    """What a checking function of the same file says when it fails, which tells what it is for."""
    called = set(re.findall(r"\w+(?=[?!]?\()", call))
    spans = (d.span for d in file.source.definitions if d.name.rpartition(".")[2] in called)
    said = (text for span in spans for text in re.findall(idioms.STRING, file.source.excerpt(span)))
    return "".join(f" {text}" for text in said if " " in text)[:_MAX_MESSAGES]


def _balance(hunks: Sequence[ParsedHunk]) -> tuple[Counter[str], Counter[str]]:
    """The tokens that were lost, and those that were gained."""
    old = Counter(token for hunk in hunks for token in hunk.old.tokens)
    new = Counter(token for hunk in hunks for token in hunk.new.tokens)
    # To log, to use a default or to return what is at hand where there was an error checks nothing.
    lines = (line for hunk in hunks for line in hunk.new.text.split("\n"))
    idle = (line for line in lines if re.match(idioms.IDLE, line))
    gained = new - old - Counter(tokens(" ".join(idle)))
    if re.search(idioms.THROWING, " ".join(old - new)):
        gained = Counter({t: n for t, n in gained.items() if not re.match(idioms.DEFAULTING, t)})
    return old - new, gained


def _lost_text(file: ParsedFile, hunk: ParsedHunk, gone: Counter[str], lost: Counter[str]) -> str:
    """What is `gone` from the hunk, if most of it is `lost` to its whole definition too."""
    words = [token for token in gone if _does_work(token)]
    if 2 * sum(word in lost for word in words) <= len(words):
        return ""
    # A variable that was inlined takes only its own name with it.
    assigned = re.findall(r"\b(\w++) :?= ", hunk.old.text)
    if idioms.DECLARING.union(assigned).issuperset(word for word in words if word in lost):
        return ""
    # A condition that is now returned was simplified, and not dropped.
    if "if" in gone and re.search(r"\breturn\b.*[(=<>!]", hunk.new.text):
        return ""
    # So was a branch that became an expression.
    if "if" not in gone and re.search(r"\bif\b.+\belse\b", hunk.new.text) and "\n" in hunk.old.text:
        return ""
    if any(run and run[0].start < file.starts[hunk.old.line - 1] for run, _ in hunk.edits):
        return ""  # it is inside a long string, such as a page's template
    return " ".join(
        file.code[run[0].start : max(atom.end for atom in run)] for run, _ in hunk.edits if run
    )


def _is_filler(gained: Counter[str]) -> bool:
    return not any(_does_work(token) or token in idioms.BRANCHING for token in gained)


def _does_work(token: str) -> bool:
    return token.isidentifier() and token.lower() not in idioms.FILLER
