"""A change that gives a stated value another one in both the spec and the code."""

import pytest

SPEC = "`POST /orders` MUST take {} items by default, and return status {} with the field `{}`."
CODE = """\
    @app.post("/orders", status_code={1})
    def create_order(items: int = {0}):
        return {{"{2}": db.add(items)}}
    """
OLD = (20, 201, "order_id")


def judged(bench, stated, coded, **beside):
    before, after = {"app.py": CODE.format(*OLD)}, {"app.py": CODE.format(*coded), **beside}
    return bench.change(SPEC.format(*stated), before, after, old_spec=SPEC.format(*OLD))


@pytest.mark.parametrize(
    ("place", "stated", "coded", "message"),
    [
        (0, 40, 50, "the spec says 40, the code now says 50"),
        (1, 202, 200, "the spec says status 202, the code now says 200"),
        (2, "order_no", "order_num", "the spec says `order_no`, the code now says `order_num`"),
    ],
)
def test_they_must_agree(bench, place, stated, coded, message):
    stated, coded = ((*OLD[:place], value, *OLD[place + 1 :]) for value in (stated, coded))
    found = judged(bench, stated, coded)
    assert found.blames(1)
    assert found.blocking == [message]
    assert judged(bench, stated, stated).is_quiet()


def test_the_new_value_may_be_in_other_code_that_the_change_adds(bench):
    added = {"api.py": "def create(items=40):\n    return create_order(items)\n"}
    assert judged(bench, (40, *OLD[1:]), (50, *OLD[1:]), **added).passes()


def test_a_text_that_has_the_new_value_agrees_with_it(bench):
    spec = "A forced run MUST call `getEntity('{}')` first."
    code = "const example = {{ entity: '{}' }};\n"
    old, new = "Ada King Lovelace", "Grace Brewster Hopper"
    before, after = {"tools.ts": code.format(old)}, {"tools.ts": code.format(new)}
    assert bench.change(spec.format(new), before, after, old_spec=spec.format(old)).is_quiet()
