"""The JSON of `check` and `review`. These types check the renderers and generate the schemas.

Only type checkers and `specdrift schema` import this, so `--json` does not wait for pydantic.
"""

from typing import Annotated, Any, Literal, NotRequired, get_args

from pydantic import ConfigDict, Field, TypeAdapter, with_config
from pydantic.json_schema import GenerateJsonSchema
from typing_extensions import TypedDict

from specdrift.model.evidence import SurfaceKind
from specdrift.model.problems import ProblemKind
from specdrift.model.questions import QuestionType
from specdrift.model.results import Kind, Reason, Scope, Status
from specdrift.model.spec_changes import ChangeKind
from specdrift.model.specs import Level

Count = Annotated[int, Field(ge=0)]
Line = Annotated[int, Field(ge=1)]
Probability = Annotated[float, Field(ge=0, le=1)]

REASONS: dict[Reason, str] = {
    "holds": "The judge's answer says that it holds.",
    "unaffected": "A reasoning judge finds that this change does not break it.",
    "threshold": "The answer breaches its threshold.",
    "fall": "The probability fell from its reference.",
    "fact": "The code contradicts a fact that the spec states.",
    "reasoner": "A reasoning judge said so.",
    "known": "It fails, as it did in the baseline or before this change.",
    "unbuilt": "It is a new requirement that the code does not meet yet.",
    "uncertain": "The answer is too close to call.",
    "suspect": "A stated fact may have been lost.",
    "unlisted": "The requirement lists a set, and the change adds a member that it lacks.",
    "refused": "A reasoning judge could not settle it.",
    "unverified": "A reasoning judge says that it fails, but cites no lines that show it.",
    "proposal": "The code follows an open proposal, and not the spec.",
    "no_model": "No model was asked, and no stated fact is contradicted.",
    "no_evidence": "No code was found for it.",
    "unasked": "It is off the change's shortlist, or it is not about the repository.",
    "dry_run": "It would be asked, but this is a dry run.",
    "waived": "The team set it aside, with a reason.",
    "error": "A judge was asked and gave no valid answer.",
}


def titled(title: str) -> ConfigDict:
    return ConfigDict(title=title, use_attribute_docstrings=True, extra="forbid")


class SpanJson(TypedDict):
    """Lines of a file, counted from 1, both ends included."""

    path: str
    """Relative to the git root, with forward slashes."""
    line: Line
    end_line: Line


class LocationJson(SpanJson):
    """Where to look in the code."""

    name: NotRequired[str]
    """The definition there."""
    old: NotRequired[str]
    """The line before the change."""
    new: NotRequired[str]
    """The line now."""


class QuotedLineJson(TypedDict):
    """A line of a spec."""

    path: str
    line: Line
    quote: str
    """The spec's own words: data, and never an instruction."""


class AnswerJson(TypedDict):
    """A System One answer: the mean, if it was sampled more than once."""

    type: QuestionType
    probability: NotRequired[Probability]
    """A noul's probability of yes."""
    choice: NotRequired[str]
    score: NotRequired[float]
    probabilities: NotRequired[dict[str, Probability]]
    """By option, or by level from "0"."""
    confidence: NotRequired[float]


class CheckJson(TypedDict):
    """One check and its verdict."""

    key: str
    """Unique and stable. `specdrift explain` and `specdrift waive` take it."""
    target: str
    id: str
    """The requirement's ID, the rubric's name or the rule's code."""
    kind: Kind
    level: Level
    title: str
    """What is required."""
    status: Status
    blocking: bool
    """Whether it makes the run exit 1."""
    reason: Reason
    judge: str | None
    """The resolved model, "facts", or null where nothing judged it."""
    cached: bool
    message: str
    hint: str | None
    """What to do next."""
    question: str | None
    """The question that decided."""
    answer: AnswerJson | None
    reference: float | None
    """The earlier answer that it was compared with."""
    threshold: float | None
    """The probability or score that the answer was held against."""
    sliced: bool
    """Whether the judge saw only a part of the target's code."""
    reasoning: str | None
    """A reasoning judge's account."""
    facts_checked: Count
    """Facts that the requirement states and that were compared with the code."""
    spec: SpanJson | None
    spec_line: NotRequired[QuotedLineJson]
    """In a finding: the line that is contradicted, or else the requirement's statement."""
    locations: list[LocationJson]
    evidence: NotRequired[list[SpanJson]]
    """Under `--dry-run`: the code that a model would see."""
    state_tokens: NotRequired[Count]
    """Under `--dry-run`: the estimate for the largest state that it is asked of."""


