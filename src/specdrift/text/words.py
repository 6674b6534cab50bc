"""The one splitter and stemmer, so that prose and identifiers can be compared.

"Idle sessions expire" and `idleSessionTTL` both give the stems idl, ses and timeout.
"""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from operator import add

from specdrift.text.patterns import lazy, word_set

# Each line is one idea, as prose spells it and as code shortens it. Its first word is its stem.
# Forms that only add -s, -d, -ed or -ing need not be listed.
_SYNONYMS = """
max maximum maximal limit cap capped exceed most máximo
min minimum minimal least mínimo mínima mindestens
length len character char long longer shorter caracteres caractères zeichen
size byte large larger big bigger
count number num total
timeout expire expiry expiration ttl lifetime age validity deadline duration
interval every period frequency
delay wait sleep backoff pause
retry retries retried attempt tries tentativas intentos tentatives versuche 重试
default fallback padrão defecto défaut
error err errorf exception fail failure
refuse reject deny denied
directory directories dir folder
config configuration configure cfg conf setting
auth authentication authenticate
message msg
environment env environ getenv
argument arg parameter param
flag option opt
password passwd pwd
repository repositories repo
dependency dependencies dep
reference ref
request req
response resp respond
connection conn connect
database db
command cmd subcommand
package pkg
cycle circular cyclic
duplicate dup dedup unique
empty blank
permission perm chmod
decimal precision
null nil nullptr
log logged logger logging
exit
valid invalid validate validation validator
address addresses addr
attribute attr
context ctx
delete deletion del
description desc
destination dest
document documentation doc
extension ext
format formatted formatter formatting fmt
id identifier
index indexes indices idx
init initialize initialise initialization initialisation
library libraries lib
previous prev
second sec
source src
temporary temp tmp
"""
_IDEAS = {word: line.split()[0] for line in _SYNONYMS.split("\n") for word in line.split()}
_INFLECTIONS = (("s", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"))

# One of each group goes, so that "carry", "carries" and "carrying" all end up alike.
_ENDINGS = (
    ("ions", "ion", "ings", "ing", "ers", "ed", "er", "s"),
    ("ie", "e", "y", "i"),
)
_FEWEST_LETTERS = 3  # or "bed" and "ring" would lose their endings
_MOST_LETTERS = 6  # cutting a long word short removes the endings that are not listed

# "URLs", the "HTTP" of "HTTPServer", a word with at most one capital, or a number such as 10_000.
_WORD = r"[A-Z]{2,}s\b|[A-Z]+(?![a-z\xdf-\u024f])|[A-Z]?%s+|[0-9]+(?:[_,][0-9]{3})*"
_ASCII_WORD = lazy(_WORD % "[a-z]")  # the same, but faster
_ANY_WORD = _WORD % r"[^\W\d_A-Z]"
_BEYOND_ASCII = lazy(r"[^\0-\x7f]")
# Thai, or else Chinese, Japanese and Korean, which are late in Unicode.
_UNSPACED = r"([^\0-\u0dff\u0e80-\u2e7f]+)"

HTTP_METHODS = word_set("get post put patch delete")
# They say nothing of what a sentence or a function is about. A caller may add its own.
STOP_WORDS = word_set(
    """a an and any are as at be been but by can do does each for from given has have if in into is
    it its may must not of on or shall should so system than that the their them then there these
    they this to use used using via was when where which while will with
    const def else fn func function let mut none pub return self var"""
)
# A few words of one sentence are compared with those of one statement, so less noise is borne.
_STRICT_STOP_WORDS = STOP_WORDS | word_set(
    """about after all also before being both could either no nor once one only other own per same
    such those under unless until up uses were whether who within without would
    scenario requirement requirements spec specs md
    async await bool break case catch class continue define defp elif end export false fi final
    float fmt impl import int lib main new ok private public raise readonly returns some src static
    str struct throw throws true try val void"""
)
_KEYWORDS = word_set(
    """none null nil undefined int str bool float void self this async any unknown string number
    boolean object"""
)


def split(text: str) -> list[str]:
    """The words and numbers of prose, or of identifiers in any style, as they are written."""
    if not has_other_letters(text):
        return _ASCII_WORD.findall(text)
    return [part for word in re.findall(_ANY_WORD, text) for part in _split_unspaced(word)]


def has_other_letters(text: str) -> bool:
    """Whether it has a letter beyond ASCII, and not only a dash or an arrow."""
    return not text.isascii() and any(map(str.isalnum, _BEYOND_ASCII.findall(text)))


def _split_unspaced(word: str) -> Iterator[str]:
    """Where a script has no spaces, each pair of characters stands in for a word."""
    for number, run in enumerate([word] if word.isascii() else re.split(_UNSPACED, word)):
        if number % 2 and len(run) > 1:
            yield from map(add, run, run[1:])
        elif run:
            yield run


def pieces(text: str) -> list[str]:
    """The words alone, in lower case."""
    return [word.lower() for word in split(text) if not word[0].isdigit()]


def stems(text: str, stop_words: Container[str] = _STRICT_STOP_WORDS) -> list[str]:
    return [stem(word) for word in pieces(text) if len(word) > 1 and word not in stop_words]


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    """What a word in lower case shares with its other forms, and with its synonyms."""
    if word in _IDEAS:
        return _IDEAS[word]
    for ending, restored in _INFLECTIONS if word.endswith(("s", "ed", "ing")) else ():
        if word.endswith(ending) and (idea := _IDEAS.get(word.removesuffix(ending) + restored)):
            return idea
    for endings in _ENDINGS:
        if word.endswith(endings) and not word.endswith("ss"):
            shorter = word.removesuffix(next(filter(word.endswith, endings)))
            word = shorter if len(shorter) >= _FEWEST_LETTERS else word
    if len(word) > _FEWEST_LETTERS and word[-1] == word[-2]:  # as in "stopped"
        word = word[:-1]
    return word[:_MOST_LETTERS]


def squash(name: str) -> str:
    """What `--fail-fast`, `fail_fast` and `FailFast` have in common."""
    return name.replace("_", "").replace("-", "").lower()


def is_compound(name: str) -> bool:
    """Whether it is spelled as only code is, so that an equal word is no coincidence."""
    return re.search(r"[A-Za-z\d][-_./][A-Za-z]|[a-z][A-Z]|[A-Za-z]{2}\d", name) is not None


def is_standard(name: str) -> bool:
    """Whether it is a name such as SHA-256 or utf8, which has several spellings."""
    return re.fullmatch(r"[A-Za-z]{2,8}[-_]?\d{1,4}(-[A-Za-z]{3})?", name) is not None


def is_keyword(word: str) -> bool:
    return word.lower() in _KEYWORDS


# They say what sort of number something is, and not what it is about.
QUALIFIERS = frozenset(
    stems(
        "max min default length size count timeout interval delay time ms millis milliseconds sec"
        " secs seconds mins minutes hours days kb mb gb kib mib gib pct percent threshold allowed"
        " cents pence dollars usd eur gbp"
    )
)
# They are found in most programs and most specs, so that sharing one says little.
COMMON = QUALIFIERS | frozenset(
    stems(
        "error value name type file path data string result get set flag code status id key list"
        " config command user message argument valid check field output print null call internal"
        " os sys app core index text item object provide specify support"
    )
)
