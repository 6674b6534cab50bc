"""The text that a sentence quotes: messages, flags, paths, keys and identifiers."""

import re
from collections.abc import Iterator

from specdrift.code.literals.values import HOLE
from specdrift.judges.facts.stated.facts import Fact
from specdrift.judges.facts.stated.plain_words import in_plain_words
from specdrift.judges.facts.stated.sentences import CODE_SPAN
from specdrift.text.words import is_compound, is_keyword, is_standard

_UNSPACED = "\u2e80"  # from here on, a word is one or two characters
_QUOTED = (
    r'"(?P<double>[^"]{1,300}+)"|[“„«「](?P<curly>[^”“»」]{1,300}+)[”“»」]'
    r"|(?<![A-Za-z\d])['‘](?P<single>[^'’]{1,120}+)['’](?![A-Za-z])"
)
_MARKED = re.compile(f"{CODE_SPAN}|{_QUOTED}")
_QUOTED_IN_CODE = re.compile(_QUOTED)
_PLACEHOLDER = re.compile(
    r"\$?\{\{?[\w. -]*+\}\}?|<[\w. |/-]++>|%[sdvq]|\.\.\.|…|(?<=/):\w++|(?<= )\[[a-z_ -]++\]"
    r"|(?<![\w-])[NXY](?![\w-])|^\$[A-Z_]++(?=/)"
)
_TOKEN = re.compile(r"(?a)(?<![\w-])(?:--?|[~.]{0,2}/|\.)?[A-Za-z_](?:[\w./{}:-]*[\w}])?")
_JOINED = re.compile(r"[\w`'\"’”]-\w")  # no flag is in "`id`-based" or "pré-venda"
_FILE_NAME = re.compile(r"[\w.-]*\.(?:[a-z]{1,4}|jsonl|sqlite)")
_ABBREVIATION = re.compile(r"(?i)e\.g|i\.e|[a-z]+/[a-z]+|(REQ|N?FR|SC|AC|US)(-[A-Z]+)*-\d+[a-z]?")
_CODE_IN_PROSE = re.compile(
    r"^--?[a-z]|^[~.]*/\w|_|[a-z][A-Z]|^X-|[A-Z]{2}-?\d|[a-z]\.[a-z]{2}"
    r"|^[A-Z]\d{3}|^[a-z]{2}-[A-Z]{2}$|^[a-z]+-\d\w*-"
)
_ALGORITHM = re.compile(r"(?:[A-Z\d]+-)+([A-Z]{2,}-?\d+)")
_COMMAND = re.compile(r"([a-z][\w-]* ){1,2}")
# The verb is the package manager's, and only what follows it is the product's.
_RUNNER = re.compile(
    r"(npm|pnpm|yarn|bun|deno|cargo|go|pip|uv|docker) (run|exec|install|build|test)"
)
_COMMAND_LINE = re.compile(r"[a-z][\w-]*( [a-z-][\w-]*){2}")
# A serialiser may write it, so the code need only have the key and the value.
_SETTING = re.compile(r"[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+: ")


def literals(sentence: str) -> Iterator[Fact]:
    for found in _MARKED.finditer(sentence):
        if found["code"]:
            yield from _in_code(found["code"].strip(), found.start())
        else:
            yield from _whole(_quoted(found), found.start())
    prose = _MARKED.sub(lambda found: " " * len(found[0]), sentence)
    for found in _TOKEN.finditer(prose):
        if found.start() and _JOINED.match(sentence, found.start() - 1):
            continue
        if _CODE_IN_PROSE.search(found[0]) and not _ABBREVIATION.fullmatch(found[0]):
            # Products are spelled as classes of two words are: GitHub, JavaScript.
            is_long = re.fullmatch(r"([A-Z][a-z]{2,}+){3,}", found[0])
            unsure = found[0][0].isupper() and "_" not in found[0] and not is_long
            for fact in _whole(found[0].strip("_"), found.start()):
                yield fact._replace(distinct=False, may_be_a_brand=True) if unsure else fact
    yield from in_plain_words(sentence, prose)


def _quoted(found: re.Match[str]) -> str:
    return " ".join((found["double"] or found["curly"] or found["single"]).split())


