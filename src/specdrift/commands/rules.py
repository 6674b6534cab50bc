import json
import textwrap
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from specdrift.commands import flags, shared
from specdrift.commands.current_judge import current_projects
from specdrift.commands.printing import print_json, print_rows, say
from specdrift.config.catalogue import CATALOGUE
from specdrift.config.validation import suggest
from specdrift.model.problems import SpecdriftError
from specdrift.model.settings import Rule
from specdrift.pipeline.options import Options
from specdrift.reports.rows import Row

_WIDTH = 96
_CAVEAT = "The built-in thresholds are starting points: they have not been measured on Jev."
_TESTS = {"any": "", "only": ", tests only", "never": ", but not tests"}


@shared.with_options(*shared.CONFIG)
def command(
    options: Options,
    code: Annotated[
        str | None,
        typer.Argument(metavar="CODE", help="A rule's code or name, or a family, to explain."),
    ] = None,
    as_json: flags.Json = False,
) -> None:
    """List the built-in file rules and this repository's own, or explain one."""
    in_use = [rule for project in current_projects(options) for rule in project.rules]
    enabled = {_identity(rule) for rule in in_use}
    own = {_identity(rule): rule for rule in in_use if rule.origin}
    rules = _named(code, [*CATALOGUE, *own.values()])
    entries = [_entry(rule, _identity(rule) in enabled) for rule in rules]
    if as_json:
        print_json({"schema_version": 1, "rules": entries})
    elif code:
        say("\n\n".join("\n".join(_explanation(entry)) for entry in entries))
    else:
        print_rows(Row(body=line) for line in _listing(entries))


def _identity(rule: Rule) -> tuple[str, str]:
    return rule.origin, rule.rubric.name


def _named(wanted: str | None, rules: list[Rule]) -> list[Rule]:
    if wanted is None:
        return rules
    labels = [(rule.rubric.name, rule.rubric.name[:-3], rule.name) for rule in rules]
    pairs = zip(rules, labels, strict=True)
    found = [rule for rule, names in pairs if wanted.upper() in map(str.upper, names)]
    if not found:
        known = dict.fromkeys(name for names in labels for name in names)
        raise SpecdriftError("usage", f"There is no rule {wanted!r}.", suggest(wanted, known))
    return found


def _entry(rule: Rule, enabled: bool) -> dict[str, Any]:
    code, question, thresholds = rule.rubric
    patterns = dict.fromkeys((glob.written, glob.include) for glob in rule.files.patterns)
    return {
        "code": code,
        "name": rule.name,
        "message": rule.message,
        "explanation": rule.explanation,
        "enabled": enabled,
        "file": rule.origin or None,
        "files": {
            "include": [written for written, include in patterns if include] or ["**"],
            "exclude": [written.lstrip("!") for written, include in patterns if not include],
            "allow_non_source": rule.allow_non_source,
            "tests": rule.tests,
        },
        "question": question._asdict() | {"criteria": dict(question.criteria)},
        "decision": {k: v for k, v in thresholds._asdict().items() if v is not None},
    }


def _listing(entries: list[dict[str, Any]]) -> Iterator[str]:
    code_width, name_width = (max(len(entry[key]) for entry in entries) for key in ("code", "name"))
    for entry in entries:
        state = "on " if entry["enabled"] else "off"
        yield (
            f"{entry['code']:{code_width}}  {state}  "
            f"{entry['name']:{name_width}}  {entry['message']}"
        )
    yield ""
    yield 'Turn rules on with `rules = ["GEN"]` in the config. `specdrift rules CODE` explains one.'
    yield _CAVEAT


def _explanation(entry: dict[str, Any]) -> Iterator[str]:
    files, question = entry["files"], entry["question"]
    yield f"{entry['code']} {entry['name']}: {entry['message']}\n"
    if entry["explanation"]:
        yield textwrap.fill(entry["explanation"], _WIDTH) + "\n"
    patterns = ", ".join([*files["include"], *(f"!{pattern}" for pattern in files["exclude"])])
    kinds = "any text file" if files["allow_non_source"] else "source files"
    fields = [
        ("Asks", question["instructions"]),
        *((f"  {name}", text) for name, text in question["criteria"].items()),
        ("Decision", ", ".join(f"{k} = {json.dumps(v)}" for k, v in entry["decision"].items())),
        ("Files", f"{kinds} in {patterns}{_TESTS[files['tests']]}"),
        ("From", entry["file"] or "the built-in catalogue"),
        ("In use", "yes" if entry["enabled"] else f'no: add "{entry["code"]}" to `rules`'),
    ]
    margin = max(len(label) for label, _ in fields) + 2
    for label, text in fields:
        first, rest = label.ljust(margin), " " * margin
        yield textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=rest)
    if not entry["file"]:
        yield f"\n{_CAVEAT}"
