"""Values and names that the code gives without writing them out."""

import pytest

EXITS = """
    - **FR-1**: The tool MUST exit with code 2 when the config is invalid.
    - **FR-2**: The tool MUST exit with code 3 on a network error.
"""
STATUSES = """
    - **FR-1**: A request with no user MUST get 401.
    - **FR-2**: A user who is not an admin MUST get 403.
"""
ROUTES = """
    - **FR-1**: `GET /orders/:id` MUST return one order.
    - **FR-2**: `DELETE /orders/:id` MUST remove an order.
"""
PORT = "The port MUST be read from `SHOP_PORT`."
SETTINGS = 'class S(BaseSettings):\n    model_config = Config(env_prefix="SHOP_")\n    port: int\n'
CHECKS = (
    "def authorize(user):\n    if user is None:\n        raise {}\n"
    "    if not user.is_admin:\n        raise {}\n"
)
BY_NUMBER = CHECKS.format("HTTPException(status_code=401)", "HTTPException(status_code=403)")
NAMES = ["Ok", "Failure", "InvalidConfig", "NetworkError"]
# A file, and how it writes its first member, a later one, and one with its number.
ENUMS = [
    ("a.go", "package a\nconst (\n@)\n", "\tExit@ = iota\n", "\tExit@\n", "\tExit@ = #\n"),
    ("a.rs", "pub enum Exit {\n@}\n", "    @,\n", "    @,\n", "    @ = #,\n"),
    ("a.ts", "export enum ExitCode {\n@}\n", "  @,\n", "  @,\n", "  @ = #,\n"),
    ("a.c", "typedef enum {\n@} exit_code;\n", "  @,\n", "  @,\n", "  @ = #,\n"),
    ("a.cs", "enum ExitCode\n{\n@}\n", "  @,\n", "  [Shown] @,\n", "  @ = #,\n"),
    ("a.swift", "enum Exit: Int {\n@}\n", "  case @\n", "  case @\n", "  case @ = #\n"),
    ("a.py", "class Exit(IntEnum):\n@", "    @ = 0\n", "    @ = auto()\n", "    @ = #\n"),
]


def enum(form, names, explicit=False):
    path, whole, first, later, numbered = form
    rows = [numbered] * len(names) if explicit else [first, *[later] * (len(names) - 1)]
    members = (
        row.replace("@", name).replace("#", str(number))
        for number, (row, name) in enumerate(zip(rows, names, strict=True))
    )
    return {path: whole.replace("@", "".join(members))}


@pytest.mark.parametrize("form", ENUMS, ids=lambda form: form[0])
def test_members_are_numbered_by_position(bench, form):
    implicit, explicit = enum(form, NAMES), enum(form, NAMES, explicit=True)
    shifted = enum(form, [*NAMES[:2], "Usage", *NAMES[2:]])
    assert bench.change(EXITS, explicit, implicit).passes()
    assert bench.change(EXITS, implicit, explicit).passes()
    assert bench.change(EXITS, implicit, enum(form, [*NAMES, "Usage"])).passes()
    assert bench.change(EXITS, implicit, shifted).blames(1, 2)
    assert bench.change(EXITS, explicit, shifted).blames(1, 2)
    assert not bench.full(EXITS, implicit)
    assert bench.full(EXITS, enum(form, [*NAMES[:2], *NAMES[:1:-1]])).blamed == [1, 2]


MAPPED = """enum Exit { Ok, Failure, InvalidConfig, NetworkError }
fn code(exit: Exit) -> i32 {
    match exit {
        Exit::InvalidConfig => 2,
        Exit::NetworkError => 3,
        _ => 1,
    }
}
"""


