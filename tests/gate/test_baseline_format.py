import pytest

from specdrift.gate import lock_format
from specdrift.gate.baseline import Entry
from specdrift.model.problems import SpecdriftError
from specdrift.repo.snapshot import decode_document

ENTRY = Entry(
    "t:é.md#A", "t", "é.md", "ab12", "m", (("q1", (0.25,)),), True, ("30 s",), False, "x\ny"
)


def test_a_line_a_check_in_key_order_and_back():
    text = lock_format.render([ENTRY, ENTRY._replace(key="a")])
    assert [line[:12] for line in text.splitlines()] == [
        '{"specdrift_',
        '{"key": "a",',
        '{"key": "t:é',
    ]
    assert lock_format.parse("lock", text) == [ENTRY._replace(key="a"), ENTRY]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("<<<<<<< HEAD", "merge conflict"),
        ("not json", "no baseline entry"),
        ("[1]", "no baseline entry"),
        ("3", "no baseline entry"),
        ('{"key": "k"}', "no baseline entry"),
        ('{"key": "k", "target": "t", "wording": "w", "waived": "false"}', "no baseline entry"),
        ('{"key": "k", "target": "t", "wording": "w", "answers": {"q": [NaN]}}', "no baseline"),
        ('{"key": "k", "target": "t", "wording": "w", "facts": "30 s"}', "no baseline entry"),
        ('{"key": "k", "target": "t", "wording": "w", "waived": true}', "no reason"),
        ('{"specdrift_lock": 3}', "later release"),
    ],
)
def test_a_bad_line_is_named(line, cause):
    with pytest.raises(SpecdriftError, match=f"lock:2: .*{cause}"):
        lock_format.parse("lock", f'{{"specdrift_lock": 1}}\n{line}\n')


def test_a_path_with_decomposed_accents_is_read_back_as_it_is():
    entry = ENTRY._replace(path="cafe\u0301.py")
    text = decode_document("specdrift.lock", lock_format.render([entry]).encode())
    assert lock_format.parse("specdrift.lock", text) == [entry]


@pytest.mark.parametrize("version", ['"1"', "null", "NaN", "0"])
def test_a_mangled_header_is_not_taken_for_a_later_release(version):
    with pytest.raises(SpecdriftError, match="lock:1: the format is no version number"):
        lock_format.parse("lock", f'{{"specdrift_lock": {version}}}')


def test_a_lock_takes_the_later_format_only_when_it_needs_it():
    entry = ENTRY._replace(facts=("12",), found=(("12", "11"),), reason="known")
    text = lock_format.render([entry])
    assert text.startswith('{"specdrift_lock": 2}\n') and '"found": {"12": "11"}' in text
    assert lock_format.parse("lock", text) == [entry]
    assert lock_format.render([entry._replace(found=())]).startswith('{"specdrift_lock": 1}\n')
