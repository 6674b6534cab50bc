"""`specdrift coverage`: what guards each requirement, and what no spec mentions."""

import json
import shutil

import jsonschema
import pytest

SPEC = """\
- REQ-1: An idle session MUST expire after 30 minutes.
- REQ-2: `MAX_RETRIES` MUST be 5.
- REQ-3: The export MUST read `SHOP_ARCHIVE`.
- REQ-4: A refund MUST be refused once the invoice is archived.
- REQ-5: A parcel MUST be weighed before its label is printed.
"""
CLI = """\
import argparse
import os

parser = argparse.ArgumentParser()
parser.add_argument("--turbo-mode")
home = os.environ.get("SHOP_HOME")
"""
FILES = {
    "specs/shop.md": SPEC,
    "src/auth.py": "SESSION_IDLE_SECONDS = 1800\nMAX_RETRIES = 3\n",
    "src/cli.py": CLI,
    "tests/test_refunds.py": "# REQ-4\ndef test_refund():\n    pass\n\n\n# REQ-99\n",
}
KIRO = """\
# Requirements Document

## Requirements

### Requirement 1

**User Story:** As a clerk, I want things, so that work is done.

#### Acceptance Criteria

1. WHEN a {0} arrives THEN the system SHALL record it
2. WHEN a {0} leaves THEN the system SHALL forget it
"""
OPENSPEC = """\
## Requirements

### Requirement: Greeting of visitors
The system SHALL greet each visitor with `"Welcome to the shop"`, as for example `hello_there`.

#### Scenario: Known visitor is greeted by name
- **GIVEN** a visitor named `ada_lovelace`
- **AND** a basket with `green_tea_tin` and 17 items
- **WHEN**: she runs `shop greet --loudly`
- **THEN** the page shows `ada_lovelace` and a total of 340
"""


def audit(repo, *flags):
    return json.loads(repo.specdrift("coverage", "--json", *flags).stdout)


def by_id(document):
    return {item["id"]: item for item in document["requirements"]}


def statuses(item):
    return {fact["text"]: fact["status"] for fact in item["facts"]}


def lacking(item):
    """With a sign or without."""
    found = [fact["text"] for fact in item["facts"] if fact["status"] == "not_found"]
    return found + [fact["text"] for fact in item["unconfirmed"]]


def cited(document):
    return [(r["spec"]["path"], r["id"]) for r in document["requirements"] if r["tests"]]


@pytest.fixture
def shop(repo):
    repo.commit(FILES)
    return repo


def test_each_fact_has_a_status_and_each_requirement_a_guard(shop):
    document = audit(shop)
    items = by_id(document)
    [fact] = items["REQ-1"]["facts"]
    assert (fact["status"], fact["location"]["path"]) == ("matched", "src/auth.py")
    assert statuses(items["REQ-2"])["5"] == "contradicted"
    assert shop.specdrift("check").returncode == 1
    assert statuses(items["REQ-3"]) == {"SHOP_ARCHIVE": "not_found"}
    guards = [item["guard"] for item in items.values()]
    assert guards == ["fact", "fact", "nothing", "test", "nothing"]
    assert [o["name"] for o in document["unspecified"]] == ["--turbo-mode", "SHOP_HOME"]
    assert [(t["text"], t["reason"]) for t in document["stray_tags"]] == [("REQ-99", "unknown")]
    jsonschema.validate(document, json.loads(shop.specdrift("schema", "coverage").stdout))


def test_a_warm_run_says_the_same_and_sees_an_edit(shop):
    assert audit(shop) == audit(shop)
    shop.write({"tests/test_parcels.py": "def test_req_5_weighs():\n    pass\n"})
    shop.replace("src/cli.py", "SHOP_HOME", "SHOP_ARCHIVE")
    items = by_id(audit(shop))
    assert items["REQ-5"]["guard"] == "test"
    assert statuses(items["REQ-3"]) == {"SHOP_ARCHIVE": "matched"}


@pytest.mark.parametrize(("least", "code"), [("60", 0), ("60.1", 1), ("101", 2), ("nan", 2)])
def test_fail_under_is_a_percentage_of_the_requirements(shop, least, code):
    assert shop.specdrift("coverage", "--fail-under", least).returncode == code


