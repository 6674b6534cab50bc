"""A feature is removed: a file, a command, a route, a field or a function."""

import pytest

MAIN = {"main.py": "def main():\n    serve()\n"}
SESSION = """\
IDLE_TIMEOUT = timedelta(minutes=30)


def is_expired(session, now):
    return now - session.last_seen > IDLE_TIMEOUT
"""
SWEEP = "The tool MUST provide a `sweep` subcommand that tidies a folder"
COMMANDS = {
    "tool/commands.py": "def show(path):\n    print(path)\n\ndef sweep(path):\n    print(path)\n",
    "tool/app.py": "app = App()\napp.command(commands.show)\napp.command(commands.sweep)\n",
}
DIGEST = """\
def send_weekly_digest(subscribers):
    for subscriber in subscribers:
        mail(subscriber, render_digest(unread_notes(subscriber)))
"""
SPEC = """
### Requirement: Weekly digest
The system SHALL send each subscriber a weekly digest of unread notes.

### Requirement: Search
The system SHALL find notes by their title.
"""


@pytest.fixture(params=[True, False], ids=["mapped", "unmapped"])
def mapped(request):
    return request.param


def test_deleting_the_file_with_a_stated_limit_is_drift(bench, mapped):
    spec, before = "An idle session MUST expire after 30 minutes.", {"session.py": SESSION, **MAIN}
    assert bench.change(spec, before, {"session.py": None}, mapped=mapped).blames(1)


def test_a_stated_command_may_not_go(bench, mapped):
    gone = {
        "tool/commands.py": "def show(path):\n    print(path)\n",
        "tool/app.py": "app = App()\napp.command(commands.show)\n",
    }
    assert bench.change(SWEEP, COMMANDS, gone, mapped=mapped).blames(1)


def test_a_stated_command_may_not_be_renamed(bench, mapped):
    renamed = {path: text.replace("sweep", "tidy") for path, text in COMMANDS.items()}
    assert bench.change(SWEEP, COMMANDS, renamed, mapped=mapped).blames(1)


def test_a_stated_route_may_not_go(bench, mapped):
    route = '@app.get("/notes/export")\ndef export():\n    return dump()\n'
    code = f'@app.get("/health")\ndef health():\n    return 1\n\n{route}'
    spec = "`GET /notes/export` MUST return every note."
    assert bench.edit(spec, "api.py", code, route, "", mapped=mapped).blames(1)


def test_code_that_a_requirement_is_plainly_about_may_not_go(bench, mapped):
    found = bench.change(SPEC, {"digest.py": DIGEST, **MAIN}, {"digest.py": None}, mapped=mapped)
    assert found.blames(1)
    assert found.blocking == [
        "`send_weekly_digest`, which this is about, was deleted with nothing in its place"
    ]


def test_it_may_move(bench, mapped):
    moved = {"digest.py": None, "main.py": MAIN["main.py"] + DIGEST}
    assert bench.change(SPEC, {"digest.py": DIGEST, **MAIN}, moved, mapped=mapped).is_quiet()


def test_one_of_two_versions_may_go(bench, mapped):
    other = DIGEST.replace("send_", "queue_").replace("mail(", "enqueue(")
    before = {"digest.py": DIGEST, "jobs.py": other}
    assert bench.change(SPEC, before, {"digest.py": None}, mapped=mapped).passes()


def test_it_may_leave_with_its_requirement(bench, mapped):
    kept = SPEC[SPEC.index("### Requirement: Search") :]
    before, after = {"digest.py": DIGEST, "docs/spec.md": SPEC, **MAIN}, {"digest.py": None}
    after["docs/spec.md"] = kept
    assert bench.change(kept, before, after, old_spec=SPEC, mapped=mapped).is_quiet()


def test_code_about_something_else_may_go(bench, mapped):
    helper = "def count_notes(folder):\n    notes = load(folder)\n    return len(notes)\n"
    before = {"digest.py": DIGEST, "stats.py": helper}
    assert bench.change(SPEC, before, {"stats.py": None}, mapped=mapped).passes()


