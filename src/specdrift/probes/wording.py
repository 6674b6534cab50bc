"""Warnings of written questions in the forms that a System One model answers badly."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from specdrift.model.questions import Rubric
from specdrift.pipeline.plan.planning import Plan
from specdrift.probes.outcomes import QuestionWarning

_QUOTED = r"""`[^`]{0,300}`|"[^"]{0,300}"|“[^”]{0,300}”|(?<!\w)'[^']{0,300}'(?!\w)"""
_TOKEN = r"\w(?:[\w.~-]*\w)?"
_ID = r"(?:REQ|N?FR|AC|SC)(?:-[A-Z]+){0,4}-\d+[a-z]?"

_DOCUMENT = (
    r"(?:the|this|that|its|these|every|each|all(?: the)?) (?:above |stated |given )?"
    r"(?:spec|specification|requirement|acceptance criteri(?:on|a))s?"
    r"(?=\s*[?.,;:]|$| (?:above|below|for|in|on|of|about|say|says|require|requires)\b)"
)
_APPEAL = (
    r"\b(?:satisf(?:y|ies)|compl(?:y|ies|iant) with|conforms? (?:to|with)|meets?|match(?:es)?"
    r"|follows?|implements?|fulfill?s?|adheres? to|violates?|honou?rs?|according to|per"
    rf"|consistent with|in line with|deviates? from|as(?: \w+ (?:in|by))?) {_DOCUMENT}"
    rf"|\bis {_DOCUMENT}|\b(?:the|this) (?:spec|requirement) (?:met|satisfied|implemented)\b"
    r"|\bas (?:specified|required)\s*[?.]|\brequirement \d+(?:\.\d+)*\b"
)
_SECOND_QUESTION = (
    r"\?\s+\w[^?]*\?|\band also\b"
    r"|\band,? (?:then )?(?:does|do|is|are|can|will) (?:it|they|the|there|each|every)\b"
)
# With no tagger, a second verb is a word between "and" and an article, unless it is one of these.
_SECOND_VERB = r"\band (?:then )?([a-z]+) (?:the|an?|its|their|each|every|it|them)\b"
_NO_VERB = re.compile(
    r"not|only|all|both|then|also|even|never|so|thus|hence|if|when|while|whether|that|with|without"
    r"|in|on|at|to|by|of|for|from|into|as|after|before|under|over|within|inside|outside|between"
    r"|through|via|during|against|than|half|twice|\w+(?:[^s]s|[^e]ed|ing|ly)"
)
_SUBORDINATE = r"\b(?:when|whenever|if|that|which|who|whose|where|unless|after|before)\b"
_NUMBER = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten)"
_COUNTING = (
    r"\bhow many\b|^count\b"
    r"|\b(?:called|invoked|used|appears?|occurs?) (?:exactly|more than) (?:once|twice)\b"
    rf"|\b(?:exactly|at least|at most|(?:more|fewer|less) than) {_NUMBER} (?:\w+ )?"
    r"(?:functions|methods|classes|parameters|arguments|branches|statements|call sites|places"
    r"|occurrences|imports|lines of code|lines long|levels of nesting)\b"
)
_NEGATION = (
    r"\b(?:[Nn]ot|[Nn]ever|[Nn]o|none|nothing|without|unless|cannot|fails? to)\b(?!-)|n['’]t\b"
)
_NO_NEGATION = r"\bor not\b|\bnot only\b|\bnot found\b|\bno longer\b|, (?:and )?not\b"
_DATA_FLOW = (
    r"\bflows? (?:in)?to\b|\bflows? through\b|\bdata[ -]?flow\b|\bends? up in\b|\btainted\b"
    r"|\b(?:eventually|ultimately|ever) reach(?:es)?\b|\boriginates? (?:from|in)\b"
    r"|\b(?:input|data|value|parameter)s? (?:\w+ )?reach(?:es)? (?:the|an?|any) "
    r"(?!limit|max|min|threshold|end\b|cap\b)"
    r"|\b(?:all the way (?:to|down)|directly or indirectly|transitively)\b"
)
_REGEX = (
    r"\b(?:regex|regexp|regular expression)e?s?\b[^?.]{0,80}?"
    r"\b(?:match|accept|reject|allow|permit|capture|exclude|cover)(?:e?s)?\b"
    r"|\\[dws][+*{]|\[\^?(?:a-z|0-9)[^\]]{0,40}\][+*{]"
)


class Form(NamedTuple):
    name: str
    message: str  # `{}` is the words that show it
    hint: str


class _Text(NamedTuple):
    whole: str
    prose: str  # what is quoted is only an "X"
    yes_passes: bool  # it is a noul with a `min_probability`
    ids: Collection[str]


def _search(pattern: str, text: str) -> str | None:
    found = re.search(pattern, text, re.IGNORECASE)
    return found and found[0].strip(" ,?.")


def _reference(text: _Text) -> str | None:
    tokens = re.findall(_TOKEN, text.whole)
    named = (token for token in tokens if token in text.ids or re.fullmatch(_ID, token))
    return next(named, None) or _search(_APPEAL, text.prose)


def _several(text: _Text) -> str | None:
    # A fault may take two steps to describe: "catch an error and ignore it".
    if not text.yes_passes:
        return None
    main_clause = re.split(_SUBORDINATE, text.prose, maxsplit=1)[0]
    verbs = re.finditer(_SECOND_VERB, main_clause)
    second = next((found[0] for found in verbs if not _NO_VERB.fullmatch(found[1])), None)
    return second or _search(_SECOND_QUESTION, text.prose)


def _negations(text: _Text) -> str | None:
    for sentence in re.split(r"[?.;]\s", re.sub(_NO_NEGATION, "", text.prose, flags=re.I)):
        # "no password and no token" is one negation.
        words = dict.fromkeys(word.lower() for word in re.findall(_NEGATION, sentence))
        if len(words) > 1:
            return " … ".join(words)
    return None


_FORMS: dict[Form, Callable[[_Text], str | None]] = {
    Form(
        "reference",
        'It points to the spec ("{}") and does not state the behaviour, so broken code may pass.',
        'Ask what the code does, in its own names: "Does resume() refuse a revoked token?"',
    ): _reference,
    Form(
        "several",
        'It asks about more than one behaviour ("{}"), so one can break unnoticed.',
        "Give each behaviour a question of its own.",
    ): _several,
    Form(
        "counting",
        'It asks the model to count ("{}").',
        "Ask about one named place, or leave the count to a linter.",
    ): lambda text: _search(_COUNTING, text.prose),
    Form(
        "negation",
        'It stacks negations ("{}").',
        "Ask whether the code does the forbidden thing, and make a yes fail (`max_probability`).",
    ): _negations,
    Form(
        "data-flow",
        'It asks the model to follow data through the code ("{}").',
        'Ask about one step: "Does search() build its SQL by joining strings?"',
    ): lambda text: _search(_DATA_FLOW, text.prose),
    Form(
        "regex",
        'It asks the model to work out a regular expression ("{}").',
        "Leave what a pattern matches to a unit test, and ask whether the code applies it.",
    ): lambda text: _search(_REGEX, text.whole),
}


def weak_forms(rubric: Rubric, ids: Collection[str] = ()) -> Iterator[Form]:
    """`ids` are those of the requirements. Criteria are not read: they may well say "not"."""
    whole = " ".join(rubric.question.instructions.split())
    yes_passes = rubric.thresholds.min_probability is not None
    text = _Text(whole, re.sub(_QUOTED, "X", whole), yes_passes, ids)
    for form, find in _FORMS.items():
        if words := find(text):
            yield form._replace(message=form.message.format(words[:60]))


def question_warnings(plan: Plan) -> Iterator[QuestionWarning]:
    requirements = (r for job in plan.targets for s in job.specs.files for r in s.checked)
    # An ID such as `logout` or `3.2` is too likely to be meant as a word or a number.
    ids = {r.id for r in requirements if _is_unmistakable(r.id)}
    for place, rubric in _written(plan):
        for form in weak_forms(rubric, ids):
            yield QuestionWarning(place, rubric.question.instructions, *form)


def _written(plan: Plan) -> Iterator[tuple[str, Rubric]]:
    """Each with its place. The catalogue's questions are not the user's to reword."""
    for job in plan.targets:
        chosen = {case.check.id for case in job.cases if not case.excluded}
        place = f"{job.project.path}: targets.{job.target.name}.rubrics"
        yield from (
            (f"{place}.{r.name}", r) for r in job.target.settings.rubrics if r.name in chosen
        )
    asked = {case.question for job in plan.rules for case in job.cases if not case.excluded}
    for project in plan.inputs.projects:
        for rule in project.rules:
            if rule.origin and rule.rubric.question in asked:
                yield f"{rule.origin}: {rule.rubric.name}", rule.rubric


def _is_unmistakable(name: str) -> bool:
    return "~" in name or (name[:1].isupper() and any(map(str.isdigit, name)))