@pytest.mark.parametrize("flags", [["--nonsense"], ["--target", "nowhere"]])
def test_an_error_is_in_the_same_schema(shop, flags):
    document = audit(shop, *flags)
    assert document["errors"]
    jsonschema.validate(document, json.loads(shop.specdrift("schema", "coverage").stdout))


def test_no_spec_is_no_coverage(repo):
    repo.commit({"a.py": "x = 1\n"})
    assert repo.specdrift("coverage", "--fail-under", "1").returncode == 1


def test_a_configured_model_guards_and_is_not_asked(shop):
    config = '[judge]\nprovider = "typesafe"\n'
    shop.commit({"specdrift.toml": config, "src/parcels.py": "def weigh(parcel, label): ...\n"})
    assert by_id(audit(shop))["REQ-5"]["guard"] == "model"


def test_examples_and_set_up_are_not_facts_to_find(repo):
    test = 'it("known visitor is greeted by name", () => {})\n'
    repo.commit({"openspec/specs/shop/spec.md": OPENSPEC, "a.js": "go()\n", "a.test.js": test})
    [item] = audit(repo)["requirements"]
    assert lacking(item) == ["Welcome to the shop"]
    assert item["guard"] == "test"


@pytest.mark.parametrize(
    "sentence",
    [
        "It MUST call `load_rows(path, strict=True)`.",
        "It MUST answer with HTTP 404.",
        "It MUST NOT need `--allow-write`.",
        "It MUST pass `cargo test --all-features`.",
        "It MUST follow `src/app.py:1-2`.",
        "It MUST list every table when `migrator revision --from-models` runs.",
        "It MUST give `readStyle(page.body).font` a value.",
        'It MUST prefer a plain error over "Your basket is empty".',
        "It MUST complete in under 500 ms.",
        'It MUST ask "Shall I file a report?".',
    ],
)
def test_what_is_there_or_is_not_meant_to_be_is_never_called_missing(repo, sentence):
    code = "def load_rows(path, strict):\n    return Status.NOT_FOUND\n"
    prompt = "Ask: Shall I file a report?\n"
    repo.commit({"specs/a.md": f"- REQ-1: {sentence}\n", "src/app.py": code, "src/ask.md": prompt})
    [item] = audit(repo)["requirements"]
    assert "not_found" not in statuses(item).values()


def test_an_edit_to_one_file_gives_what_an_empty_cache_gives(shop):
    audit(shop)
    shop.write(
        {"src/auth.py": "MAX_RETRIES = 5\n", "src/idle.py": "\nSESSION_IDLE_SECONDS = 1800\n"}
    )
    warm = audit(shop)
    [fact] = by_id(warm)["REQ-1"]["facts"]
    assert fact["location"] == {"path": "src/idle.py", "line": 2, "end_line": 2}
    shutil.rmtree(shop.root / ".git" / "specdrift")
    assert warm == audit(shop)


def unspecified(repo, files):
    repo.commit(files)
    return [offer["name"] for offer in audit(repo)["unspecified"]]


def test_a_feature_s_design_and_contracts_mention_its_routes(repo):
    routes = "".join(f'@app.get("/{name}")\ndef {name}(): ...\n' for name in ("a", "b", "c"))
    files = {
        ".kiro/specs/desk/requirements.md": KIRO.format("parcel"),
        ".kiro/specs/desk/design.md": "It has GET /a.\n",
        ".kiro/specs/desk/contracts/api.yaml": "paths:\n  /b: {}\n",
        "app.py": routes,
    }
    assert unspecified(repo, files) == ["/c"]


def test_the_start_of_other_routes_is_not_unspecified(repo):
    files = {
        "specs/a.md": "- REQ-1: It MUST serve `GET /tills/open` and `GET /orders/{id}`.\n",
        "Tills.java": '@Path("/tills")\nclass Tills {\n  @Path("/shut")\n  void shut() {}\n}\n',
        "main.go": 'import "net/http"\n\nfunc main() { http.HandleFunc("/orders/", orders) }\n',
    }
    assert unspecified(repo, files) == ["/shut"]