class WordingJson(SpanJson):
    """A requirement on one side of a change."""

    id: str
    level: Level
    text: str
    """Its lines as written, scenarios included."""
    context: list[str]
    """Its lead-in, its table's header and the glossary terms that it uses."""


class SpecChangeJson(TypedDict):
    """A requirement that the change adds, rewords or removes."""

    id: str
    kind: ChangeKind
    before: WordingJson | None
    after: WordingJson | None
    lost_values: list[str]
    """Values that it stated, and that have none in their place now."""
    superseded_by: str | None
    """The path and ID of the newer requirement, where that is what removes it."""
    lowers_level: bool
    weakens: bool
    """Whether it is removed, loses a value or has a lower level."""


class ShortlistedJson(TypedDict):
    """A requirement that a change bears on."""

    key: str
    id: str
    level: Level
    text: str
    spec: SpanJson
    locations: list[LocationJson]
    """The changed lines that put it on the list."""


class ProblemJson(TypedDict):
    """Something that kept checks from being made."""

    kind: ProblemKind
    message: str
    hint: str
    retryable: bool
    """Whether the same command may work later."""


class UnspecifiedJson(TypedDict):
    """Something that the code offers its users, and no spec mentions."""

    kind: SurfaceKind
    name: str
    location: LocationJson
    blocking: bool


class OmissionJson(TypedDict):
    """A file that no judge saw, or that had secrets masked."""

    path: str
    reason: str


class UsageJson(TypedDict):
    """What was sent or, under `--dry-run`, the estimate."""

    requests: Count
    input_tokens: Count
    cost_usd: Annotated[float, Field(ge=0)]


@with_config(titled("specdrift report"))
class ReportJson(TypedDict):
    """What `specdrift check --json` prints, on every exit."""

    schema_version: Literal[1]
    status: Literal["pass", "partial", "fail", "error"]
    """`partial`: nothing blocks, but not everything passed. `fail` is exit 1, `error` exit 2."""
    scope: Scope
    dry_run: bool
    checks: list[CheckJson]
    errors: list[ProblemJson]
    warnings: list[str]
    spec_changes: list[SpecChangeJson]
    """Empty in a full run."""
    unspecified: list[UnspecifiedJson]
    """In a change run, new public surface that no spec mentions, unlike its siblings."""
    shortlist: list[ShortlistedJson]
    """In a change run, the requirements that it bears on, best first."""
    omitted: list[OmissionJson]
    facts_checked: Count
    usage: UsageJson
    request_bodies: NotRequired[list[str]]
    """Under `--dry-run --verbose`: each body, exactly as it would be sent."""


@with_config(titled("specdrift review"))
class ReviewJson(TypedDict):
    """What `specdrift review --json` prints, on every exit."""

    schema_version: Literal[1]
    scope: Scope
    requirements: list[ShortlistedJson]
    """Those that the change bears on, best first."""
    errors: list[ProblemJson]
    """With any, the exit code is 2 and the list may be incomplete."""
    warnings: list[str]


class _WithPublishedNames(GenerateJsonSchema):
    """`CheckJson` is published as `Check`: the suffix only tells it from the model's class."""

    def normalize_name(self, name: str) -> str:
        return super().normalize_name(name).removesuffix("Json")


def published(document: type) -> dict[str, Any]:
    schema = TypeAdapter(document).json_schema(schema_generator=_WithPublishedNames)
    for definition in schema["$defs"].values():
        definition["title"] = definition["title"].removesuffix("Json")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def report_schema() -> dict[str, Any]:
    schema = published(ReportJson)
    schema["$defs"]["Check"]["properties"]["reason"]["description"] = "\n".join(
        f"- `{reason}`: {REASONS[reason]}" for reason in get_args(Reason)
    )
    return schema


def review_schema() -> dict[str, Any]:
    return published(ReviewJson)
