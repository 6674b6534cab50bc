"""What a System One server owes its clients, as numbered requirements.

The client's validation, the conformance test, the proxy and the mock all cite these.
"""

from enum import Enum
from typing import NamedTuple

ANSWER_PATH = "/v1/systemone"
MODELS_PATH = "/v1/models"
OPTION_RANGE = range(2, 256)
LEVEL_RANGE = range(2, 11)
DEFAULT_MODEL = "jev-latest"
EXTENSION_PREFIX = "x_"
BUDGET_MARKER = "max_tokens_exceeded"
AUTH_ERROR = "authentication_error"

SECTIONS = {
    "1": "HTTP",
    "2": "Keys",
    "3": "Requests that are accepted",
    "4": "The reply",
    "5": "Answers",
    "6": "Errors",
    "7": "Independence",
    "8": "Clients",
}


class Clause(Enum):
    ROUTE = "1.1 MUST A well-formed `POST /v1/systemone` gets status 200."
    JSON_BODY = "1.2 MUST The body of a 200 parses as JSON."
    MEDIA_TYPE = "1.3 SHOULD Every reply's `Content-Type` is a JSON type."
    MODEL_LIST = (
        "1.4 SHOULD `GET /v1/models` gives `models`, each with a `name`, a `description`"
        " and a `release_date`."
    )

    NEEDLESS_KEY = "2.1 MUST A server that needs no key still answers a client that sends one."
    BEARER_KEY = "2.2 MUST A server that needs a key takes it as a bearer token."
    MISSING_KEY = "2.3 SHOULD Sending no key gives 401 or 403, of type `authentication_error`."
    WRONG_KEY = "2.4 SHOULD Sending the wrong key gives 401, of type `authentication_error`."

    STATE_FORMS = "3.1 MUST Text, an object and an array each serve as the `state`."
    DEFAULT_MODEL = "3.2 MUST The name `jev-latest`, which clients send by default, is served."
    MIXED_QUESTIONS = "3.3 MUST Questions of all three types can share a request."
    ANY_ID = "3.4 MUST Ids may hold punctuation, spaces and any script."
    UNICODE = "3.5 MUST Text may be in any script, and option names come back as they were sent."
    UNKNOWN_FIELDS = "3.6 SHOULD A top-level field that the server does not know does no harm."
    STRUCTURED_TEXT = "3.7 MUST An object or an array can stand wherever a question has text."
    NOUL_CRITERIA = "3.8 MUST A noul's `criteria` may describe both outcomes, either or neither."
    BARE_NOUL = "3.9 SHOULD A noul's `criteria` can stand without `instructions`."
    BARE_OPTIONS = "3.10 MUST An option needs no description: `null` will do."
    OPTION_COUNT = "3.11 MUST A choice can have as few as 2 options and as many as 255."
    LEVEL_COUNT = "3.12 MUST A score can have as few as 2 levels and as many as 10."

    ENVELOPE = "4.1 MUST A reply is an object that has `model`, `answers` and `usage`."
    USAGE = "4.2 MUST `usage` counts `input_tokens` and `output_tokens` in whole numbers from 0."
    ANSWER_IDS = "4.3 MUST The ids in `answers` are those that were asked, no more and no fewer."
    ANSWER_TYPE = "4.4 MUST An answer is an object with the `type` of its question."
    FINITE = "4.5 MUST Every number in a reply is finite."
    EXTENSIONS = "4.6 SHOULD A field of the server's own has a name that starts with `x_`."

    NOUL_VALUE = "5.1 MUST `noul` is a number from 0 to 1."
    CHOICE_FIELDS = "5.2 MUST A choice's answer has `choice`, `probabilities` and `confidence`."
    CHOICE_KEYS = "5.3 MUST A choice's `probabilities` name each option and nothing else."
    CHOICE_SUM = "5.4 MUST A choice's probabilities lie from 0 to 1 and add up to 1."
    CHOICE_TOP = "5.5 MUST `choice` names an option that no other is likelier than."
    SCORE_FIELDS = (
        "5.6 MUST A score's answer has `score`, `legend`, `probabilities` and `confidence`."
    )
    SCORE_LEGEND = "5.7 MUST `legend` repeats the levels, numbered from 0."
    SCORE_KEYS = "5.8 MUST A score's `probabilities` number the levels from 0."
    SCORE_SUM = "5.9 MUST A score's probabilities lie from 0 to 1 and add up to 1."
    SCORE_MEAN = "5.10 MUST `score` is the mean level, weighted by probability."
    CONFIDENCE_RANGE = "5.11 MUST `confidence` is a number from 0 to 1."
    CONFIDENCE_VALUE = "5.12 SHOULD `confidence` is derived from the probabilities as Jev's is."

    ERROR_JSON = "6.1 SHOULD The body of an error parses as JSON."
    NO_CRASH = "6.2 MUST No request, however malformed, causes a 5xx or a dropped connection."
    REJECTS_INVALID = "6.3 SHOULD A malformed request is refused with a 4xx."
    REJECTS_LEVEL_MAP = "6.4 SHOULD Levels given as an object, which has no order, are refused."
    VALIDATION_ERROR = (
        "6.5 SHOULD That refusal is a 422 whose `detail` lists a `loc`, a `msg` and a `type`"
        " for each mistake."
    )
    OTHER_ERROR = "6.6 SHOULD In any other error, `detail` has an `error_type` and a `message`."

    ID_BLIND = "7.1 MUST An answer does not depend on its question's id."
    BATCH_BLIND = "7.2 SHOULD An answer does not depend on what else the request asks."
    ORDER_BLIND = "7.3 SHOULD An answer does not depend on where its question comes."

    OFFICIAL_SDK = "8.1 MUST TypeSafe's Python SDK can read a noul, a choice and a score from it."

    def __init__(self, wording: str) -> None:
        self.number, self.level, self.text = wording.split(" ", 2)

    @property
    def slug(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def section(self) -> str:
        return SECTIONS[self.number.partition(".")[0]]


class Deviation(NamedTuple):
    clause: Clause
    message: str
    harmless: bool = False  # the probabilities can be trusted all the same
