"""Features of a stated fact and a place in the code: is that place what the sentence is about?"""

import re

from specdrift.code.literals.units import dimension_implied_by, equal
from specdrift.code.literals.values import NAMED_COMPARISONS
from specdrift.code.parsed.declarations import declares
from specdrift.code.parsed.file import ParsedFile, Site
from specdrift.code.surface.outline import with_annotations
from specdrift.code.surface.routes import ROUTE
from specdrift.judges.facts.claims import ParsedClaim
from specdrift.judges.facts.link.scores import Features, present
from specdrift.judges.facts.link.words import cites, overlap, sentence_words, shared, site_words
from specdrift.judges.facts.matching import (
    Match,
    gives_default,
    held_unit,
    is_file_mode,
    is_quoted_at,
    match,
    names_key,
    scale_of,
)
from specdrift.judges.facts.occurrences import DEFINING_FLAGS
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.patterns import word_set
from specdrift.text.words import COMMON, QUALIFIERS, is_standard, pieces, squash, stems

OVERLAPS = ("words in common", "words in common with a plain value")
_EXITING = r"(?i)exit|main$|abort|halt|\bdie\b|(?<![a-z])(code|rc)\b"
_ENTRY_POINT = r"(?i)(^|/)_*(main|program|cli)_*\.\w+$"
_ANSWERING = r"(?i)status|code|respon|\bres\b|head|http|err|abort|reply|json"
_AS_A_FLAG = r"(?is)\s*(?:@|#?\[)[^\]]*?\b(?:flag|option|args?|long)\b"
_COMMANDS = r"\benum \w*[cC]ommands?\b"
_JOINING_PATHS = word_set("join path paths resolve combine route mapping controller prefix")
_LOGGING = word_set("log logger logging debug trace tracer tracing")
_INTERCHANGEABLE = ({"size", "length"}, {"size", "screen"})


def place_features(claim: ParsedClaim, fact: Fact, site: Site) -> Features:
    statement = claim.stated.statements[fact.statement]
    spec = sentence_words(claim, statement, fact.near)
    for stem in stems(fact.text or fact.written * bool(fact.unit.dimension)):
        spec.pop(stem, None)
    own, code = site_words(site)
    agreed = shared(spec, code)
    said = {*fact.near, *statement.words}.intersection(spec)
    subject = set(stems(site.use.label)) - QUALIFIERS
    is_plain = not (fact.distinct or is_standard(fact.text))
    is_defined = defines(fact, site)
    needs_words = is_plain and claim.stated.english and not is_defined
    features = {
        OVERLAPS[is_plain]: overlap(agreed),
        "a word of the sentence is on its line": is_plain and not own.isdisjoint(said - COMMON),
        "no telling word in common": -(needs_words and agreed.keys() <= COMMON),
        "the sentence spells out its name": site.use.whole
        and bool(subject - COMMON)
        and subject.issubset(fact.near),
        "it is under the stated key": names_key(fact, site),
        "it is the default": fact.role == "default" and gives_default(site),
        "a comment there cites the requirement": cites(
            claim, site.file.remarks(site.line, site.line)
        ),
        "a bare number in a spec that is not in English": -(
            fact.kind == "number"
            and not (claim.stated.english or claim.mapped or fact.unit.dimension or fact.role)
            and agreed.keys() <= COMMON
        ),
        "it is a setting, and the spec is not in English": site.use.whole
        and not claim.stated.english,
    }
    if fact.kind in ("number", "relation"):
        return present(features | _of_number(fact, site, own, said, set(spec), needs_words))
    return present(features | _of_text(fact, site, set(spec), is_defined))


def file_features(claim: ParsedClaim, file: ParsedFile, fact: Fact | None = None) -> Features:
    """A requirement that names a page, a class or a field is about the files that have those."""
    names = claim.names - {squash(fact.text) if fact else ""}
    path = squash(file.path)
    absent = sum(name not in path and not _has(file, name) for name in names)
    return present(
        {
            "its file lacks the requirement's other names": -absent / max(1, len(names)),
            "the requirement names other source files": -claim.names_other_files(file.path),
        }
    )


