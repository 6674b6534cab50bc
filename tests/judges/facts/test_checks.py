"""A bound's comparison is changed, or a check is deleted."""

from textwrap import dedent

import pytest

LIMIT = "A cart with more than 50 items MUST be rejected."
CART = """\
    MAX_ITEMS = 50

    def order(cart):
        if len(cart.items) > MAX_ITEMS:
            raise ValueError("cart has too many items")
        charge(cart)
"""
GUARD = '    if len(cart.items) > MAX_ITEMS:\n        raise ValueError("cart has too many items")\n'


@pytest.mark.parametrize("operator", [">=", "<", "<=", "=="])
def test_another_comparison_with_a_stated_bound_is_drift(bench, operator):
    [found] = findings = bench.edit(LIMIT, "a.py", CART, " > ", f" {operator} ")
    assert findings.blames(1)
    assert found.message == f"the spec says more than 50, the code now has {operator} for >"
    assert (found.certain, found.fact) == (True, "bound 50")


@pytest.mark.parametrize(
    ("spec", "condition", "old", "new"),
    [
        ("An amount MUST be positive.", "amount <= 0", "<=", "<"),
        ("It MUST refuse an amount that exceeds the balance.", "amount > balance", ">", ">="),
        ("It MUST refuse when `amount > balance`.", "balance < amount", "<", ">"),
    ],
)
def test_a_bound_needs_no_numeral(bench, spec, condition, old, new):
    code = f"def pay(amount):\n    if {condition}:\n        raise Refused()\n"
    assert bench.edit(spec, "a.py", code, old, new).blames(1)


def test_a_comparison_that_comes_to_agree_with_the_spec_does_not_block(bench):
    assert bench.edit(LIMIT, "a.py", CART.replace(" > ", " >= "), " >= ", " > ").passes()


@pytest.mark.parametrize(
    "swaps",
    [
        ("len(cart.items) > MAX_ITEMS", "MAX_ITEMS < len(cart.items)"),
        ("len(cart.items) > MAX_ITEMS", "not len(cart.items) <= MAX_ITEMS"),
        (
            " > ",
            " <= ",
            "charge(cart)",
            "!",
            'raise ValueError("cart has too many items")',
            "return charge(cart)",
            "!",
            'raise ValueError("cart has too many items")',
        ),
        (GUARD, "    limit(cart)\n", "def order", f"def limit(cart):\n{GUARD}\ndef order"),
        (GUARD, "", "charge(cart)\n", f"log(cart)\n{GUARD}    charge(cart)\n"),
        (GUARD, '    assert len(cart.items) <= MAX_ITEMS, "cart has too many items"\n'),
        (GUARD, "", "def order", "@max_items(MAX_ITEMS)\ndef order"),
    ],
    ids=["mirrored", "negated", "inverted", "extracted", "reordered", "asserted", "decorated"],
)
def test_restating_a_check_is_not_drift(bench, swaps):
    assert bench.edit(LIMIT, "a.py", CART, *swaps).passes()


def test_a_deleted_check_is_quoted(bench):
    [found] = bench.edit(LIMIT, "a.py", CART, GUARD, "")
    assert found.message == "the check that carried this was deleted, with nothing in its place"
    assert (found.certain, found.fact) == (True, "check")
    assert found.location == (("a.py", 4, 4), "order", "if len(cart.items) > MAX_ITEMS:", None)


def test_a_check_may_move_to_a_schema_outside_the_target(bench):
    changes = {"a.py": dedent(CART).replace(GUARD, "")}
    changes["schema.py"] = "class Cart(Model):\n    items = Field(max_length=50)\n"
    assert bench.change(LIMIT, {"a.py": CART}, changes, paths=["a.py"]).is_quiet()


def test_a_check_that_a_callee_repeats_may_go(bench):
    beside = {"b.py": f"def charge(cart):\n{GUARD}"}
    assert bench.edit(LIMIT, "a.py", CART, GUARD, "", beside=beside).is_quiet()


def test_a_copy_on_another_path_does_not_cover_for_it(bench):
    beside = {"b.py": f"def restock(cart):\n{GUARD}"}
    assert bench.edit(LIMIT, "a.py", CART, GUARD, "", beside=beside).blames(1)


def test_a_deletion_among_new_code_is_only_suspected(bench):
    found = bench.edit(
        LIMIT, "a.py", CART, GUARD, "", "charge(cart)\n", "charge(cart)\n    vet()\n"
    )
    assert found.passes()


@pytest.mark.parametrize(
    ("spec", "code", "gone"),
    [
        ("A revoked token MUST be refused.", "if token.revoked:\n        return None", None),
        ("It MUST validate the coupon code.", "validate_coupon_code(cart)", None),
        (
            "An expired coupon MUST be rejected.",
            "if not cart or coupon.expired:\n        raise Refused()",
            " or coupon.expired",
        ),
    ],
)
def test_a_check_may_be_an_early_return_a_call_or_a_clause(bench, spec, code, gone):
    text = f"def order(cart):\n    {code}\n    charge(cart)\n"
    assert bench.edit(spec, "a.py", text, gone or code, "").blames(1)


