"""The choices and notations that a sentence states with no quotes or code span."""

import re
from collections.abc import Iterator

from specdrift.judges.facts.stated.facts import FORMAT, Fact

_NAMED_IN_PROSE = re.compile(
    r"(?:defaults? (?:to|is)|default:|default [a-z]+ (?:is|(?i:must|shall|should) be))"
    r" (?!the\b|an?\b)([a-z][\w-]+)(?=[,.;)]| *$| when| if)"
    r"|\b([A-Z][a-z]+(?:-[A-Z][A-Za-z]+)+)(?= header)"
    r"|\b(?!MUST|SHALL|SHOULD|WHEN|THEN|GIVEN|AND|NOT|MAY|THE|WHILE|WHERE)([A-Z]{3,})\b"
    r"|\b(true|false)\b"
    r"|(?<=\w )([\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?)(?= \w)"
)
_LISTED_IN_PROSE = re.compile(
    r"(?:[:(]|\bone of) ?((?:\w++, )++\w++(?:,? (?:and|or) |, )\w++) *(?=[.)]|$)"
)
_ORDER = re.compile(
    r"\b(?:(descending|(?:newest|latest|most recent) first)|ascending|oldest first)\b"
)
# A date format, a key chord, a colour and an address need no quotes to be meant to the letter.
_NOTATION = re.compile(
    r"\b(?:YYYY|DD|MM)(?:[-/.](?:YYYY|DD|MM)){2}\b(?! HH)"
    r"|\b(?:(?:Ctrl|Cmd|Alt|Shift)\+)+\w+|#[\dA-Fa-f]{6}\b|\b\d{1,3}(?:\.\d{1,3}){3}(?<=\.0\.[01])\b"
)
_CHOICE = re.compile(
    r"\b(?:(status|state|role|mode|level|priority) (?:(?:of|to|is|as) )?"
    r"(?!MUST|SHALL)([A-Za-z]{3,})(?=[,.;)]| *$| when| if| and)|([A-Za-z]{3,})=([A-Za-z]{3,})\b)"
)
_NAMED_CHOICE = re.compile(r"\bmarked as ([a-z]{3,})\b|\b(?:the|an?) ([a-z]{3,}) (role)\b")
_FORMAT = (
    r"(?:[CT]SV|PDF|JSON|XML|YAML|TOML|XLSX?|DOCX?|TXT|JPE?G|PNG|GIF|SVG|Web[PM]|MP[34]|WAV|ZIP)"
)
_FORMATS = re.compile(rf"\b(?:{_FORMAT}, )*{_FORMAT},? (?:and|or) {_FORMAT}\b")
# To name one of these attributes of a cookie is to ask for it.
_ATTRIBUTE = re.compile(r"(?:\b(?:be|as|an?|with|set|use|have|and)|,) `?([Hh]ttpOnly|Secure)\b")
_NEGATION = re.compile(r"(?i)\b(not?|never|without|unless|false)\b")
_SWITCH = re.compile(r"\b(?:(enabled|on)|disabled|off)(?= by default)")


def in_plain_words(sentence: str, prose: str) -> Iterator[Fact]:
    """`prose` is the sentence with its code spans and quotations blanked."""
    for found in _NAMED_IN_PROSE.finditer(prose):
        yield _word(found[found.lastindex or 0], found.start(found.lastindex or 0))
    for found in _LISTED_IN_PROSE.finditer(prose):
        words = re.split(r",? (?:and |or )?", found[1])
        yield from (_word(word, found.start(1)) for word in words)
    for found in _FORMATS.finditer(prose):
        for word in re.finditer(r"[A-Z]\w+", found[0]):
            fact = _word(word[0], found.start() + word.start())
            yield fact._replace(text=word[0].lower(), key=FORMAT)
    for found in _NAMED_CHOICE.finditer(prose):
        value = found.start(1 if found[1] else 2)
        yield _word(found[1] or found[2], value)._replace(key=found[3] or "status")
    for found in _ORDER.finditer(prose):
        yield _word(found[0], found.start())._replace(
            text="desc" if found[1] else "asc", key="order"
        )
    for found in _NOTATION.finditer(prose):
        yield Fact("name", found[0], found.start(), found[0], distinct=True)
    for found in _CHOICE.finditer(prose):
        value = found.lastindex or 0
        yield _word(found[value], found.start(value))._replace(key=found[value - 1])
    for found in () if _NEGATION.search(sentence) else _ATTRIBUTE.finditer(sentence):
        yield _word(found[1], found.start(1))._replace(text="true", key=found[1])
    for found in _SWITCH.finditer(prose):
        yield _word(found[0], found.start())._replace(text="true" if found[1] else "false")


def _word(word: str, offset: int) -> Fact:
    return Fact("name", word, offset, word, prose=True)