def _in_code(code: str, offset: int) -> Iterator[Fact]:
    """A code span is one name, a message, or an expression or command with several in it."""
    code = " ".join(code.split())
    if not re.search(r"""[ "'(=\[]""", code):
        yield from _whole(code, offset)
        return
    is_command = re.match(r"[a-z$][\w./-]* .*(?<= )--?[a-z]", code)
    if not (is_command or code.startswith(('"', "'", "{")) or _SETTING.match(code)):
        yield from _whole(code, offset)
    for found in _QUOTED_IN_CODE.finditer(code):
        yield from _whole(_quoted(found), offset + 1 + found.start())
    bare = _QUOTED_IN_CODE.sub(lambda found: " " * len(found[0]), code)
    bare = re.sub(r"<[\w -]+>|(?<!/)\{\w+\}", lambda found: " " * len(found[0]), bare)
    in_formula = re.search(r" [-+*/] ", code) is not None
    is_sentence = code[0].isupper() and re.search(r"[a-z] [a-z]+( [a-z]|$)", code)
    for found in _TOKEN.finditer(bare):
        for fact in _whole(found[0], offset + 1 + found.start()):
            is_program = found.start() == 0 and code[found.end() : found.end() + 1] == " "
            if is_program and re.match(r"[a-z][\w-]* [a-z<\[-]", code):
                continue
            if _RUNNER.fullmatch(code, 0, found.end()):
                continue
            is_word = fact.kind == "name" and not re.search(r"-\d+$", found[0])  # not `worker-1`
            if is_word and _COMMAND.fullmatch(code, 0, found.start()):
                yield fact._replace(role="subcommand")
            elif fact.distinct or not is_sentence:
                # A formula's variables and a command's arguments are often the spec's own.
                is_argument = found.start() > 0 and _COMMAND_LINE.match(code)
                yield fact._replace(example=bool(in_formula or is_argument) and fact.kind == "name")


def _whole(written: str, offset: int) -> Iterator[Fact]:
    text = _PLACEHOLDER.sub(HOLE, written)
    fixed = text.replace(HOLE, "")
    if (
        not fixed.strip()
        or is_keyword(text)
        or re.fullmatch(r"-?[\d,_]+(\.\d+)? ?[a-zA-Z%]{0,3}", text)
    ):
        return
    if text in ("True", "False"):
        text = text.lower()
    is_template = len(fixed) > 5 and is_compound(text.replace(HOLE, "x"))
    fact = Fact("name", written, offset, text, distinct=is_template or is_compound(fixed))
    if algorithm := _ALGORITHM.fullmatch(text):
        yield fact._replace(text=algorithm[1], distinct=False)
    if is_standard(text):
        yield fact._replace(distinct=False)
        return
    if re.fullmatch(r"--?[A-Za-z][\w-]*", text):
        yield fact._replace(kind="flag", distinct=len(text) > 2)
    elif " " in text or (not text.isascii() and len(fixed) > (3 if max(fixed) > _UNSPACED else 5)):
        words = len(re.findall(r"[^\W\d]{2,}", fixed))
        yield fact._replace(
            kind="message",
            distinct=words > 2 or len(fixed) > 9 or (words == 1 and not text.isascii()),
        )
    elif "/" in text[1:] or (text[0] == "/" and text[1:]) or _FILE_NAME.fullmatch(text):
        yield fact._replace(kind="path", distinct=bool(re.search(r"\w[./]\w|/\w\w|\.\w{5}", fixed)))
        if "/" not in text:
            yield from _members(fact)
    else:
        is_address = re.fullmatch(r"\d+(\.\d+){3}(:\d+)?", text) is not None
        yield fact._replace(distinct=fact.distinct or is_address)
        yield from _members(fact)


def _members(fact: Fact) -> Iterator[Fact]:
    """Code seldom spells out `server.port` or `Session::refresh` in one piece."""
    parts = re.split(r"\.|::|#|->", fact.text.lstrip("$@:").rstrip(":="))
    if parts != [fact.text] and all(part.isidentifier() for part in parts):
        for part in parts:
            yield fact._replace(text=part, distinct=is_compound(part))
