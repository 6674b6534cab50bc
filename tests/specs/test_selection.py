import pytest

from specdrift.model.settings import Selection
from specdrift.specs.selection import select
from tests.specs.samples import lines, parse, sample

SPEC = parse("""
    ---
    tags: [auth]
    ---
    # Auth

    ## 1. The `session` store #core

    | Term | Life |
    |---|---|
    | idle | ~~never~~ List<Token> |

    - REQ-S-1: It MUST expire. #Security
    - REQ-S-2: It MUST be `#fff`, as in #12.

    ### Errors

    - REQ-S-3: It MUST say why.

    ## Keys

    Tags: #security

    ### Errors

    | ID | Text |
    |---|---|
    | REQ-K-1 | It MUST rotate. |
    | REQ-K-2 | It MUST be long. |
""")


def chosen(**entries):
    return [requirement.id[4:] for requirement in select(SPEC, Selection(**entries)).requirements]


@pytest.mark.parametrize("selection", [None, Selection()])
def test_no_selection_is_the_whole_file(selection):
    selected = select(SPEC, selection)
    assert selected.requirements == SPEC.requirements
    assert [excerpt.text for excerpt in selected.excerpts] == [SPEC.text.rstrip("\n")]


@pytest.mark.parametrize(
    "heading", ["1. The `session` store", "the SESSION store", "## The session store"]
)
def test_a_heading_takes_its_subsections_as_written(heading):
    selected = select(SPEC, Selection(headings=(heading,)))
    [excerpt] = selected.excerpts
    assert (len(selected.requirements), lines(excerpt)) == (3, (6, 17))
    assert "| idle | ~~never~~ List<Token> |" in excerpt.text


def test_a_path_tells_equal_headings_apart():
    assert chosen(headings=("Errors",)) == ["S-3", "K-1", "K-2"]
    assert chosen(headings=("Keys > Errors",)) == ["K-1", "K-2"]


def test_ids_take_wildcards_in_any_case():
    assert chosen(ids=("req-s-*",)) == ["S-1", "S-2", "S-3"]
    assert chosen(ids=("*-*-1", "REQ-K")) == ["S-1", "K-1"]


def test_a_selected_row_brings_its_header_and_no_other_row():
    excerpts = select(SPEC, Selection(ids=("REQ-K-2",))).excerpts
    assert [lines(excerpt) for excerpt in excerpts] == [(25, 26), (28, 28)]


def test_a_tag_belongs_to_its_requirement_or_else_its_section():
    assert chosen(tags=("SECURITY",)) == ["S-1", "K-1", "K-2"]
    assert chosen(tags=("#core",)) == ["S-1", "S-2", "S-3"]
    assert len(chosen(tags=("auth",))) == 5
    assert chosen(tags=("fff", "12")) == []


def test_a_tag_sends_the_whole_section_that_it_is_in():
    assert [lines(e) for e in select(SPEC, Selection(tags=("security",))).excerpts] == [(6, 28)]


def test_entries_that_match_nothing_can_be_told():
    selection = Selection(("Keys", "Key"), ("REQ-S-1", "REQ-X-*"), ("core", "cor"))
    assert select(SPEC, selection).matched == {
        ("headings", "Keys"),
        ("ids", "REQ-S-1"),
        ("tags", "core"),
    }


@pytest.mark.parametrize(
    ("format", "selection"),
    [
        ("openspec", Selection(headings=("Idle expiry",))),
        ("openspec", Selection(headings=("Scenario: Idle",))),
        ("openfasttrace", Selection(ids=("swdd~agent-loads-config~2",))),
        ("openfasttrace", Selection(tags=("Startup",))),
    ],
)
def test_names_as_their_formats_write_them(format, selection):
    spec = sample(format)
    assert select(spec, selection).requirements == spec.requirements[:1]
