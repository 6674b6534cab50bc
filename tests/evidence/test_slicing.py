import json

import pytest

from specdrift.evidence.changes import ChunkChanges
from specdrift.evidence.gather import counterpart, file_slices, gather
from specdrift.evidence.search.shortlist import Shortlist
from specdrift.model.text import Excerpt, Span
from tests.support.requests import (
    REFUNDS,
    SESSIONS,
    SPEC,
    filler,
    made_up_words,
    request_for,
    shop,
    shown,
)

BUDGET = 2000
both_ways = pytest.mark.parametrize("mapped", [True, False])


def sliced_request(edit_or_code, mapped=True, spec=SPEC):
    code = getattr(edit_or_code, "after", edit_or_code)
    paths = sorted({*code.snapshot.paths, *getattr(edit_or_code, "paths", ())})
    request = request_for(code, spec, paths, BUDGET, mapped=mapped)
    if code is edit_or_code:
        return request
    requirements = [query.requirement for query in request.queries]
    parts = {
        request.queries[match.number].key: [part.hunks for part in match.parts]
        for match in Shortlist(edit_or_code, sorted(edit_or_code.paths), requirements).matches
    }
    return request._replace(parts_of=lambda key: parts.get(key, ()))


def concerned(code, request, change):
    return {key for key, found in gather(code, request, change).items() if found.touched}


def before_and_after(change, key, mapped=True):
    request = sliced_request(change, mapped)
    found = gather(change.after, request, change)[key]
    assert found.touched
    return shown(counterpart(found.main, change.after, request, change)), shown(found.main)


def spec_of_every_function(files):
    names = [
        line[4:10] for text in files.values() for line in text.split("\n") if line[:3] == "def"
    ]
    return "".join(f"- REQ-{n}: `{name}` MUST work.\n" for n, name in enumerate(names))


@both_ways
def test_each_requirement_sees_its_own_code_within_the_budget(codebase, mapped):
    code = codebase(shop())
    found = gather(code, sliced_request(code, mapped), None)
    assert "return idle > LIMIT" in shown(found["REQ-1"].main)
    assert "if invoice.archived" in shown(found["REQ-2"].main)
    assert found["REQ-1"].main is found["REQ-2"].main
    assert found["REQ-1"].main.sliced
    assert found["REQ-1"].main.tokens <= BUDGET


def test_unmapped_code_that_shares_no_word_is_no_evidence(codebase):
    code = codebase(shop())
    assert gather(code, sliced_request(code, mapped=False), None)["REQ-3"].main is None


def test_a_small_repository_is_shown_whole(codebase):
    code = codebase(shop(1))
    [evidence] = {each.main for each in gather(code, request_for(code), None).values()}
    assert (list(json.loads(evidence.state)["code"]), evidence.sliced) == (sorted(shop(1)), False)


def test_a_prohibition_is_asked_of_every_line(codebase):
    code = codebase(shop())
    found = gather(code, sliced_request(code), None)
    states = [found["REQ-3"].main, *found["REQ-3"].others]
    seen = set("".join(map(shown, states)).split("\n"))
    assert seen >= {line for text in shop().values() for line in text.split("\n")}
    assert max(evidence.tokens for evidence in states) <= BUDGET
    assert found["REQ-1"].others == ()


def test_a_part_of_a_file_shows_its_gaps_and_what_encloses_it(codebase):
    methods = "".join(f"    {line}\n" for line in (filler(1, 60) + REFUNDS + filler(2)).split("\n"))
    code = codebase({"a.py": f"class Till:\n{methods}"})
    spec = "REQ-2: A refund MUST be refused."
    text = shown(gather(code, sliced_request(code, spec=spec), None)["REQ-2"].main)
    assert text.startswith("class Till:\n...\n    def ")
    assert "    def refund(invoice):\n" in text
    assert text.endswith("()\n...\n")


