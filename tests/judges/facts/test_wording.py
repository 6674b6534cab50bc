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
    assert bench.edit(spec, "shop.py", CENTS, CENTS, DOLLARS).is_quiet()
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
