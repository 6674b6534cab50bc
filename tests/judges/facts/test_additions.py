"""A change that adds to the code what the specs leave out."""

import json

import pytest

CONFIG = '[targets.shop]\nspec = "spec.md"\ncode = "src/**"\n'
LISTED = "An order's status MUST be `open`, `paid` or `shipped`."
SETS = {
    "enum.py": (
        'class Status(Enum):\n    OPEN = "open"\n    PAID = "paid"\n    SHIPPED = "shipped"\n@',
        '    ON_HOLD = "on_hold"\n',
    ),
    "array.py": ('STATUSES = ["open", "paid", "shipped"@]\n', ', "on_hold"'),
    "union.ts": ("type Status = 'open' | 'paid' | 'shipped'@;\n", " | 'on_hold'"),
    "enum.rs": ("enum Status {\n    Open,\n    Paid(u8),\n    Shipped,\n@}\n", "    OnHold,\n"),
    "struct.go": (
        "package x\ntype Counts struct {\n\tOpen int\n\tPaid int\n\tShipped int\n@}\n",
        "\tOnHold int\n",
    ),
    "switch.js": (
        "switch (s) {\n  case 'open':\n  case 'paid':\n  case 'shipped':\n@    go();\n}\n",
        "  case 'on_hold':\n",
    ),
    "wrapped.py": (
        "".join(f'p.add_argument(\n    "--{name}",\n)\n' for name in ("open", "paid", "shipped"))
        + "@",
        'p.add_argument(\n    "--on-hold",\n)\n',
    ),
    "flags.py": (
        'p.add_argument("--open")\np.add_argument("--paid")\np.add_argument("--shipped")\n@',
        'p.add_argument("--on-hold")\n',
    ),
}
FLAGS = "The command MUST accept `--open`.\n- REQ-2: It MUST accept `--paid`."


def grow(repo, statement=LISTED, name="enum.py", gate=""):
    text, member = SETS[name]
    spec = f"# Orders\n\n- REQ-1: {statement}\n"
    path = f"src/{name}"
    repo.commit({"specdrift.toml": CONFIG + gate, "spec.md": spec, path: text.replace("@", "")})
    repo.stage({path: text.replace("@", member)})


def reasons(repo):
    return [check["reason"] for check in repo.check("--staged")["checks"]]


@pytest.mark.parametrize("name", SETS)
def test_a_member_added_to_a_listed_set_is_unlisted(repo, name):
    grow(repo, name=name)
    report = repo.check("--staged")
    check = report.only("REQ-1")
    assert (check["status"], check["reason"], report.exit_code) == ("inconclusive", "unlisted", 0)
    assert check["spec_line"]["line"] == 3
    assert check["locations"][0]["new"] in SETS[name][0].replace("@", SETS[name][1])
    assert "hold" in check["locations"][0]["new"].lower()
    assert repo.check("--staged") == report  # from the cache


@pytest.mark.parametrize(
    ("name", "wrapped"),
    [
        ("array.py", 'STATUSES = [\n    "open",\n    "paid",\n    "shipped",\n    "held",\n]\n'),
        ("union.ts", "type Status =\n  | 'open'\n  | 'paid'\n  | 'shipped'\n  | 'held';\n"),
    ],
)
def test_a_list_may_grow_past_its_line(repo, name, wrapped):
    grow(repo, name=name)
    repo.stage({f"src/{name}": wrapped})
    assert reasons(repo) == ["unlisted"]


@pytest.mark.parametrize(
    "statement",
    [
        "The status MUST be open, paid, or shipped.",
        "The status MUST be one of:\n  - `open`: new\n  - `paid`\n  - `shipped`",
        "The reply MUST be `{ open, paid, shipped }`.",
        "It MUST accept `-o/--open`, `-p/--paid` and `-s, --shipped`.",
    ],
)
def test_a_list_may_be_written_in_several_ways(repo, statement):
    grow(repo, statement)
    assert "unlisted" in reasons(repo)


