"""Feature weights: what a value, and the use made of it, add to a link score or take from it.

The weights are set by hand. One telling word that the spec and the code share weighs about 1.
"""

import re
from math import inf

from specdrift.code.literals.units import dimension_implied_by
from specdrift.code.literals.values import NAMED_COMPARISONS
from specdrift.code.parsed.file import Site
from specdrift.judges.facts.rules.claims import ParsedClaim
from specdrift.judges.facts.rules.matching import (
    Match,
    held_unit,
    is_file_mode,
    is_quoted_at,
    match,
)
from specdrift.judges.facts.stated.facts import Fact
from specdrift.text.words import (
    COMMON,
    QUALIFIERS,
    is_compound,
    is_standard,
    pieces,
    stems,
    word_set,
)

CERTAIN = 1.5  # the link score from which a finding blocks
SUSPECT = 1.1  # and that from which it is reported at all
LEAD = 0.25  # by which one place must be better linked than another to be the one meant

# No word of prose in another language can be expected to agree, so the value must do alone.
_FOREIGN = 0.6
_EXITING = r"(?i)exit|main$|abort|halt|\bdie\b|(?<![a-z])(code|rc)\b"
_ENTRY_POINT = r"(?i)(^|/)_*(main|program|cli)_*\.\w+$"
_ANSWERING = r"(?i)status|code|respon|\bres\b|head|http|err|abort|reply|json"
_DEFINING_FLAGS = word_set("flag flags opt opts option options arg args argument long switch")
_DEFINING_COMMAND = r"^Use$|add_parser$|\.command$|^commandName$|[sS]ubcommand$"
_JOINING_PATHS = word_set("join path paths resolve combine route mapping")
_LOGGING = word_set("log logger logging debug trace tracer tracing")


def number_weight(claim: ParsedClaim, fact: Fact, site: Site, spoken_of: set[str]) -> float:
    size = abs(site.amount.value if site.amount else fact.number)
    weight = 0.5 if size >= 100 else 0.3 if size >= 10 or size % 1 else 0 if size > 2 else -0.5
    unit = held_unit(site)
    dimension = unit.dimension if unit else dimension_implied_by(site.use.label)
    if is_quoted_at(fact, site):
        return CERTAIN + 0.5
    if fact.prose and fact.unit.dimension and dimension != "time":
        return -inf  # "daily" is said of much that is not timed
    if fact.role == "exit":
        return 1.0 if _is_exit(site) else weight - 1
    if fact.role == "status" and not dimension:
        return weight + _status_weight(site, size)
    if size < 10 and not (fact.unit.dimension or fact.key or _is_about(claim, fact, site)):
        return -inf
    if fact.unit.dimension and dimension == fact.unit.dimension:
        weight += 0.7 if claim.stated.english or site.use.whole else 0.7 + _FOREIGN
    elif fact.unit.dimension and dimension:
        weight -= {dimension, fact.unit.dimension} not in ({"size", "length"}, {"size", "screen"})
    elif fact.unit.dimension == "ratio" and size < 1 <= fact.number:
        weight += 0.5  # few other things are counted in hundredths
    elif dimension == "time" and not fact.key and fact.role != "default":
        weight -= 0.5
    if _is_spelled_out(fact, site) or is_file_mode(fact, site):
        weight += 0.5
    if fact.bound and (site.use.comparison or site.use.label in NAMED_COMPARISONS):
        weight += 0.4
    if not (fact.bound or fact.role or (fact.unit.dimension and not fact.key)):
        # "Two nodes" is how people talk, and the numbers that set a scene are samples.
        weight -= 0.5 * (fact.written[0].isalpha() and not _is_spelled_out(fact, site))
        weight -= claim.stated.statements[fact.statement].supposes * (2.5 if fact.key else 0.7)
    if not claim.stated.english and site.use.whole and size > 2:
        weight += _FOREIGN * bool(fact.bound or fact.role or size >= 10)
    if site.use.role in ("binding", "comparison") and claim.stated.english:
        # MAX_DETAIL_LENGTH is not the limit on titles, however much else it has in common.
        subject = set(stems(site.use.label)) - QUALIFIERS
        strangers = subject - spoken_of - COMMON
        weight -= 0.4 * min(2, len(strangers)) * (1 if strangers == subject else 0.5)
    return weight


