"""A stated name or message is renamed or removed."""

import pytest

from specdrift.judges.facts.occurrences import times_in
from specdrift.text.words import squash

FLAG = "It MUST stop at once under `--fail-fast`."
FIELD = "A result MUST have a `task_count` field."
MESSAGE = 'An unknown note MUST print "No such note: {id}".'


@pytest.mark.parametrize(
    ("spec", "path", "code", "old", "new"),
    [
        (
            FLAG,
            "a.rs",
            "struct Args {\n    #[arg(long)]\n    fail_fast: bool,\n}",
            "fail_fast",
            "bail",
        ),
        (
            FLAG,
            "a.go",
            'var f = flag.Bool("fail-fast", false, "see --fail-fast")',
            '"fail-fast"',
            '"x"',
        ),
        (FLAG, "a.py", 'add("--fail-fast")', '"--fail-fast"', '"--bail", dest="fail_fast"'),
        (FLAG, "a.sh", "case $1 in\n  --fail-fast) stop=1;;\nesac", "--fail-fast", "--bail"),
        (FLAG, "a.py", 'add("--all")\nadd("--fail-fast")', '\nadd("--fail-fast")', ""),
        (
            FIELD,
            "a.go",
            'type Result struct {\n\tTaskCount int `json:"task_count"`\n}',
            "task_c",
            "c",
        ),
        (FIELD, "a.py", "class Result:\n    task_count: int\n    ok: bool", "task_count", "total"),
        (FIELD, "a.py", "class Result:\n    task_count: int\n    ok: bool", "task_count: int", ""),
        (FIELD, "a.ts", "function result() {\n  return { task_count: n };\n}", "task_count", "n"),
        (
            FIELD,
            "a.rs",
            "struct Result {\n    task_count: u8,\n}",
            "{\n",
            '{\n#[serde(rename = "n")]\n',
        ),
        (FIELD, "A.java", "class Result {\n  int taskCount;\n}", "{\n", '{\n@JsonProperty("n")\n'),
        (
            MESSAGE,
            "a.py",
            'def f():\n    log()\n    print(f"No such note: {n}")',
            'print(f"No such note: {n}")',
            "",
        ),
        (
            "An order MUST have a `size` field.",
            "a.py",
            "class Order:\n    size: int\n\nclass Page:\n    size: int",
            "Order:\n    size",
            "Order:\n    amount",
        ),
        (
            "An empty title MUST throw `ValidationError`.",
            "a.ts",
            "export class ValidationError {}\nexport class DiskError {}\n"
            "function save() {\n  if (isEmpty(title)) throw new ValidationError();\n}",
            "new ValidationError",
            "new DiskError",
        ),
        (
            "A new order MUST start with the state `pending`.",
            "A.cs",
            "enum State { Pending, Paid }\nclass Shop {\n  void Start(Order order) {\n"
            "    order.State = State.Pending;\n  }\n}",
            "State.Pending",
            "State.Paid",
        ),
    ],
)
def test_losing_a_stated_name_is_drift(bench, spec, path, code, old, new):
    assert bench.edit(spec, path, f"{code}\n", old, new).blames(1)


@pytest.mark.parametrize(
    ("spec", "path", "code", "old", "new"),
    [
        (
            FIELD,
            "a.py",
            'def f():\n    task_count = 1\n    return {"task_count": 1}',
            "task_count =",
            "n =",
        ),
        (
            FIELD,
            "a.py",
            "def result():\n    task_count = 1\n    return task_count",
            "task_count",
            "n",
        ),
        (
            FIELD,
            "a.go",
            'type Result struct {\n\tTaskCount int `json:"task_count"`\n}',
            "TaskCount",
            "N",
        ),
        (
            FIELD,
            "A.java",
            'class R {\n@Column(name = "task_count")\nint taskCount;\n}',
            '(name = "task_count")',
            "",
        ),
        (
            FIELD,
            "a.py",
            'def f(r):\n    log.debug("task_count", r.task_count)',
            '"task_count"',
            '"n"',
        ),
        (
            FLAG,
            "a.py",
            'add("--fail-fast")\nhelp = "Try --fail-fast to stop"',
            "Try --fail-fast to",
            "No",
        ),
        (
            FLAG,
            "a.py",
            'add("--fail-fast")',
            'add("--fail-fast")',
            "def run(fail_fast=False): pass",
        ),
        (
            "It MUST parse with `_split_line`.",
            "a.py",
            "def _split_line(): pass",
            "_split_line",
            "_cut",
        ),
        ("It MUST parse with `splitLine`.", "a.go", "func splitLine() {}", "splitLine", "cut"),
        (
            "It MUST parse with `splitLine`.",
            "A.java",
            "class A { private void splitLine() {} }",
            "splitLine",
            "cut",
        ),
        (
            "It MUST parse with `split_line`.",
            "a.rb",
            "class A\n  private\n  def split_line; end\nend",
            "split_line",
            "cut",
        ),
        (
            "It MUST read `init.yml`.",
            "a.py",
            'NAMES = ["init.yml", "init.json"]',
            '["init.yml", "init.json"]',
            'every("init")',
        ),
        (
            "An empty title MUST throw `ValidationError`.",
            "a.ts",
            "export class ValidationError {}\nexport class EmptyError extends ValidationError {}\n"
            "function save() {\n  if (isEmpty(title)) throw new ValidationError();\n}",
            "new ValidationError",
            "new EmptyError",
        ),
    ],
)
def test_harmless_edits_are_not(bench, spec, path, code, old, new):
    assert bench.edit(spec, path, f"{code}\n", old, new).passes()


