"""The mask of release 0.1.0, whose locks hold digests of specs as it masked them.

It protects nothing, and only finds those entries again. Never change what it matches.
"""

import re
from collections.abc import Iterator

from specdrift.code.secrets import MASK
from specdrift.text.offsets import Range, outermost, rewrite

# Each shape's first group is the secret. It is compiled only for text that holds one of its clues.
_SHAPES = (
    ("akia asia", r"((?:AKIA|ASIA)[A-Z0-9]{16})\b"),
    ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{30,})"),
    ("glpat- gldt- glrt-", r"(gl(?:pat|dt|rt)-[\w-]{20,})"),
    ("xox xapp-", r"((?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,})"),
    ("_live_ _test_ whsec_", r"((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})"),
    ("sk-", r"(?<![\w-])(sk-(?=[\w-]{0,80}[A-Z0-9])[\w-]{20,})"),
    ("aiza ya29. gocspx-", r"(AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,})"),
    ("npm_ hf_ gsk_ xai- dop_v1_", r"\b((?:npm_|hf_|gsk_|xai-|dop_v1_)[A-Za-z0-9]{30,})"),
    ("shpat_ shpss_ lin_api_ dapi", r"\b((?:shp(?:at|ss)_|lin_api_|dapi)[A-Za-z0-9]{32,})"),
    ("pypi-age hvs. age-secret", r"((?:pypi-AgE|hvs\.|AGE-SECRET-KEY-1)[\w-]{24,})"),
    ("sg.", r"\b(SG\.[\w-]{16,32}\.[\w-]{16,})"),
    ("eyj", r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*)"),
    ("hooks.slack.com", r"hooks\.slack\.com/\w{1,20}/([A-Za-z0-9/]{20,})"),
    ("/api/webhooks/", r"/api/webhooks/\d{8,30}/([\w-]{30,})"),
    ("bearer basic", r"(?:[Bb]earer|Basic) ((?=[\w.+/~-]{0,60}[\d=])[\w.+/~=-]{16,})"),
)
_URL_PASSWORD = r"://[^\s/:@'\"]{0,200}+:([^\s/'\"]{1,200})@[\w\[$<{%-]"
_PEM_START = r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
_PEM_BODY = r"(?<!\\)[A-Za-z0-9+/=]{%d,}"
_PEM_CHARS = 16_000
_CLUES = ("pass", "pwd", "secret", "token", "key", "auth", "credential", "salt")
# A name must end with one: TOKEN_ENV and password_prompt hold no secret.
_NAME = r"""(?x)
    (?: (?P<strong> pass(?:word|wd|phrase) | [_.]pass | pwd | secret
        | (?:api|access|private|secret|signing|encryption|master|account|license) [_.-]? key
        | (?:api|access|auth|refresh|bot) [_.-]? token )
      | token | key | auth | credentials? | salt )
    (?: [_.-]? (?:value|base|base64|b64|hex|prod|dev|\d{1,2}) )? (?![a-z0-9_])
"""
_VALUE = r"""(?x)
    ["'`\]]{0,2}
    (?: (?:[ \t]*+:[ \t]*+|[ ]) [\w&'<>?\[\]| ]{1,24}? (?=[ ]=[^=]) | \[\d*\] )?  # its type
    (?: \s{1,40}+ value (?=[=:]) )?  # a name and a value, as in Kubernetes or XML
    [ \t]*+ (?P<sign> [=!]==? | := | => | :- | \|\| | \?\? | [=:,(>] | or\b | (?<=[ ])(?=["']) )
    (?: \s{0,80}+ [bru@]? (?P<quote>"{3}|["'`]) (?P<quoted>(?:(?!(?P=quote)).){1,4000}+) (?P=quote)
      | (?P<space>[ \t]*+) (?P<bare>(?:[^\s"'`,;&<(){}\[\]]|(?<=\w)&(?!\w+=))++) (?P<call>[({\[])? )
"""
_PLACEHOLDER = r"""(?x)
    (?i: true|false|null|none|nil|undefined|required|optional|string|hidden|text|bearer|basic )$
    | [A-Z]+ (?:_[A-Z0-9]+)+ $ | \$[A-Za-z_]+$ | \$\d$ | %\w+%$  # a variable, or its name
    | .* (?: \$[{(] | \{\w*\} | \{\{ | \#\{ | %[s(]\b | \\\( | \.\.\.$ )  # a template
    | <.*>$ | (.)\1*$ | [~^]?\d+\.\d+\.\d+$ | --?[a-z-]+$ | ![A-Za-z]+$
    | (?:~|\.{0,2})/[a-z_./-]+$ | \w+:// | [a-z_]+ (?:[./:][a-z_]+)+ $  # a place
"""
_RESCAN_LIMIT = 80  # a longer unquoted value is not searched for names, or it would be quadratic
_ASSIGNING = ("=", ":", ":=", "=>", ":-", "||", "??", "or")