def test_a_comment_that_cites_the_requirement_ties_it_in_any_language(bench):
    spec = (
        "- **REQ-CART-07**: 空のカートは拒否すること。\n- **REQ-CART-08**: 合計を表示すること。\n"
    )
    guard = "    # REQ-CART-07\n    if not xs:\n        raise E()\n"
    assert bench.edit(spec, "a.py", f"def f(xs):\n{guard}    go()\n", guard, "").blames(1)


@pytest.mark.parametrize(
    "code", ['if verbose:\n        log.debug("cart items")', "if not printer:\n        raise Jam()"]
)
def test_other_branches_may_go(bench, code):
    assert bench.edit(LIMIT, "a.py", CART.replace("charge(cart)", "pass"), "pass", code).is_quiet()
    text = f"def order(cart):\n    {code}\n    charge(cart)\n"
    assert bench.edit(LIMIT, "a.py", text, code, "").passes()


TITLE = "A note title MUST have at most 80 characters."
RULES = [
    ("Note.java", "class Note {\n  @Size(max = 80)\n  String title;\n}\n", "  @Size(max = 80)\n"),
    (
        "Note.cs",
        "class Note {\n  [MaxLength(80)]\n  public string Title;\n}\n",
        "  [MaxLength(80)]\n",
    ),
    ("note.ts", "const note = z.object({\n  title: z.string().max(80),\n});\n", ".max(80)"),
    ("note.py", "class Note:\n    title = Field(max_length=80)\n", "max_length=80"),
    ("Note.php", "<?php\n$rules = [\n  'title' => 'string|max:80',\n];\n", None),
]


@pytest.mark.parametrize(("path", "code", "rule"), RULES, ids=[rule[0] for rule in RULES])
def test_the_rules_of_validation_libraries_carry_limits(bench, path, code, rule):
    assert bench.edit(TITLE, path, code, "80", "200").blames(1)
    assert rule is None or bench.edit(TITLE, path, code, rule, "").blames(1)


def test_a_limit_may_move_by_one_with_its_comparison(bench):
    assert bench.edit(LIMIT, "a.py", CART, "50", "51", " > ", " >= ").passes()


def test_another_check_with_the_same_message_is_no_copy(bench):
    fails = '        raise Refused("invalid name or secret")\n'
    locked = f"    if account.locked:\n{fails}"
    code = f"def login(account):\n{locked}    if not matches(secret):\n{fails}"
    assert bench.edit("A locked account MUST be refused.", "a.py", code, locked, "").blames(1)


def test_a_clause_that_holds_the_stated_duration_carries_it(bench):
    clause = " or now - started >= MAX_SESSION_AGE"
    code = f"MAX_SESSION_AGE = 12 * 3600\n\ndef has_expired():\n    return is_idle(){clause}\n"
    spec = "A session MUST expire 12 hours after login, however active it is."
    assert bench.edit(spec, "a.py", code, clause, "").blames(1)


def test_a_deleted_call_is_known_by_what_its_function_says(bench):
    spec = "It MUST fail if a circular parent link is detected."
    checker = 'def validate_graph(g):\n    raise Bad("circular parent link detected")\n\n'
    code = f"{checker}def load(g):\n    validate_graph(g)\n    return g\n"
    assert bench.edit(spec, "a.py", code, "    validate_graph(g)\n", "").blames(1)


def test_debug_logging_in_a_try_is_no_check(bench):
    logs = (
        "  try {\n    console.log('player state', {\n      position: state.position,\n    });\n"
        "  } catch (e) {\n    console.log('bad player state');\n  }\n"
    )
    code = f"function onState(state) {{\n{logs}  resume(state.position);\n}}\n"
    spec = "The player MUST resume at the position in its state."
    assert bench.edit(spec, "a.js", code, logs, "").passes()


# As in a real spec, each requirement has most of its neighbours' words.
UPLOADS = """\
    - **REQ-1**: An upload MUST be refused when the album already has its maximum of photos.
    - **REQ-2**: An upload to an album MUST be refused when the storage backend is not reachable.
    - **REQ-3**: An upload of photos to an archived album MUST be refused.
    - **REQ-4**: An upload MUST add its photos to the album, and report the count of photos.
    - **REQ-5**: An upload MUST put the album's photos in the storage backend.
    - **REQ-6**: The report of an upload MUST name the album, and say if it is archived.
    """
UPLOAD_CHECKS = (
    '    if len(album.photos) >= limits.max_photos:\n        raise UploadError("album is full")\n',
    '    if not backend.is_reachable():\n        raise UploadError("storage backend is down")\n',
    '    if album.archived:\n        raise UploadError("album is archived")\n',
)


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_deleted_check_is_told_from_requirements_that_read_alike(bench, number):
    body = "    backend.put(photos)\n    album.photos += photos\n    return report(album)\n"
    code = f"def upload(album, photos, backend):\n{''.join(UPLOAD_CHECKS)}{body}"
    assert bench.edit(UPLOADS, "uploads.py", code, UPLOAD_CHECKS[number - 1], "").blames(number)
