import pytest

from specdrift.specs.markdown.blocks import read_blocks


def texts(text, path="a.md"):
    return [(block.line, block.depth, block.text) for block in read_blocks(path, text)]


def test_text_is_as_written_less_the_margins():
    text = "## É *a* ##\n\n> 1. [x] **b**\n>     c\n>\n>    ```py\n>    \td\n>    ```\n"
    assert texts(text) == [(1, 2, "É *a*"), (3, 1, "**b**\n c"), (6, 1, "\td")]


def test_a_table_interrupts_a_paragraph_and_its_rows_are_as_wide_as_its_header():
    _, header, *rows = read_blocks("a.md", "Text\na | b\n--|--\nc \\| d\ne | f | g\n")
    assert [row.cells for row in rows] == [("c | d", ""), ("e", "f | g")]
    assert all(row.header is header for row in rows)


def test_a_comment_in_an_item_hides_lines_that_are_not_indented():
    assert texts("- a\n  <!-- - b\n- c -->\n- d\n") == [(1, 1, "a"), (4, 1, "d")]


def test_a_comment_in_a_fence_is_code():
    assert texts("```\n<!--\n```\na\n") == [(1, 0, "<!--"), (4, 0, "a")]


@pytest.mark.parametrize(("path", "kind"), [("a.md", "code"), ("a.mdx", "heading")])
def test_mdx_has_no_indented_code(path, kind):
    assert [block.kind for block in read_blocks(path, "a\n\n    # b\n")] == ["text", kind]


def test_a_changed_copy_keeps_the_rest_and_leaves_the_block_alone():
    (block,) = read_blocks("a.md", "> - [x] a\n")
    copy = block.with_(text="b")
    assert (block.text, copy.text, copy.quote, copy.is_ticked) == ("a", "b", 1, True)
