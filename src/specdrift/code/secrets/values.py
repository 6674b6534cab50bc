"""Whether a value is a secret, given how strongly its place says so."""

import re

from specdrift.code.secrets import MASK

# What a place says of its value.
NEVER = 0
IF_RANDOM = 1  # `cache_key`
IF_ODD = 2  # `token`: a plain word is taken for a name, and `hunter2` is not
ALWAYS = 3  # `db_password`

CLUES = ("pass", "pw", "secret", "token", "key", "auth", "cred", "salt", "pepper", "psk")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SETTINGS = word_set(
    "true false yes off null none nil undefined required optional string str text hidden bearer"
    " basic boolean bool number integer any inherit include omit same-origin enabled disabled"
    " read write utf-8 utf8 ascii latin-1 hex base64"
)
GRAMMAR = word_set(
    "is are must should not cannot be the too at to of or for and with from when instead required"
    " invalid flag option"
)
_STANDARDS = word_set(
    "utf sha base hs rs es ps aes md argon pbkdf oauth latin iso int uint i u f v ed x rsa ipv"
    " http tls pkcs rfc cl o gpt h s ec k"
)
_HOLE = r"[$#]?\{\{.*?\}\}|[$#]?\{[\w.:?\[\]'\"() -]*\}|[$\\]\([\w ./|$\"'-]*\)|%\(\w+\)s|<%.*?%>"
_KINDS = bytes(
    ord("a" if c.islower() else "A" if c.isupper() else "0" if c.isdigit() else " ")
    for c in map(chr, range(128))
).ljust(256)
_SEPARATORS = str.maketrans("_-./:", "     ")


def is_secret(value: str, rule: int, name: str = "") -> bool:
    value = value.strip()
    if rule == NEVER or len(value) < 3 or _is_stand_in(value):
        return False
    if rule == IF_RANDOM:
        return len(value) >= 16 and " " not in value and looks_random(value)
    if rule == IF_ODD:
        return " " not in value and is_odd(value) and not _repeats(value, name)
    if " " in value:
        return not _is_message(value, name)
    return not _repeats(value, name)


def looks_random(value: str) -> bool:
    """Names are made of words. Keys change between letters, capitals and digits all along."""
    kinds = _kinds(value)
    turns = sum(map(kinds.count, (b"aA", b"a0", b"0a", b"A0", b"0A")))
    if turns < 3 or turns < (len(kinds) - kinds.count(b" ")) / 5:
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
    return (value[0].isdigit() and value.isalnum()) or any(
        w.lower() not in _STANDARDS for w in numbered
    )


def _kinds(value: str) -> bytes:
    return value.encode("ascii", "replace").translate(_KINDS)


def _is_stand_in(value: str) -> bool:
    """A setting, a template, a variable or a place, which says where the secret is."""
    if value.lower() in _SETTINGS or len(set(value)) == 1:
        return True
    rest = value.replace(MASK, "").replace("%s", "").removesuffix("...")
    if "{" in rest or "(" in rest or "<%" in rest:
        rest = re.sub(_HOLE, "", rest[:500]) + rest[500:]
    if rest != value and (" " in rest or _is_words(rest)):
        return not any(map(is_odd, rest.split())) and not looks_random(value.replace(MASK, ""))
    if value.startswith("$(") and " " in value:
        return True  # a command
    if any(mark in value for mark in ("\\s]", "\\S+", "\\w+", "\\s*")):
        return True  # a regular expression
    if value[0] + value[-1] in ("<>", "%%") and _is_words(value[1:-1].replace(" ", "")):
        return True
    if value[0] == "$" and value[1:].replace(":", "_").isidentifier():
        return value.isupper() or not is_odd(value[1:])
    if "://" in value:
        return value.partition("://")[0].isalpha()
    if value.startswith(("/", "./", "../", "~/", "--")):
        return _is_words(value.lstrip("~")) and not looks_random(value)
    if value.isupper() and "_" in value and value.isidentifier():
        return not looks_random(value)
    is_version = value.count(".") == 2 and value.lstrip("~^").replace(".", "").isdigit()
    is_dotted = value.islower() and value.replace("_", "").replace(".", "").isalpha()
    return is_version or (is_dotted and "." in value.strip("."))


def _is_words(value: str) -> bool:
    return all(piece.isalnum() for piece in value.translate(_SEPARATORS).split())


def _is_message(value: str, name: str) -> bool:
    words = value.split()
    if name.isupper() or "phrase" in name.lower() or any(map(is_odd, words)):
        return False
    is_title, has_grammar = not value[0].islower(), not GRAMMAR.isdisjoint(words)
    if name.lower().endswith("key"):
        return is_title and (has_grammar or "key" in value.lower())
    return is_title or has_grammar


def _repeats(value: str, name: str) -> bool:
    """`API_KEY = "X-Api-Key"` names a header, and `"password": "Password"` is a label."""
    letters = name.lower().translate(_SEPARATORS).replace(" ", "")
    words = value.lower().translate(_SEPARATORS).split()
    names_one = any(clue in word for word in words for clue in CLUES)
    return names_one and all(word in letters or word == "x" for word in words)
