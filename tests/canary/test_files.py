import pytest

from specdrift.canary.cases import RecordedCase, case_files, read_case
from specdrift.model.problems import SpecdriftError
from tests.canary.sample import stored

SCORE = {"type": "score", "instruction": "How much?"}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "case.json").write_bytes(content)
        return read_case(tmp_path / "case.json", RecordedCase)[0]

    return read


def test_forms_that_jev_watch_takes_give_the_same_case(read):
    clean = read(stored())
    assert read(b"\xef\xbb\xbf" + stored().replace(b"\n", b"\r\n")) == clean
    assert read(stored().replace(b'"min": 0', b'"min": "0"')) == clean
    assert read(stored(description="Ours", **{"$schema": "x"})) == clean
    assert read(stored(expected={"team": "shipping", "urgency": "0.97"})) == clean


def test_min_and_max_name_two_levels(read):
    case = read(stored(questions={"q": SCORE | {"min": 1.0, "max": 2.5}}, expected={"q": 1}))
    assert case.questions["q"].question.criteria == (("0", "1"), ("1", "2.5"))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", r"case.json:1: this is not valid JSON"),
        (b'{"a": 1,\n}', r"case.json:\d: this is not valid JSON.*trailing commas"),
        (b"[]", "not a JSON object"),
        (stored().decode().encode("utf-16"), "not UTF-8"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        (stored(tolerance=float("nan")), ":24: `tolerance` must be a finite number"),
        (stored(state=[float("inf")]), "not finite"),
        (stored().replace(b'"billing"', b'"shipping"'), "`shipping` is given twice"),
        (stored(tolerance=None), "`tolerance` is missing"),
        (stored(tolerance="0.1"), r"case.json:24: `tolerance` must be a number"),
        (stored(tolerance=-1), "must be 0 or more"),
        (stored(state=""), r":3: `state` is empty"),
        (stored(expected={}), "`expected` must be of length 1"),
        (stored(minconfidence={}), "Did you mean 'minConfidence'"),
        (stored().replace(b'instruction"', b'instructions"'), r":7: .*Did you mean 'instruction'"),
        (stored(expected={"teams": "shipping"}), r":21: `expected.teams` is no question.*'team'"),
        (stored(expected={"team": "Shipping"}), "not one of the options. Did you mean 'shipping'"),
        (stored(expected={"urgency": [1]}), "must be a number from 0 to 1"),
        (stored(questions={"q": SCORE | {"max": 5}}, expected={"q": 4}), "only name the ends"),
        (stored(questions={"q": SCORE | {"type": "choice"}}), "`questions.q.options` is missing"),
        (stored(questions={"q": SCORE | {"criteria": {"true": "Yes"}}}), "belongs to a noul"),
    ],
)
def test_a_bad_file_names_the_place_and_the_cause(read, content, complaint):
    with pytest.raises(SpecdriftError, match=complaint):
        read(content)


def test_a_folder_means_its_own_json_files_once(tmp_path):
    folder = tmp_path / "cases"
    (folder / "nested.json").mkdir(parents=True)
    for name in ("b.json", "A.JSON", "._b.json", "notes.md", "nested.json/c.json"):
        (folder / name).touch()
    assert {file.name for file in case_files([folder, folder / "b.json"])} == {"A.JSON", "b.json"}
    for path, fault in ((tmp_path, "holds no"), (tmp_path / "gone", "does not exist")):
        with pytest.raises(SpecdriftError, match=fault):
            case_files([path])
