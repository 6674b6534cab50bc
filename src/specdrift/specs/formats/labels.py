"""What a heading, label or status says about the text that it stands over.

A label means something only if all of it is known: a telling phrase among words that say nothing
more. So "Deferred to a later release" is a label, and "Deferred loading" is a feature.
"""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from specdrift.specs.formats import label_words
from specdrift.specs.patterns import lazy

# Chinese, Japanese and Korean are matched a character at a time, as they need no spaces.
_WORD = lazy(r"[a-zß-ɏа-яё]+|\d+|[^\W_]")
# Number, gender and case, so that the lists need one form of each word.
_ENDING = lazy(r"(?<=[a-zà-ÿ]{5})(?:[aeo]s?|e[nr]|s)\b|(?<=[a-z]{3})s\b|(?<=[а-я]{4})[аеиоыяйю]+\b")
_LONGEST_LABEL = 120

# firm: nothing under it binds. usual: unless it holds requirements. doubtful: may name a feature.
Certainty = Literal["firm", "usual", "doubtful"]
_MOST_CERTAIN_FIRST: tuple[Certainty, ...] = ("firm", "usual", "doubtful")


class Meaning(NamedTuple):
    reason: str
    certainty: Certainty


def _stemmed(text: str) -> str:
    return _ENDING.sub("", text.lower().replace("’", "").replace("'", ""))


@cache
def _phrases() -> dict[str, Meaning | None]:
    """Each phrase, without its spaces. Those that say nothing have no meaning."""
    groups: list[tuple[Meaning | None, str]] = [(None, label_words.NEUTRAL)]
    tables = (label_words.FIRM, label_words.USUAL, label_words.DOUBTFUL)
    for certainty, table in zip(_MOST_CERTAIN_FIRST, tables, strict=True):
        groups += [(Meaning(reason, certainty), phrases) for reason, phrases in table.items()]
    return {
        phrase: meaning
        for meaning, phrases in groups
        for phrase in _stemmed(phrases).replace(" ", "").replace("\n", ",").split(",")
    }


@lru_cache(maxsize=2048)
def meaning_of(label: str) -> Meaning | None:
    if not label or len(label) > _LONGEST_LABEL or "`" in label:
        return None
    phrases, words = _phrases(), _WORD.findall(_stemmed(label))
    found, start = [], 0
    while start < len(words):
        ends = range(min(len(words), start + 10), start, -1)
        end = next((end for end in ends if "".join(words[start:end]) in phrases), None)
        if end is None and not re.fullmatch(r"\d+|[a-z]", words[start]):
            return None
        if end and (meaning := phrases["".join(words[start:end])]):
            found.append(meaning)
        start = end or start + 1
    # "Goals and non-goals" is only partly out of scope.
    reasons = {meaning.reason for meaning in found}
    if "requirements" in reasons or {"background", "out of scope"} <= reasons:
        return None
    # Two topics side by side make a new noun, as "Background tasks" does.
    is_compound = len(reasons) == len(words) == 2 and label.replace(" ", "", 1).isalpha()
    if is_compound and all(meaning.certainty != "firm" for meaning in found):
        return None
    return min(found, key=lambda m: _MOST_CERTAIN_FIRST.index(m.certainty), default=None)
