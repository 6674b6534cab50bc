import pytest

from specdrift.text import terms
from specdrift.text.words import pieces, split, stems


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("--fail-fast failFast FAIL_FAST", "fail fast fail Fast FAIL FAST"),
        ("HTTPServer has URLs", "HTTP Server has URLs"),
        ("sha256 of 10,000", "sha 256 of 10,000"),
        ("Größe und Déjà", "Größe und Déjà"),
        ("余额不足。", "余额 额不 不足"),
        ("APIを検証、値はnull", "API を検 検証 値は null"),
    ],
)
def test_prose_and_identifiers_are_split_into_words(text, expected):
    assert split(text) == expected.split()


@pytest.mark.parametrize(
    "forms",
    [
        "carry carries carrying carried",
        "create creates creation creating",
        "stop stopped stopping",
        "expire expires expired expiring TTL",
        "dir directory directories folders",
        "connect connecting connections conn",
        "ID IDs identifiers",
    ],
)
def test_search_and_facts_agree_on_the_forms_of_a_word(forms):
    for found in (stems(forms), terms.words(forms)):
        assert (len(found), len(set(found))) == (len(forms.split()), 1)


def test_unlike_words_stay_apart():
    assert len(set(stems("set setting during duration pass password"))) == 6


def test_only_search_reads_numbers():
    assert pieces("Take 10_000") == ["take"]
    assert terms.words("10_000") == terms.words("10,000") != terms.words("1,000")


def test_a_caller_may_give_its_own_stop_words():
    assert stems("export the list") == ["list"]
    assert stems("export the list", {"the", "list"}) == ["export"]
