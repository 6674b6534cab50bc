"""Routes whose path is split between a handler and its router or controller."""

import pytest

SPEC = """\
    - **REQ-1**: `GET /api/orders` MUST list the orders.
    - **REQ-2**: `GET /api/orders/{id}` MUST show an order.
    - **REQ-3**: `DELETE /api/orders/{id}` MUST cancel an order.
    """
# A file's name and head, its three handlers in the spec's order, and its end.
ROUTERS = {
    "fastapi": (
        "shop.py",
        'router = APIRouter(prefix="/api/orders")\n\n',
        '@router.get("")\ndef index():\n    return db.all()\n\n',
        '@router.get("/{id}")\ndef show(id):\n    return db.find(id)\n\n',
        '@router.delete(\n    "/{id}",\n)\ndef cancel(id):\n    db.drop(id)\n',
        "",
    ),
    "flask": (
        "shop.py",
        'bp = Blueprint("shop", __name__, url_prefix="/api/orders")\n\n',
        '@bp.route("")\ndef index():\n    return db.all()\n\n',
        '@bp.route("/<int:id>", methods=["GET"])\ndef show(id):\n    return db.find(id)\n\n',
        '@bp.route("/<int:id>", methods=["DELETE"])\ndef cancel(id):\n    db.drop(id)\n',
        "",
    ),
    "spring": (
        "Shop.java",
        '@RestController\n@RequestMapping("/api/orders")\nclass Shop {\n',
        "  @GetMapping\n  List<Order> index() { return db.all(); }\n\n",
        '  @GetMapping("/{id}")\n  Order show(long id) { return db.find(id); }\n\n',
        '  @DeleteMapping("/{id}")\n  void cancel(long id) { db.drop(id); }\n',
        "}\n",
    ),
    "nestjs": (
        "shop.ts",
        "@Controller('orders')\nexport class Shop {\n",
        "  @Get()\n  index() { return db.all(); }\n\n",
        "  @Get(':id')\n  show(id) { return db.find(id); }\n\n",
        "  @Delete(':id')\n  cancel(id) { return db.drop(id); }\n",
        "}\n",
    ),
    "express": (
        "routes/orders.js",
        "const router = express.Router();\n",
        "router.get('/', index);\n",
        "router.get('/:id', show);\n",
        "router.delete('/:id', cancel);\n",
        "module.exports = router;\n",
    ),
    "asp.net": (
        "OrderController.cs",
        '[Route("api/[controller]")]\npublic class OrderController {\n',
        "  [HttpGet]\n  public Orders Index() { return db.All(); }\n\n",
        '  [HttpGet("{id:int}")]\n  public Order Show(int id) { return db.Find(id); }\n\n',
        '  [HttpDelete("{id:int}")]\n  public void Cancel(int id) { db.Drop(id); }\n',
        "}\n",
    ),
}


@pytest.mark.parametrize("number", [1, 2, 3])
@pytest.mark.parametrize("framework", ROUTERS)
def test_a_deleted_handler_breaks_its_own_route(bench, framework, number):
    path, *parts = ROUTERS[framework]
    assert bench.edit(SPEC, path, "".join(parts), parts[number], "").blames(number)


def test_a_handler_that_has_another_method_says_which(bench):
    path, *parts = ROUTERS["spring"]
    found = bench.edit(SPEC, path, "".join(parts), "DeleteMapping", "PostMapping")
    assert found.blames(3)
    assert found.blocking == ["the spec says DELETE /api/orders/{id}, the code now says POST"]


def test_another_routers_handler_may_be_deleted(bench):
    path, *parts = ROUTERS["express"]
    code = "".join(parts)
    assert bench.edit(SPEC, "routes/carts.js", code, parts[3], "", beside={path: code}).is_quiet()


def test_a_handler_may_move_to_another_file_or_rename_its_parameter(bench):
    path, head, *handlers, _ = ROUTERS["fastapi"]
    code = head + "".join(handlers)
    moved = {path: code.replace(handlers[2], ""), "cancel.py": head + handlers[2]}
    assert bench.change(SPEC, {path: code}, moved).is_quiet()
    assert bench.edit(SPEC, path, code, "{id}", "{order_id}").is_quiet()


def test_the_start_of_each_path_may_become_the_routers_prefix(bench):
    path, *parts = ROUTERS["fastapi"]
    code = "".join(parts)
    before = code.replace('prefix="/api/orders"', "").replace('""', '"/api/orders"')
    before = before.replace('"/{id}"', '"/api/orders/{id}"')
    assert bench.change(SPEC, {path: before}, {path: code}).passes()


def test_a_page_of_the_manual_does_not_serve_a_route(bench):
    spec = "`GET /tail/:id` MUST return the end of the log."
    code = 'fn routes() -> Router {\n    Router::new().route("/tail/{id}", get(tail))\n}\n'
    beside = {"site/http.html": "<tr><td><code>GET</code></td><td><code>/tail/:id</code></td>\n"}
    found = bench.edit(spec, "src/serve.rs", code, "/tail/", "/logs/", beside=beside)
    assert found.blames(1)


