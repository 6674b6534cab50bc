"""The built-in file rules. Their thresholds are starting points, not measurements."""

from collections.abc import Sequence

from specdrift.config.globs import compile_globs
from specdrift.config.validation import Invalid, suggest
from specdrift.model.globs import Globs
from specdrift.model.questions import Question, Rubric, Thresholds
from specdrift.model.settings import Rule

FAMILY = "GEN"


def _rubric(code: str, question: str, *, yes: str, no: str, band: tuple[float, float]) -> Rubric:
    return Rubric(
        code,
        Question("noul", question, (("true", yes), ("false", no))),
        Thresholds(pass_below=band[0], fail_at_or_above=band[1]),
    )


CATALOGUE = (
    Rule(
        _rubric(
            "GEN001",
            "Can a function in this code fail partway and leave its data half updated?",
            yes="It makes one lasting change, and then a step that can visibly fail skips a second "
            "change that belongs with the first. Nothing undoes the first.",
            no="Related changes are made together, in a transaction, or are undone on failure. "
            "Changes to local variables that are thrown away do not count.",
            band=(0.50, 0.55),
        ),
        name="half-done-on-failure",
        message="A failure here can leave state inconsistent.",
        files=Globs(),
        tests="never",
        explanation="A transfer that debits one account, then raises before it credits the other, "
        "loses money. Do what can fail first, use a transaction, or undo the earlier step.",
    ),
    Rule(
        _rubric(
            "GEN002",
            "Does a function in this code that is presented as only reading, checking or "
            "computing a value also change something that its caller can see?",
            yes="It writes a file or a record, sends a message, or modifies its argument or shared "
            "state, and its name and documentation give no sign of that.",
            no="Each such change is announced by the name or the documentation. Logging, metrics, "
            "caching and lazy initialisation do not count.",
            band=(0.20, 0.60),
        ),
        name="hidden-side-effect",
        message="A function has an effect that its callers would not expect.",
        files=Globs(),
        tests="never",
        explanation="Callers repeat, reorder and drop calls that look like queries, so a "
        "`get_total` that also empties the cart breaks them. Move the effect out, or name it.",
    ),
    Rule(
        _rubric(
            "GEN003",
            "Is the same business rule written out separately in two places in this code?",
            yes="Two places each spell out the same policy, such as a price formula, a limit or "
            "who is eligible, so a change to the policy has to be made in both.",
            no="Each policy is stated once and reused. Similar-looking code for different "
            "policies, boilerplate and routine error handling do not count.",
            band=(0.10, 0.40),
        ),
        name="repeated-domain-rule",
        message="One domain rule is written in more than one place.",
        files=Globs(),
        tests="never",
        explanation="When both the quote and the invoice work out free shipping, one of them will "
        "miss the next change. Give the rule one function or constant, and use it in both.",
    ),
    Rule(
        _rubric(
            "GEN004",
            "Does a name in this code state something that the code behind it contradicts?",
            yes="A function, variable or type is named for one result, unit or condition, and the "
            "code gives a different or the opposite one.",
            no="Names agree with behaviour. A name that is only short, vague or unusual does not "
            "count.",
            band=(0.25, 0.50),
        ),
        name="misleading-name",
        message="A name contradicts what the code does.",
        files=Globs(),
        tests="never",
        explanation="Readers trust `is_expired` not to mean still valid, and `timeout_ms` not to "
        "hold seconds. Correct whichever is wrong, the name or the code.",
    ),
    Rule(
        _rubric(
            "GEN005",
            "Does a comment or docstring in this code state something that the code it describes "
            "contradicts?",
            yes="It gives a value, condition, result or error, and the code beside it has a "
            "different one.",
            no="Comments agree with the code. A missing or incomplete comment, a TODO, "
            "commented-out code and a remark about code elsewhere do not count.",
            band=(0.30, 0.70),
        ),
        name="stale-comment",
        message="A comment contradicts its code.",
        files=Globs(),
        explanation="A comment that promises three retries above a loop that makes five misleads "
        "people and models alike. Find out which was meant, and correct the other.",
    ),
    Rule(
        _rubric(
            "GEN006",
            "Is there a test in this code that would pass even if the behaviour in its name were "
            "broken?",
            yes="It never exercises that behaviour, asserts nothing about it, or asserts only "
            "what its own stub was told to return.",
            no="Each test exercises and checks what it is named for. A check made in a helper, an "
            "expected exception, a snapshot and a test named for not crashing all count as checks.",
            band=(0.30, 0.70),
        ),
        name="test-misses-its-name",
        message="A test does not test what its name says.",
        files=Globs(),
        tests="only",
        explanation="A `test_rejects_expired_token` that only ever sends a fresh token reports "
        "cover that is not there. Make the test fail without the behaviour, or rename it.",
    ),
)


def select_rules(names: Sequence[str], folder: str) -> tuple[Rule, ...]:
    """The rules with these codes, names or family, over every file under `folder`."""
    valid = [FAMILY, *(label for rule in CATALOGUE for label in (rule.rubric.name, rule.name))]
    for name in names:
        if name.upper() not in map(str.upper, valid):
            hint = f"{suggest(name, valid)} Your own rules are loaded by `rule_files`."
            raise Invalid([], f'names "{name}", which is no built-in rule', hint)
    wanted = {name.upper() for name in names}
    return tuple(
        rule._replace(files=compile_globs(["**"], folder))
        for rule in CATALOGUE
        if wanted & {FAMILY, rule.rubric.name, rule.name.upper()}
    )