@pytest.mark.parametrize(
    "statement",
    [
        "It MUST have statuses such as `open`, `paid` and `shipped`.",
        "It MUST have statuses, including `open`, `paid` and `shipped`.",
        "It MUST have a status (e.g. `open`, `paid`, `shipped`).",
        "It MUST have a status: `open`, `paid`, `shipped`, etc.",
        "It MUST have statuses such as:\n  - `open`\n  - `paid`\n  - `shipped`",
        "It MUST be `draft`, `open` or `void`.",
    ],
)
def test_an_open_list_or_another_list_is_not_the_set(repo, statement):
    grow(repo, statement)
    assert "unlisted" not in reasons(repo)


def is_unlisted(repo, statement, old, new, path="src/a.py", config=CONFIG):
    spec = "spec.md" if config else "specs/a/spec.md"
    repo.commit({"specdrift.toml": config, spec: f"- REQ-1: {statement}\n", path: old})
    repo.stage({path: new})
    return "unlisted" in reasons(repo)


def enum(name, members):
    return f"class {name}(Enum):\n" + "".join(
        f"    {m.upper()} = auto()\n" for m in members.split()
    )


@pytest.mark.parametrize(
    ("statement", "others", "expected"),
    [
        ("Staff MUST edit `open`, `paid` and `shipped` ones.", "void", False),
        ("It MUST be `open`, `paid`, `shipped`, `void` or `lost`.", "void lost hidden", True),
        ("The stage MUST be `open`, `paid` or `shipped`.", "unknown", True),
        ("The stage MUST be `open`, `paid` or `shipped`.", "void lost", False),
        ("The stage MUST be `open`, `paid` or `shipped`, until `void`.", "void unknown", True),
    ],
)
def test_a_list_that_was_a_subset_stays_one(repo, statement, others, expected):
    old, new = (enum("Stage", f"open paid shipped {others} {more}") for more in ("", "held"))
    assert is_unlisted(repo, statement, old, new) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("A frame MUST have `width` and `height`.", True),
        ("The reply MUST be `{ width, height }`.", True),
        ("A photo MUST keep its `width` and `height`.", False),
        ("A frame MUST keep its width and height.", False),
    ],
)
def test_a_pair_needs_more_than_its_names_to_be_the_set(repo, statement, expected):
    old, new = enum("Frame", "width height"), enum("Frame", "width height depth")
    assert is_unlisted(repo, statement, old, new) == expected


@pytest.mark.parametrize(("others", "expected"), [(2, True), (9, False)])
def test_members_may_be_scattered_but_not_lost_among_other_code(repo, others, expected):
    statement = "It MUST go from `open` to `paid`, and later to `shipped`."
    statement += "".join(f" It calls `step{number}`." for number in range(others))
    old, new = enum("Stage", "open paid shipped"), enum("Stage", "open paid shipped held")
    assert is_unlisted(repo, statement, old, new) == expected


@pytest.mark.parametrize("config", [CONFIG, ""])
def test_a_config_file_has_sets_only_in_a_target(repo, config):
    old = "status:\n  - open\n  - paid\n  - shipped\n"
    assert is_unlisted(repo, LISTED, old, f"{old}  - held\n", "src/a.yaml", config) == bool(config)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", enum("Status", "open paid shipped"), enum("Status", "open paid sent delivered")),
        ("a.rs", "pub use a::{Open, Paid, Shipped};\n", "pub use a::{Open, Paid, Shipped, Id};\n"),
        (
            "a.py",
            'def f(x):\n    return ["open", "paid", "shipped"]\n',
            'def f(x):\n    if x:\n        return ["open", "paid", "shipped", "all"]\n'
            '    return ["open", "paid", "shipped",]\n',
        ),
    ],
    ids=["split", "import", "copy"],
)
def test_what_only_looks_like_a_set_that_grew(repo, path, old, new):
    assert not is_unlisted(repo, LISTED, old, new, f"src/{path}")


def test_a_change_that_lists_the_member_too_is_complete(repo):
    grow(repo)
    repo.replace("spec.md", "`paid`", "`paid`, `on-hold`")
    repo.stage()
    assert "unlisted" not in reasons(repo)


def test_the_events_that_one_function_emits_are_a_set_across_files(repo):
    emitted = "".join(f'bus.emit("{name}", order)\n' for name in ("open", "paid", "shipped"))
    spec = f"- REQ-1: {LISTED}\n"
    repo.commit({"specdrift.toml": CONFIG, "spec.md": spec, "src/orders.py": emitted})
    repo.stage({"src/holds.py": 'self.bus.emit("paid", other)\n'})
    assert "unlisted" not in reasons(repo)
    repo.stage({"src/holds.py": 'self.bus.emit("on_hold", other)\n'})
    assert reasons(repo) == ["unlisted"]


