from tests.support.requests import REFUNDS, SESSIONS


def names(changed):
    return [[definition.name for definition in side] for side in changed]


def test_a_comment_or_blank_line_changes_no_definition(staged):
    edit = staged(
        {"a.py": SESSIONS}, {"a.py": f"# Why.\n{SESSIONS}".replace(":\n", ":  # So.\n\n")}
    )
    assert names(edit.definitions("a.py")) == [[], []]
    assert edit.locations(["a.py"]) == []
    assert (edit.alters("a.py"), edit.alters("a.py", comments=True)) == (False, True)


def test_a_changed_line_is_quoted_on_both_sides(staged):
    edit = staged({"a.py": SESSIONS}, {"a.py": SESSIONS.replace(">", ">=")})
    assert edit.locations(["a.py", "b.py"]) == [
        (("a.py", 6, 6), "is_expired", "return idle > LIMIT", "return idle >= LIMIT")
    ]


def test_removed_lines_are_placed_where_they_stood(staged):
    lines = REFUNDS.split("\n")
    edit = staged({"a.py": REFUNDS}, {"a.py": "\n".join(["", lines[0], *lines[3:]])})
    assert edit.locations(["a.py"]) == [(("a.py", 3, 3), "refund", "if invoice.archived:", None)]


def test_a_renamed_definition_is_one_location(staged):
    edit = staged({"a.py": REFUNDS}, {"a.py": REFUNDS.replace("def refund", "def repay")})
    [location] = edit.locations(["a.py"])
    assert (location.old, location.new) == ("def refund(invoice):", "def repay(invoice):")


def test_added_and_deleted_files_are_all_changed(staged):
    edit = staged({"a.py": SESSIONS}, {"a.py": None, "b.py": REFUNDS})
    assert names(edit.definitions("a.py")) == [["LIMIT", "is_expired"], []]
    assert names(edit.definitions("b.py")) == [[], ["refund"]]


def test_a_new_order_is_a_change(staged):
    edit = staged({"a.py": "A = 1\nB = 2\nC = 3\n"}, {"a.py": "B = 2\nA = 1\nC = 3\n"})
    assert names(edit.definitions("a.py")) == [["A", "B"], ["B", "A"]]


def test_renamed_files_are_paired_whether_or_not_they_were_edited(staged):
    edit = staged(
        {"a.py": SESSIONS, "b.py": REFUNDS, "c.py": "LIMIT = 30\n", "gone.py": "print('bye')\n"},
        dict.fromkeys(["a.py", "b.py", "c.py", "gone.py"])
        | {"x.py": SESSIONS.replace(">", ">="), "y.py": REFUNDS, "z.py": "LIMIT = 60\n"}
        | {"new.py": "import os\n"},
    )
    assert edit.renames == {"x.py": "a.py", "y.py": "b.py", "z.py": "c.py"}


def test_equal_files_are_paired_by_their_names(staged):
    before = {"old/a.py": REFUNDS, "old/b.py": REFUNDS}
    edit = staged(before, dict.fromkeys(before) | {"new/b.py": REFUNDS, "new/z/a.py": REFUNDS})
    assert edit.renames == {"new/b.py": "old/b.py", "new/z/a.py": "old/a.py"}


def test_a_copy_is_no_rename(staged):
    assert staged({"a.py": SESSIONS}, {"b.py": SESSIONS}).renames == {}