def _has(file: ParsedFile, name: str) -> bool:
    return file.once((_has, name), lambda: any(file.lines_with(name)))


def fact_features(claim: ParsedClaim, fact: Fact) -> Features:
    """How particular the fact is, and how firmly it is stated, wherever its place may be."""
    is_number, is_plain = fact.kind == "number", not fact.distinct
    is_sample = _is_set_up(claim, fact)
    return present(
        {
            "a particular name or text": fact.distinct or is_standard(fact.text),
            "a flag or a command": fact.kind == "flag" or fact.role == "subcommand",
            "a message": fact.kind == "message",
            "a path": fact.kind == "path",
            "a quoted word": fact.kind == "name" and not (fact.distinct or fact.prose),
            "a piece of a dotted name": -(
                is_plain and fact.text.isidentifier() and "." in fact.written
            ),
            "a stated default": fact.role == "default",
            "a number in words": -(is_number and fact.written[0].isalpha() and not fact.bound),
            "only an example": -fact.example,
            "it sets up a scenario": -is_sample,
            "a number sets up a scenario": -(is_sample and is_number),
        }
    )


def _is_set_up(claim: ParsedClaim, fact: Fact) -> bool:
    """What comes out of a scenario often repeats a plain word that went in."""
    if fact.bound or fact.role in ("default", "subcommand") or fact.kind == "flag" or fact.method:
        return False
    if "_" in fact.text and re.fullmatch(r"[A-Z\d_]+", fact.text):
        return False  # a variable that is set there is the product's, as a flag is
    statements = claim.stated.statements
    if statements[fact.statement].supposes or fact.distinct or not fact.text:
        return statements[fact.statement].supposes
    first = next((other for other in claim.facts if other.text == fact.text), fact)
    return statements[first.statement].supposes


def _of_number(
    fact: Fact, site: Site, own: frozenset[str], said: set[str], spec: set[str], needs_words: bool
) -> Features:
    size = abs(site.amount.value if site.amount else fact.number)
    unit, stated = held_unit(site), fact.unit.dimension
    held = unit.dimension if unit else dimension_implied_by(site.use.label)
    is_clash = stated and held and held != stated and {held, stated} not in _INTERCHANGEABLE
    is_exit, is_status = fact.role == "exit", fact.role == "status"
    is_bare = size < 10 and not (stated or fact.key or is_exit or site.use.comparison)
    subject = set(stems(site.use.label)) - QUALIFIERS
    strangers = subject - spec - COMMON if site.use.role in ("binding", "comparison") else set()
    key = stems(fact.own_key) if fact.kind == "number" else ()
    return {
        "a number of two digits or more": size >= 10 or bool(size % 1),
        "a number of three digits or more": size >= 100 and not is_status,
        "zero, one or two": -(size in (0, 1, 2) and not is_exit and not fact.bound),
        "a small number that is given no name": -(is_bare and said.isdisjoint(subject)),
        "the same kind of unit": bool(stated and held == stated)
        or (stated == "ratio" and size < 1 <= fact.number)
        or is_file_mode(fact, site),
        "it is that number only in an unusual unit": -_is_in_odd_unit(fact, site),
        "a length on the screen": -(stated == "screen"),
        "another kind of unit": -bool(is_clash or (held == "time" and not (stated or fact.key))),
        "a period that nothing times": -bool(fact.prose and stated and held != "time"),
        "the spec quotes that code": is_quoted_at(fact, site),
        "it is compared, as a bound is": bool(fact.bound)
        and bool(site.use.comparison or site.use.label in NAMED_COMPARISONS),
        "it is used as the stated exit or status code": (is_exit and _is_exit(site))
        or (is_status and _is_answer(site, size)),
        "it is not used as an exit or status code": -(
            (is_exit and not _is_exit(site)) or (is_status and not _is_answer(site, size))
        ),
        "it is under another key": -(not own.issuperset(key) and not names_key(fact, site)),
        "its name has a word that the spec lacks": -(needs_words and bool(strangers)),
        "its name is of something else": -(needs_words and bool(subject) and strangers == subject),
    }


