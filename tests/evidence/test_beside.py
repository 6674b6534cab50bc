import json

import pytest

from specdrift.evidence.beside import described_files
from specdrift.evidence.gather import gather
from specdrift.specs.parse import parse_spec
from tests.support.requests import REFUNDS, filler, request_for, shop, shown

FILES = dict.fromkeys(
    """src/router.js src/router.test.js src/routes.js src/util/a.js skills/tldr/SKILL.md
    skills/tldr/run.sh skills/tldr/more.spec.md docs/a.txt Makefile""".split(),  # noqa: SIM905
    "a\n",
)
ASSERTION = "## Late refunds\n\nA refund is refused once the invoice is archived.\n"


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("src/router.spec.md", "", ["src/router.js"]),
        ("src/router.js.spec.md", "", ["src/router.js"]),
        ("skills/tldr.spec.md", "", ["skills/tldr/SKILL.md", "skills/tldr/run.sh"]),
        ("src/util/all.spec.md", "", ["src/util/a.js"]),
        ("src/a.spec.md", "See routes.js. And `Makefile`.", ["Makefile", "src/routes.js"]),
        ("src/a.spec.md", "See [it](../docs/a.txt) and util/.", ["docs/a.txt", "src/util/a.js"]),
        ("a.spec.md", "See ../../etc/passwd, / and nothing.js.", []),
    ],
)
def test_an_assertion_is_about_what_it_sits_beside_and_mentions(codebase, path, text, expected):
    spec = parse_spec(path, f"## It works\n\nIt does. {text}\n")
    assert described_files(codebase(FILES).snapshot, spec, spec.requirements[0]) == expected


def assertion_request(code, budget=24_000):
    return request_for(code, ASSERTION, None, budget, "z.spec.md", comments=True, beside=["z.md"])


def test_what_it_sits_beside_comes_first_and_whole(codebase):
    code = codebase(shop() | {"z.md": filler(90)})
    [found] = gather(code, assertion_request(code), None).values()
    files = json.loads(found.main.state)["code"]
    assert list(files) == ["z.md", "src/refunds.py"]
    assert (files["z.md"].split(), found.main.sliced) == (filler(90).split(), False)


def test_a_neighbour_over_the_budget_is_ranked(codebase):
    code = codebase({"z.md": filler(1, 90) + REFUNDS + filler(2, 90)})
    [found] = gather(code, assertion_request(code, 2000), None).values()
    assert ("invoice.archived" in shown(found.main), found.main.sliced) == (True, True)


def test_any_change_beside_it_concerns_it(staged):
    change = staged(shop() | {"z.md": "One.\n"}, {"z.md": "Two.\n"})
    assert gather(change.after, assertion_request(change.after), change)["late-refunds"].touched