def test_a_flag_is_mentioned_with_one_dash_or_by_its_family(repo):
    flags = "".join(
        f'\tflag.String("{name}", "", "")\n' for name in ("till-id", "tls-key", "quiet")
    )
    files = {
        "specs/a.md": "- REQ-1: It MUST take `-till-id` and the `-tls-*` flags.\n",
        "main.go": f'package main\n\nimport "flag"\n\nfunc main() {{\n{flags}}}\n',
    }
    assert unspecified(repo, files) == ["--quiet"]


def test_a_key_is_mentioned_by_its_variable(repo):
    source = "class Settings(BaseSettings):\n    log_level: str\n    till_count: int\n"
    files = {"specs/a.md": "- REQ-1: It MUST read `SHOP_LOG_LEVEL`.\n", "config.py": source}
    assert unspecified(repo, files) == ["till_count"]


def test_naming_a_mapped_target_leaves_out_other_code(shop):
    config = '[targets.shop]\nspec = "specs/shop.md"\ncode = ["src/auth.py"]\n'
    assert unspecified(shop, {"specdrift.toml": config}) == ["--turbo-mode", "SHOP_HOME"]
    narrowed = audit(shop, "--target", "shop")
    assert (narrowed["errors"], narrowed["unspecified"]) == ([], [])


def test_excluded_code_is_not_unspecified(shop):
    assert unspecified(shop, {"specdrift.toml": 'exclude = ["src/cli.py"]\n'}) == []


def test_a_loose_script_is_not_the_product(repo):
    script = 'parser.add_argument("--{}")\nif __name__ == "__main__":\n    main()\n'
    files = {
        "specs/a.md": SPEC,
        "shop/__init__.py": 'os.environ.get("SHOP_TEST_MODE")\n',
        "shop/till.py": script.format("drawer"),
        "attempts/plot.py": script.format("colour"),
    }
    assert unspecified(repo, files) == ["--drawer"]


def test_a_flag_is_found_though_its_word_is_in_many_files(repo):
    others = {f"a/m{n}.go": "package a\n\nfunc open(file int) {}\n" for n in range(50)}
    source = 'package z\n\nfunc init() { cmd.Flags().String("file", "", "Where to write") }\n'
    repo.commit({"specs/a.md": "- REQ-1: It MUST open `--file`.\n", **others, "z/z.go": source})
    [item] = audit(repo)["requirements"]
    assert statuses(item) == {"--file": "matched"}


def test_the_settings_of_other_programs_are_not_unspecified(repo):
    source = """\
        const port = process.env.SHOP_PORT
        if (!process.env.TRACER_LEVEL) env.TRACER_LEVEL = "all"
        """
    tool = "export default { workers: process.env.RUNNER_WORKERS }\n"
    repo.commit({"specs/a.md": SPEC, "src/app.ts": source, "runner.config.ts": tool})
    assert [offer["name"] for offer in audit(repo)["unspecified"]] == ["SHOP_PORT"]


def test_an_actions_inputs_are_not_unspecified_variables(repo):
    source = 'os.environ["INPUT_TILL"]\nos.environ["SHOP_PORT"]\n'
    files = {"specs/a.md": SPEC, "src/app.py": source}
    assert unspecified(repo, files) == ["INPUT_TILL", "SHOP_PORT"]
    assert unspecified(repo, {"action.yml": "inputs:\n  till: {}\n"}) == ["SHOP_PORT"]


def test_a_test_that_is_not_written_guards_nothing(repo):
    spec = "- FR-001: Rows MUST sort.\n- FR-002: Records MUST be kept.\n"
    test = "# def test_fr_001_sorts():\n#     pass\n# TODO: write a test for FR-002\n"
    repo.commit({"specs/a.md": spec, "tests/test_old.py": test, "app.py": "x = 1\n"})
    assert cited(audit(repo)) == []


def test_a_tag_under_an_unknown_feature_cites_nothing(repo):
    test = "// Feature: billing, Property 2: x\n// Validates: Requirements 1.2\nit('b', () => {})\n"
    repo.commit({".kiro/specs/login/requirements.md": KIRO.format("user"), "a.test.ts": test})
    document = audit(repo)
    assert (cited(document), [tag["text"] for tag in document["stray_tags"]]) == ([], ["1.2"])