def _is_about(claim: ParsedClaim, fact: Fact, site: Site) -> bool:
    """Whether a small number is more than an index or a pair that happens to be nearby."""
    if site.use.comparison or (site.use.whole and not claim.stated.english):
        return True
    names = f"{site.use.label} {site.use.wider if fact.bound or fact.role else ''}"
    telling = set(stems(names)) - (set() if fact.bound else COMMON)
    statement = claim.stated.statements[fact.statement]
    if fact.role == "default" and "default" in stems(site.use.label):
        # "Default: 3" is said of whatever it is listed under.
        return not telling.isdisjoint((*statement.words, *statement.around, *claim.stated.topic))
    return not telling.isdisjoint(statement.words if site.use.whole else fact.near)


def _is_spelled_out(fact: Fact, site: Site) -> bool:
    """Whether the value is bound to a name made of the words that stand around the fact."""
    subject = set(stems(site.use.label)) - QUALIFIERS
    return site.use.whole and bool(subject - COMMON) and subject.issubset(fact.near)


def _is_exit(site: Site) -> bool:
    scope = site.file.definition_at(site.line).name if site.use.role == "return" else ""
    if site.use.role == "return" and re.search(_ENTRY_POINT, site.file.path):
        return True
    names = " ".join(pieces(f"{site.use.label} {site.use.wider} {scope}"))
    return re.search(_EXITING, names) is not None


def _status_weight(site: Site, status: float) -> float:
    if site.use.role == "comparison":
        return -0.5  # a client reads a status, and does not answer with it
    answers = site.use.role == "return" or re.search(_ANSWERING, site.use.label + site.use.wider)
    return 1.0 if answers or status % 100 else -0.5


def text_weight(claim: ParsedClaim, fact: Fact, site: Site, spoken_of: set[str]) -> float:
    file = site.file
    strength = Match.WHOLE if site.is_name and fact.kind != "flag" else match(fact, site)
    above = file.lines[site.line - 2] if site.is_name else ""
    company = set(pieces(above + file.lines[site.line - 1]))
    if strength == Match.MENTION:
        return -inf
    if fact.kind == "flag":
        declared = not company.isdisjoint(_DEFINING_FLAGS) or is_compound(fact.text)
        return CERTAIN if strength == Match.WHOLE or (declared and not file.is_config) else -inf
    if fact.kind == "path" and strength == Match.PART:
        is_segment = "/" in site.written or not company.isdisjoint(_JOINING_PATHS)
        return 0.7 if is_segment and "://" not in site.written else -inf
    logged = not _LOGGING.isdisjoint(pieces(f"{site.use.label} {site.use.wider}"))
    if logged and fact.kind != "message" and "log" not in spoken_of and not site.use.whole:
        return -0.5
    is_whole = strength == Match.WHOLE or fact.kind == "message"
    if (fact.distinct or is_standard(fact.text)) and is_whole:
        return CERTAIN
    if fact.role == "subcommand" and re.search(_DEFINING_COMMAND, site.use.label):
        return CERTAIN + 1
    if fact.prose or fact.text in ("true", "false"):
        return 0.3 + 0.5 * _is_spelled_out(fact, site) if fact.role == "default" else -0.3
    is_sample = claim.stated.statements[fact.statement].supposes and fact.role != "default"
    is_foreign = not claim.stated.english and site.use.whole
    return (0.9 if claim.mapped else 0.7) - 0.7 * is_sample + _FOREIGN * is_foreign
