"""A fact is "not found" only where the repository shows that its code should have it."""

import json

import pytest

PRODUCT = {
    "src/app.py": """\
        ENV_PREFIX = "SHOP_"
        router = Router(prefix="/api")
        db = {"host": None}
        TILL_PORT = 8400
        IDLE_SECONDS = 90
        PAYMENT_RETRIES = 7
        receipt = {"order_total": 0, "order_date": None}
        print("Welcome to the shop", "Come again soon")
        parser.add_argument("--dry-run")
        parser.add_argument("--till-id")

        @router.get("/orders")
        def orders(name):
            raise Error("Cannot load the order: " + f"{name} has no valid basket")
        """,
    "src/args.rs": "struct Args {\n    #[facet(args::named)]\n    pub in_store: bool,\n}\n",
    "tests/test_app.py": 'def test_it():\n    assert run("sample_tenant") != "--old-style"\n',
    "openspec/changes/archive/2026-01-02-faster-checkout/proposal.md": "Faster.\n",
}


def audit(repo):
    return json.loads(repo.specdrift("coverage", "--json").stdout)


def signs(document):
    facts = (fact for item in document["requirements"] for fact in item["facts"])
    return {fact["text"]: fact["sign"] for fact in facts if fact["status"] == "not_found"}


def unconfirmed(document):
    return [fact["text"] for item in document["requirements"] for fact in item["unconfirmed"]]


def numbered(*sentences):
    return "".join(f"- REQ-{n}: {text}\n" for n, text in enumerate(sentences, 1))


def missing(repo, spec):
    repo.commit({**PRODUCT, "specs/a.md": spec})
    return list(signs(audit(repo)))


def test_one_of_a_family_that_the_code_has_is_not_found(repo):
    ours = {
        "TILL_WEBHOOK": "The address MUST be configurable via `TILL_WEBHOOK`.",
        "/api/refunds": "It MUST serve `GET /api/refunds`.",
        "src/tills.py": "Tills MUST be defined in `src/tills.py`.",
    }
    others = {
        "PROXY_TUNNEL": "It MUST honour `PROXY_TUNNEL`.",
        "/oauth/token": "It MUST call `POST /oauth/token`.",
    }
    repo.commit({**PRODUCT, "specs/a.md": numbered(*ours.values(), *others.values())})
    document = audit(repo)
    assert signs(document) == dict.fromkeys(ours, "family")
    assert unconfirmed(document) == list(others)


@pytest.mark.parametrize(
    ("text", "promise", "neighbours"),
    [
        ("--old-style", "It MUST accept `{}`.", "It MUST accept `--dry-run` and `--till-id`."),
        (
            "Open a till first",
            'If no till is open, it MUST print "{}".',
            'It MUST print "Welcome to the shop" and then print "Come again soon".',
        ),
        (
            "45 seconds",
            "A refund MUST time out after {}.",
            "An idle till MUST lock after 90 seconds. A payment MUST get at most 7 retries.",
        ),
    ],
)
def test_the_spec_s_other_facts_of_a_kind_speak_for_one(repo, text, promise, neighbours):
    promise = promise.format(text)
    repo.commit({**PRODUCT, "specs/a.md": numbered(promise), "specs/b.md": numbered(neighbours)})
    document = audit(repo)
    assert (signs(document), unconfirmed(document)) == ({}, [text])
    repo.write({"specs/a.md": numbered(promise, neighbours)})
    assert signs(audit(repo)) == {text: "neighbours"}


def test_a_list_is_promised_only_if_a_must_introduces_it(repo):
    spec = """\
        ## Requirements

        ### Requirement: Receipts
        A till SHALL read these variables:
        - `TILL_NUMBER`: which it is

        Other shops also read these:
        - `TILL_COLOUR`: how it looks
        """
    assert missing(repo, spec) == ["TILL_NUMBER"]


