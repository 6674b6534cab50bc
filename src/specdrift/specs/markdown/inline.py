"""The words of a line of Markdown. Code spans and quotations are never altered.

Every repetition that can fail is bounded, so that a minified line takes linear time.
"""

import re
from functools import lru_cache

from specdrift.text.patterns import lazy

_FILLER = "\x00"
_LITERAL = lazy(
    r'(?=[`"“])(?:'
    r"(?<![`\\])(`{1,3})(?!`)[\s\S]{1,1000}?(?<!`)\1(?!`)"
    r'|(?<!=)"[^"`\n]{0,300}"(?!>)|“[^“”\n]{0,300}”)'
)
_HTML_TAGS = "a|b|i|u|p|em|strong|span|div|sub|sup|kbd|li|ul|ol|tr|td|th|summary|details"
_MARKUP_SIGN = lazy(r"[~<*_\[\\]")
# What a group captures is kept, and the rest of the match is dropped.
_MARKUP = lazy(
    r"(?=[~<*_\[!\\])(?:"
    r"~~[^~]{1,5000}~~ ?|<(?:del|s)>[^<]{0,5000}</(?:del|s)> ?"
    r"|(?<![/*])\*\*(?![\s/*])((?:[^*]|\*(?!\*)){1,500}?)\*\*"
    r"|(?<![\w*/.])\*(?=\w)([^*\n]{1,200})(?<=[\w.:)])\*(?![\w*/])"
    r"|(?<![\w_])(?:__(?=[A-Z])|_)([A-Za-z][A-Za-z :]{1,40})__?(?![\w_])"
    r"|\[?!\[[^\[\]]{0,200}\]\([^()]{0,500}\)(?:\]\([^()]{0,500}\))?"
    r"|(?<!\w)\[([^\[\]]{1,300})\]\([^()]{0,500}\)"
    r"|\\([_*|<>#\[\]])"
    rf"|(?<!\w)<(?:{_HTML_TAGS})(?: [^<>]{{0,300}})?>|</(?:{_HTML_TAGS})>"
    r"|<([A-Z]\w{0,40})(?: [^<>]{0,300})?>([^<>]{0,2000})</\6>)"
)
_SENTENCE_END = lazy(
    r"[.!?。！？](?:(?<=[。！？])\s*"
    r"|(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bcf\.)[*_)]{0,3}\s+(?![\sa-z]))"
)
LIST_MARKER = r"(?:[-*+]|\d{1,9}[.)])[ \t]+(?:\[[ xX-]\][ \t]+)?"

_HASHTAG = lazy(r"(?<!\S)#([^\W\d_][\w-]*)")
_FRONT_MATTER_TAGS = lazy(r"^tags *[:=](.*(?:\n[ \t]*- .*)*)", re.IGNORECASE | re.MULTILINE)


def masked(text: str) -> str:
    """`text` with the inside of each code span and quotation blanked, at the same length."""
    if "`" not in text and '"' not in text and "“" not in text:
        return text
    return _without_literals(text)


@lru_cache(maxsize=1024)  # each test of a statement masks it again
def _without_literals(text: str) -> str:
    return _LITERAL.sub(lambda m: m[0][0] + _FILLER * (len(m[0]) - 2) + m[0][-1], text)


@lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """One line, without emphasis, link targets, anchors and struck-out words."""
    if "\n" in text:
        text = " ".join(line.strip() for line in text.split("\n"))
    return _without_markup(text, masked(text)).strip()


def _without_markup(text: str, mask: str) -> str:
    if not _MARKUP_SIGN.search(mask):
        return text
    pieces, position = [], 0
    for match in _MARKUP.finditer(mask):
        pieces.append(text[position : match.start()])
        if match.lastindex:
            kept = slice(*match.span(match.lastindex))
            pieces.append(_without_markup(text[kept], mask[kept]))
        position = match.end()
    return "".join(pieces) + text[position:]


def unmarked(lines: str) -> list[str]:
    """The plain text of each heading, item and paragraph in some lines as they were written."""
    blocks: list[list[str]] = [[]]
    for line in lines.replace("\xa0", " ").split("\n"):
        line = line.lstrip(" \t>")
        opening = re.match(rf"#{{1,6}}[ \t]+|{LIST_MARKER}|(?=\|)|$", line)
        if opening:
            blocks.append([])
        blocks[-1].append(line[opening.end() :] if opening else line)
        if line.startswith("#"):
            blocks.append([])
    texts = (plain("\n".join(block)) for block in blocks)
    return [text for text in texts if text.strip("-=*_|: ")]


def sentence_spans(text: str) -> list[tuple[int, int]]:
    ends = [match.end() for match in _SENTENCE_END.finditer(masked(text))]
    spans = zip([0, *ends], [*ends, len(text)], strict=True)
    return [(start, end) for start, end in spans if start < end]


def sentences(text: str) -> list[str]:
    return [text[start:end].strip() for start, end in sentence_spans(text)]


def slug(text: str) -> str:
    """Lower-case words joined by hyphens, in any script."""
    return "-".join(text.translate(_slug_characters).lower().split())


class _SlugCharacters(dict[int, str]):
    """What a slug makes of each character, worked out when it is first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        self[code] = character if character.isalnum() or _is_mark(character) else " "
        return self[code]


_slug_characters = _SlugCharacters({ord("'"): ""})


def _is_mark(character: str) -> bool:
    """Vowel signs, as in Hindi and Thai, are parts of words but not alphanumeric."""
    return "\u0300" <= character < "\u2000" and character not in "।॥،؛؟"


@lru_cache(maxsize=1024)
def unnumbered(title: str) -> str:
    """A heading without its emoji, or its section number, which shifts when one is added."""
    return re.sub(r"^[^\w\x21-\x7e]{0,8}(?:\d+(?:\.\d+)*(?:[.):]\s*|\s+))?(?=\S)", "", title)


def hashtags(text: str) -> list[str]:
    return [tag.lower() for tag in _HASHTAG.findall(masked(text))] if "#" in text else []


def without_trailing_tags(text: str) -> str:
    if "#" not in text:
        return text
    words = text.split(" ")
    while len(words) > 1 and (not words[-1] or _HASHTAG.fullmatch(words[-1])):
        words.pop()
    return " ".join(words)


def listed_tags(text: str) -> list[str]:
    """The names in a list, whether written with commas, brackets or bullets."""
    names = (name.strip(" \t-*#[]\"'`").lower() for name in re.split(r"[,\n]", text))
    return [name for name in names if name]


def front_matter_tags(front_matter: str) -> list[str]:
    match = _FRONT_MATTER_TAGS.search(front_matter)
    return listed_tags(match[1]) if match else []
