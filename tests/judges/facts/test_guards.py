"""The shapes that a deleted check takes, and the deletions that only look like one."""

from textwrap import dedent

import pytest

REVOKED = "A revoked coupon MUST be refused."


def function(body):
    return f"def order(cart):\n    {body}\n    charge(cart)\n"


@pytest.mark.parametrize(
    ("spec", "path", "code", "swaps"),
    [
        (
            "Archived notes MUST be excluded from the export.",
            "A.cs",
            "class A {\n  void Export() {\n    var xs = all\n      .Where(note => !note.Archived)\n"
            "      .ToList();\n  }\n}\n",
            ("      .Where(note => !note.Archived)\n", ""),
        ),
        (
            "Only a loyal customer MUST get the discount.",
            "a.swift",
            "func price() {\n  if isLoyalCustomer(buyer), isOpen(shop) {\n    discount()\n  }\n}\n",
            ("isLoyalCustomer(buyer), ", ""),
        ),
        (
            "A loyal customer MUST get the discount.",
            "a.py",
            function("if buyer.is_loyal_customer:\n        discount()"),
            ("buyer.is_loyal_customer", "False"),
        ),
        (
            "A template with an unknown variable MUST fail to render.",
            "template.py",
            "def render(text):\n    return fill(text, strict_variables=True)\n",
            (", strict_variables=True", ""),
        ),
        (
            "Deleting a note MUST require authentication.",
            "a.js",
            'function routes() {\n  app.delete("/notes/:id", requireAuth, remove);\n}\n',
            ("requireAuth, ", ""),
        ),
        (
            REVOKED,
            "a.py",
            function('if coupon.revoked:\n        raise Refused("revoked coupon")'),
            ('raise Refused("revoked coupon")', 'logger.warning("revoked coupon")'),
        ),
        (
            "An unknown coupon MUST be refused.",
            "A.java",
            "class A {\n  void order() {\n"
            "    var c = find(id).orElseThrow(UnknownCoupon::new);\n  }\n}\n",
            ("orElseThrow(UnknownCoupon::new)", "orElse(null)"),
        ),
        (
            "- **REQ-CART-07**: Markup MUST be stripped.\n- **REQ-CART-08**: It MUST total.\n",
            "a.py",
            function("# REQ-CART-07\n    cart = plain(cart)"),
            ("    # REQ-CART-07\n    cart = plain(cart)\n", ""),
        ),
        (
            "Only the admin role MUST be able to delete a user.",
            "a.ts",
            "class Users {\n  @Roles(Role.Admin)\n  deleteUser(id) {\n    drop(id);\n  }\n}\n",
            ("  @Roles(Role.Admin)\n", ""),
        ),
        (
            "Deleting an order MUST require authentication.",
            "a.py",
            "def delete_order(id, user=Depends(require_auth)):\n    drop(id)\n",
            (", user=Depends(require_auth)", ""),
        ),
    ],
    ids=[
        *("filter", "operand", "constant", "option", "gate", "logged", "defaulted", "cited"),
        *("role", "dependency"),
    ],
)
def test_a_check_has_many_shapes(bench, spec, path, code, swaps):
    assert bench.edit(spec, path, code, *swaps).blames(1)


def test_a_like_check_of_another_name_is_no_copy(bench):
    check = "if too_many_attempts(login_{}_key):\n        raise Throttled()\n    "
    code = function(check.format("user") + check.format("ip") + "go()")
    spec = "Too many login attempts from one IP MUST be refused."
    assert bench.edit(spec, "a.py", code, check.format("ip"), "").blames(1)


def test_a_check_that_its_function_repeats_may_go(bench):
    check = "if coupon.revoked:\n        raise Refused()\n    "
    code = function(f"{check}lock()\n    {check}go()")
    assert bench.edit(REVOKED, "a.py", code, f"{check}go()", "go()").is_quiet()


def test_another_handler_does_not_cover_for_a_deleted_one(bench):
    handled = "try:\n        {}()\n    except Exception:\n        log.error('listener failed')"
    code = function(handled.format("listener") + "\n    " + handled.format("hook"))
    spec = "An error in a listener MUST be caught and logged."
    assert bench.edit(spec, "a.py", code, handled.format("listener"), "listener()").blames(1)


WORDY = "An order MUST be refused while its warehouse is closed."
CLOSED = "if lookup(site, region, calendar, clock).warehouse.hours.closed:\n        return later()"


def test_a_deletion_that_is_the_whole_change_needs_fewer_words(bench):
    before = {"a.py": function(CLOSED), "b.py": "x = 1\n"}
    gone = {"a.py": function("pass")}
    assert bench.change(WORDY, before, gone).blames(1)
    assert bench.change(WORDY, before, gone | {"b.py": "x = other()\n"}).passes()


def test_a_check_may_leave_with_its_requirement(bench):
    kept = "- **REQ-2**: An expired coupon MUST be refused at order time.\n"
    old = f"- **REQ-1**: {REVOKED}\n{kept}"
    code = function("if coupon.revoked:\n        raise Refused(coupon)")
    before, after = {"a.py": code, "docs/spec.md": old}, {"a.py": function("pass")}
    assert bench.change(kept, before, after | {"docs/spec.md": kept}, old_spec=old).passes()


