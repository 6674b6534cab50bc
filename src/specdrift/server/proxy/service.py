"""The proxy itself."""

from contextlib import suppress

from specdrift.judges.http.replies import model_names
from specdrift.judges.systemone.contract import DEFAULT_MODEL, MODELS_PATH, Clause
from specdrift.judges.systemone.validation import Json
from specdrift.server.proxy.relay import Relay
from specdrift.server.proxy.upstream import ProxySettings, Upstream, UpstreamError, unguarded
from specdrift.server.service import Outcome, Service, model_entry

REPAIRS_HEADER = "x-specdrift-repairs"


class Proxy(Service):
    def __init__(self, settings: ProxySettings, key: str | None = None) -> None:
        self.key = key
        self._settings = settings
        self._upstream = Upstream(settings)

    async def respond(self, request: Json) -> Outcome:
        relay = Relay(self._upstream, self._settings, request)
        try:
            reply = await relay.reply()
        except UpstreamError as failure:
            return failure.outcome
        repairs = ", ".join(clause.slug for clause in Clause if clause in relay.repairs)
        return Outcome(200, reply, {REPAIRS_HEADER: repairs or "none"})

    async def models(self) -> list[Json]:
        names = []
        if not self._settings.model:
            with suppress(UpstreamError):
                names = model_names(unguarded(await self._upstream.send(MODELS_PATH)))
        return [model_entry(name, "Behind a specdrift proxy.") for name in names or [DEFAULT_MODEL]]

    async def close(self) -> None:
        await self._upstream.close()