def first_mask(text: str) -> str:
    lowered = text.encode("ascii", "replace").lower().decode()
    keys = (part for key in _private_keys(text) for part in key)
    ranges = outermost([*_shaped(text, lowered), *_assigned_secrets(text, lowered), *keys])
    return rewrite(text, ranges, lambda _: MASK)


def _shaped(text: str, lowered: str) -> Iterator[Range]:
    for clues, shape in _SHAPES:
        if any(clue in lowered for clue in clues.split()):
            yield from (match.span(1) for match in re.finditer(shape, text))
    if "://" in text and "@" in text:
        for match in re.finditer(_URL_PASSWORD, text):
            if not _is_placeholder(match[1]):
                yield match.span(1)


def _private_keys(text: str) -> Iterator[list[Range]]:
    """Only the base64 is masked, since the quotes and joins around it may be code."""
    starts = [match.end() for match in re.finditer(_PEM_START, text)]
    for start, following in zip(starts, [*starts[1:], len(text)], strict=False):
        limit = min(following, start + _PEM_CHARS)
        end = text.find("-----END", start, limit)
        region = start, limit if end < 0 else end
        long_runs = re.compile(_PEM_BODY % 20).finditer(text, *region)
        if encoded := [run.span() for run in long_runs if _looks_random(run[0])]:
            if end >= 0:
                encoded = [run.span() for run in re.compile(_PEM_BODY % 3).finditer(text, *region)]
            yield encoded


def _assigned_secrets(text: str, lowered: str) -> Iterator[Range]:
    if not any(clue in lowered for clue in _CLUES):
        return
    position = 0
    for name in re.finditer(_NAME, lowered):
        given = re.compile(_VALUE).match(text, name.end()) if name.start() >= position else None
        if given and _is_secret(name, given):
            position = given.end()
            yield given.span("quoted" if given["quoted"] else "bare")
        elif given and given["bare"] and len(given["bare"]) > _RESCAN_LIMIT:
            position = given.end()


def _is_placeholder(value: str) -> bool:
    return MASK in value or re.match(_PLACEHOLDER, value) is not None


def _looks_random(value: str) -> bool:
    """Names change between letters, capitals and digits a few times; keys do it all along."""
    digit_runs = len(re.findall(r"\d+", value))
    turns = len(re.findall(r"[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]", value))
    return len(value) >= 8 and turns >= 3 and (turns >= len(value) / 4 or digit_runs >= 3)


def _is_secret(name: re.Match[str], given: re.Match[str]) -> bool:
    value, sign = given["quoted"] or given["bare"], given["sign"]
    assigned = sign in _ASSIGNING
    if given["call"]:
        return False
    if not (given["quoted"] or _is_setting(name, given)):
        is_name = not re.search(r"\d", value) or "." in value or not _looks_random(value)
        return assigned and not is_name and not _is_placeholder(value)
    if not name["strong"]:
        shortest = 20 if name[0].startswith("key") else 8
        suspect = len(value) >= shortest and " " not in value and _looks_random(value)
    elif " " in value:
        suspect = assigned and ("phrase" in name[0] or any(map(_looks_random, value.split())))
    elif assigned or sign == ">":
        suspect = len(value) >= 4 and not _repeats_name(value, name)
    else:  # an argument or a comparison, which is as often another name
        suspect = _looks_random(value) or bool(re.fullmatch(r"[A-Za-z!@#-]{4,}\d+\W?", value))
    return suspect and not _is_placeholder(value)


def _is_setting(name: re.Match[str], given: re.Match[str]) -> bool:
    """Unquoted text in any language: `DB_PASSWORD=x`, `;pwd=x`, `--secret=x`, `<password>x<`."""
    text, start = given.string, name.start()
    if given["sign"] == ">":
        return text.startswith("</", given.end())
    tight = given["sign"] == "=" and given.start("sign") == name.end() and not given["space"]
    return tight and (name[0].upper() == text[start : name.end()] or text[start - 1] in ";?&-\"'")


def _repeats_name(value: str, name: re.Match[str]) -> bool:
    """`API_KEY = "X-Api-Key"` names a header, and `"password": "Password"` is a label."""
    whole_name = re.split(r"[^\w.-]", name.string[max(0, name.start() - 40) : name.end()])[-1]
    letters = re.sub(r"[_.-]", "", whole_name)
    return all(word in letters or word == "x" for word in re.split(r"[_.:-]", value.lower()))
