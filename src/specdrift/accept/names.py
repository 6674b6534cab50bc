"""A new name, path or message, spelled as the spec spelled the old one."""

import re
from difflib import SequenceMatcher

from specdrift.code.literals.values import HOLE
from specdrift.code.parsed.file import Site
from specdrift.code.secrets import MASK
from specdrift.judges.facts.matching import Match, match
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import pieces, squash

_TOKEN = r"[^\W_]+|(?s:.)"
_PLACEHOLDER = r"\$?\{\{?[\w. -]*\}\}?|<[\w. |/-]+>|(?<=/):\w+"


def as_written(fact: Fact) -> str:
    """The part of the spec that the code spells: `port`, where the fact is `server.port`."""
    found = re.search(re.escape(fact.text), fact.written) or re.search(
        re.escape(fact.text), fact.written, re.IGNORECASE
    )
    return found[0] if found else fact.written


def whole_word(fact: Fact) -> re.Pattern[str]:
    """Not as a part of a longer name, such as `--dry-run-all` or `config.toml.bak`."""
    written = as_written(fact)
    start = r"(?<![A-Za-z\d_-])" if re.match(r"[\w-]", written) else ""
    end = r"(?![A-Za-z\d_]|-\w)" if re.search(r"\w$", written) else ""
    end += r"(?!\.\w)" if fact.kind == "path" else ""
    return re.compile(start + re.escape(written) + end)


def renamed(fact: Fact, old: Site, new: Site) -> str | None:
    """What to write in place of `as_written(fact)`."""
    if not (old.text and new.text):
        return None
    written = as_written(fact)
    if written == old.text:
        text: str | None = new.text
    elif written.casefold() == old.text.casefold() or _is_same_name(written, old.text):
        text = _restyled(written, old.text, new.text)
    else:
        text = _merged(written, old.text, new.text)
    if not text or text == written or not _is_fit_to_write(text, written):
        return None
    stated = fact._replace(text=re.sub(_PLACEHOLDER, HOLE, text))
    is_borne_out = match(stated, new) > Match.MENTION or squash(text) == squash(new.text)
    return text if is_borne_out else None


def _is_same_name(written: str, held: str) -> bool:
    return squash(written) == squash(held) and bool(re.fullmatch(r"[\w-]+", written + held))


def _is_fit_to_write(text: str, written: str) -> bool:
    """It must not end the quotes, the table cell or the line that it stands in."""
    if HOLE in text or MASK in text or not text.isprintable() or text != text.strip():
        return False
    return all(mark in written for mark in '`"|\\' if mark in text)


def _restyled(written: str, old: str, new: str) -> str | None:
    if old in written:
        return written.replace(old, new)
    if not re.fullmatch(r"[\w-]+", new):
        return None
    bare = written.lstrip("-")
    words, joint = pieces(new), re.search(r"[-_]", bare)
    if bare.isupper():
        name = (joint[0] if joint else "_").join(words).upper()
    elif joint or bare != written:
        name = (joint[0] if joint else "-").join(words)
        name = name.title() if bare.istitle() else name
    elif bare.islower() and len(words) > 1:
        return None  # one word does not show how several are joined
    else:
        name = "".join(word.capitalize() for word in words)
        name = name if bare[0].isupper() else name[0].lower() + name[1:]
    return written.removesuffix(bare) + name


def _merged(written: str, old: str, new: str) -> str | None:
    """The code's edit, made to text that has more or less round it, or other placeholders."""
    ours = re.findall(f"{_PLACEHOLDER}|{_TOKEN}", written)
    then, now = (re.findall(f"{_PLACEHOLDER}|{_TOKEN}", text) for text in (old, new))
    held, stated = ([re.sub(_PLACEHOLDER, HOLE, token) for token in each] for each in (then, ours))
    blocks = SequenceMatcher(None, held, stated, autojunk=False).get_matching_blocks()
    place = {block.a + n: block.b + n for block in blocks for n in range(block.size)}
    edits = SequenceMatcher(None, then, now, autojunk=False).get_opcodes()
    for kind, start, end, first, last in reversed(edits):
        touched = range(start, end) if end > start else range(start - 1, start + 1)
        places = [place[n] for n in touched if n in place]
        if kind == "equal" or not any(token.strip() for token in (ours[n] for n in places)):
            continue
        if end == start:
            at = place[start - 1] + 1 if start - 1 in place else place[start]
            ours[at:at] = now[first:last]
        elif places == list(range(places[0], places[0] + end - start)):
            ours[places[0] : places[-1] + 1] = now[first:last]
        else:
            return None
    return "".join(ours)