def test_one_of_two_declarations_may_go(bench):
    field, function = "class Page:\n    task_count: int\n", "def result(task_count): pass\n"
    assert bench.edit(FIELD, "a.py", field + function, function, "").is_quiet()


def test_a_rename_names_its_successor(bench):
    [found] = bench.edit(FIELD, "a.py", "class Result:\n    task_count: int\n", "task_count", "n")
    assert found.message == "the spec says `task_count`, the code now says `n`"
    assert (found.fact, found.location.new) == ("task_count", "n: int")


def test_deleting_the_file_is_drift(bench):
    found = bench.change(FLAG, {"cli.py": 'add("--fail-fast")  # stop at once\n'}, {"cli.py": None})
    assert found.blames(1)
    assert found.blocking == ["the spec says `--fail-fast`, the code no longer has it"]


PRINTS = 'def show(n):\n    print(f"No such note: {n}")\n'


@pytest.mark.parametrize(
    ("elsewhere", "added"),
    [
        ({"b.py": PRINTS}, {}),
        ({"lib/b.py": 'def missing(kind, n):\n    print(f"No such {kind}: {n}")\n'}, {}),
        ({}, {"locale/en.po": 'msgid "missing"\nmsgstr "No such note: %s"\n'}),
    ],
)
def test_a_message_may_live_on_outside_the_target(bench, elsewhere, added):
    changes = {"a.py": "def show(n):\n    missing(n)\n", **added}
    assert bench.change(MESSAGE, {"a.py": PRINTS, **elsewhere}, changes, paths=["a.py"]).is_quiet()


def test_an_old_example_config_does_not_hide_a_rename(bench):
    spec, beside = "It MUST read `NOTES_HOME`.", {"compose.yml": "env:\n  NOTES_HOME: /x\n"}
    code = "const home = process.env.NOTES_HOME;\n"
    assert bench.edit(spec, "a.js", code, "_HOME", "_DIR", beside=beside).blames(1)


def test_a_name_that_the_spec_drops_too_is_not_missed(bench):
    now = "It MUST stop at once under `--bail`, which replaces `--fail-fast`."
    assert bench.edit(
        now, "a.py", 'add("--fail-fast")\n', "fail-fast", "bail", old_spec=FLAG
    ).is_quiet()


def test_a_route_may_be_a_folder(bench):
    before = {"old.ts": 'if (path.startsWith("/api/cron/")) run();\n', "routes/api/cron/get.ts": ""}
    assert bench.change("Jobs MUST run under `/api/cron/`.", before, {"old.ts": None}).is_quiet()


def test_a_deleted_type_is_not_the_variable_of_the_same_words(bench):
    before = {"a.ts": "export type LogLevel = string;\n"}
    assert bench.change("It MUST log at `LOG_LEVEL`.", before, {"a.ts": None}).passes()


def test_a_package_managers_verb_is_not_the_products_command(bench):
    spec, script = "Checks MUST run with `npm run lint`.", "step lint npm run lint\n"
    scripts = {"package.json": '{"scripts": {"lint": "eslint ."}}\n'}
    assert bench.edit(spec, "ci.sh", script, script, "", beside=scripts).is_quiet()
    assert bench.edit(spec, "package.json", scripts["package.json"], 'lint":', 'vet":').blames(1)


def test_a_key_in_a_struct_tag_is_renamed_whatever_its_options(bench):
    code = 'package a\n\ntype Till struct {\n\tDrawer int `json:"drawer,omitempty"`\n}\n'
    spec = "A till MUST be saved with its number under the `drawer` key."
    assert bench.edit(spec, "a.go", code, '"drawer,', '"tray,').blames(1)


def test_a_flag_is_not_the_command_of_the_same_name(bench):
    code = 'package main\n\nvar path = flag.String("config", "", "the file to read")\n'
    spec = "`till config` MUST print the settings."
    assert bench.edit(spec, "main.go", code, '"config"', '"settings"').passes()


def test_a_word_of_a_sample_message_is_no_name(bench):
    spec = "It MUST print the server's error, as `API error 429: quota exceeded`."
    code = "export type ErrorType = 'auth' | 'quota';\n"
    assert bench.edit(spec, "a.ts", code, "quota", "allowance").is_quiet()


