"""A stated name or value that a change takes from code which the requirement is not about."""

import pytest

HEADING = 'export function {0}() {{\n  return <h1 className="text-4xl font-bold">{0}</h1>;\n}}\n'
PAGES = ("PricingPage", "AboutPage", "HomePage", "HelpPage", "LoginPage", "TermsPage", "JobsPage")


def test_a_style_that_many_pages_have_may_change_on_another_page(bench):
    spec = "THE Pricing_Page SHALL set its heading in `font-bold`."
    before = {f"src/{page}.tsx": HEADING.format(page) for page in PAGES}
    edited = before["src/HomePage.tsx"].replace("font-bold", "font-black")
    assert bench.change(spec, before, {"src/HomePage.tsx": edited}, mapped=False).passes()


def test_the_page_that_the_requirement_names_is_held_to_it(bench):
    spec = 'THE Pricing_Page SHALL show the badge "Most popular plan".'
    page = 'export function PricingPage() {\n  return <Badge label="Most popular plan" />;\n}\n'
    assert bench.edit(spec, "src/PricingPage.tsx", page, "Most popular", "Best").blames(1)


def test_a_route_that_a_file_serves_outlives_its_last_caller(bench):
    spec = "The API MUST serve a card at `/api/cards/:id`."
    caller = "export const load = (id) => fetch(`/api/cards/${id}`);\n"
    route = "web/app/api/cards/[id]/route.ts"
    before = {"mobile/cards.ts": caller, route: "export async function GET() {}\n"}
    assert bench.change(spec, before, {"mobile/cards.ts": None}).is_quiet()
    assert bench.change(spec, before, dict.fromkeys(before)).blames(1)


def test_one_page_may_import_another_module(bench):
    spec = "The hook `useCards` MUST be kept for the list of cards."
    page = "import { useDone } from '@/hooks/useCards';\n\nexport const done = useDone();\n"
    hooks = "export function useCards() {}\nexport function useDone() {}\n"
    beside = {"hooks/useCards.ts": hooks}
    assert bench.edit(spec, "app/done.ts", page, "useCards", "useFinished", beside=beside).passes()


def test_a_copy_of_a_file_of_an_unknown_type_may_be_deleted(bench):
    spec = "An inspection of the kind `ON_RETURN` MUST have photos."
    schema = "enum InspectionKind {\n  ON_PICKUP\n  ON_RETURN\n}\n"
    before = {"db/schema.prisma": schema, "deploy/schema.prisma": schema}
    paths = ["deploy/schema.prisma"]
    assert bench.change(spec, before, {paths[0]: None}, paths=paths).passes()
    edited = dict.fromkeys(before, schema.replace("  ON_RETURN\n", ""))
    assert bench.change(spec, before, edited).blames(1)


def test_a_byte_in_a_table_is_no_stated_number(bench):
    spec = "The verifier MUST accept a block of 172 transactions."
    row = ", ".join(map(str, [187, 68, 222, 172, 132, 136, 112, 74, 246, 16, 158, 134, 162, 101]))
    code = f"package verifier\n\nfunc verify() {{\n\thash := []byte{{{row}}}\n\tuse(hash)\n}}\n"
    assert bench.change(spec, {"verifier.go": code}, {"verifier.go": None}).passes()


@pytest.mark.parametrize(("stated", "blamed"), [("-10 max", []), ("10 max", [1])])
def test_a_negative_maximum_is_a_change_to_a_limit(bench, stated, blamed):
    spec = f"Each team MUST have units at {stated}."
    assert bench.full(spec, {"game.py": "MAX_UNITS = 16\n"}).blamed == blamed


@pytest.mark.parametrize(("stated", "is_found"), [("0.5", False), ("5", True)])
def test_a_fraction_is_not_the_value_of_a_count(bench, stated, is_found):
    spec = f"A topic MUST be graded once its attempts reach the minimum of {stated}."
    assert bool(bench.full(spec, {"topics.py": "MIN_ATTEMPTS_FOR_TOPIC = 10\n"})) == is_found


