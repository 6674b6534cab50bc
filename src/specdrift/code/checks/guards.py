"""A check in the code, and what it is about."""

import re
from typing import NamedTuple

from specdrift.code.checks import idioms
from specdrift.code.literals.values import Use
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.text.words import stems

_SHORT_BRANCH = 4  # lines: a condition, one or two statements and a closing bracket


class Guard(NamedTuple):
    """Lines that check something or fail. `text` is all of them, or the clause that matters."""

    file: ParsedFile
    lines: tuple[int, ...]
    text: str
    refuses: bool  # it ends in an error, and is not just a special case

    @property
    def head(self) -> int:
        """The line that says most about it."""
        texts = {line: self.file.lines[line - 1] for line in self.lines}
        conditions = (line for line, text in texts.items() if re.search(idioms.CONDITIONAL, text))
        return next(conditions, None) or max(self.lines[:3], key=lambda line: len(texts[line]))

    @property
    def is_routine(self) -> bool:
        """Whether it quietly steps around a missing or empty value, as is often done needlessly."""
        is_loud = re.search(r"\b(throw|raise)\b", self.text) or any(
            " " in text for text in re.findall(idioms.STRING, self.text)
        )
        if is_loud or len(self.lines) > _SHORT_BRANCH or re.match(idioms.OPTION, self.text):
            return False
        lead = " ; ".join(self.file.lines[self.lines[0] - 1 : self.head]).rstrip(" ;")
        tested = lead if re.search(idioms.CONDITIONAL, self.text) else self.text
        clauses = (part for part in re.split(f"{idioms.JOINT}|;", tested) if part.strip())
        return all(re.search(idioms.ABSENCE, clause) for clause in clauses)

    @property
    def does_work(self) -> bool:
        """Whether it is a stretch of ordinary code that happens to have a condition."""
        return not self.refuses and len(self.lines) > _SHORT_BRANCH

    @property
    def is_call(self) -> bool:
        """Whether it is one call that refuses nothing, such as that which sends a receipt."""
        is_plain = not (self.refuses or re.search(idioms.CONDITIONAL, unquoted(self.text)))
        return is_plain and not self.does_work and re.fullmatch(idioms.CALL, self.text) is not None

    @property
    def only_logs(self) -> bool:
        """Whether all that it does is to write to a log."""
        lines = (unquoted(self.file.lines[line - 1]) for line in self.lines)
        body = [text for text in lines if not re.search(idioms.CONDITIONAL, text)]
        acts = [text for text in body if re.search(rf"\w!?\(| = |{idioms.LEAVING}", text)]
        return bool(acts) and all(re.match(idioms.LOGGING, text) for text in acts)

    def subjects(self) -> list[set[str]]:
        """The stems of what it tests, calls and says, without the plumbing that reports it."""
        head = self.file.lines[self.head - 1]
        calls = (call for call in re.findall(r"\w+(?=[?!]?\()", head) if "rror" not in call)
        said = re.findall(idioms.STRING, self.text) if self.refuses else ()
        parts = [
            unquoted(head + self.file.annotated(self.head)),
            *calls,
            *(re.sub(r"\{[^{}]*\}", "", text) for text in said),
        ]
        if not self.refuses and len(self.lines) <= _SHORT_BRANCH:
            parts += re.findall(r"\w+(?=\()", self.text)
        lost = set(stems(self.text)) - {"error", "null"}
        return [subject for part in parts if (subject := lost.intersection(stems(part)))]

    def sites(self) -> list[Site]:
        """Its literals, and the constants of its own file that it names."""
        file, start = self.file, self.file.starts[self.head - 1]
        found = [s for s in file.sites(self.lines[0], self.lines[-1]) if s.written in self.text]
        amounts = map(file.constant_amount, re.findall(r"\b[A-Z]\w+", self.text))
        return found + [Site(file, start, start, self.head, Use(), None, a) for a in amounts if a]


def refuses(code: str) -> bool:
    """Whether it ends in an error."""
    return re.search(idioms.REFUSAL, code) is not None


def unquoted(code: str) -> str:
    return re.sub(idioms.STRING, '""', code)
