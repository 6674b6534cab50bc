"""Money, ranges, defaults and prohibitions, however a spec words them."""

import pytest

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