def test_a_check_may_go_with_the_words_that_asked_for_it(bench):
    old_spec = "An upload MUST be refused if it is empty or its owner is suspended."
    guard = '    if owner.suspended:\n        raise Refused("owner is suspended")\n'
    before = {"upload.py": f"def upload(owner, data):\n{guard}    return save(data)\n"}
    after = {"upload.py": before["upload.py"].replace(guard, "")}
    assert bench.change(old_spec, before, after).blames(1)
    spec = "An upload MUST be refused if it is empty, whoever its owner is."
    assert bench.change(spec, before, after, old_spec=old_spec).is_quiet()


def test_a_constant_is_not_the_text_that_stays_beside_it(bench):
    spec = 'A request with no token MUST get HTTP 401 and `error.code="unauthorized"`.'
    code = """\
        fn refuse() -> Response {
            error_response(
                StatusCode::UNAUTHORIZED,
                "unauthorized",
            )
        }
        """
    found = bench.edit(spec, "serve.rs", code, "UNAUTHORIZED", "FORBIDDEN")
    assert found.blocking == ["the spec says status 401, the code now says 403"]


def test_a_list_of_imports_may_take_another_name(bench):
    spec = "The store MUST have `list_agents`, which returns every agent."
    code = "from store import (\n    list_agents,\n    save_agent,\n)\n"
    beside = {"store.py": "def list_agents(): ...\ndef agents_view(): ...\n"}
    assert bench.edit(spec, "api.py", code, "list_agents", "agents_view", beside=beside).passes()


@pytest.mark.parametrize(
    ("spec", "path", "code"),
    [
        (
            "`reply.headers` MUST default to `no-store`.",
            "ws.ts",
            'export const host = (req) => req.headers.host ?? "localhost";\n',
        ),
        (
            "The cache (`shop/prices/store.go`) MUST keep its default cache TTL of 2 hours.",
            "shop/trials/kinds.go",
            "const DefaultCacheTTL = 6 * time.Hour\n",
        ),
        (
            "It MUST set `shop_url` to the value of `SHOP_HOST` (default: none).",
            "web/api.ts",
            'const SHOP_URL = "/shop";\n',
        ),
        (
            "The client MUST keep to the vendor's rate limit (50 orders/minute), or fail.",
            "admin/console.go",
            "const RateLimitPerMinute = 60\n",
        ),
    ],
)
def test_an_unmapped_namesake_of_a_setting_does_not_block(bench, spec, path, code):
    assert not bench.full(spec, {path: code}, mapped=False).blocking


def test_a_plain_key_in_some_tool_s_config_is_not_the_stated_one(bench):
    spec, files = "A tab's `name` MUST default to `doc.title`.", {"ci.yml": "name: Build it\n"}
    assert not bench.full(spec, files, mapped=False)
    assert bench.full(spec, files).suspected


def test_a_range_inside_a_piece_of_code_is_no_limit(bench):
    spec = "A block MUST NOT lose its mark: the block's is `py{3-7} big`."
    assert not bench.full(spec, {"split.ts": "const maxBlocks = 900;\n"})


def test_another_class_s_constant_is_no_second_default(bench):
    files = {"search.py": "def search(top_k=5):\n    pass\n", "advice.py": "TOP_K = 20\n"}
    assert not bench.full("`top_k` MUST default to 5.", files)


@pytest.mark.parametrize(
    "wording",
    ["hide the `admin:*`-gated actions", "abrir a pré-venda", "be built by `docker build --pull`"],
)
def test_a_full_run_does_not_miss_what_is_no_flag_of_the_product(bench, wording):
    assert not bench.full(f"It MUST {wording}.", {"a.py": "x = 1\n"})


def test_a_timeout_of_sixty_is_no_stated_hour(bench):
    spec = "A link MUST survive 1 hour of traffic without a leak."
    code = "def open_link(link_timeout=60):\n    pass\n"
    assert bench.edit(spec, "links.py", code, "60", "300", mapped=False).passes()
    spec = "A link's timeout MUST be 1 minute."
    assert bench.edit(spec, "links.py", code, "60", "300").blames(1)