@pytest.mark.parametrize(
    "code",
    [
        "enum Problem { Ok, Failure, InvalidConfig, NetworkError }\n",
        "enum Exit { Ok, Failure, InvalidConfig, NetworkError, Other(u8) }\n",
        MAPPED,
    ],
)
def test_a_position_that_is_no_code_may_change(bench, code):
    assert bench.edit(EXITS, "a.rs", code, "Failure, ", "Failure, Usage, ").is_quiet()
    swapped = code.replace("InvalidConfig, NetworkError", "NetworkError, InvalidConfig")
    assert not bench.full(EXITS, {"a.rs": swapped})


def test_a_number_may_give_way_to_a_member(bench):
    code = "fn run() {\n    if config_invalid() {\n        exit(2);\n    }\n}\n"
    swap = "(2)", "(Exit::InvalidConfig as i32)"
    assert bench.edit(EXITS, "b.rs", code, *swap, beside=enum(ENUMS[1], NAMES)).passes()


@pytest.mark.parametrize(
    "name", ["Forbidden", "PermissionDenied", "AdminForbiddenError", "Http403"]
)
def test_a_status_may_give_way_to_its_name(bench, name):
    named = CHECKS.format("Unauthorized()", f"{name}()")
    assert bench.change(STATUSES, {"a.py": BY_NUMBER}, {"a.py": named}).passes()


def test_the_name_of_another_status_blocks(bench):
    for before in BY_NUMBER, CHECKS.format("HTTPException(status_code=401)", "Forbidden()"):
        after = CHECKS.format("HTTPException(status_code=401)", "NotFound()")
        assert bench.change(STATUSES, {"a.py": before}, {"a.py": after}).blames(2)


def test_a_full_run_finds_codes_under_each_others_condition(bench):
    assert not bench.full(STATUSES, {"a.py": BY_NUMBER})
    assert not bench.full(STATUSES, {"a.py": BY_NUMBER.replace("401", "403")}).blocking
    swapped = CHECKS.format("abort(403)", "abort(401)")
    assert bench.full(STATUSES, {"a.py": swapped}).blamed == [1, 2]


def test_a_change_is_blocked_for_swapping_the_codes_of_one_sentence(bench):
    spec = "The CLI MUST exit with 2 on a usage error and with 3 on a network error."
    code = "EXIT_USAGE = {}\nEXIT_NETWORK = {}\n"
    right, swapped = ({"a.py": code.format(*codes)} for codes in ((2, 3), (3, 2)))
    assert bench.change(spec, right, swapped).blamed == [1]
    assert not bench.change(spec, swapped, right).blocking


def test_a_prefix_and_a_field_make_a_variable(bench):
    plain = {"a.py": 'port = int(os.environ.get("SHOP_PORT", 8000))\n'}
    assert bench.change(PORT, plain, {"a.py": SETTINGS}).passes()
    assert bench.change(PORT, plain, {"a.py": SETTINGS.replace("port", "host")}).blames(1)
    assert bench.edit(PORT, "a.py", SETTINGS, "SHOP_", "STORE_").blames(1)
    assert bench.edit(PORT, "a.py", SETTINGS, "SHOP_", "shop_").passes()
    aliased = 'port: int = Field(validation_alias="SHOP_PORT")'
    assert bench.edit(PORT, "a.py", SETTINGS, "SHOP_", "STORE_", "port: int", aliased).passes()


def test_an_iso_duration_has_a_value(bench):
    spec = "A session MUST expire after 30 minutes."
    code = "class S { static final Duration SESSION_EXPIRY = Duration.ofMinutes(30); }\n"
    for text in "PT30M", "PT1800S", "PT0.5H":
        assert bench.edit(spec, "S.java", code, "ofMinutes(30)", f'parse("{text}")').passes()
    parsed = code.replace("ofMinutes(30)", 'parse("PT30M")')
    assert bench.change(spec, {"S.java": parsed}, {"S.java": code}).passes()
    assert bench.edit(spec, "S.java", parsed, "PT30M", "PT1H").blames(1)