def test_a_spec_over_the_budget_is_cut_to_each_slices_requirements(codebase):
    rows = "".join(f"| REQ-{n} | It MUST {w}. |\n" for n, w in enumerate(made_up_words(0, 600), 2))
    spec = f"| ID | Rule |\n|---|---|\n{rows}| REQ-1 | An idle session MUST expire. |\n"
    code = codebase({"a.py": SESSIONS})
    found = gather(code, sliced_request(code, spec=spec), None)
    for key, each in found.items():
        assert each.main.tokens <= BUDGET
        assert f"| {key} |" in shown(each.main, "spec")
        assert "| ID | Rule |" in shown(each.main, "spec")
    assert len({each.main for each in found.values()}) < len(found) / 10


@pytest.mark.parametrize("separator", [";", ";\n"])
@pytest.mark.parametrize("letter", ["a", "語", '\\"'])
def test_a_huge_line_or_definition_loses_nothing(codebase, separator, letter):
    text = "function f(){" + "".join(f'g("{letter}{n}"){separator}' for n in range(3000)) + "}\n"
    slices = file_slices(codebase({"a.js": text.encode()}), "a.js", BUDGET)
    assert max(evidence.tokens for evidence in slices) <= BUDGET
    assert "".join(map(shown, slices)).replace("...\n", "") == text


@both_ways
def test_one_edit_disturbs_few_slices(codebase, mapped):
    files = {f"src/part{n:02}.py": filler(n) for n in range(12)}
    spec = spec_of_every_function(files)

    def states():
        code = codebase(files)
        found = gather(code, sliced_request(code, mapped, spec), None)
        return {each.main.state for each in found.values()}

    before = states()
    files["src/part05.py"] = files["src/part05.py"].replace("()\n", "(1, 2, 3)\n", 1)
    assert len(before) >= 6
    assert 1 <= len(states() - before) <= 2


@both_ways
def test_a_change_touches_only_the_requirements_that_it_bears_on(staged, mapped):
    change = staged(shop(), {"src/refunds.py": REFUNDS.replace("if ", "if not ")})
    request = sliced_request(change, mapped)
    assert concerned(change.after, request, change) == ({"REQ-2", "REQ-3"} if mapped else {"REQ-2"})
    found = gather(change.after, request, change)
    assert [place.name for place in found["REQ-2"].changed] == ["refund"]
    earlier = gather(change.before, request, None)["REQ-1"].main
    assert counterpart(found["REQ-1"].main, change.after, request, change).state == earlier.state


@both_ways
def test_a_comment_edit_touches_nothing(staged, mapped):
    change = staged(shop(), {"src/refunds.py": f"# An idle session.\n\n{REFUNDS}"})
    assert concerned(change.after, sliced_request(change, mapped), change) == set()


@both_ways
def test_a_constant_concerns_the_requirement_whose_code_uses_it(staged, mapped):
    text = "LIMIT = 1800\n" + filler(50) + SESSIONS.removeprefix("LIMIT = 30 * 60")
    change = staged(
        shop() | {"src/a.py": text, "src/sessions.py": ""}, {"src/a.py": text.replace("1800", "60")}
    )
    old, new = before_and_after(change, "REQ-1", mapped)
    assert ("LIMIT = 1800" in old, "LIMIT = 60" in new, "is_expired" in new) == (True, True, True)


@both_ways
def test_deleted_code_is_seen_before(staged, mapped):
    old, new = before_and_after(staged(shop(), {"src/refunds.py": None}), "REQ-2", mapped)
    assert "invoice.archived" in old
    assert "invoice.archived" not in new


@both_ways
def test_code_that_is_renamed_and_moved_is_followed(staged, mapped):
    moved = REFUNDS.replace("def refund", "def undo").replace("invoice.archived", "False")
    change = staged(shop(), {"src/refunds.py": None, "src/z.py": moved})
    old, new = before_and_after(change, "REQ-2", mapped)
    assert ("def refund" in old, "def undo" in new, "def undo" in old) == (True, True, False)


