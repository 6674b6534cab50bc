"""Whether the code makes a deleted check somewhere else, and whether that covers for it."""

import re
from collections.abc import Iterator

from specdrift.code.checks.guards import Guard, refuses
from specdrift.code.checks.idioms import CONDITIONAL
from specdrift.code.parsed.file import ParsedFile
from specdrift.code.parsed.file_set import FileSet
from specdrift.text.words import pieces, stems

FileLine = tuple[ParsedFile, int]

_SENTENCE = r'"[^" \n]*+ [^"\n]{8,}+"'
_HANDLER = r"\b(catch|except|rescue)\b"
_BRANCH = r"\b(if|else|elif|case|for|foreach|while)\b"
_ALIKE = 0.7  # the share of their words that two clauses have in common
# These bound the work for one deleted check, in a repository of any size.
_LIKELY_FILES = 16
_CALL_DEPTH = 3
_MAX_CALLERS = 40


def copies_of(guard: Guard, file_set: FileSet) -> Iterator[FileLine]:
    """The places that make the same check."""
    return (place for place in _likenesses(guard, file_set) if not _is_sibling(guard, *place))


def _likenesses(guard: Guard, file_set: FileSet) -> Iterator[FileLine]:
    """The lines with a like condition and a like outcome or the same message."""
    head = guard.file.lines[guard.head - 1]
    is_conditional = re.search(CONDITIONAL, head) is not None
    if not is_conditional and refuses(guard.text):
        return  # that another branch fails in the same way does not make this one fail
    if re.search(_HANDLER, head):
        return  # a handler is for the lines that it is wrapped around
    lost = set(stems(re.sub(_SENTENCE, "", guard.text)))
    clauses = [clause for clause in _clauses(head) if clause <= lost] or [lost]
    messages = re.findall(_SENTENCE, guard.text)
    for file in file_set.likeliest(lost, guard.file.path, _LIKELY_FILES):
        for number, line in enumerate(file.lines, 1):
            if any(message in line for message in messages):
                # Two different checks may well fail with the same words.
                above = re.sub(_SENTENCE, "", " ".join(file.lines[max(0, number - 4) : number]))
                if all(
                    2 * len(clause.intersection(stems(above))) > len(clause) for clause in clauses
                ):
                    yield file, number
            elif is_conditional == (re.search(CONDITIONAL, line) is not None):
                theirs = _clauses(line)
                alike = all(any(_alike(clause, other) for other in theirs) for clause in clauses)
                if alike and _ends_alike(guard, file, number, lost, is_conditional):
                    yield file, number


def _ends_alike(
    guard: Guard, file: ParsedFile, line: int, lost: set[str], is_conditional: bool
) -> bool:
    outcome = "\n".join(file.lines[line - 1 : line + max(4, len(guard.lines))])
    if not is_conditional:
        return file.reader.standing(file.starts[line] - 3) == "inside"
    if guard.refuses:
        return refuses(outcome)
    return len(lost.intersection(stems(outcome))) >= _ALIKE * len(lost)


def _clauses(line: str) -> list[set[str]]:
    parts = re.split(r"&&|\|\||\b(?:and|or|if|unless)\b|;", re.sub(_SENTENCE, "", line))
    return [words for part in parts if (words := set(stems(part)))]


def _alike(ours: set[str], theirs: set[str]) -> bool:
    return len(ours & theirs) >= _ALIKE * len(ours | theirs)


def on_one_path(guard: Guard, copies: list[FileLine], file_set: FileSet) -> bool:
    """Whether the guard's function has a copy, calls one, is called by one, or runs beside one."""
    ours = _function(guard.file, guard.head)
    theirs = {_function(*copy) for copy in copies}
    if ours in theirs:
        return True
    above_ours, above_theirs = _callers({ours}, file_set), _callers(theirs, file_set)
    # An error stops what runs beside it, while a special case only steers its own function.
    if guard.refuses and above_ours & above_theirs:
        return True
    for _ in range(_CALL_DEPTH - 1):
        above_ours |= _callers(above_ours, file_set)
        above_theirs |= _callers(above_theirs, file_set)
    return ours in above_theirs or not theirs.isdisjoint(above_ours)


def _is_sibling(guard: Guard, file: ParsedFile, line: int) -> bool:
    """Within one function, a like check of other names or in another block has its own job."""
    if _function(file, line) != _function(guard.file, guard.head):
        return False
    head = guard.file.lines[guard.head - 1]
    tested = set(pieces(re.sub(_SENTENCE, "", head))).intersection(pieces(guard.text))
    above = reversed(file.lines[max(0, line - 4) : line])
    condition = next((text for text in above if re.search(CONDITIONAL, text)), "")
    if not tested.issubset(pieces(f"{condition} {file.lines[line - 1]}")):
        return True
    ours, theirs = _blocks(guard.file, guard.head), _blocks(file, line)
    return not (ours <= theirs or theirs <= ours)


def _blocks(file: ParsedFile, line: int) -> set[str]:
    headers = (file.lines[header - 1].strip() for header in file.headers(line))
    return {header for header in headers if re.search(_BRANCH, header)}


def _function(file: ParsedFile, line: int) -> tuple[str, str]:
    """A callback has no name, so it goes by the lines that it is nested under."""
    name = file.definition_at(line).name
    return file.path, name or " ".join(file.lines[header - 1] for header in file.headers(line))


def _callers(functions: set[tuple[str, str]], file_set: FileSet) -> set[tuple[str, str]]:
    found = set()
    for path, function in sorted(functions)[:_MAX_CALLERS]:
        name = function.rpartition(".")[2]
        for file in file_set.likeliest([name], path) if name.isidentifier() else ():
            found |= {_function(file, file.line_at(offset)) for offset in file.uses_of(name)}
    return found - functions
