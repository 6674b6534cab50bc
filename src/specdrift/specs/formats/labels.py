"""What a heading, label or status says about the text that it stands over.

A label means something only if all of it is known: a telling phrase among words that say nothing
more. So "Deferred to a later release" is a label, and "Deferred loading" is a feature.
"""

from bisect import bisect_left
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from specdrift.specs.formats import REQUIREMENT_WORDS, label_words
from specdrift.specs.formats.draft import is_criteria_label
from specdrift.specs.keywords import formal_level
from specdrift.specs.markdown.inline import unnumbered
from specdrift.text.patterns import has_any, lazy

# Chinese, Japanese and Korean are matched a character at a time, as they need no spaces.
_WORD = lazy(r"[a-zß-ɏа-яё]+|\d+|[^\W_]")
# Number, gender and case, so that the lists need one form of each word.
_ENDING = lazy(
    r"[aeosаеиоыяйю](?:(?<=[a-zà-ÿ]{5}[aeo])s?|(?<=[a-zà-ÿ]{5}e)(?:r|n|ne[nrs]?)"
    r"|(?<=[a-zà-ÿ]{5}s)|(?<=[a-z]{3}s)|(?<=[а-я]{5})[аеиоыяйю]*)\b"
)
_LONGEST_LABEL = 120
_MOST_WORDS_A_PHRASE = 6
_FEWEST_CHARACTERS_A_PHRASE = 4
_LETTERS = frozenset("abcdefghijklmnopqrstuvwxyz")
OPENERS, _CLOSERS = "([（【", ")]）】"
# These reasons are an item's standing, which a tag beside its name can give. The rest are topics.
STANDINGS = ("deferred", "out of scope", "withdrawn", "not normative")
_LABEL_END = lazy(r"[:：(（—–]| - ")
_LONGEST_TAG = 140
_AFTER_DASH = lazy(r"(?: [-–] |—)([^-–—]{1,60})\Z")
_REQUIREMENTS_WORDS = (*REQUIREMENT_WORDS, "требовани", "acceptance criteria", "features")
_NAMED_ITEMS = (*REQUIREMENT_WORDS, "feature", "user story", "story", "capability")
_NAME_END = lazy(r" ?[:：\d]")

# firm: nothing under it binds. usual: unless it holds requirements. doubtful: may name a feature.
Certainty = Literal["firm", "usual", "doubtful"]
_MOST_CERTAIN_FIRST: tuple[Certainty, ...] = ("firm", "usual", "doubtful")


class Meaning(NamedTuple):
    reason: str
    certainty: Certainty
    topic: str  # the reason, or a narrower kind of it


# What the product lacks. Such a section may still say what happens to whoever asks for it.
_ABSENT = Meaning("out of scope", "usual", "absent")


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)


@cache
def _phrases() -> dict[str, Meaning | None]:
    """Each phrase, without its spaces. Those that say nothing have no meaning."""
    groups: list[tuple[Meaning | None, str]] = [(None, label_words.NEUTRAL)]
    tables = (label_words.FIRM, label_words.USUAL, label_words.DOUBTFUL)
    for certainty, table in zip(_MOST_CERTAIN_FIRST, tables, strict=True):
        for key, phrases in table.items():
            reason, _, topic = key.partition("/")
            groups.append((Meaning(reason, certainty, topic or reason), phrases))
    return {phrase: meaning for meaning, phrases in groups for phrase in _stems(phrases)}


@cache
def _roles() -> dict[str, str]:
    return {part: role for role, parts in label_words.PARTS.items() for part in _stems(parts)}


def _stems(phrases: str) -> list[str]:
    return _ENDING.sub("", phrases).replace(" ", "").replace("\n", ",").split(",")


@cache
def _sorted_phrases() -> list[str]:
    return [*sorted([*_phrases(), *_roles()]), chr(0x10FFFF)]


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
    words, said, start = _words_of(label), [], 0
    while start < len(words):
        phrase, end = _longest_phrase(words, start)
        if phrase:
            said.append(phrase)
            start = end
        elif words[start].isdecimal() or words[start] in _LETTERS:
            start += 1
        else:
            return None
    phrases, roles = _phrases(), _roles()
    parts = [roles[phrase] for phrase in said if phrase in roles]
    composed = _composed(parts)
    if not composed and any(p not in phrases and roles[p] != "stage" for p in said):
        return None
    if composed and "supported" in parts:  # "Not yet" alone is firm, but not with this.
        said = [phrase for phrase in said if phrase not in roles]
    found = [meaning for meaning in (*map(phrases.get, said), composed) if meaning]
    # The lists hold stems, and one "Idea" is an entity.
    if not found and words[-1:] == ["ideas"]:
        return Meaning("deferred", "usual", "deferred")
    # "Goals and non-goals" is only partly out of scope.
    reasons = {meaning.reason for meaning in found}
    if "requirements" in reasons or {"background", "out of scope"} <= reasons:
        return None
    # Two topics side by side make a new noun, as "Background tasks" does.
    is_compound = len(reasons) == len(words) == 2 and label.replace(" ", "", 1).isalpha()
    if is_compound and all(meaning.certainty != "firm" for meaning in found):
        return None
    return min(found, key=lambda m: _MOST_CERTAIN_FIRST.index(m.certainty), default=None)


