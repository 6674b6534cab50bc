"""Secrets that are known by the name that they are given."""

import re
from collections.abc import Iterator

from specdrift.code.secrets.expressions import literal_at, secret_in, secrets_of
from specdrift.code.secrets.scanned import QUOTES, REACH, ScannedText
from specdrift.code.secrets.values import (
    ALWAYS,
    CLUES,
    GRAMMAR,
    IF_ODD,
    IF_RANDOM,
    is_odd,
    looks_random,
    rule_for,
    words_of,
)
from specdrift.text.offsets import Range
from specdrift.text.patterns import word_set

# What ends the name, its type, and the sign.
_LINK = (
    r"""[\\"'`\])]{0,3}(?:\[\w*\])?(?:[?:, ][\w&'<>?\[\]|., ]{1,40}(?= :?=\s)| \{ get;[\w ;]*\})?"""
    r"[ \t]*([=!]==?|=>|[:?+|]{0,2}=|[|?][|?:]|<-|[:>]|)"
)
_PAIRED = r"(?:value|default)[\"']?[ \t]*([=:>(])|^</key>\s*<string(>)"
_FIELDS = ("</", " string `")  # the end of an XML element, or the tags of a Go field
_BRACKETED = {"%q(": ")", "%q{": "}", "q{": "}", "q(": ")", "~s(": ")", "[[": "]]"}  # strings
_PAIR_ENDS = ("}", "/>", "\n\n", "name", "key", ";", "- ")
_ASSIGNING = word_set("= : := ::= => ?= += ||= ??= || ?? ?: <-")
_COMPARING = word_set("== === != !==")
_SETTERS = word_set("set with put add define env getenv get fetch setdefault setenv config string")
_DIRECTIVES = word_set("env arg #define set setenv setx define")


def find(scanned: ScannedText) -> Iterator[Range]:
    done = 0  # a name inside a secret is part of that secret
    for start, end in scanned.names(CLUES):
        if start >= done and (rule := rule_for(scanned.text[start:end])):
            if not scanned.bare_values and _is_only_used(scanned, start, end, rule):
                continue
            for secret in _given_to(scanned, start, end, rule):
                done = secret[1] if rule == ALWAYS else done
                yield secret


def _is_only_used(scanned: ScannedText, start: int, end: int, rule: int) -> bool:
    """A quick way past most names in code, which have no literal near them."""
    rest = scanned.text[end : end + 200].partition("\n")[0]
    if '"' in rest or "'" in rest or scanned.text.endswith(("-", "<", "(", "== "), 0, start):
        return False
    if rule == IF_RANDOM:
        return True
    if "`" in rest or scanned.text[start] == "-":
        return False
    return "=" not in rest and not rest.startswith((":", "(", ">", "</", " :", " |", " ?"))


def _given_to(scanned: ScannedText, start: int, end: int, rule: int) -> Iterator[Range]:
    """The secrets of the name between `start` and `end`, by what follows it."""
    text = scanned.text
    name = text[start:end]
    if name.lower() == "pass" and "user" in scanned.lowered[max(0, start - 80) : end + 80]:
        rule = ALWAYS
    string_end = scanned.string_end(start)
    is_quoted = string_end == end
    if text.startswith("`", end) and not text.startswith("` = ", end):
        rule = min(rule, IF_ODD)  # prose mentions it
    limit = len(text) if string_end is None or is_quoted else string_end
    link = re.compile(_LINK).match(text, end, min(limit, end + 200))
    assert link  # every part is optional
    sign, place = link[1], link.end()
    if sign and text.startswith(",", end) and any(mark in scanned.before(start) for mark in "({"):
        return  # the next parameter's default is not its own
    if scanned.bare_values and text.startswith("=", end):
        sign, place = "=", end + 1  # what follows belongs to the value
    if sign in _ASSIGNING:
        yield from _assigned(scanned, (start, end), place, limit, rule)
    elif sign in _COMPARING:  # password == "x"
        if literal := literal_at(scanned, place + text.startswith(" ", place), limit):
            yield from secret_in(scanned, *literal[:2], rule, name)
    elif sign == ">":  # <password>x</password>
        yield from _element_text(scanned, place, rule, name)
    elif text.endswith("<", 0, start):  # <password type="plain">x</password>
        if (close := text.find(">", end, end + 200)) > 0 and text[close - 1] != "/":
            yield from _element_text(scanned, close + 1, rule, name)
    elif text.startswith('{"', end):  # password{"x"}
        yield from secrets_of(scanned, end + 1, limit, rule, name)
    elif text.startswith("(", end):  # setPassword("x")
        yield from _called(scanned, name, end, limit, rule)
    elif text.startswith(",", place):  # put("password", "x")
        if is_quoted:
            is_set = name.startswith("--") or _opens_setter(text[max(0, start - 80) : start - 1])
            argument_rule = rule if is_set else min(rule, IF_ODD)
            yield from secrets_of(scanned, place + 1, limit, argument_rule, name)
    elif name.startswith("--") and text.startswith(("\n", "\r"), end) and scanned.bare_values:
        yield from _next_item(scanned, end, rule, name)
    elif not sign and place < limit and text[place - 1] in " \t":
        yield from _after_space(scanned, (start, end), place, limit, rule)
    if rule > IF_RANDOM and (is_quoted or scanned.bare_values or text.startswith(_FIELDS, end)):
        yield from _paired(scanned, end, rule, name)
    if rule == ALWAYS:
        yield from _written_first(scanned, start, name)