@pytest.mark.parametrize(
    "edited",
    ["", '[HttpPost("sign-out")]\n  public void Logout() {}\n', "  public void Logout() {}\n"],
)
def test_a_caller_does_not_keep_a_route_alive(bench, edited):
    spec = """\
        ### Requirement: Logout
        The service SHALL end sessions.
        #### Scenario: Logging out
        - **WHEN** a client calls `POST /api/auth/logout`
        - **THEN** its session ends
        """
    handler = '[HttpPost("logout")]\n  public void Logout() {}\n'
    code = f'[Route("api/auth")]\npublic class AuthController {{\n  {handler}}}\n'
    caller = "export function logout() {\n  api.post('/api/auth/logout', {});\n}\n"
    beside = {"web/auth.ts": caller}
    assert bench.edit(spec, "AuthController.cs", code, handler, edited, beside=beside).blames(1)


def test_a_top_level_route_is_not_the_nested_one_of_its_name(bench):
    spec = "`GET /users/{id}/orders` MUST list a user's orders."
    path, *parts = ROUTERS["express"]
    assert bench.edit(spec, path, "".join(parts), parts[1], "").is_quiet()


def test_a_route_outlives_its_last_caller(bench):
    path, *parts = ROUTERS["fastapi"]
    caller = "export const show = (id) => fetch(`${BASE}/api/orders/${id}`);\n"
    before = {path: "".join(parts), "web/orders.js": caller}
    spec = "The service MUST show an order at `/api/orders/{id}`."
    assert bench.change(spec, before, {"web/orders.js": None}).is_quiet()
    assert bench.change(spec, before, dict.fromkeys(before)).blames(1)


@pytest.mark.parametrize(
    ("framework", "old", "new"),
    [
        ("spring", "@GetMapping\n", '@GetMapping(produces = "text/csv")\n'),
        ("spring", '@DeleteMapping("/{id}")', '@RequestMapping(path = "/{id}", method = DELETE)'),
        ("asp.net", "[HttpGet]", "[Authorize, HttpGet]"),
        ("fastapi", '@router.get("")', '@router.api_route("", methods=["GET"])'),
        ("fastapi", '@router.get("/{id}")', "@router.get(Paths.ONE.value)"),
        ("express", "router.delete('/:id', cancel)", "router.route('/:id').delete(cancel)"),
        ("express", "router.delete('/:id'", "router.delete(`${ONE}`"),
    ],
)
def test_a_handler_may_be_registered_in_a_way_that_we_cannot_read(bench, framework, old, new):
    path, *parts = ROUTERS[framework]
    assert bench.edit(SPEC, path, "".join(parts), old, new).passes()


def test_a_prefix_may_be_left_to_the_controllers_name(bench):
    _, *parts = ROUTERS["asp.net"]
    code = "".join(parts).replace("[controller]", "orders")
    assert bench.edit(SPEC, "OrdersController.cs", code, "/orders", "/[controller]").passes()


def test_a_copy_of_a_mounted_router_may_be_deleted(bench):
    _, *parts = ROUTERS["express"]
    copy = "app.delete('/api/orders/:id', cancel);\n"
    before = {"routes.js": "".join(parts), "dev.js": copy}
    assert bench.change(SPEC, before, {"dev.js": None}).passes()


def test_routes_may_move_to_another_framework(bench):
    path, *parts = ROUTERS["fastapi"]
    urls = 'router = DefaultRouter()\nrouter.register("orders", OrderViewSet)\n'
    assert bench.change(SPEC, {path: "".join(parts)}, {path: None, "urls.py": urls}).passes()


def test_a_flask_route_may_become_a_method_of_a_view(bench):
    path, *parts = ROUTERS["flask"]
    view = (
        "class Order(MethodView):\n    def delete(self, id):\n        db.drop(id)\n\n"
        'bp.add_url_rule("/<int:id>", view_func=Order.as_view("order"))\n'
    )
    assert bench.edit(SPEC, path, "".join(parts), parts[3], view).is_quiet()


def test_a_method_that_leaves_a_list_breaks_only_its_own_route(bench):
    code = '@app.route("/api/orders/<id>", methods=["GET", "DELETE"])\ndef order(id): ...\n'
    found = bench.edit(SPEC, "shop.py", code, ', "DELETE"', "")
    assert found.blames(3)
    assert found.blocking == ["the spec says DELETE /api/orders/{id}, the code no longer has it"]


@pytest.mark.parametrize("framework", ["fastapi", "flask", "spring", "nestjs"])
def test_a_new_prefix_moves_each_of_a_routers_routes(bench, framework):
    path, *parts = ROUTERS[framework]
    assert bench.edit(SPEC, path, "".join(parts), "orders", "purchases").blames(1, 2, 3)


def test_neither_a_query_nor_a_shorter_route_hides_a_new_path(bench):
    spec = "The badge MUST show what `/api/parcels/status` returns."
    code = "const all = () => load('/api/parcels')\n"
    code += "const one = (id) => load(`/api/parcels/status?id=${id}`)\n"
    assert bench.edit(spec, "api.ts", code, "/status", "/state").blames(1)
    assert bench.edit(spec, "api.ts", code, "?id=", "?key=").is_quiet()
