"""What a name says of the value that it is given."""

import re
from functools import lru_cache

from specdrift.code.secrets.values import ALWAYS, IF_ODD, IF_RANDOM, NEVER, word_set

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


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(map(str.lower, re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)))


def describes(name: str) -> bool:
    words = words_of(name)
    return bool(words) and words[-1] in _ABOUT


@lru_cache(maxsize=4096)
def rule_for(name: str) -> int:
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