@pytest.mark.parametrize(
    ("text", "name", "times"),
    [
        ("if valid(id): ids = user_id", "id", 1),
        ("due_date, dueDate, overdue_date", "due-date", 2),
        (r'print("\nsaved")', "saved", 1),
        ('get(base+"v1/orders/")', "/orders/", 1),
    ],
)
def test_a_name_is_not_counted_inside_a_longer_one(text, name, times):
    assert times_in(squash(text), name) == times


def test_a_longer_name_that_a_change_adds_does_not_keep_the_lost_one(bench):
    spec = "A receipt MUST be sent with its number under the `id` key."
    code = 'def send_receipt(number):\n    return {"id": number}\n'
    found = bench.edit(spec, "a.py", code, '"id": number', '"serial": valid(number)')
    assert found.blames(1)
    assert all("adds it" not in name for each in found for name, _ in each.features)


def test_an_enum_member_is_a_stated_value_only_under_its_key(bench):
    code = """
        fn describe(mode: Audit) -> u8 {
            match mode {
                Audit::False => 0,
                Audit::Strict => 1,
            }
        }
    """
    swap = "Audit::False", "Audit::Off"
    assert bench.edit("A leaf MUST have `CA=FALSE`.", "a.rs", code, *swap).is_quiet()
    assert bench.edit("It MUST accept `audit=FALSE`.", "a.rs", code, *swap).blames(1)


@pytest.mark.parametrize(
    ("path", "code", "folder"),
    [
        ("/orders", 'app.get("/orders", listOrders);', "orders"),
        ("logs/<day>.txt", "listOrders(`logs/${day}.txt`);", "logs"),
    ],
)
def test_a_path_that_moves_into_a_folder_is_another_path(bench, path, code, folder):
    spec = f"Orders MUST be listed at `{path}`."
    assert bench.edit(spec, "a.js", code, folder, f"shop/{folder}").blames(1)


@pytest.mark.parametrize("start", ["../", "https://example.com/", "web/"])
def test_a_path_may_be_reached_from_further_away(bench, start):
    spec, code = "The menu MUST be loaded from `data/menu.txt`.", 'loadMenu("data/menu.txt");'
    beside = {"web/data/menu.txt": "Soup\n"}
    assert bench.edit(spec, "a.js", code, "data/", f"{start}data/", beside=beside).is_quiet()


def test_a_folder_may_move_from_a_prefix_into_the_path(bench):
    code = 'const shop = mount("/shop");\nshop.get("/orders", listOrders);\n'
    new = 'const app = mount();\napp.get("/shop/orders", listOrders);\n'
    assert bench.edit("Orders MUST be listed at `/orders`.", "a.js", code, code, new).is_quiet()


def test_a_key_has_a_new_value_though_the_old_one_is_kept_beside_it(bench):
    spec = "The `cacheDir` of a till MUST be `.till`."
    code = "export const till = { name: 'Till', cacheDir: '.till' };\n"
    found = bench.edit(spec, "a.ts", code, "'.till'", "'.shop', legacy: ['.shop', '.till']")
    assert found.blames(1)
    assert found.blocking == ["the spec says `.till`, the code now says `.shop`"]


def test_to_speak_of_a_product_is_not_to_ask_for_it_as_a_label(bench):
    spec = "The footer MUST mark builds from GitHub with the label `hub`."
    assert bench.edit(spec, "a.py", 'footer_label = "hub"\n', '"hub"', '"GitHub"').blames(1)


def test_a_field_that_served_a_flag_does_not_keep_it(bench):
    code = 'parser.add_argument("--port")\nparser.add_argument("--host")\n'
    beside = {"server.py": "class Server:\n    port = 0\n"}
    swap = 'parser.add_argument("--port")\n', ""
    found = bench.edit("It MUST accept `--port`.", "cli.py", code, *swap, beside=beside)
    assert found.blames(1)
    assert all("still defined" not in name for each in found for name, _ in each.features)


def test_a_rename_is_weighed_at_its_definition_and_not_where_it_is_imported(bench):
    spec = "A host's identity MUST come from `HostResolver`."
    user = "from core import HostResolver  # the identity of a host\n"
    before = {f"host_identity_{n}.py": user for n in range(3)}
    before["core.py"] = "class HostResolver:\n    pass\n"
    after = {path: text.replace("HostResolver", "HostFinder") for path, text in before.items()}
    found = bench.change(spec, before, after)
    assert found.blames(1)
    assert found[0].location.span.path == "core.py"


def test_a_template_is_not_a_message_that_goes_on_past_its_end(bench):
    spec = 'The page MUST be found under "free gift cards now".'
    code = "const caption = `${kind} gift cards`;\n"
    assert bench.edit(spec, "page.ts", code, "gift cards", "vouchers").is_quiet()