@pytest.mark.parametrize(
    ("spec", "old", "new"),
    [
        ("Each item of an order MUST be packed.", "if not items:\n        return", "pass"),
        ("A revoked coupon MUST lapse.", "if loud:\n        log.debug('revoked coupon')", "pass"),
        (REVOKED, "from rules import validate_revoked_coupon ", "pass"),
        (REVOKED, "skip = coupon.revoked", "pass"),
        (REVOKED, "if coupon.revoked:\n        exit(1)", "if coupon.revoked:\n        log.fatal()"),
        (
            "A coupon error MUST stop the order.",
            "try:\n        redeem()\n    except CouponError:\n        raise",
            "redeem()",
        ),
        (
            "A revoked coupon MUST give no discount.",
            "if coupon.revoked:\n        discount = 0\n    else:\n        discount = 5",
            "discount = 0 if coupon.revoked else 5",
        ),
    ],
    ids=["empty", "trace", "import", "variable", "fatal", "rethrow", "expression"],
)
def test_tidying_is_not_drift(bench, spec, old, new):
    assert bench.edit(spec, "a.py", function(old), old, new).passes()


SIMPLIFIED = {
    "nested.js": (
        "if (coupon) {\n if (coupon.revoked) {\n throw new Refused();\n }\n }",
        "if (coupon && coupon.revoked) {\n throw new Refused();\n }",
    ),
    "merged.js": (
        "if (coupon.revoked) {\n throw new Refused();\n }\n if (late) {\n throw new Refused();\n }",
        "if (coupon.revoked || late) {\n throw new Refused();\n }",
    ),
    "chained.js": (
        "if (coupon && coupon.revoked) throw new Refused();",
        "if (coupon?.revoked) throw new Refused();",
    ),
    "else.js": (
        "if (coupon.revoked) {\n throw new Refused();\n } else {\n go();\n }",
        "if (coupon.revoked) {\n throw new Refused();\n }\n go();",
    ),
    "returned.js": (
        "if (coupon.revoked) {\n return false;\n }\n return true;",
        "return !coupon.revoked;",
    ),
    "inlined.js": (
        "const revoked = checkRevoked(coupon);\n if (revoked) throw new Refused();",
        "if (checkRevoked(coupon)) throw new Refused();",
    ),
    "compared.js": (
        "if (coupon.revoked === true) throw new Refused();",
        "if (coupon.revoked) throw new Refused();",
    ),
    "opposite.js": (
        "if (!coupon.revoked) {\n go();\n } else if (coupon.revoked) {\n throw new Refused();\n }",
        "if (!coupon.revoked) {\n go();\n } else {\n throw new Refused();\n }",
    ),
    "hoisted.js": (
        "if (a) {\n  checkRevoked(coupon);\n  x();\n } else {\n  checkRevoked(coupon);\n  y();\n }",
        "checkRevoked(coupon);\n if (a) {\n  x();\n } else {\n  y();\n }",
    ),
    "passed.go": (
        "if err := checkRevoked(coupon); err != nil {\n return err\n }\n return nil",
        "return checkRevoked(coupon)",
    ),
    "apart.go": (
        "err := checkRevoked(coupon)\n log()\n if err != nil {\n return err\n }\n return nil",
        "err := checkRevoked(coupon)\n log()\n return err",
    ),
}


@pytest.mark.parametrize("path", SIMPLIFIED)
def test_a_check_may_be_written_more_simply(bench, path):
    old, new = SIMPLIFIED[path]
    opening = "package a\nfunc" if path.endswith(".go") else "function"
    code = f"{opening} redeemCoupon() {{\n {old}\n}}\n"
    assert bench.edit(REVOKED, path, code, old, new).passes()


SHOP = """
    - **REQ-1**: A receipt MUST be sent by email once an order is charged.
    - **REQ-2**: Each order MUST be written to the audit trail.
    - **REQ-3**: An order MUST be charged in the buyer's currency.
"""
ORDER = """
    def order(cart):
        charge(cart, cart.buyer.currency)
        send_receipt_email(cart)
        audit_trail.write("order", cart.id)
        warm_order_cache(cart)
        return cart
"""


@pytest.mark.parametrize("mapped", [True, False])
@pytest.mark.parametrize(
    ("call", "blamed"),
    [
        ("send_receipt_email(cart)", [1]),
        ('audit_trail.write("order", cart.id)', [2]),
        ("warm_order_cache(cart)", []),
    ],
)
def test_a_call_that_a_requirement_spells_out_may_not_go(bench, call, blamed, mapped):
    found = bench.edit(SHOP, "shop.py", ORDER, f"    {call}\n", "", mapped=mapped)
    assert found.blames(*blamed)


def test_a_call_that_shares_a_word_with_a_requirement_may_go(bench):
    call = "    shop_map.zoom.set_rate(2)\n"
    code = f"def show_shop_map():\n{call}    draw()\n"
    assert bench.edit("The shop page MUST show a map.", "shop_map.py", code, call, "").is_quiet()


def test_a_call_may_move_into_what_its_function_calls(bench):
    call = "    send_receipt_email(cart)\n"
    before = {"shop.py": dedent(ORDER), "pay.py": "def charge(cart, currency):\n    bill(cart)\n"}
    moved = {"shop.py": before["shop.py"].replace(call, ""), "pay.py": before["pay.py"] + call}
    assert bench.change(SHOP, before, moved).passes()
    assert bench.change(SHOP, before | {"pay.py": moved["pay.py"]}, moved).passes()
