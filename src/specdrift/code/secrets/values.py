"""Whether a value is a secret, by its looks and by what its name says of it.

A name or a place gives a *rule*, which says how a value must look to count as a secret there.
"""

import re
from functools import lru_cache

from specdrift.code.secrets import MASK
from specdrift.text.patterns import word_set

# The rules, in order of strength, so that `min` weakens one.
NEVER = 0
IF_RANDOM = 1  # `cache_key`
IF_ODD = 2  # `token`: a plain word is taken for a name, and `hunter2` is not
ALWAYS = 3  # `db_password`

# Every name of a secret holds one of these.
CLUES = ("pass", "pw", "secret", "token", "key", "auth", "cred", "salt", "pepper", "psk")


_SETTINGS = word_set(
    "true false yes off null none nil undefined required optional string str text hidden bearer"
    " basic boolean bool number integer any inherit include omit same-origin enabled disabled"
    " read write utf-8 utf8 ascii latin-1 hex base64"
)
# A value that has one of these is a sentence.
GRAMMAR = word_set(
    "is are must should not cannot be the too at to of or for and with from when instead required"
    " invalid flag option"
)
_STANDARDS = word_set(
    "utf sha base hs rs es ps aes md argon pbkdf oauth latin iso int uint i u f v ed x rsa ipv"
    " http tls pkcs rfc cl o gpt h s ec k"
)
# A template's placeholder: `{{x}}`, `${x}`, `$(x)`, `%(x)s` or `<%= x %>`.
_PLACEHOLDER = (
    r"[$#]?\{\{.*?\}\}|[$#]?\{[\w.:?\[\]'\"() -]*\}|[$\\]\([\w ./|$\"'-]*\)|%\(\w+\)s|<%.*?%>"
)
# What a form's field must be, as in "required|min:8".
_RULES = r"(?:required|nullable|sometimes|bail)(?:\|[a-z_]+(?::[\d,]+|:[a-z_,]+)?)+"
# For `bytes.translate`: each character becomes "a", "A", "0" or a space.
_CHARACTER_KINDS = bytes(
    ord("a" if c.islower() else "A" if c.isupper() else "0" if c.isdigit() else " ")
    for c in map(chr, range(128))
).ljust(256)
_SEPARATORS = str.maketrans("_-./:", "     ")

_PASSWORDS = ("password", "passwd", "passphrase", "passcode", "pwd", "secret", "psk")
_TOKENS = ("token", "auth", "authorization", "credential", "cred", "salt", "pepper")
# Words that say little alone, with the words before them that make them a secret.
_SYSTEMS = (
    "db database mysql pg postgres redis mongo smtp mail email ftp ssh ldap proxy user root admin"
    " wifi store key app api auth default login master require"
)
_KEY_KINDS = (
    "api access private secret signing encryption master account license auth hmac jwt aes shared"
    " subscription app"
)
_TOKEN_KINDS = "api access secret auth refresh bot bearer admin private github gitlab slack app"
_VAGUE = (
    ("key", IF_RANDOM, word_set(_KEY_KINDS)),
    ("token", IF_ODD, word_set(_TOKEN_KINDS)),
    ("pass", IF_ODD, word_set(_SYSTEMS)),
    ("pw", IF_ODD, word_set(_SYSTEMS)),
)
# After the telling word, these say which secret it is.
_QUALIFIERS = word_set(
    "value val str string bytes text plain raw base b hex prod production dev development stage"
    " staging test qa uat live local default fallback fallbacks old new primary secondary admin"
    " root user db list"
)
# These make it a fact about a secret.
_ABOUT = word_set(
    "env var name names header field param label prompt hint message msg error err title url uri"
    " endpoint path file dir regex re pattern format type kind id ids length len size count min"
    " max ttl timeout expiry expires lifetime algorithm alg hasher scheme method mode prefix"
    " suffix chars charset alphabet policy version ref arn description placeholder help class"
    " encoding selector model rounds limit usage"
)
_QUESTIONS = word_set(
    "is has use show hide min max invalid wrong missing bad weak forgot enter require requires"
    " err error errors msg label no"
)


def is_secret(value: str, rule: int, name: str = "") -> bool:
    value = value.strip()
    if rule == NEVER or len(value) < 3 or _is_stand_in(value):
        return False
    if rule == IF_RANDOM:
        return len(value) >= 16 and " " not in value and looks_random(value)
    if rule == IF_ODD:
        return " " not in value and is_odd(value) and not _repeats_name(value, name)
    if " " in value:
        return not _is_message(value, name)
    return not _repeats_name(value, name)


def looks_random(value: str) -> bool:
    """Names are made of words. Keys change between letters, capitals and digits all along."""
    kinds = _kinds(value)
    switches = sum(map(kinds.count, (b"aA", b"a0", b"0a", b"A0", b"0A")))
    if switches < 3 or switches < (len(kinds) - kinds.count(b" ")) / 5:
        return False
    digit_runs = (b" " + kinds).replace(b"A", b" ").replace(b"a", b" ").count(b" 0")
    words = kinds.replace(b"Aaa", b" aaa").replace(b"A", b" ").replace(b"0", b" ").split()
    in_words = sum(len(word) for word in words if len(word) >= 3)
    return in_words < len(kinds) * (0.72 if digit_runs >= 3 else 0.6)