def _assigned(
    scanned: ScannedText, named: Range, place: int, limit: int, rule: int
) -> Iterator[Range]:
    """What follows an assignment's sign, which ends at `place`. Nothing past `limit` is read."""
    text, name, before = scanned.text, scanned.text[slice(*named)], scanned.before(named[0])
    written = text[place : min(limit, scanned.line_end(place))]
    value = written.strip()
    start = place + len(written) - len(written.lstrip())
    in_string = limit < len(text)
    is_tight = text[named[1] : start] == "="  # no space on either side
    if before.endswith("${") and "}" in written:  # ${PASSWORD:-x}
        start += written.startswith("-")
        yield from secret_in(scanned, start, place + written.index("}"), rule, name)
    elif value.startswith(("<<", "~S")) and value.lstrip("<~-'\"")[:1].isupper():
        yield from _here_document(scanned, place, value, rule, name)
    elif value.lstrip("bru@")[:2].lstrip("\\").startswith(tuple(QUOTES)):  # password = b"x"
        skipped = before.count(",") if _is_unpacking(before) and not is_tight else 0
        yield from secrets_of(scanned, place, limit, rule, name, skipped)
    elif in_string and before.endswith("; "):  # "Server=db; Password=x"
        yield from _setting(scanned, start, value, rule, name, before)
    elif not scanned.bare_values and (opening := next(filter(value.startswith, _BRACKETED), "")):
        end = start + value.rfind(_BRACKETED[opening])
        yield from secret_in(scanned, start + len(opening), end, rule, name)
    elif is_tight and (in_string or scanned.bare_values or _is_setting(name, before, value)):
        yield from _setting(scanned, start, value, rule, name, before)
    elif in_string and before.endswith(tuple(QUOTES)) and _is_header(name):  # "X-Api-Key: x"
        yield from secret_in(scanned, start, start + len(value), rule, name)
    elif scanned.bare_values and not in_string and not _is_code(value):  # password: x
        yield from _config_value(scanned, start, value, rule, name, before)
    else:
        if value or text[place - 1] != ":" or _starts_literal(text[place : place + 80]):
            yield from secrets_of(scanned, place, limit, rule, name)
        if rule > IF_RANDOM and _is_stray_secret(value, is_tight or text[place - 1] == ":", rule):
            yield from secret_in(scanned, start, start + len(value), IF_ODD, name)


def _opens_setter(before: str) -> bool:
    callee = before.rstrip().rpartition(" ")[2]
    return callee.endswith("(") and not _SETTERS.isdisjoint(words_of(callee)[-3:])


def _is_unpacking(before: str) -> bool:
    """As in `user, password = "a", "b"`."""
    return before.endswith(", ") and before.replace(",", "").replace(" ", "").isidentifier()


def _is_header(name: str) -> bool:
    return name.lower().startswith(("x-", "authorization")) or ("-" in name and name.istitle())


def _starts_literal(text: str) -> bool:
    return text.lstrip().startswith(("'", '"')) and not text.lstrip().startswith('"""')


def _is_setting(name: str, before: str, value: str) -> bool:
    """`DB_PASSWORD=x`, `;pwd=x` or `--secret=x`, in a comment or a string of many lines."""
    if name.startswith("-") or before.endswith((";", "?", "&")):
        return True
    return name.isupper() and not _is_code(value) and not value.endswith((",", ")", "("))


def _is_code(value: str) -> bool:
    callee, bracket, _ = value.partition("(")
    is_call = bracket and callee.replace(".", "_").isidentifier() and len(callee) > 2
    return bool(is_call) and value.endswith((")", ");", "),", "(")) and not _is_unquoted_key(value)


def _is_unquoted_key(value: str) -> bool:
    return not any(mark in value for mark in " \"'") and looks_random(value)


