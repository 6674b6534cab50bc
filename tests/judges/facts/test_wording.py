"""Money, ranges, defaults and prohibitions, however a spec words them."""

import pytest

from specdrift.judges.facts.stated.reader import read_requirement

SHIPPING = "Shipping MUST be free for orders over {}."
DOLLARS, CENTS = "FREE_SHIPPING_OVER = 50.00", "FREE_SHIPPING_OVER_CENTS = 5000"


@pytest.mark.parametrize(
    "price",
    ["$50.00", "US$ 50", "€50", "50,00 €", "£50", "50$", "50 euros", "USD 50", "5000 cents"],
)
def test_money_is_the_same_in_cents(bench, price):
    spec = SHIPPING.format(price)
    assert bench.edit(spec, "shop.py", DOLLARS, DOLLARS, CENTS).is_quiet()
    assert bench.edit(spec, "shop.py", CENTS, CENTS, DOLLARS).passes()
    assert bench.edit(spec, "shop.py", DOLLARS, "50", "60").blames(1)
    assert bench.edit(spec, "shop.py", CENTS, "50", "60").blames(1)


@pytest.mark.parametrize("new", ["FREE_SHIPPING_OVER = 5000", CENTS.replace("50", "60")])
def test_another_sum_blocks(bench, new):
    assert bench.edit(SHIPPING.format("$50.00"), "shop.py", DOLLARS, DOLLARS, new).blames(1)


@pytest.mark.parametrize(
    ("code", "blamed"),
    [("MAX_REFUND = 60", [1]), ("MAX_REFUND_CENTS = 6000", [1]), ("MAX_REFUND_CENTS = 5000", [])],
)
def test_a_full_run_compares_money(bench, code, blamed):
    assert bench.full("A refund MUST NOT exceed $50.", {"a.py": code}).blamed == blamed


def test_a_currency_in_a_name_need_not_be_its_unit(bench):
    spec = "The USD rate MUST be cached for 30 seconds."
    assert bench.edit(spec, "a.py", "USD_RATE_CACHE_TTL = 30", "30", "60").blames(1)


RETENTION = "LOG_RETENTION_DAYS = 90"
KEPT = "Logs MUST be kept for {}."


@pytest.mark.parametrize(
    ("spec", "inside", "outside"),
    [
        (KEPT.format("a minimum of 90 days"), "365", "30"),
        (KEPT.format("no less than 90 days"), "365", "30"),
        (KEPT.format(">= 90 days"), "365", "30"),
        (KEPT.format("90 days or longer"), "365", "30"),
        ("It MUST store logs with at least 90 days of retention.", "365", "30"),
        (KEPT.format("at least 90 days and MUST be signed"), "365", "30"),
        ("Logs are kept for at least 90 days.", "365", "30"),
        ("日志至少保留 90 天。", "365", "30"),
        ("日志保留不少于 90 天。", "365", "30"),
        ("ログは90日以上保持する。", "365", "30"),
        ("Logs MÜSSEN mindestens 90 Tage aufbewahrt werden.", "365", "30"),
        ("Los logs DEBEN conservarse al menos 90 días.", "365", "30"),
        (KEPT.format("a maximum of 90 days"), "30", "365"),
        (KEPT.format("no more than 90 days"), "30", "365"),
        ("Logs MUST NOT be kept for more than 90 days.", "30", "365"),
        ("Log retention MUST NOT exceed 90 days.", "30", "365"),
        ("日志保留不得超过 90 天。", "30", "365"),
    ],
)
def test_any_value_in_a_range_passes(bench, spec, inside, outside):
    assert bench.edit(spec, "a.py", RETENTION, "90", inside).passes()
    assert bench.edit(spec, "a.py", RETENTION, "90", outside).blames(1)


@pytest.mark.parametrize(
    "spec",
    [
        KEPT.format("up to 90 days"),
        "Logs older than 90 days MUST be deleted.",
        "It MUST delete logs older than 90 days.",
        "It MUST delete logs that are at least 90 days old.",
        "Logs at least 90 days old MUST be deleted.",
        "If a log is 90 days or more, it MUST be deleted.",
        "The minimum retention is 90 days.",
        "ログが90日以上の場合、削除する。",
    ],
)
@pytest.mark.parametrize("new", ["30", "365"])
def test_a_condition_or_a_promise_is_no_range(bench, spec, new):
    assert bench.edit(spec, "a.py", RETENTION, "90", new).blames(1)


TABLE = "# Spec\n\n## Requirements\n\n| Setting | {} |\n|---|---|---|\n| {} |\n"


@pytest.mark.parametrize(
    "spec",
    [
        "The page size defaults to 25.",
        "`page_size` 默认为 25。",
        "`page_size` のデフォルトは 25 とする。",
        "`page_size` ist standardmäßig 25.",
        "Der Standardwert von `page_size` ist 25.",
        "`page_size` es 25 por defecto.",
        TABLE.format("Type | Default", "`page_size` | int | 25"),
        TABLE.format("Maximum | **Default value**", "`page_size` | 100 | `25`"),
        TABLE.format("默认值 | 说明", "`page_size` | 25 | 每页条数"),
        TABLE.format("Default | Notes", "Page size | 25 | For every list"),
    ],
)
@pytest.mark.parametrize(
    "code", ["DEFAULT_PAGE_SIZE = {}\n", "class Settings(BaseSettings):\n    page_size: int = {}\n"]
)
def test_a_full_run_finds_a_wrong_default(bench, spec, code):
    assert bench.full(spec, {"a.py": code.format(50)}).blamed == [1]
    assert not bench.full(spec, {"a.py": code.format(25)})


