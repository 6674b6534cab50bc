"""Prose and identifiers reduced to the same stems, so that the two can be compared."""

import re
from functools import lru_cache

# Each line is one idea. Its first word stands for the others.
_SYNONYMS = """
max maximum maximal limit limits limited cap capped exceed exceeds exceeded exceeding most máximo
min minimum minimal least mínimo mínima mindestens
length len character characters char chars long longer shorter caracteres caractères zeichen
size byte bytes large larger big bigger
count number num total
timeout expire expires expired expiry expiration ttl lifetime age validity deadline duration
interval every period frequency
delay wait waits sleep backoff pause
retry retries retried attempt attempts tries tentativas intentos tentatives versuche 重试
default defaults defaulted fallback padrão defecto défaut
error errors err errorf exception fail fails failed failure failures
refuse refused refuses reject rejected rejects deny denied
directory directories dir dirs folder folders
config configuration configured cfg conf settings setting
auth authentication authenticate authenticated
message messages msg
environment env environ getenv
argument arguments arg args parameter parameters param params
flag flags option options opt opts
password passwords passwd pwd
repository repositories repo repos
dependency dependencies dep deps
reference references ref refs
request requests req
response responses resp
connection connections conn
database db
command commands cmd subcommand
package packages pkg
cycle cycles circular cyclic
duplicate duplicates duplicated dedup unique
empty blank
permission permissions perm perms chmod
decimal decimals precision
null nil nullptr
log logs logged logger logging
exit exits exited
valid invalid validate validates validated validation validator
"""
_IDEA = {word: line.split()[0] for line in _SYNONYMS.split("\n") for word in line.split()}
_STOP_WORDS = """
a about after all also an and any are as at be been before being both but by can could do does each
either for from given has have if in into is it its may must no nor not of on once one only or other
own per same shall should so such system than that the their them then there these they this those
to under unless until up use used uses using via was were when where whether which while who will
with within without would scenario requirement requirements spec specs md
"""
_PROGRAM_WORDS = """
async await bool break case catch class const continue def define defp elif else end export false fi
final float fmt fn func function import impl int let lib main mut new none ok private pub public
raise readonly return returns self some src static str struct throw throws true try val var void
"""
_KEYWORDS = """
none null nil undefined int str bool float void self this async any unknown string number boolean
object
"""
# One of each group goes, so that "carry", "carries" and "carrying" all end up alike.
_ENDINGS = (("ations", "ation", "ings", "ing", "ers", "ed", "er", "s"), ("ie", "e", "y", "i"))
_STEM_LETTERS = 6
_PIECE = r"[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+"
_UNSPACED = "\u2e80"  # scripts from here on put no spaces between words


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


HTTP_METHODS = word_set("get post put patch delete")
_STOP = word_set(_STOP_WORDS + _PROGRAM_WORDS)


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    if word in _IDEA:
        return _IDEA[word]
    if word in _STOP or len(word) < 2:
        return ""
    for endings in _ENDINGS:
        ending = next((end for end in endings if word.endswith(end)), "")
        if ending and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word[: -len(ending)]
    if len(word) > 3 and word[-1] == word[-2]:
        word = word[:-1]
    return word[:_STEM_LETTERS]


def pieces(text: str) -> list[str]:
    """The words of prose or of identifiers in any style, in lower case."""
    if not text.isascii() and max(text) >= _UNSPACED:
        # Pairs of characters stand in for the words of Chinese and Japanese.
        text = re.sub(f"[{_UNSPACED}-\uffff]+", _pairs, text)
    return [piece.lower() for piece in re.findall(_PIECE, text)]


def _pairs(run: re.Match[str]) -> str:
    return " ".join(["", *map(str.__add__, run[0], run[0][1:]), ""])


def stems(text: str) -> list[str]:
    return [stem for stem in map(_stem, pieces(text)) if stem]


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
    return word.lower() in _KEYWORDS.split()


# They say what sort of number something is, and not what it is about.
QUALIFIERS = frozenset(
    stems(
        "max min default length size count timeout interval delay time ms millis milliseconds sec"
        " secs seconds mins minutes hours days kb mb gb kib mib gib pct percent threshold allowed"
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
