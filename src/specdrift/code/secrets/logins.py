"""Secrets that are known by their place in a URL, a driver's call, SQL or a command line."""

import re
from collections.abc import Iterator

from specdrift.code.secrets.expressions import literal_at, secret_in, secrets_of
from specdrift.code.secrets.scanned import ScannedText
from specdrift.code.secrets.values import ALWAYS, IF_ODD
from specdrift.text.offsets import Range
from specdrift.text.patterns import word_set

_CALL_CLUES = word_set("auth cred login connect mysqli pdo sequelize _bind signin jwt hmac")
# How a callee's name ends, how many arguments come before the password, and how sure that is.
_CALLS = (
    (("getconnection", "mysqli", "mysqliconnect", "mysqlconnect", "pdo", "sequelize"), 2, ALWAYS),
    (("plainauth", "createcredential"), 2, ALWAYS),
    (("connect", "connection"), 2, IF_ODD),
    (("login", "auth", "authenticate", "authentication", "authenticationtoken"), 1, ALWAYS),
    (("credential", "credentials", "credentialsprovider", "credentials.basic"), 1, ALWAYS),
    (("credentials.create", "simplebind", "simplebinds", "signin", "andpassword"), 1, ALWAYS),
    (("jwt.sign", "jwt.verify", "jwt.encode", "jwt.decode", "createhmac"), 1, ALWAYS),
    (("hmac.new", "hmac256", "hmac512"), 0, ALWAYS),
)
_USER = r"[^\s:'\"]{0,100}:"
# A clue, and a pattern from there up to the password. Only text near a flag is searched for these.
_COMMANDS = (
    ("curl ", rf".*? (?:-[a-zA-Z]*[uU] ?|--(?:proxy-)?user[ =])(['\"]?){_USER}"),
    ("mysql", r".*? -p(?=\S)"),
    ("mariadb", r".*? -p(?=\S)"),
    ("sshpass", r"sshpass +-p ?"),
    ("login -", r".*? -p "),
    ("mongo", r"mongo(?:sh|dump|restore|export|import)? (?:.*? )?-p "),
    ("redis-cli", r".*? -a "),
    ("sqlcmd", r".*? -P ?"),
    ("mosquitto_", r".*? -P "),
    ("ldap", r".*? -w "),
    ("zip -", r".*? -P "),
    ("smbclient", r".*? -U ?(['\"]?)[^\s%]+%"),
    ("htpasswd", r"htpasswd -\w*b\w* (?:\S+ ){1,3}(?=\S+$)"),
    (" -pass", r" -pass\w* pass:"),
    ("echo ", r"echo (?:-n )?(?=.*\|.* --password-stdin)"),
)
# Each is searched for if the text has the word before it.
_PHRASES = (
    ("identified", "identified ", r"(?i)identified (?:with \S+ )?(?:by|as) (?:password )?"),
    ("password", "password '", r"\w+ (?=')"),
    ("password", "set password", r"[^=]*= *(?:\w+\()?(?=')"),
    ("chpasswd", "echo ", rf"echo (?=.*chpasswd)(['\"]?){_USER}"),
    ("sqlplus", "sqlplus ", r"sqlplus (?:-\w+ )*\w+/(?P<word>[^\s@]+)"),
    ("jdbc", "jdbc:oracle:", r"jdbc:oracle:\w+:\w+/(?P<word>[^\s@]+)"),
)
_LINE = 400  # characters of a command that are read


def find(scanned: ScannedText) -> Iterator[Range]:
    yield from _in_addresses(scanned)
    yield from _in_calls(scanned)
    yield from _in_commands(scanned)


def _in_addresses(scanned: ScannedText) -> Iterator[Range]:
    """`scheme://user:password@host`, and Go's `user:password@tcp(host)`."""
    text = scanned.text
    for place in scanned.places("@"):
        if place == 0 or text[place - 1] in " \t\n\"'`":
            continue
        before = scanned.before(place).rpartition(" ")[2]
        if "://" in before:
            login = before.rpartition("://")[2]
        elif text.startswith(("@tcp(", "@unix(", "@/"), place):
            login = re.split(r"[\"'`]|^\w+=", before)[-1]
        else:
            continue
        user, _, password = login.partition(":")
        is_port = "/" in password and password.partition("/")[0].isdigit()
        is_quoted = '"' in login or "'" in login
        if password and not (is_port or is_quoted or "/" in user):
            yield from secret_in(scanned, place - len(password), place, ALWAYS)


def _in_calls(scanned: ScannedText) -> Iterator[Range]:
    text = scanned.text
    for start, end in scanned.names(_CALL_CLUES):
        opening = text[end : end + 6].replace(" ", "")
        if "(" not in opening and "[" not in opening:
            continue
        name = scanned.lowered[start:end].replace("_", "")
        if text.startswith("(", end):
            place = end + 1
        elif name.endswith("auth") and opening.lstrip("\"'")[:2] in ("=(", ":(", ":[", "=["):
            # auth=("user", "x")
            place = end + min(at for b in "([" if (at := text[end : end + 6].find(b)) >= 0) + 1
        else:
            continue
        for endings, skipped, rule in _CALLS:
            if name.endswith(endings):
                yield from secrets_of(scanned, place, len(text), rule, skipped=skipped)
                break


def _in_commands(scanned: ScannedText) -> Iterator[Range]:
    flagged = _near_flags(scanned)
    leads = [(clue, lead) for clue, lead in _COMMANDS if clue in flagged]
    leads += [(clue, lead) for word, clue, lead in _PHRASES if scanned.has(word)]
    for clue, lead in leads:
        for place in scanned.places(clue):
            line = scanned.text[place : place + _LINE].replace("\r", " ")
            line = line.replace("\\\n", "  ").replace("\\ \n", "   ").partition("\n")[0]
            if match := re.match(lead, line.rstrip()):
                yield from _argument(scanned, place, match)


def _near_flags(scanned: ScannedText) -> str:
    """The text that leads up to each `-flag`, where a command's name would be."""
    parts, done = [], 0
    for place in scanned.places(" -"):
        if scanned.lowered[place + 2 : place + 3] not in " >=":
            parts.append(scanned.lowered[max(done, place - _LINE) : place + 6])
            done = place + 6
    return "".join(parts)


def _argument(scanned: ScannedText, place: int, lead: re.Match[str]) -> Iterator[Range]:
    if "word" in lead.re.groupindex:
        yield from secret_in(scanned, place + lead.start("word"), place + lead.end("word"), ALWAYS)
        return
    start, rest = place + lead.end(), lead.string[lead.end() :]
    string_end = scanned.string_end(place)
    if string_end is not None and string_end <= start:
        return
    limit = min(start + len(rest), string_end or len(scanned.text))
    rule = ALWAYS
    if lead.lastindex and lead[1]:  # the quote opened before the user's name
        end = start + len(rest.partition(lead[1])[0])
    elif literal := literal_at(scanned, start, limit):
        start, end, _ = literal
    else:
        word = scanned.text[start:limit].partition(" ")[0].rstrip(";\r")
        end = start + len(word)
        if lead[0].lower().startswith("identified") and not lead[0].isupper():
            rule = IF_ODD  # it may be a sentence
    if lead[0].startswith("identified") and scanned.text[start - 1] == "`":
        return
    yield from secret_in(scanned, start, end, rule)