@pytest.mark.parametrize(
    "spec",
    [
        TABLE.format("Default | Maximum", "`page_size` | none | 25"),
        TABLE.format("Default | Notes", "`page_size` | a third of 75 | For every list"),
        TABLE.format("Type | Pages shown by default", "`page_size` | int | 25"),
        "The page defaults to 1.",
    ],
)
def test_another_number_is_not_the_default(bench, spec):
    assert not bench.full(spec, {"a.py": "DEFAULT_PAGE_SIZE = 50\nPAGE_SIZE = 50\n"}).blocking


USER = "class UserResponse(BaseModel):\n    id: int\n    password_hash: str\n"
HASH = "    password_hash: str\n"


@pytest.mark.parametrize(
    "spec",
    [
        "The `password_hash` field MUST NOT be returned.",
        "`password_hash` MUST NOT be included in `UserResponse`.",
        "`password_hash` (a digest) MUST NOT be serialised.",
        "`password_hash` and `salt` MUST never appear in a response.",
        "If a user is fetched, `password_hash` MUST NOT be sent.",
        "`GET /users` MUST NOT leak `salt`, `password_hash` or `pin`.",
        "A user response MUST NOT disclose secrets, tokens or the `password_hash`.",
        "A user response never carries `password_hash`.",
        "No user response may contain `password_hash`.",
        "A user response MUST NOT serialise password_hash.",
        "### REQ-1: Users\n\nA user response MUST NOT have:\n\n- `salt`\n- `password_hash`\n",
        "系统禁止使用 `password_hash` 字段。",
        "`password_hash` 不得出现在 `UserResponse` 中。",
        "`password_hash` を `UserResponse` で使用してはならない。",
        "用户响应不包含 `password_hash`。",
        "用户响应 MUST 不包含 `password_hash`。",
        "用户接口不会返回 `password_hash`。",
        "ユーザーの応答は `password_hash` を返さない。",
        "Die Antwort darf kein `password_hash` enthalten.",
        "Das System DARF `password_hash` NICHT verwenden.",
        "El sistema NO DEBE usar `password_hash`.",
        "`password_hash` NO DEBE devolverse en `UserResponse`.",
    ],
)
def test_what_is_forbidden_may_go(bench, spec):
    assert bench.edit(spec, "a.py", USER, HASH, "").is_quiet()


@pytest.mark.parametrize(
    ("spec", "stated"),
    [
        ("`timeout` MUST NOT exceed 30.", ["timeout", "30"]),
        ("`title` MUST NOT be empty.", ["title"]),
        ("`title` MUST NOT be removed.", ["title"]),
        ("`title` MUST NOT be changed.", ["title"]),
        ("`title` MUST NOT be longer than `max_title`.", ["title", "max_title"]),
        ("`--force` MUST NOT delete `notes.db`.", ["--force", "notes.db"]),
        ("`--quiet` MUST NOT print `banner`.", ["--quiet"]),
        ("`salt` MUST NOT be sent to `audit_log`.", ["audit_log"]),
        ("It MUST NOT put `salt` in `audit_log`.", ["audit_log"]),
        ("Secrets MUST NOT appear in `audit_log`.", ["audit_log"]),
        ("It MUST use a bar (never redrawn) or `plain`.", ["plain"]),
        ("`--all` MUST NOT be used with `--one`.", ["--all", "--one"]),
        ("It MUST NOT prompt when `--yes` is given.", ["--yes"]),
        ("It MUST NOT crash, and MUST print `failed`.", ["failed"]),
        ("It MUST NOT crash and returns `failed`.", ["failed"]),
        ("It MUST NOT contain more than 5 tags.", ["5"]),
        ("It MUST NOT return 500.", []),
        ("`token` MUST be stored and MUST NOT be logged.", ["token"]),
        ("Users with the role `guest` MUST NOT be listed.", ["guest"]),
        ("If it does not have `token`, it MUST stop.", ["token"]),
        ("`title` 不得为空。", ["title"]),
        ("`--quiet` 不得输出 `banner`。", ["--quiet"]),
        ("如果不传 `--yes`，系统必须询问。", ["--yes"]),
        ("标题必须不同于 `slug`。", ["slug"]),
        ("保存不修改 `title`。", ["title"]),
        ("`--yes` を付けない場合は確認する。", ["--yes"]),
        ("`title` を変更してはならない。", ["title"]),
        ("`title` DARF NICHT leer sein.", ["title"]),
        ("`title` NO DEBE estar vacío.", ["title"]),
    ],
)
def test_what_a_prohibition_needs_is_still_stated(bench, spec, stated):
    [requirement] = bench.requirements(spec)
    facts = read_requirement(requirement).facts
    written = [fact.written for fact in facts if fact.kind != "relation" and not fact.prose]
    assert list(dict.fromkeys(written)) == stated


@pytest.mark.parametrize("note", ["(default: `omit`)", "(defaults to `omit`)", "(default `omit`)"])
def test_a_default_in_brackets_is_none_of_the_choices_before_it(bench, note):
    (requirement,) = bench.requirements(f"`skip` MUST be `omit`, `on` or `back` {note}.")
    facts = read_requirement(requirement).facts
    assert {fact.text for fact in facts if fact.role == "default"} == {"omit"}


def test_a_masked_secret_is_no_stated_value(bench):
    spec = "`aws_region` MUST default to `MASKED_SECRET`."
    assert not bench.full(spec, {"a.py": 'AWS_REGION = "us-east-1"\n'})
