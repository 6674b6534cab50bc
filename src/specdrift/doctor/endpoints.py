"""One System One endpoint, tried with a well-formed question that holds nothing of the user's."""

from collections.abc import Iterator

from specdrift.doctor.findings import Diagnosis
from specdrift.judges.systemone.diagnosis import Ping, list_models, ping
from specdrift.judges.systemone.failures import missing_key
from specdrift.judges.systemone.keys import find_key
from specdrift.judges.systemone.pins import confirms_pin, is_mock
from specdrift.judges.systemone.providers import Endpoint
from specdrift.model.problems import Problem, SpecdriftError
from specdrift.pipeline.judge.rounds import HOOK_PATIENCE_SECONDS

_MODELS_SHOWN = 20


def examine_endpoint(endpoint: Endpoint) -> Iterator[Diagnosis]:
    provider, url, model = endpoint.provider, endpoint.base_url, endpoint.model
    details = {"provider": provider, "base_url": url, "model": model}
    yield Diagnosis("judge", "ok", f"{model} through {provider}, at {url}.", "", details)
    key = _key(endpoint)
    if key.status == "error":
        yield key
        return
    outcome = ping(endpoint, endpoint.preset.timeout)
    if not isinstance(outcome, Ping) and outcome.kind == "auth":
        yield Diagnosis.of("key", outcome._replace(hint=_hint_for(outcome)))
        return
    yield key
    if isinstance(outcome, Ping):
        yield _latency(endpoint, outcome.seconds)
        yield _model(endpoint, outcome.model)
    elif outcome.kind == "model":
        yield Diagnosis("server", "ok", f"{url} can be reached.")
        yield _unserved(endpoint, outcome)
    else:
        yield Diagnosis.of("server", outcome._replace(hint=_hint_for(outcome)))


def _key(endpoint: Endpoint) -> Diagnosis:
    try:
        key = find_key(endpoint)
    except SpecdriftError as error:
        return Diagnosis.of("key", error.problem)
    if key is None and endpoint.needs_key:
        return Diagnosis.of("key", missing_key(endpoint))
    message = (
        f"It comes from {key.source}." if key else "None is set; a local server may need none."
    )
    return Diagnosis("key", "ok", message, "", {"source": key and key.source})


def _latency(endpoint: Endpoint, seconds: float) -> Diagnosis:
    milliseconds = round(seconds * 1000)
    message = f"{endpoint.base_url} answered in {milliseconds:,} ms, connecting included."
    finding = Diagnosis("server", "ok", message, "", {"latency_ms": milliseconds})
    if seconds < HOOK_PATIENCE_SECONDS:
        return finding
    hint = f"The hook waits {HOOK_PATIENCE_SECONDS:g} seconds. Set SPECDRIFT_TIMEOUT to allow more."
    return finding._replace(status="warning", hint=hint)


def _model(endpoint: Endpoint, resolved: str) -> Diagnosis:
    finding = Diagnosis("model", "ok", f"{resolved} answered.", "", {"resolved": resolved})
    if is_mock(resolved):
        return finding._replace(status="warning", hint="It is a mock, whose answers mean nothing.")
    if resolved != endpoint.model and not confirms_pin(endpoint.model, resolved):
        hint = f"{endpoint.model} is not that name, so it may move. Pin `model` under [judge]."
        return finding._replace(status="warning", hint=hint)
    return finding


def _unserved(endpoint: Endpoint, problem: Problem) -> Diagnosis:
    listed = list_models(endpoint, endpoint.preset.timeout)
    names = [] if isinstance(listed, Problem) else [name[:100] for name in listed]
    # A gateway lists hundreds, of which few are System One models.
    served = sorted(names, key=lambda name: "jev" not in name.lower())[:_MODELS_SHOWN]
    hint = f"It lists {', '.join(served)}." if served else "Check the model's name."
    return Diagnosis("model", "error", problem.message, hint, {"kind": "model", "models": served})


def _hint_for(problem: Problem) -> str:
    """The usual hint for a connection is to run the doctor."""
    if "specdrift doctor" in problem.hint:
        return "Check the address, your network and any proxy, and that the server is running."
    return problem.hint