def test_names_that_a_spec_or_a_parser_abbreviates_are_known(repo):
    spec = (
        "- REQ-1: It MUST accept `--[no-]cache` and `--no-colour`.\n"
        "- REQ-2: It MUST read `SMTP_{HOST,PORT}`.\n"
    )
    source = (
        'p.add_argument("--colour", action=BooleanOptionalAction)\np.add_argument("--no-cache")\n'
        'os.environ["SMTP_HOST"]\nos.environ["SMTP_USER"]\n'
    )
    assert unspecified(repo, {"specs/a.md": spec, "app.py": source}) == ["SMTP_USER"]
    assert "not_found" not in statuses(by_id(audit(repo))["REQ-1"]).values()


def test_a_large_audit_keeps_each_fact_with_its_requirement(repo):
    lines = "- REQ-{1}: It MUST have `field_{0}_{1}x`.\n"
    specs = {f"specs/{s}.md": "".join(lines.format(s, n) for n in range(1, 111)) for s in "abc"}
    repo.commit({**specs, "src/app.py": "field_c_7x = 1\n"})
    items = audit(repo)["requirements"]
    matched = [(r["spec"]["path"], r["id"]) for r in items if "matched" in statuses(r).values()]
    assert (len(items), matched) == (330, [("specs/c.md", "REQ-7")])


def test_a_command_is_not_named_after_the_flag_before_it(repo):
    source = """\
        use clap::Subcommand;

        #[derive(Subcommand)]
        enum Commands {
            Add {
                #[arg(long = "item")]
                items: Vec<String>,
            },
            Purge,
        }
        """
    repo.commit({"specs/a.md": "- REQ-1: `add` MUST take `--item`.\n", "src/main.rs": source})
    assert [(o["kind"], o["name"]) for o in audit(repo)["unspecified"]] == [("command", "purge")]


def test_a_number_that_recurs_is_credited_to_one_feature_or_none(repo):
    specs = {f".kiro/specs/{n}-desk/requirements.md": KIRO.format(n) for n in ("parcel", "guest")}
    tests = {
        "tests/test_a.py": "# Feature: guest-desk\n# **Validates: Requirements 1.2, 7.7**\n",
        "tests/test_b.py": "# Validates: Requirements 1.1\n",
    }
    repo.commit({**specs, **tests, "a.py": "x = 1\n"})
    document = audit(repo)
    assert cited(document) == [(".kiro/specs/guest-desk/requirements.md", "1.2")]
    strays = [(tag["text"], tag["reason"]) for tag in document["stray_tags"]]
    assert strays == [("7.7", "unknown"), ("1.1", "ambiguous")]


@pytest.mark.parametrize(
    ("spec", "in_code", "in_test"),
    [
        ("r[shop.open]\nThe shop MUST open.\n", "r[impl shop.open]", "r[verify shop.open]"),
        (
            "### Opening\n`dsn~open~1`\n\nThe shop must open.\n\nNeeds: impl, utest\n",
            "[impl->dsn~open~1]",
            "[utest->dsn~open~1]",
        ),
    ],
)
def test_a_tag_says_whether_it_is_code_or_a_test(repo, spec, in_code, in_test):
    lost = in_test.replace("open", "shut")
    source = f"// {in_code}\nfn open() {{}}\n// {in_test}\n// {lost}\n"
    repo.commit({"docs/spec/shop.md": spec, "src/lib.rs": source})
    document = audit(repo)
    [item] = document["requirements"]
    assert [test["line"] for test in item["tests"]] == [3]
    assert item["code"][0] == {"path": "src/lib.rs", "line": 1, "end_line": 1}
    assert [tag["location"]["line"] for tag in document["stray_tags"]] == [4]


def test_markdown_keeps_a_spec_as_text(repo):
    spec = '- REQ-1: It MUST print "Hello | wide world, 1 < 2".\n'
    repo.commit({"specs/a.md": spec, "a.py": 'print("Hello | wide world, 1 < 2")\n'})
    page = repo.specdrift("coverage", "--format", "markdown").stdout
    assert "1 of 1 requirement guarded" in page
    assert r"\| wide world" in page
    assert "1 < 2" not in page


def test_init_ends_with_the_summary(shop):
    ending = shop.specdrift("init", "--yes", "--no-hook").stdout.rpartition("Today")[2]
    assert "3 of 5 requirements guarded (60%)" in ending
    assert "1 contradicted, 1 not found" in ending