def is_odd(value: str) -> bool:
    """Neither words nor a number, nor the name of a standard such as `sha256`."""
    if len(value) < 6 or not any(map(str.isalpha, value)):
        return False
    if looks_random(value) or any(mark in value[1:] for mark in "!@#$%^&*"):
        return True
    if b"0" not in _kinds(value):
        return False
    numbered = re.findall(r"([A-Z]{1,9}|[A-Z]?[a-z]{1,20})[_-]?\d", value)
    starts_with_digit = value[0].isdigit() and value.isalnum()
    return starts_with_digit or any(word.lower() not in _STANDARDS for word in numbered)


def _kinds(value: str) -> bytes:
    return value.encode("ascii", "replace").translate(_CHARACTER_KINDS)


def _is_stand_in(value: str) -> bool:
    """A setting, a template, a variable or a place, which says where the secret is."""
    if value.lower() in _SETTINGS or len(set(value)) == 1:
        return True
    rest = value.replace(MASK, "").replace("%s", "").removesuffix("...")
    if "{" in rest or "(" in rest or "<%" in rest:
        rest = re.sub(_PLACEHOLDER, "", rest[:500]) + rest[500:]
    if rest != value and (" " in rest or _is_words(rest)):
        return not any(map(is_odd, rest.split())) and not looks_random(value.replace(MASK, ""))
    if value.startswith("$(") and " " in value:
        return True  # a command
    if any(mark in value for mark in ("\\s]", "\\S+", "\\w+", "\\s*")):
        return True  # a regular expression
    if "|" in value and re.fullmatch(_RULES, value):
        return True
    if value[0] + value[-1] in ("<>", "%%") and _is_words(value[1:-1].replace(" ", "")):
        return True  # `<your key>` or `%KEY%`
    if value[0] == "$" and value[1:].replace(":", "_").isidentifier():
        return value.isupper() or not is_odd(value[1:])  # a variable
    if "://" in value:
        return value.partition("://")[0].isalpha()  # a URL
    if value.startswith(("/", "./", "../", "~/", "--")):
        return _is_words(value.lstrip("~")) and not looks_random(value)  # a path or a flag
    if value.isupper() and "_" in value and value.isidentifier():
        return not looks_random(value)  # a variable's name
    is_version = value.count(".") == 2 and value.lstrip("~^").replace(".", "").isdigit()
    is_dotted = value.islower() and value.replace("_", "").replace(".", "").isalpha()
    return is_version or (is_dotted and "." in value.strip("."))


def _is_words(value: str) -> bool:
    return all(piece.isalnum() for piece in value.translate(_SEPARATORS).split())


def _is_message(value: str, name: str) -> bool:
    """Whether several words are a text for users, and not a passphrase."""
    words = value.split()
    if name.isupper() or "phrase" in name.lower() or any(map(is_odd, words)):
        return False
    is_title, has_grammar = not value[0].islower(), not GRAMMAR.isdisjoint(words)
    if name.lower().endswith("key"):
        return is_title and (has_grammar or "key" in value.lower())
    return is_title or has_grammar


def _repeats_name(value: str, name: str) -> bool:
    """`API_KEY = "X-Api-Key"` names a header, and `"password": "Password"` is a label."""
    letters = name.lower().translate(_SEPARATORS).replace(" ", "")
    words = value.lower().translate(_SEPARATORS).split()
    names_one = any(clue in word for word in words for clue in CLUES)
    return names_one and all(word in letters or word == "x" for word in words)


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(map(str.lower, re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)))


def describes(name: str) -> bool:
    """Whether it names a fact about something, as `password_label` does."""
    words = words_of(name)
    return bool(words) and words[-1] in _ABOUT


@lru_cache(maxsize=4096)
def rule_for(name: str) -> int:
    """The last word that speaks of a secret decides, and the words around it may weaken that."""
    words = words_of(name[-100:])
    for place in reversed(range(len(words))):
        if rule := _rule_of(words[place].removesuffix("s"), words[place], words[:place]):
            after = words[place + 1 :]
            if after and after[-1] in _ABOUT:
                return NEVER
            is_plain = _QUALIFIERS.issuperset(after) and _QUESTIONS.isdisjoint(words[:place])
            return rule if is_plain else min(rule, IF_ODD)
    return NEVER


def _rule_of(singular: str, word: str, before: tuple[str, ...]) -> int:
    if singular.endswith(_PASSWORDS):
        return IF_ODD if word == "secrets" else ALWAYS
    for ending, alone, owners in _VAGUE:
        if singular.endswith(ending) or word.endswith(ending):
            owner = word[: word.rindex(ending)]
            if (owner or "".join(before[-1:])) in owners:
                return ALWAYS
            return min(alone, IF_RANDOM) if owner else alone
    return IF_ODD if singular.endswith(_TOKENS) else NEVER