@pytest.mark.parametrize(("statement", "stays"), [(LISTED, True), (LISTED.replace("`", ""), False)])
def test_another_requirement_settles_only_a_loose_list(repo, statement, stays):
    grow(repo, statement)
    repo.stage({"spec.md": repo.read("spec.md") + "- REQ-2: Staff MUST see what is `on_hold`.\n"})
    assert ("unlisted" in reasons(repo)) == stays


def test_a_renamed_member_is_no_addition(repo):
    grow(repo)
    repo.replace("src/enum.py", '    SHIPPED = "shipped"\n', "")
    repo.stage()
    assert "unlisted" not in reasons(repo)


def test_new_surface_beside_described_siblings_is_unspecified(repo):
    grow(repo, FLAGS, "flags.py")
    for _ in ("cold", "warm"):
        report = repo.check("--staged")
        [offer] = report["unspecified"]
        assert (offer["kind"], offer["name"], offer["location"]["line"]) == ("flag", "--on-hold", 4)
        assert report.exit_code == 0
    line = "no spec mentions the flag --on-hold (src/flags.py:4)"
    for style in ("terminal", "markdown", "concise", "github"):
        assert line in repo.specdrift("check", "--staged", "--format", style).stdout
    assert (
        json.loads(repo.specdrift("check", "--staged", "--compact").stdout)["unspecified"] == line
    )


@pytest.mark.parametrize("statement", ["It MUST be fast.", f"{FLAGS} See also `--on-hold`."])
def test_surface_that_is_mentioned_or_has_no_described_siblings_is_not(repo, statement):
    grow(repo, statement, "flags.py")
    assert repo.check("--staged")["unspecified"] == []


@pytest.mark.parametrize(
    ("doubt", "statement", "name", "exit_code"),
    [
        ("unlisted", LISTED, "enum.py", 1),
        ("unlisted", LISTED.replace("MUST", "SHOULD"), "enum.py", 0),
        ("suspect", LISTED, "enum.py", 0),
        ("unspecified", FLAGS, "flags.py", 1),
        ("unlisted", FLAGS, "flags.py", 0),
    ],
)
def test_a_team_chooses_the_doubts_that_block(repo, doubt, statement, name, exit_code):
    grow(repo, statement, name, f'[gate]\nblock_on = ["{doubt}"]\n')
    done = repo.specdrift("check", "--staged")
    assert done.returncode == exit_code
    assert ("block_on blocks 1" in done.stdout) == bool(exit_code)


def test_a_suspected_fact_can_block(repo):
    grow(repo, "It MUST accept `--never-built`.", gate='[gate]\nblock_on = "suspect"\n')
    assert repo.check().blocking == ["REQ-1"]


def test_blocking_on_less_is_reported_as_a_loosening(repo):
    grow(repo, gate='[gate]\nblock_on = ["unlisted", "suspect"]\n')
    repo.replace("specdrift.toml", '"unlisted", ', "")
    repo.stage()
    assert repo.check("--staged")["warnings"] == ["This change stops blocking on unlisted."]


def test_a_new_set_is_no_growth_of_an_old_one_that_opens_alike(repo):
    items = "".join(f'        "{name}",\n' for name in ("open", "paid", "shipped"))
    old = f"def statuses():\n    return [\n{items}    ]\n"
    repo.commit({"specdrift.toml": CONFIG, "spec.md": f"- REQ-1: {LISTED}\n", "src/a.py": old})
    repo.stage({"src/a.py": f'{old}\n\ndef tabs():\n    return [\n{items}        "all",\n    ]\n'})
    assert reasons(repo) == ["no_model"]


@pytest.mark.parametrize(
    ("folder", "expected"), [("orders", True), ("migrations", False), ("generated", False)]
)
def test_a_regenerated_file_adds_no_member(repo, folder, expected):
    text, member = SETS["array.py"]
    old, new = text.replace("@", ""), text.replace("@", member)
    assert is_unlisted(repo, LISTED, old, new, f"src/{folder}/a.py") == expected
