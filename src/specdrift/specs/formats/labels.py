"""What a heading, label or status says about the text that it stands over.

A label means something only if all of it is known: a telling phrase among words that say nothing
more. So "Deferred to a later release" is a label, and "Deferred loading" is a feature.
"""

from bisect import bisect_left
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from specdrift.specs.formats import label_words
from specdrift.specs.patterns import lazy

# Chinese, Japanese and Korean are matched a character at a time, as they need no spaces.
_WORD = lazy(r"[a-zß-ɏа-яё]+|\d+|[^\W_]")
# Number, gender and case, so that the lists need one form of each word.
_ENDING = lazy(
    r"[aeosаеиоыяйю](?:(?<=[a-zà-ÿ]{5}[aeo])s?|(?<=[a-zà-ÿ]{5}e)[nr]|(?<=[a-zà-ÿ]{5}s)"
    r"|(?<=[a-z]{3}s)|(?<=[а-я]{5})[аеиоыяйю]*)\b"
)
_LONGEST_LABEL = 120
_LETTERS = frozenset("abcdefghijklmnopqrstuvwxyz")

# firm: nothing under it binds. usual: unless it holds requirements. doubtful: may name a feature.
Certainty = Literal["firm", "usual", "doubtful"]
_MOST_CERTAIN_FIRST: tuple[Certainty, ...] = ("firm", "usual", "doubtful")


class Meaning(NamedTuple):
    reason: str
    certainty: Certainty


def _lower(text: str) -> str:
    return text.lower().replace("’", "").replace("'", "")


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)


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
        for phrase in _ENDING.sub("", phrases).replace(" ", "").replace("\n", ",").split(",")
    }


@cache
def _sorted_phrases() -> list[str]:
    return [*sorted(_phrases()), chr(0x10FFFF)]


def _longest_phrase(words: list[str], start: int) -> tuple[str, int]:
    """The phrase that opens at `start`, if any, and where it ends."""
    phrases, run, longest = _sorted_phrases(), "", ("", start)
    for index in range(start, len(words)):
        run += _stem(words[index])
        nearest = phrases[bisect_left(phrases, run)]
        if nearest == run:
            longest = run, index + 1
        elif not nearest.startswith(run):
            break
    return longest


@lru_cache(maxsize=2048)
def meaning_of(label: str) -> Meaning | None:
    if not label or len(label) > _LONGEST_LABEL or "`" in label:
        return None
    phrases, words = _phrases(), _WORD.findall(_lower(label))
    found: list[Meaning] = []
    start = 0
    while start < len(words):
        phrase, end = _longest_phrase(words, start)
        if phrase:
            found += filter(None, [phrases[phrase]])
            start = end
        elif words[start].isdecimal() or words[start] in _LETTERS:
            start += 1
        else:
            return None
    # "Goals and non-goals" is only partly out of scope.
    reasons = {meaning.reason for meaning in found}
    if "requirements" in reasons or {"background", "out of scope"} <= reasons:
        return None
    # Two topics side by side make a new noun, as "Background tasks" does.
    is_compound = len(reasons) == len(words) == 2 and label.replace(" ", "", 1).isalpha()
    if is_compound and all(meaning.certainty != "firm" for meaning in found):
        return None
    return min(found, key=lambda m: _MOST_CERTAIN_FIRST.index(m.certainty), default=None)