def _is_in_odd_unit(fact: Fact, site: Site) -> bool:
    """A time with no unit is in seconds, in milliseconds or as stated: a 60 is seldom an hour."""
    if fact.unit.dimension != "time" or held_unit(site):
        return False
    scale, seconds = scale_of(fact, site), fact.unit.value
    return bool(scale and not any(equal(scale, usual) for usual in (1, seconds, seconds * 1000)))


def _is_exit(site: Site) -> bool:
    file = site.file
    if site.use.role == "return" and re.search(_ENTRY_POINT, file.path):
        return True
    # A function that returns it, or a class of constants.
    is_named_by_scope = site.use.role == "return" or site.use.whole
    scope = file.definition_at(site.line).name if is_named_by_scope else ""
    names = " ".join(pieces(f"{site.use.label} {site.use.wider} {scope}"))
    return re.search(_EXITING, names) is not None


def _is_answer(site: Site, status: float) -> bool:
    if site.use.role == "comparison":
        return False  # a client reads a status, and does not answer with it
    answers = site.use.role == "return" or re.search(_ANSWERING, site.use.label + site.use.wider)
    return bool(answers or status % 100)


def _of_text(fact: Fact, site: Site, spec: set[str], is_defined: bool) -> Features:
    file, is_command = site.file, fact.role == "subcommand"
    is_part = fact.kind == "flag" if site.is_name else match(fact, site) == Match.PART
    is_part = is_part and site.use != ROUTE and not is_defined
    if fact.kind == "flag":
        is_put_to_use = _is_among_flags(site)
    elif fact.kind == "path":
        is_segment = "/" in site.written or not _company(site).isdisjoint(_JOINING_PATHS)
        is_put_to_use = is_segment and "://" not in site.written
    else:
        is_put_to_use = True
    return {
        "only a part of it is there": -(is_part and fact.kind != "message"),
        "that part is not used as a flag or a path": -(is_part and not is_put_to_use),
        "it is only logged": -(
            _is_logged(site) and fact.kind != "message" and "log" not in spec and not site.use.whole
        ),
        "a command or a flag is defined there": is_defined,
        "it is a script of package.json": is_command and file.path.endswith("package.json"),
        "the spec has a command, and the code a flag": -(
            is_command and not is_defined and "flag" in pieces(site.use.label)
        ),
    }


def _company(site: Site) -> set[str]:
    """The words of its line and, for a name, of the annotation that may be above it."""
    above = site.file.lines[site.line - 2] if site.is_name else ""
    return set(pieces(above + site.file.lines[site.line - 1]))


def _is_among_flags(site: Site) -> bool:
    return not _company(site).isdisjoint(DEFINING_FLAGS) and not site.file.is_config


def defines(fact: Fact, site: Site) -> bool:
    """Whether the stated command or flag is offered here, as against being used or shown."""
    if fact.kind != "flag" and fact.role != "subcommand":
        return False
    from specdrift.code.surface.offers import command_line_of

    if any(site.start <= at < site.end for at in command_line_of(site.file).get(fact.text, ())):
        return True
    # For a framework that we do not know: an annotated field, or a case of an enum of commands.
    file = site.file
    if not (site.is_name and declares(site)):
        return False
    if fact.kind == "flag":
        return re.match(_AS_A_FLAG, with_annotations(file, site.line)) is not None
    return any(re.search(_COMMANDS, file.lines[line - 1]) for line in file.headers(site.line)[:1])


def _is_logged(site: Site) -> bool:
    """What gives `LOG_LEVEL` its value is not."""
    assigned = re.match(r"[^(=]*=(?!=)", site.file.lines[site.line - 1])
    names = re.findall(r"\w+", f"{site.use.label} {site.use.wider}")
    called = (name for name in names if not (assigned and name in assigned[0]))
    return not _LOGGING.isdisjoint(pieces(" ".join(called)))