def test_names_beside_a_name_are_no_sign(repo):
    spec = numbered("It MUST sort by `order_total` and `order_date`, with `select_related`.")
    repo.commit({**PRODUCT, "specs/a.md": spec})
    document = audit(repo)
    assert (signs(document), unconfirmed(document)) == ({}, ["select_related"])


def test_a_scenario_s_outcome_promises_its_messages_and_routes(repo):
    spec = """\
        ## Requirements

        ### Requirement: Empty basket behaviour
        The system SHALL show "Welcome to the shop" and show "Come again soon".

        ### Requirement: Refunds
        The system SHALL show "Empty basket behaviour" at the end.

        #### Scenario: A late refund
        - **WHEN** a clerk asks too late
        - **THEN** the page shows "This order can no longer be refunded"
        - **AND** it calls `POST /api/appeals`
        - **AND** the clerk is `late_clerk`
        - **AND** the page shows "Your order is 12 days old"
        """
    assert missing(repo, spec) == ["This order can no longer be refunded", "/api/appeals"]


def test_set_up_is_known_in_other_languages(repo):
    spec = """\
        ## Requirements

        ### Requirement: 结账
        系统 SHALL 计算总价。

        #### Scenario: 会员结账
        - **当** 顾客是 `TILL_MEMBER`
        - **那么** 必须返回 `TILL_DISCOUNT`
        """
    assert missing(repo, spec) == ["TILL_DISCOUNT"]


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


def test_a_message_is_there_without_its_accents(repo):
    spec = numbered('It MUST print "Caixa já está aberto".')
    repo.commit({"src/a.py": 'print("Caixa ja esta aberto")\n', "specs/a.md": spec})
    assert unconfirmed(audit(repo)) == []


def test_every_report_counts_what_is_unconfirmed(repo):
    repo.commit({**PRODUCT, "specs/a.md": numbered("It MUST raise `OrderLocked`.")})
    for flags in (["--verbose"], ["--format", "markdown"], ["--format", "html"]):
        report = repo.specdrift("coverage", *flags).stdout
        assert "lacks 1 unconfirmed fact" in report
        assert report.count("OrderLocked") > 1 or "unconfirmed: OrderLocked" in report


BEFORE = "def weigh():\n    return gross_weight\n"
AFTER = "def weigh():\n    return mass\n"
WEIGHS = numbered("A parcel's `gross_weight` is printed on its label.")
FORBIDS = "It MUST NOT have `gross_weight`. To be sure, run `grep gross_weight src`."


@pytest.fixture
def renamed(repo):
    repo.commit({"specs/a.md": WEIGHS, "src/parcel scale.py": BEFORE})
    repo.commit({"src/parcel scale.py": AFTER})
    repo.commit({"src/other.py": "x = 1\n"})
    return repo


def test_what_a_commit_took_from_the_code_is_not_found(renamed):
    assert signs(audit(renamed)) == {"gross_weight": "removed"}
    commit = renamed.git("rev-parse", "HEAD^")[:7]
    assert f"left src/parcel scale.py in {commit}" in renamed.specdrift("coverage").stdout


def test_a_comment_does_not_keep_a_removed_name_but_a_test_does(renamed):
    renamed.write({"src/other.py": "# gross_weight\n"})
    assert signs(audit(renamed)) == {"gross_weight": "removed"}
    renamed.write({"tests/test_a.py": "assert scale.grossWeight\n"})
    assert signs(audit(renamed)) == {}


def test_code_that_became_a_dependency_is_not_missing(repo):
    repo.commit({"specs/a.md": WEIGHS, "src/parcel_scales/a.py": BEFORE, "src/b.py": AFTER})
    repo.git("rm", "-rq", "src/parcel_scales")
    repo.commit({"src/b.py": "x = 1\n"})
    assert signs(audit(repo)) == {"gross_weight": "removed"}
    repo.write({"requirements.txt": "parcel-scales==1.0\n"})
    assert signs(audit(repo)) == {}