@pytest.mark.parametrize(
    ("path", "route"),
    [
        ("a.js", "app.{lower}('/orders/:id', handle{title});\n"),
        ("routes.rb", "{lower} '/orders/:id', to: 'orders#{lower}'\n"),
        ("a.py", '@app.route("/orders/<id>", methods=["{upper}"])\ndef on_{lower}(id): ...\n'),
        ("a.go", 'var on{title} = mux.HandleFunc("{upper} /orders/{{id}}", h)\n'),
        ("A.java", 'class {title} {{\n@{title}Mapping("/orders/{{id}}")\nvoid run() {{}}\n}}\n'),
    ],
)
def test_a_route_is_its_method_and_its_path(bench, path, route):
    get, delete = (
        route.format(lower=name, title=name.title(), upper=name.upper())
        for name in ("get", "delete")
    )
    assert bench.change(ROUTES, {path: get + delete}, {path: get}).blames(2)
    assert bench.change(ROUTES, {path: get + delete}, {path: delete}).blames(1)
    assert bench.change(ROUTES, {path: get + delete}, {path: delete + get}).passes()


def test_routes_may_be_chained_on_one_path(bench):
    before = "app.get('/orders/:id', show);\napp.delete('/orders/:id', drop);\n"
    after = "app.route('/orders/:id')\n  .get(show)\n  .delete(drop);\n"
    assert bench.change(ROUTES, {"a.js": before}, {"a.js": after}).passes()


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("b.py", 'def show(request):\n    return int(request.args.get("page_size", 20))\n'),
        ("b.py", 'def show():\n    return os.getenv("PAGE_SIZE", "20")\n'),
        ("b.rb", "def show\n  params.fetch(:page_size, 20)\nend\n"),
        ("b.rs", "fn show(query: Query) -> u32 {\n    query.page_size.unwrap_or(20)\n}\n"),
        ("b.ts", "function show(query) {\n  return query.pageSize ?? 20;\n}\n"),
    ],
)
def test_a_fallback_that_keeps_the_old_default(bench, path, code):
    spec = "`page_size` defaults to 50."
    before = {"a.py": "DEFAULT_PAGE_SIZE = 20\n", path: code}
    change, old_spec = {"a.py": "DEFAULT_PAGE_SIZE = 50\n"}, spec.replace("50", "20")
    assert bench.change(spec, before, change, old_spec=old_spec).blocking
    assert bench.full(spec, before | change).suspected
    assert not bench.change(
        spec, before, change | {path: code.replace("20", "50")}, old_spec=old_spec
    )


def test_a_number_in_a_name_tells_settings_apart(bench):
    spec = "The tier 19 timeout MUST be 500 seconds."
    others = "".join(f"TIER_{n}_TIMEOUT_SECONDS = {n + 100}\n" for n in range(19))
    assert not bench.full(spec, {"a.py": others + "TIER_19_TIMEOUT_SECONDS = 500\n"})
    assert bench.full(spec, {"a.py": others + "TIER_19_TIMEOUT_SECONDS = 600\n"}).blamed == [1]


HANDLER = "export async function GET() {\n  const all = await db.list();\n  return json(all);\n}\n"


@pytest.mark.parametrize(
    ("place", "same"),
    [
        ("app/api/@/[id]/route.ts", "src/app/(v1)/api/@/[key]/route.ts"),
        ("pages/api/@/[id].ts", "app/api/@/[id]/route.ts"),
        ("src/routes/api/@/[id]/+server.ts", "routes/api/@/[n]/+server.js"),
    ],
)
def test_a_files_place_is_its_route(bench, place, same):
    spec, old = "`GET /api/orders/{id}` MUST return one order.", place.replace("@", "orders")

    def moved_to(path):
        return bench.change(spec, {old: HANDLER}, {old: None, path: HANDLER})

    assert moved_to(place.replace("@", "purchases")).blames(1)
    assert moved_to(same.replace("@", "orders")).passes()
