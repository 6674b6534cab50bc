"""The chat client against a real server. It proves the protocol, and says nothing of accuracy.

Opt in with LIVE_REASONER_URL and LIVE_REASONER_MODEL, and LIVE_REASONER_KEY if there is a key:

    pip install torch "transformers[serving]" requests
    export LIVE_REASONER_MODEL=HuggingFaceTB/SmolLM2-135M-Instruct
    transformers serve $LIVE_REASONER_MODEL --host 127.0.0.1 --port 8000 &
    LIVE_REASONER_URL=http://127.0.0.1:8000/v1 uv run pytest -s tests/reasoning/test_live.py
"""

import asyncio
import os

import pytest

from specdrift.judges.reasoning import prompts
from specdrift.judges.reasoning.completions import Completions
from specdrift.model.opinions import Opinion
from specdrift.model.settings import ReasonerSettings
from tests.reasoning.sample import IDLE
from tests.support.chat import calls

URL = os.environ.get("LIVE_REASONER_URL")
MODEL = os.environ.get("LIVE_REASONER_MODEL")
SECONDS = 900

pytestmark = pytest.mark.skipif(
    not (URL and MODEL), reason="needs a chat server on loopback; see this file's docstring"
)


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("SPECDRIFT_REASONER_API_KEY", os.environ.get("LIVE_REASONER_KEY", ""))


def test_a_conversation_ends_in_a_verdict_or_in_the_lack_of_one(reasoner):
    judge = reasoner(url=URL, model=MODEL, retries=1, max_steps=2, timeout=SECONDS)
    outcome = judge.answer([IDLE])[IDLE]
    print(outcome, judge.usage)
    # A tiny model may not manage the JSON, but the server must have taken every request.
    assert isinstance(outcome, Opinion) or "(2 attempts)" in outcome.message
    assert judge.usage.input_tokens > 100


def test_the_server_takes_a_tool_result_and_the_last_step():
    """A tiny model seldom calls a tool, so its turn is written out here."""
    messages = [
        *prompts.for_chat(prompts.quoted(IDLE.statement, None), ""),
        calls(("read", {"path": "src/session.py"})) | {"content": ""},
        {"role": "tool", "tool_call_id": "c0", "content": "1\tIDLE_MINUTES = 30"},
    ]
    request = prompts.chat_request(ReasonerSettings(URL, MODEL), messages, may_call=False)

    async def exchange():
        completions = Completions(URL, SECONDS)
        try:
            return await completions.create(request)
        finally:
            await completions.close()

    completion = asyncio.run(exchange())
    print(completion)
    assert completion.model
    assert completion.text.strip()
    assert not completion.calls
