"""Exit and HTTP statuses that libraries give names to."""

from functools import cache

from specdrift.judges.facts.units import Amount
from specdrift.text.words import pieces, word_set

_DECORATION = word_set("http status statuscode code sc exception error result")
_EARLIER_NAMES = {
    "payloadtoolarge": 413,
    "requestentitytoolarge": 413,
    "contenttoolarge": 413,
    "unprocessableentity": 422,
    "unprocessablecontent": 422,
}
_EXITS = {"exitsuccess": 0, "exitfailure": 1}


@cache
def _by_name() -> dict[str, int]:
    from http import HTTPStatus

    return {_bare(status.name): status.value for status in HTTPStatus} | _EARLIER_NAMES | _EXITS


def _bare(name: str) -> str:
    return "".join(word for word in pieces(name) if word not in _DECORATION)


def status_named(name: str) -> Amount | None:
    """The number of `StatusNotFound`, `HTTP_404_NOT_FOUND`, `:not_found` or `ExitCode::FAILURE`."""
    names = _by_name()
    number = names.get(_bare(name), names.get(_bare(name.replace(":", ".").rpartition(".")[2])))
    return None if number is None else Amount(number)
