"""Every fault of the mock, by name."""

from specdrift.judges.systemone.contract import Clause
from specdrift.model.problems import SpecdriftError
from specdrift.server.mock.faults import Fault
from specdrift.server.mock.outages import OUTAGES
from specdrift.server.mock.violations import VIOLATIONS
from specdrift.text.phrases import did_you_mean

FAULTS = OUTAGES | VIOLATIONS

# jevcompat's names for its faults, each with the requirement that it breaks.
JEVCOMPAT_FAULTS = {
    "wrong-route": Clause.ROUTE,
    "xssi-200": Clause.JSON_BODY,
    "plain-content-type": Clause.MEDIA_TYPE,
    "text-errors": Clause.ERROR_JSON,
    "models-404": Clause.MODEL_LIST,
    "auth-rejects-header": Clause.NEEDLESS_KEY,
    "auth-x-api-key": Clause.BEARER_KEY,
    "auth-plain": Clause.MISSING_KEY,
    "auth-invalid-403-text": Clause.WRONG_KEY,
    "reject-array-state": Clause.STATE_FORMS,
    "reject-jev-latest": Clause.DEFAULT_MODEL,
    "first-question-only": Clause.MIXED_QUESTIONS,
    "strict-ids": Clause.ANY_ID,
    "nfd-keys": Clause.UNICODE,
    "forbid-extra": Clause.UNKNOWN_FIELDS,
    "string-only-text": Clause.STRUCTURED_TEXT,
    "noul-two-sided": Clause.NOUL_CRITERIA,
    "noul-needs-instructions": Clause.BARE_NOUL,
    "no-null-description": Clause.BARE_OPTIONS,
    "cap-64": Clause.OPTION_COUNT,
    "cap-5-levels": Clause.LEVEL_COUNT,
    "accept-map-score": Clause.REJECTS_LEVEL_MAP,
    "no-usage": Clause.ENVELOPE,
    "float-usage": Clause.USAGE,
    "extra-answer": Clause.ANSWER_IDS,
    "boolean-type": Clause.ANSWER_TYPE,
    "nan": Clause.FINITE,
    "unprefixed-extra": Clause.EXTENSIONS,
    "noul-range": Clause.NOUL_VALUE,
    "choice-no-confidence": Clause.CHOICE_FIELDS,
    "choice-key-case": Clause.CHOICE_KEYS,
    "choice-sum": Clause.CHOICE_SUM,
    "choice-second": Clause.CHOICE_TOP,
    "score-no-legend": Clause.SCORE_FIELDS,
    "legend-1-based": Clause.SCORE_LEGEND,
    "score-keys-1-based": Clause.SCORE_KEYS,
    "score-sum": Clause.SCORE_SUM,
    "score-argmax": Clause.SCORE_MEAN,
    "confidence-over": Clause.CONFIDENCE_RANGE,
    "confidence-margin": Clause.CONFIDENCE_VALUE,
    "500-on-unknown-type": Clause.NO_CRASH,
    "accept-boolean": Clause.REJECTS_INVALID,
    "validation-400": Clause.VALIDATION_ERROR,
    "error-flat": Clause.OTHER_ERROR,
    "id-leaks": Clause.ID_BLIND,
    "batch-leaks": Clause.BATCH_BLIND,
    "order-leaks": Clause.ORDER_BLIND,
}


def find_fault(name: str) -> Fault:
    if name in JEVCOMPAT_FAULTS:
        name = JEVCOMPAT_FAULTS[name].slug
    if name not in FAULTS:
        hint = f"{did_you_mean(name, FAULTS)} --list-faults shows them all.".lstrip()
        raise SpecdriftError("usage", f"The mock has no fault {name!r}.", hint)
    return FAULTS[name]


def parse_fault(written: str) -> tuple[str, int | None]:
    """`NAME`, or `NAME:N` for the first N requests only."""
    name, colon, times = written.partition(":")
    if colon and not times.isdecimal():
        message = f"In --fault {written}, {times!r} is no number of requests."
        raise SpecdriftError("usage", message, f"Write {name} or, say, {name}:2.")
    return name, int(times) if colon else None


def fault_table() -> str:
    lines = []
    aliases = {clause.slug: alias for alias, clause in JEVCOMPAT_FAULTS.items()}
    for name, fault in FAULTS.items():
        breaks = f"breaks {fault.breaks.number}" if fault.breaks else "a bad day"
        also = f" (or {aliases[name]})" if aliases.get(name, name) != name else ""
        lines.append(f"{name:<19}{breaks:<13}{fault.description}{also}\n")
    return "".join(lines)
