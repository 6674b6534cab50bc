"""Secrets that are known by their looks: vendors' tokens, random text and private keys."""

import re
from collections.abc import Iterator

from specdrift.code.secrets.scanned import ScannedText
from specdrift.code.secrets.values import is_odd, looks_random, words_of
from specdrift.text.offsets import Range
from specdrift.text.patterns import word_set

# A token's first characters, and all of it. A vendor's token need not look random.
_VENDORS = (
    ("AKIA ASIA", r"(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{30,}"),
    ("glpat- gldt- glrt-", r"gl(?:pat|dt|rt)-[\w-]{20,}"),
    ("xox xapp-", r"(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}"),
    ("k_live_ k_test_ whsec_", r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    ("sk-", r"(?<![\w-])sk-(?=[\w-]{0,80}[A-Z0-9])[\w-]{20,}"),
    ("AIza ya29. GOCSPX-", r"AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}"),
    ("npm_ hf_ gsk_ xai- dop_v1_", r"\b(?:npm_|hf_|gsk_|xai-|dop_v1_)[A-Za-z0-9]{30,}"),
    ("shpat_ shpss_ lin_api_ dapi", r"\b(?:shp(?:at|ss)_|lin_api_|dapi)[A-Za-z0-9]{32,}"),
    ("pypi-AgE hvs. AGE-SECRET", r"(?:pypi-AgE|hvs\.|AGE-SECRET-KEY-1)[\w-]{24,}"),
    ("SG.", r"\bSG\.[\w-]{16,32}\.[\w-]{16,}"),
    ("eyJ", r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*"),
    ("hooks.slack.com", r"(?<=hooks\.slack\.com/services/)[A-Za-z0-9/]{20,}"),
    ("django-insecure-", r"(?<=django-insecure-)[^\s'\"`]{20,}"),
)
_VENDOR_CLUES = [(clue, shape) for clues, shape in _VENDORS for clue in clues.split()]
_SHORTEST_TOKEN = 15
_SHORTEST_RANDOM = 20
_HEX = "0123456789abcdefABCDEF"
# After these, random text identifies something public.
_DIGESTS = word_set("sha checksum integrity digest commit ref rev uses")
_PEM_START = r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
_PEM_BODY = r"(?<!\\)[A-Za-z0-9+/=]{%d,}"
_PEM_CHARS = 16_000  # more than the longest key


def tokens(scanned: ScannedText) -> Iterator[Range]:
    runs = list(scanned.runs(_SHORTEST_TOKEN))
    joined = " ".join([run for _, run in runs])
    for shape in {shape for clue, shape in _VENDOR_CLUES if clue in joined}:
        yield from (match.span() for match in re.finditer(shape, scanned.text))
    for start, run in runs:
        if scanned.lowered.endswith(("bearer ", "basic "), 0, start) and is_odd(run):
            yield start, start + len(run.rstrip("."))
        elif len(run) >= _SHORTEST_RANDOM and _may_be_random(run):
            yield from _random_parts(scanned, start, run)


def _may_be_random(run: str) -> bool:
    """A quick way past names, which have no digits and few capitals."""
    letters = run.encode()
    if len(letters.translate(None, b"0123456789")) < len(letters):
        return True
    capitals = len(letters) - len(letters.translate(None, b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    return 4 * capitals > len(letters) and not run.isupper()


def _random_parts(
    scanned: ScannedText, start: int, run: str, separators: str = "./-_"
) -> Iterator[Range]:
    """The whole of it, or else what is random between the separators of a name or a path."""
    if len(run) < _SHORTEST_RANDOM:
        return
    if "." not in run and looks_random(run) and not _is_name(run):
        label = scanned.before(start)[-60:] + ("sha" if run.startswith("sha") else "")
        if _DIGESTS.isdisjoint(words_of(label)[-4:]):
            is_escape = scanned.text[start - 1 : start + 1] == "\\n"
            yield start + is_escape, start + len(run)
    elif separators:
        for part in run.split(separators[0]):
            yield from _random_parts(scanned, start, part, separators[1:])
            start += len(part) + 1


def _is_name(run: str) -> bool:
    """Short parts, as in a UUID or a date; or a number too short for a key."""
    parts = run.replace("_", "-").replace("/", "-").split("-")
    words = [part for part in parts if len(part) > 3 and part.isalpha() and part[1:].islower()]
    if len(parts) > 2 and (run.islower() or run.isupper() or words):
        return True
    is_number = not run.removeprefix("0x").strip(_HEX)
    return is_number and (len(run) < 32 or (run.startswith("0x") and len(run) < 64))


def private_keys(scanned: ScannedText) -> Iterator[list[Range]]:
    """Only the base64 is masked, since the quotes and joins around it may be code."""
    text = scanned.text
    if "PRIVATE KEY" not in text:
        return
    starts = [match.end() for match in re.finditer(_PEM_START, text)]
    for start, following in zip(starts, [*starts[1:], len(text)], strict=False):
        limit = min(following, start + _PEM_CHARS)
        end = text.find("-----END", start, limit)
        region = start, limit if end < 0 else end
        long_runs = re.compile(_PEM_BODY % 20).finditer(text, *region)
        if encoded := [run.span() for run in long_runs if looks_random(run[0])]:
            if end >= 0:
                encoded = [run.span() for run in re.compile(_PEM_BODY % 3).finditer(text, *region)]
            yield encoded