def _is_stray_secret(value: str, like_config: bool, rule: int) -> bool:
    """An unquoted value in code is a variable, unless it is config that is quoted at length."""
    if not value or value[-1] in ",;({[)]>" or any(mark in value for mark in " .\"'"):
        return False
    return looks_random(value) or (like_config and rule == ALWAYS and is_odd(value))


def _setting(
    scanned: ScannedText, start: int, value: str, rule: int, name: str, before: str
) -> Iterator[Range]:
    """`name=value`, which ends where the next setting or argument starts."""
    if value.startswith(('("', "('")):
        yield from secrets_of(scanned, start, start + len(value), rule, name)
        return
    if value.startswith(("$(", "{{", "<%")) and not _is_unquoted_key(value):
        return
    starts_line = scanned.bare_values and before.strip() in ("", "-", "export")
    if before.endswith(("?", "&")):
        value = value.partition("&")[0]
    elif value.startswith("{") and "}" in value and not starts_line:
        value = value[: value.index("}") + 1]
    elif not starts_line:
        value = re.split(r"; ?[\w ]{1,30}=|&\w{1,30}=|;$|\\n", value, maxsplit=1)[0]
    if not starts_line or name.isupper():
        value = value.partition(" ")[0]
    yield from secret_in(scanned, start, start + len(value), rule, name)


def _config_value(
    scanned: ScannedText, start: int, value: str, rule: int, name: str, before: str
) -> Iterator[Range]:
    """The rest of a line of YAML, INI or the like, and the lines that are nested in it."""
    # YAML's anchors and tags come before the value.
    if properties := re.match(r"(?:(?:&[\w-]+|!!?[a-z]+)(?: +|$))+", value):
        start, value = start + properties.end(), value[properties.end() :]
    value = value.partition(" #")[0].rstrip()
    if not value or (value[0] in "|>" and len(value) <= 3):
        yield from _nested(scanned, start, len(before) + bool(value), bool(value), rule, name)
    elif literal_at(scanned, start, start + len(value)) or value in "[{(":
        yield from secrets_of(scanned, start, len(scanned.text), rule, name)
    elif value[0] + value[-1] == "[]":
        inside = start + 1, start + len(value) - 1
        for item in re.compile(r"[^\s,\"']+").finditer(scanned.text, *inside):
            yield from secret_in(scanned, *item.span(), rule, name)
    elif not re.match(r"\*[a-z_-]+$|![A-Z][a-zA-Z]+ |\{ |\{\w+: ", value):  # a reference or a map
        if before.count("{") > before.count("}"):
            value = re.split(r", | ?\}", value)[0]
        is_prose = " " in value and before.strip(" \t-") != ""
        if is_prose:
            value, rule = value.partition(" ")[0], min(rule, IF_ODD)
        yield from secret_in(scanned, start, start + len(value), rule, name)


def _nested(
    scanned: ScannedText, place: int, depth: int, is_text: bool, rule: int, name: str
) -> Iterator[Range]:
    """A block of text, a list, or a value on the next line. A map has names of its own."""
    place = scanned.line_end(place) + 1
    while place < len(scanned.text):
        line = scanned.text[place : scanned.line_end(place)]
        value = line.lstrip()
        indent = len(line) - len(value)
        if not is_text and value.startswith("- "):
            value, indent = value[2:].lstrip(), indent + 1
        if value and (indent <= depth - is_text or (not is_text and ": " in f"{value.rstrip()} ")):
            return
        start = place + len(line) - len(value)
        place += len(line) + 1
        if value and (is_text or value[0] != "#"):
            literal = literal_at(scanned, start, place)
            span = literal[:2] if literal else (start, place - 1)
            secrets = list(secret_in(scanned, *span, rule, name.upper()))
            if not secrets and rule < ALWAYS:
                return
            yield from secrets


def _next_item(scanned: ScannedText, place: int, rule: int, name: str) -> Iterator[Range]:
    """A flag's value, in a YAML list of arguments."""
    if item := re.compile(r"\s{1,80}- [\"']?([^-\s][^\s\"']*)").match(scanned.text, place):
        yield from secret_in(scanned, *item.span(1), rule, name)


def _here_document(
    scanned: ScannedText, place: int, opening: str, rule: int, name: str
) -> Iterator[Range]:
    marker = re.split(r"\W", opening.lstrip("<~-'\""))[0]
    start = scanned.line_end(place)
    if (end := scanned.text.find(marker, start, start + 4 * REACH)) > 0:
        yield from secret_in(scanned, start, end, rule, name.upper())