def test_init_leaves_a_large_repository_to_coverage(shop):
    shop.commit({f"src/table{n}.py": "# padding\n" * 70_000 for n in range(3)})
    ending = shop.specdrift("init", "--yes", "--no-hook").stdout.splitlines()[-1]
    assert ending.startswith("`specdrift coverage` shows what is guarded today.")


def test_a_full_check_counts_the_facts_that_it_could_not_find(repo):
    repo.commit({**FILES, "src/auth.py": "SESSION_IDLE_SECONDS = 1800\nMAX_RETRIES = 5\n"})
    assert "checked, 1 not found" in repo.specdrift("check").stdout.splitlines()[-1]


def test_a_name_in_another_style_or_outside_the_product_is_not_unspecified(repo):
    flags = ("--only-if", "--log-rotation", "--log-colour", "--level")
    files = {
        "specs/a.md": "- REQ-1: With `only_if`, log rotation MUST keep the level.\n",
        "app.py": "import argparse\n" + "".join(f'parser.add_argument("{f}")\n' for f in flags),
        "archive/app.py": 'import os\nos.environ["OLD_HOME"]\n',
        "pkg/integrationTesting/db.go": 'package db\nvar v = os.Getenv("DB_VERSION")\n',
    }
    assert unspecified(repo, files) == ["--log-colour", "--level"]


@pytest.mark.parametrize("path", [".specdrift/canaries/shop.json", "probes/REQ-3.patch"])
def test_a_canary_or_a_probe_is_not_the_code(repo, path):
    repo.commit(FILES | {path: json.dumps({"state": SPEC})})
    assert statuses(by_id(audit(repo))["REQ-3"]) == {"SHOP_ARCHIVE": "not_found"}


def test_one_masked_secret_does_not_match_another(repo):
    spec = f"- REQ-1: It MUST send `ghp_{'a1B2' * 9}`.\n"
    repo.commit({"specs/a.md": spec, "app.py": f'other = "ghp_{"c3D4" * 9}"\n'})
    [item] = audit(repo)["requirements"]
    assert (item["guard"], item["facts"], item["unconfirmed"]) == ("nothing", [], [])


def test_a_features_own_contract_is_not_the_code(repo):
    files = {
        "specs/001-refunds/spec.md": "- **FR-001**: It MUST serve `GET /api/refunds`.\n",
        "specs/001-refunds/contracts/api.yaml": "paths:\n  /api/refunds:\n    get: {}\n",
        "app.py": '@app.get("/api/orders")\ndef orders():\n    return []\n',
    }
    repo.commit(files)
    [item] = audit(repo)["requirements"]
    assert (item["guard"], statuses(item)["/api/refunds"]) == ("nothing", "not_found")


@pytest.mark.parametrize(
    ("path", "idle"),
    [
        ("test_a.py", '# def test_a():\n#     """FR-001"""\n#     assert 1\n'),
        ("test_a.py", '@pytest.mark.skip\n@slow\ndef test_a():\n    a()\n\n    """FR-001"""\n'),
        ("test_a.py", "# FR-001\n@unittest.skip('later')\ndef test_a(): ...\n"),
        ("a.test.ts", "// FR-001\nit.skip('sorts', () => {\n  a()\n})\n"),
        ("a.test.ts", "describe.skip('rows', () => {\n  it('FR-001', a)\n})\n"),
        ("a.test.ts", "xit('FR-001', a)\n"),
        ("ATest.java", "@Test\n@Disabled\nvoid sorts() {\n  // FR-001\n}\n"),
    ],
)
def test_a_test_that_never_runs_guards_nothing(repo, path, idle):
    spec = "- FR-001: Rows MUST sort.\n- FR-002: Records MUST be kept.\n"
    running = '@pytest.mark.skipif(WINDOWS)\ndef test_b():\n    """FR-002"""\n'
    running = running if path.endswith(".py") else "it('FR-002', b)\n"
    repo.commit({"specs/a.md": spec, f"tests/{path}": f"{idle}\n{running}", "app.py": "x = 1\n"})
    assert cited(audit(repo)) == [("specs/a.md", "FR-002")]