def test_a_line_that_came_with_the_removal_outweighs_other_signs(repo):
    repo.commit({"src/a.py": "TILL_PORT = 1\nTILL_HOST = 2\n"})
    spec = numbered("The installer MUST turn `TILL_HOST` into an address.")
    repo.commit({"specs/a.md": spec, "src/a.py": "TILL_PORT = 1\n"})
    document = audit(repo)
    assert (signs(document), unconfirmed(document)) == ({}, ["TILL_HOST"])


def test_a_removed_call_in_a_scenario_s_set_up_is_not_found(repo):
    spec = """\
        ## Requirements

        ### Requirement: Weighing
        The system SHALL weigh a parcel.

        #### Scenario: A heavy parcel
        - **WHEN** `tare_scale(parcel)` is called
        - **THEN** it waits
        """
    repo.commit({"specs/a.md": spec, "src/a.py": "def tare_scale(p): ...\n"})
    repo.commit({"src/a.py": AFTER})
    assert list(signs(audit(repo)).values()) == ["removed"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"src/a.py": BEFORE}, {"specs/a.md": WEIGHS}),
        ({"src/a.py": "# gross_weight\n", "specs/a.md": WEIGHS}, {}),
        ({"tests/a.py": BEFORE, "specs/a.md": WEIGHS}, {"tests/a.py": AFTER}),
        ({"src/a.py": BEFORE, "specs/a.md": numbered("It MUST remove `gross_weight`.")}, {}),
        ({"src/a.py": BEFORE, "specs/a.md": numbered("The old `gross_weight` MUST go.")}, {}),
        ({"src/a.py": BEFORE, "specs/a.md": numbered(FORBIDS)}, {}),
        ({"src/a.py": "x = 'The_Scale'\n", "specs/a.md": numbered("It MUST ask The_Scale.")}, {}),
        ({"src/a.py": BEFORE, "specs/a.md": numbered("It MUST call `weigh(gross_weight)`.")}, {}),
    ],
)
def test_a_removal_that_was_meant_or_was_not_of_the_product_is_no_sign(repo, first, second):
    repo.commit(first)
    repo.commit({"src/a.py": AFTER, **second})
    assert signs(audit(repo)) == {}


def test_a_merge_counts_as_one_change(repo):
    repo.commit({"specs/a.md": WEIGHS, "src/a.py": BEFORE})
    repo.git("checkout", "-qb", "side")
    repo.commit({"src/a.py": AFTER})
    repo.git("checkout", "-q", "-")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "side")
    assert f"in {repo.git('rev-parse', 'HEAD')[:7]}" in repo.specdrift("coverage").stdout


def test_a_removal_is_a_sign_once_it_is_committed(repo):
    repo.commit({"specs/a.md": WEIGHS, "src/a.py": BEFORE})
    repo.write({"src/a.py": AFTER})
    assert unconfirmed(audit(repo)) == ["gross_weight"]
    repo.git("add", "-A")
    audit(repo)
    repo.git("commit", "-qm", "Rename")
    assert signs(audit(repo)) == {"gross_weight": "removed"}


def test_a_shallow_clone_says_so_until_it_is_deepened(renamed):
    shallow = renamed.root / ".git" / "shallow"
    shallow.write_text(renamed.git("rev-parse", "HEAD").strip() + "\n")
    document = audit(renamed)
    assert (signs(document), unconfirmed(document)) == ({}, ["gross_weight"])
    assert "lacks some of its history" in document["warnings"][0]
    shallow.unlink()
    document = audit(renamed)
    assert (signs(document), document["warnings"]) == ({"gross_weight": "removed"}, [])


def test_a_partial_clone_s_history_is_not_read(renamed):
    renamed.git("config", "remote.origin.promisor", "true")
    document = audit(renamed)
    assert signs(document) == {}
    assert "lacks some of its history" in document["warnings"][0]