def _element_text(scanned: ScannedText, start: int, rule: int, name: str) -> Iterator[Range]:
    text = scanned.text
    closer = "<"
    for opening, closing in (("<![CDATA[", "]]>"), ("<value>", "<")):
        if (at := text.find(opening, start, start + 80)) >= 0 and not text[start:at].strip():
            start, closer = at + len(opening), closing
    end = text.find(closer, start, start + REACH)
    if end > 0 and text.startswith(("</", "]]>"), end):
        yield from secret_in(scanned, start, end, rule, name)


def _called(
    scanned: ScannedText, name: str, bracket: int, limit: int, rule: int
) -> Iterator[Range]:
    """A setter's argument, or what a getter returns."""
    words = words_of(name.rpartition(".")[2])
    if scanned.text.startswith(("()", "(self)"), bracket):
        head, returns, _ = scanned.text[bracket : bracket + 60].partition("return ")
        if returns and rule == ALWAYS and head.rstrip().endswith(("{", ":")):
            yield from secrets_of(scanned, bracket + len(head + returns), limit, rule, name)
        return
    is_setter = words and (words[0] in ("set", "with") or rule_for(words[0]) or words[0] == "api")
    first_rule = rule if is_setter else min(rule, IF_ODD)
    yield from secrets_of(scanned, bracket + 1, limit, first_rule, name)
    if rule == ALWAYS:
        yield from secrets_of(scanned, bracket, limit, IF_ODD, name)  # its other arguments


def _after_space(
    scanned: ScannedText, named: Range, place: int, limit: int, rule: int
) -> Iterator[Range]:
    """`ENV NAME value`, `--name value`, `#define NAME "value"`, or a sentence."""
    text, name = scanned.text, scanned.text[slice(*named)]
    before = scanned.before(named[0]).lower().split()
    is_given = name.startswith("-") or not before or before[-1] in _DIRECTIVES or name[0] == "@"
    rest = text[place : min(limit, scanned.line_end(place))].rstrip()
    if rest.startswith(("or ", "is ")):
        rule = rule if rest.startswith("or ") and name.isupper() else min(rule, IF_ODD)
        if literal := literal_at(scanned, place + 3, limit):
            yield from secret_in(scanned, *literal[:2], rule, name)
    elif literal := literal_at(scanned, place + rest.startswith('@"'), limit):
        is_given = (is_given or before == ["@"]) and rest[0] != "`"
        yield from secret_in(scanned, *literal[:2], rule if is_given else min(rule, IF_ODD), name)
    elif is_given and rest and rest[0] not in "-<[{(|&\\":
        word = rest.partition(" ")[0].removesuffix(";")
        if name.startswith("-"):
            is_usage = word.isupper() or (not scanned.bare_values and limit == len(text))
            rule = min(rule, IF_ODD) if is_usage or word in GRAMMAR else rule
        elif not scanned.bare_values or " " in rest:
            return
        yield from secret_in(scanned, place, place + len(word), rule, name)


def _paired(scanned: ScannedText, end: int, rule: int, name: str) -> Iterator[Range]:
    """The name is one field, and the value is a later one."""
    near = scanned.lowered[end : end + 200]
    if "value" not in near and "default" not in near and not near.startswith("</key>"):
        return
    match = re.search(_PAIRED, near)
    if not match:
        return
    between = near[: match.start()]
    between = between.partition(">")[2] if between.startswith("</") else between
    if any(mark in between for mark in _PAIR_ENDS):
        return
    place = end + match.end()
    if match[match.lastindex or 0] == ">":
        yield from _element_text(scanned, place, rule, name)
    elif match[1] == "(" or not scanned.bare_values:
        yield from secrets_of(scanned, place, len(scanned.text), rule, name)
    else:
        field = end + match.start(), place - 1
        for secret in _assigned(scanned, field, place, len(scanned.text), rule):
            yield from secret_in(scanned, *secret, rule, name)


def _written_first(scanned: ScannedText, start: int, name: str) -> Iterator[Range]:
    """`"x".equals(password)`, `"x" == password`, or a value before its name."""
    first = max(0, start - 200)
    near = scanned.lowered[first:start]
    if near.endswith((".equals(", '" == ', "' == ", "' === ")):
        pattern, rule = r"([\"'])([^\"'\n]+)\1(?:\.equals\(| =+ )$", IF_ODD
    elif near.endswith(('name": "', 'name":"', 'name="', 'key="')) and "value" in near:
        pattern, rule = r'value("?)[:=] ?"([^"\n]+)",?\s*"?\w+"?[:=] ?"$', ALWAYS
    elif near.endswith("  name: ") and "- value: " in near:
        pattern, rule = r"- value: ([\"']?)(.+?)\1\s+name: $", ALWAYS
    else:
        return
    if match := re.search(pattern, near):
        yield from secret_in(scanned, first + match.start(2), first + match.end(2), rule, name)