def _composed(roles: list[str]) -> Meaning | None:
    has_stage, roles = "stage" in roles, [role for role in roles if role != "stage"]
    if has_stage and roles in (["next"], ["cut"]):
        reason = "deferred" if roles == ["next"] else "out of scope"
        return Meaning(reason, "firm", reason)
    # The order matters: in Portuguese, "incluído no MVP" is what is in it.
    is_negated = roles[:1] == ["not"] or roles[-1:] == ["not, after"]
    verbs = set(roles) - {"not", "not, after"}
    if not (is_negated and verbs and verbs <= {"included", "planned", "supported"}):
        return None
    if "planned" in verbs or (has_stage and "supported" not in verbs):
        return Meaning("out of scope", "firm", "out of scope")
    return _ABSENT


def _words_of(text: str) -> list[str]:
    words = _WORD.findall(text.lower().replace("’", "").replace("'", ""))
    # Without "the", no phrase need be listed twice.
    return [word for word in words if word != "the"] if "the" in words else words


def ending_meaning(title: str) -> Meaning | None:
    """By the phrase that ends it, as in "Mobile rollout plan". One word would be too little."""
    words = _words_of(leading_label(title) or title)[-_MOST_WORDS_A_PHRASE:]
    fewest = 2 if words and len(words[-1]) > 1 else _FEWEST_CHARACTERS_A_PHRASE
    stems = [_stem(word) for word in words]
    found = (_phrases().get("".join(stems[start:])) for start in range(len(words) - fewest + 1))
    halves = stems[-fewest : -fewest // 2], stems[-fewest // 2 :]
    composed = _composed([_roles().get("".join(half), "") for half in halves])
    return next((m for m in (*found, composed) if m and m.certainty != "doubtful"), None)


def is_repeated(title: str, text: str) -> bool:
    """Whether the text uses the title's last word, as a feature's does: "Backlog", "On hold"."""
    return any(_stem(word)[:6] in text.lower() for word in _words_of(title)[-1:])


def why_title(title: str) -> str | None:
    """For a heading, or a label or lead-in above a list."""
    meaning = title_meaning(title)
    return meaning.reason if meaning and meaning.certainty != "doubtful" else None


@lru_cache(maxsize=2048)
def title_meaning(title: str) -> Meaning | None:
    title = unnumbered(title[:200].strip(" :："))
    if (meaning := meaning_of(title)) and not _is_named_item(title.lower()):
        # "Risk requirements" are requirements about risks.
        is_topic = meaning.certainty != "firm" and meaning.reason not in ("reference", *STANDINGS)
        return None if is_topic and names_requirements(title) else meaning
    label = leading_label(title)
    meaning = title_meaning(label) if label else None
    if meaning and meaning.certainty == "firm":
        return meaning
    if formal_level(title):
        return None
    head, has_for, _ = title.replace("-", " ").partition(" for ")  # "Out of scope for billing"
    opening = leading_tag(title) or (head if has_for and " " in head else "")
    after_dash = _AFTER_DASH.search(title)
    for tag in (opening, trailing_tag(title), after_dash and after_dash[1]):
        if tag and (reason := standing(tag, doubtful=tag.lower() == "removed")):
            return Meaning(reason, "firm", reason)
        if tag and meaning_of(tag) == _ABSENT:
            return _ABSENT
    return meaning


def _is_named_item(title: str) -> bool:
    return any(
        title.startswith(word) and _NAME_END.match(title, len(word)) for word in _NAMED_ITEMS
    )


def standing(label: str, doubtful: bool = False) -> str | None:
    meaning = meaning_of(label)
    if not meaning or meaning.reason not in STANDINGS:
        return None
    is_certain = meaning.certainty == "firm" or (doubtful and meaning.certainty == "doubtful")
    return meaning.reason if is_certain else None


def leading_label(text: str) -> str:
    end = _LABEL_END.search(text, 1, 84)
    return text[: end.start()].rstrip() if end else ""


def leading_tag(text: str) -> str:
    """What is in the brackets that open a text, after any emphasis or emoji."""
    for start, character in enumerate(text[:5]):
        if character in OPENERS:
            closer = _CLOSERS[OPENERS.index(character)]
            tag, is_closed, _ = text[start + 1 : _LONGEST_TAG].partition(closer)
            return tag if is_closed else ""
        if character.isalnum():
            break
    return ""


def trailing_tag(text: str) -> str:
    for character in reversed(text[-4:]):
        if character in _CLOSERS:
            before = text[-_LONGEST_TAG:].rpartition(character)[0]
            _, is_opened, tag = before.rpartition(OPENERS[_CLOSERS.index(character)])
            return tag if is_opened else ""
        if character.isalnum():
            break
    return ""


def names_requirements(title: str) -> bool:
    return has_any(title.lower(), _REQUIREMENTS_WORDS) or is_criteria_label(title)