def test_a_moved_constant_is_followed_though_its_one_line_changed(staged):
    files = shop() | {"src/a.py": f"IDLE_SESSION_MINUTES = 30\n{filler(50)}"}
    moved = {"src/a.py": filler(50), "src/z.py": f"IDLE_SESSION_MINUTES = 45\n{filler(51)}"}
    change = staged(files, moved)
    changes = ChunkChanges.of(change, sliced_request(change))
    [old], [new] = (
        [chunk for chunk, (name, _) in side.items() if name == "IDLE_SESSION_MINUTES"]
        for side in (changes.removed, changes.added)
    )
    assert (changes.later(old), changes.earlier(new)) == ([new], [old])


def test_a_prohibition_is_asked_of_changed_code_only(staged):
    leak = f"{filler(3)}def f(x):\n    print(x.pan)\n"
    change = staged(shop() | {"src/cards.py": "def card_number(): pass"}, {"src/part03.py": leak})
    found = gather(change.after, sliced_request(change), change)["REQ-3"]
    [other] = found.others
    assert list(json.loads(other.state)["code"]) == ["src/part03.py"]
    assert "print(x.pan)" in shown(other)


def test_a_slices_counterpart_takes_the_old_wording_from_a_huge_spec(staged):
    rest = "".join(f"\nREQ-{n}: It MUST {w}.\n" for n, w in enumerate(made_up_words(0, 600), 4))
    change = staged(shop(), {})
    request = sliced_request(change, mapped=False, spec=SPEC + rest)
    old_spec = (Excerpt(Span("spec.md", 1, 1205), (SPEC + rest).replace("30 min", "15 min")),)
    main = gather(change.after, request, change)["REQ-1"].main
    earlier = counterpart(main, change.after, request, change, old_spec)
    assert "15 minutes" in shown(earlier, "spec")
    assert (shown(earlier), earlier.tokens <= BUDGET) == (shown(main), True)


def test_a_target_that_shrank_to_fit_still_has_a_counterpart(staged):
    change = staged(shop(), dict.fromkeys(path for path in shop() if "part" in path))
    request = sliced_request(change)
    found = gather(change.after, request, change)["REQ-1"]
    earlier = counterpart(found.main, change.after, request, change)
    assert (found.whole, earlier.tokens <= BUDGET) == (True, True)
    assert "is_expired" in shown(earlier)


def test_a_rule_sees_a_whole_file_with_its_comments(codebase):
    code = codebase({"a.py": "A = 1  # Why.\n", "empty.py": "\n", "prod.env": "A=1"})
    [evidence] = file_slices(code, "a.py", BUDGET)
    assert (shown(evidence), evidence.sliced) == ("A = 1  # Why.\n", False)
    assert file_slices(code, "empty.py", BUDGET) == file_slices(code, "prod.env", BUDGET) == []


@pytest.mark.parametrize("replacement", [REFUNDS.replace("late", "old"), ""])
def test_a_rule_sees_only_the_changed_slice_of_a_large_file(staged, replacement):
    text = filler(1, 60) + REFUNDS + filler(2, 60)
    change = staged({"a.py": text}, {"a.py": text.replace(REFUNDS, replacement)})
    assert len(file_slices(change.after, "a.py", BUDGET)) > 4
    assert ["too old" in shown(e) for e in file_slices(change.after, "a.py", BUDGET, change)] == (
        [True] if replacement else []
    )


def test_a_tagged_requirement_is_concerned_by_a_constant_that_its_code_uses(staged):
    tagged = "# REQ-1\ndef check(now):\n    return now > IDLE_SPAN\n"
    files = shop() | {"src/sessions.py": tagged, "src/limits.py": "IDLE_SPAN = 30\n"}
    change = staged(files, {"src/limits.py": "IDLE_SPAN = 45\n"})
    assert concerned(change.after, sliced_request(change, mapped=False), change) == {"REQ-1"}