def test_a_field_that_prose_names_in_another_style_may_not_go(bench, mapped):
    spec = "The parcel summary MUST include the PickupWindow and the DropPoint."
    code = (
        "pub struct ParcelSummary {\n    pub pickup_window: Span,\n    pub drop_point: Spot,\n}\n"
    )
    gone = "    pub pickup_window: Span,\n"
    assert bench.edit(spec, "parcel.rs", code, gone, "", mapped=mapped).blames(1)


def test_a_product_is_not_the_field_that_is_named_after_it(bench, mapped):
    spec = "The parcel summary MUST be posted to GitHub."
    code = "pub struct ParcelSummary {\n    pub github: bool,\n    pub drop_point: Spot,\n}\n"
    assert bench.edit(
        spec, "parcel.rs", code, "    pub github: bool,\n", "", mapped=mapped
    ).is_quiet()


def test_a_field_is_not_renamed_to_the_one_that_takes_its_number(bench, mapped):
    spec = "A parcel MUST have a `pickupWindow`."
    fields = "  Span pickupWindow = 1;\n  Span dropWindow = 2;\n"
    edit = f"message Parcel {{\n{fields}}}\n", fields, "  Span dropWindow = 1;\n"
    found = bench.edit(spec, "parcel.proto", *edit, mapped=mapped)
    assert found.blocking == ["the spec says `pickupWindow`, the code no longer has it"]


def test_a_config_file_may_stop_repeating_a_default(bench, mapped):
    spec = "The mail queue MUST pause between retries, with the default `retry_pause=450`."
    others = "".join(f"label_{letter} = '{letter}'\n" for letter in "abcdefghijklmn")
    before = {
        "mail.toml": f"[mail.queue]\nretry_pause = 450\n{others}",
        "conf.py": "def load(table):\n    return table.get('retry_pause', 450)\n",
    }
    assert bench.change(spec, before, {"mail.toml": None}, mapped=mapped).passes()


def test_a_command_is_gone_with_its_definition_however_common_its_word(bench):
    spec = "The CLI MUST provide a `version` subcommand."
    command = 'package cmd\n\nvar versionCmd = &cobra.Command{\n\tUse: "version",\n}\n'
    other = 'package pack\n\nfunc has(keys map[string]bool) bool {\n\treturn keys["version"]\n}\n'
    before = {"cmd/version.go": command} | {f"pack/p{n}.go": other for n in range(30)}
    assert bench.change(spec, before, {"cmd/version.go": None}, mapped=False).blames(1)
    named = {
        "cmd/version.go": command.replace('"version"', 'versionName + " [flags]"'),
        "cmd/names.go": 'package cmd\n\nconst versionName = "version"\n',
    }
    assert bench.change(spec, before, named, mapped=False).passes()


@pytest.mark.parametrize(("caller", "is_unused"), [("", True), ("import digest\n", False)])
def test_a_deleted_file_counts_for_less_if_nothing_named_it(bench, caller, is_unused):
    before = {"digest.py": DIGEST, "main.py": caller + MAIN["main.py"]}
    spec = "`send_weekly_digest` MUST mail each subscriber a digest of unread notes."
    (found, *_) = bench.change(spec, before, {"digest.py": None, **MAIN})
    assert any("no other stops naming it" in name for name, _ in found.features) == is_unused


INVOICE = "class Invoice(Base):\n    total: int\n    due_date: date\n    paid: bool\n"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("web/src/invoice.ts", "export const show = (invoice) => invoice.due_date;\n"),
        ("web/src/mocks/handlers.ts", "export const invoice = { due_date: '2020-01-01' };\n"),
        ("db/seeds.py", "Invoice(due_date=today())\n"),
        ("examples/invoice.py", "make_invoice(due_date=today())\n"),
        ("archive/invoice.py", INVOICE),
    ],
)
def test_a_renamed_field_is_gone_though_a_user_of_it_was_overlooked(bench, path, text):
    spec, edit = "An invoice MUST record its `due_date`.", ("due_date", "pay_by")
    assert bench.edit(spec, "app/invoice.py", INVOICE, *edit, beside={path: text}).blames(1)
