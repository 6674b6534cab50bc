"""`specdrift coverage`: what guards each requirement, and what no spec mentions."""

import json
import shutil

import jsonschema
import pytest

SPEC = """\
- REQ-1: An idle session MUST expire after 30 minutes.
- REQ-2: `MAX_RETRIES` MUST be 5.
- REQ-3: The export MUST accept `--archive-all`.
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
    assert statuses(items["REQ-3"]) == {"--archive-all": "not_found"}
    guards = [item["guard"] for item in items.values()]
    assert guards == ["fact", "fact", "nothing", "test", "nothing"]
    assert [o["name"] for o in document["unspecified"]] == ["--turbo-mode", "SHOP_HOME"]
    assert [(t["text"], t["reason"]) for t in document["stray_tags"]] == [("REQ-99", "unknown")]
    jsonschema.validate(document, json.loads(shop.specdrift("schema", "coverage").stdout))


def test_a_warm_run_says_the_same_and_sees_an_edit(shop):
    assert audit(shop) == audit(shop)
    shop.write({"tests/test_parcels.py": "def test_req_5_weighs():\n    pass\n"})
    shop.replace("src/cli.py", "--turbo-mode", "--archive-all")
    items = by_id(audit(shop))
    assert items["REQ-5"]["guard"] == "test"
    assert statuses(items["REQ-3"]) == {"--archive-all": "matched"}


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
    assert statuses(item) == {"Welcome to the shop": "not_found"}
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


PRODUCT = {
    "src/app.py": """\
        ENV_PREFIX = "SHOP_"
        router = Router(prefix="/api")
        db = {"host": None}

        @router.get("/orders")
        def orders(name):
            raise Error("Cannot load the order: " + f"{name} has no valid basket")
        """,
    "src/args.rs": "struct Args {\n    #[facet(args::named)]\n    pub in_store: bool,\n}\n",
    "tests/test_app.py": 'def test_it():\n    assert run("sample_tenant") != "--old-style"\n',
    "openspec/changes/archive/2026-01-02-faster-checkout/proposal.md": "Faster.\n",
}


def missing(repo, spec):
    repo.commit({**PRODUCT, "specs/a.md": spec})
    facts = [fact for item in audit(repo)["requirements"] for fact in item["facts"]]
    return [fact["text"] for fact in facts if fact["status"] == "not_found"]


def test_a_promise_that_the_code_lacks_is_not_found(repo):
    promises = {
        "--old-style": "It MUST accept `--old-style`.",
        "SHOP_CACHE_FOLDER": "It MUST read `SHOP_CACHE_FOLDER`.",
        "/api/refunds": "It MUST serve `GET /api/refunds`.",
        "refund_total": "The receipt MUST have `refund_total: int`.",
        "OrderLocked": "It MUST raise `OrderLocked(order)`.",
        "Your basket is empty": 'It MUST print "Your basket is empty".',
        "45 seconds": "A payment MUST time out after 45 seconds.",
        "429": "A busy till MUST answer with HTTP 429.",
        "src/tills.py": "Tills MUST be defined in `src/tills.py`.",
        "till_number": "Each receipt MUST include a till_number column.",
        "open-drawer": "It MUST have the command `open-drawer`.",
        "Codes must have 8 digits": 'It MUST print "Codes must have 8 digits".',
        "no such till": 'For an unknown till it MUST print "no such till".',
        "TILL_WEBHOOK": "The address MUST be configurable via `TILL_WEBHOOK`.",
        "drawerCount": "The `drawerCount` field MUST be positive.",
        "till.float_amount": "It MUST read the key `till.float_amount`.",
        "64": "The size of a batch MUST default to 64.",
        "80 characters": "A label MUST NOT exceed 80 characters.",
        "--dry-count": "It MUST accept `--dry-count` or nothing.",
        "Open a till first": 'If no till is open, it MUST print "Open a till first".',
    }
    spec = "".join(f"- REQ-{n}: {text}\n" for n, text in enumerate(promises.values(), 1))
    assert missing(repo, spec) == list(promises)


def test_what_a_spec_only_mentions_is_not_missing(repo):
    mentions = [
        "It MUST read `SHOP_DB_HOST`.",
        'It MUST print "Cannot load the order… has no valid basket".',
        'It MUST print "Cannot load the order: green_tea has no valid basket".',
        'It MUST show "Cannot load the order 17".',
        "It MUST behave as `faster-checkout` describes.",
        'It MUST meet the "Display of empty baskets" requirement.',
        "It MUST catch `yaml.ScannerError`.",
        "It MUST bill `sample_tenant` monthly.",
        "It MUST stop once `left_total > right_total`.",
        "Keys MUST be in `snake_case`.",
        "The page MUST fit a width of at most 480px.",
        "An unknown method MUST give HTTP 405.",
        "The README MUST explain `--fast-lane`.",
        "It MUST consult `/etc/os-release`.",
        "THE Checkout_System SHALL greet a visitor.",
        "It MUST follow the rules of ParcelService.",
        'It MUST show "Week 3 of 12 has ended".',
        'It MUST show the breadcrumb "Admin > Tills > Settings".',
        "It MUST follow the scale (--spacing-small and so on).",
        "It MUST round the total as [1.6](#1.6) says.",
        "It MUST use `select_related` and `prefetch_related` for lists.",
        "It MUST offer `zsh-completion` too.",
        "It MUST skip empty rows. This matches the `skip_blank` of other tools.",
        "It MUST load its rates from `rate-tables/data/rates.csv`.",
        "El sistema DEBE marcar la entrada como oferta_pendiente cuando hay una plaza libre.",
        "In a future release it MUST accept `--fast-lane`.",
        "A queue has the attributes queue_depth and pool_size.",
        "The tsconfig MUST enable `noImplicitAny`.",
        "The price MUST be `cost * unit_weight`, where `unit_weight` is in grams.",
        "It MUST answer within 500 ms for up to 10,000 orders.",
        "THE welcome_banner SHALL fade in slowly.",
        "`shelf_code` MUST be unique.",
        "THE `Till_Upload_System` SHALL accept a scan.",
        '"Usage is tracked somehow" must say how often.',
        "`src/old_tills.py` SHALL become a package.",
        "It MUST give the same rows as the current `load_all_rows` function.",
        "It MUST skip the rows that libcsv's `csv_fini` skips.",
        "It MUST parse the size (from the plan's `memorySize`), defaulting to a small one.",
        "レジは SHALL `OrdersPerTill` ではなく待ち時間を表示する。",
        "It MUST skip empty rows. libcsv drops them in `csv_push` too.",
        "It MUST raise a `TillError` or `ValueError`.",
        "The job MUST run nightly, and `NIGHT_TIMES` is retired.",
        "It MUST accept `--in-store`.",
        "It MUST exit when the child_process ends.",
        'It MUST show an inline "name already in use" message.',
        'The panel MUST either be hidden or display "Nothing to show here".',
        'It MUST rename the label "Close the till now" to something shorter.',
        "It MUST save its report as `src/last-run/report.json`.",
    ]
    spec = "".join(f"- REQ-{n}: {text}\n" for n, text in enumerate(mentions, 1))
    assert missing(repo, spec) == []


def test_a_name_made_from_a_sample_and_a_cited_title_are_not_missing(repo):
    spec = """\
        ## Requirements

        ### Requirement: Empty basket behaviour
        The system SHALL wait.

        ### Requirement: Parameters
        The system SHALL show "Empty basket behaviour" at the end.

        #### Scenario: A header
        - **WHEN** the header is `X-Trace-Level`
        - **THEN** the parameter is `xTraceLevel`
        - **AND** it SHALL have `is_header`
        """
    assert missing(repo, spec) == ["is_header"]


def test_a_list_is_promised_only_if_a_must_introduces_it(repo):
    spec = """\
        ## Requirements

        ### Requirement: Receipts
        A receipt SHALL have these fields:
        - `till_number`: where it was printed

        Other shops also print these:
        - `loyalty_points`: what was earned
        """
    assert missing(repo, spec) == ["till_number"]


def test_a_scenario_s_outcome_promises_its_messages_and_routes(repo):
    spec = """\
        ## Requirements

        ### Requirement: Refunds
        The system SHALL refund an order.

        #### Scenario: A late refund
        - **WHEN** a clerk asks too late
        - **THEN** the page shows "This order can no longer be refunded"
        - **AND** it calls `POST /api/appeals`
        - **AND** the clerk is `late_clerk`
        """
    assert missing(repo, spec) == ["This order can no longer be refunded", "/api/appeals"]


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


def test_set_up_is_known_in_other_languages(repo):
    spec = """\
        ## Requirements

        ### Requirement: 结账
        系统 SHALL 计算总价。

        #### Scenario: 会员结账
        - **当** 顾客是 `gold_member`
        - **那么** 必须返回 `discount_total`
        """
    assert missing(repo, spec) == ["discount_total"]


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
