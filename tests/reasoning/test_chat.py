import asyncio
import json
import threading

import pytest

from specdrift.judges.http import retries
from specdrift.judges.http.connection import MAX_REPLY_BYTES
from specdrift.judges.reasoning.judge import Assignment
from specdrift.model.opinions import Opinion
from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Usage
from specdrift.model.text import Span
from tests.reasoning.sample import IDLE, SECRET
from tests.support.chat import ChatServer, Raw, calls, verdict

READ_CLOCK = ("read", {"path": "src/util/clock.py"})
MANY = [IDLE._replace(statement=f"Statement {number}.") for number in range(12)]


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_WAIT", 0)


def error(status, message):
    return Raw(status, json.dumps({"error": {"message": message}}).encode())


def test_it_reads_and_then_concludes(reasoner, chat):
    chat.script(calls(("search", {"text": "def now"}), READ_CLOCK), verdict("fail", "No clock."))
    judge = reasoner(url=chat.url, model="scripted")
    assert judge.answer([IDLE]) == {IDLE: Opinion("fail", "No clock.", "scripted-1")}
    assert chat.tool_results == [
        "src/util/clock.py:1: def now():",
        "1\tdef now():\n2\t    return 0",
    ]
    system, opening = chat.requests[0]["messages"]
    assert (system["role"], IDLE.statement in system["content"]) == ("system", True)
    assert "1\t# Idle sessions end." in opening["content"]
    assert judge.usage == Usage(2, sum(map(chat.count, chat.requests)))


def test_the_price_is_of_the_exact_first_requests(reasoner, chat):
    judge = reasoner(url=chat.url, model="scripted", consensus=3)
    bodies = judge.bodies([IDLE, IDLE])
    assert (len(judge.bodies([IDLE])), chat.requests) == (3, [])
    judge.answer([IDLE])
    assert list(map(json.loads, bodies)) == chat.requests
    assert judge.bodies([IDLE]) == []


@pytest.mark.parametrize("tail", ["", "/", "/v1/", "/v1/chat/completions"])
def test_the_url_may_be_written_in_any_usual_way(ask_chat, chat, tail):
    ask_chat(url=chat.url.removesuffix("/v1") + tail)
    assert chat.paths == ["/v1/chat/completions"]


def test_only_the_reasoners_own_key_is_sent(ask_chat, chat, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-this")
    monkeypatch.setenv("TYPESAFE_API_KEY", "nor-this")
    ask_chat(cache=False)
    monkeypatch.setenv("SPECDRIFT_REASONER_API_KEY", " reasoner-key\n")
    chat.script(error(400, "reasoner-key is odd"))
    assert "reasoner-key" not in ask_chat().message
    assert [headers["authorization"] for headers in chat.headers] == [None, "Bearer reasoner-key"]


def test_no_secret_reaches_a_request_or_the_cache(ask_chat, chat, tmp_path):
    chat.script(calls(("read", {"path": "src/client.py"})), verdict("fail", f"It has {SECRET}"))
    spans = (Span("src/client.py", 1, 1), Span(".env", 1, 1))
    opinion = ask_chat(Assignment(f"It uses {SECRET}", None, spans, None))
    seen = f"{chat.requests}{opinion}".encode() + (tmp_path / "cache/cache.sqlite").read_bytes()
    assert opinion.verdict == "fail"
    assert SECRET.encode() not in seen
    assert b"in-the-env-file" not in seen


def test_odd_but_real_forms_of_a_message_are_read(ask_chat, chat):
    call = {"function": {"name": "list", "arguments": {"path": "src/util"}}, "signature": "s"}
    chat.script(
        {"tool_calls": [call], "reasoning_content": "Hm.", "refusal": None},
        {"content": [{"type": "text", "text": verdict("pass")}], "tool_calls": []},
    )
    assert ask_chat().verdict == "pass"
    *_, echoed, result = chat.requests[1]["messages"]
    [sent] = echoed["tool_calls"]
    assert (sent["signature"], echoed["reasoning_content"]) == ("s", "Hm.")
    assert result == {"role": "tool", "tool_call_id": sent["id"], "content": "clock.py"}


def test_a_missing_verdict_is_retried_with_a_reminder(ask_chat, chat):
    chat.script("Looks fine to me.", "", verdict("refused"))
    assert ask_chat().verdict == "refused"
    assert "gave no JSON verdict" in chat.requests[1]["messages"][-1]["content"]
    assert ["response_format" in request for request in chat.requests] == [False, True, True]


def test_a_server_that_takes_no_schema_is_reminded_in_words_alone(ask_chat, chat):
    chat.script("Fine.", error(400, "unknown field response_format"), "Fine.", verdict("pass"))
    assert ask_chat().verdict == "pass"
    assert ["response_format" in sent for sent in chat.requests] == [False, True, False, False]


@pytest.mark.parametrize("retries", [0, 2])
def test_rambling_is_an_error_once_the_retries_are_used(ask_chat, chat, retries):
    chat.script("Well " * 5000)
    problem = ask_chat(retries=retries)
    assert (problem.kind, len(chat.requests)) == ("reasoner", retries + 1)
    assert len(problem.message) < 300


def test_the_step_limit_asks_for_the_verdict(ask_chat, chat):
    chat.script(lambda r: verdict("pass") if "tool_choice" in r else calls(READ_CLOCK))
    assert ask_chat(max_steps=3).verdict == "pass"
    assert [request.get("tool_choice") for request in chat.requests] == [None, None, None, "none"]


def test_a_model_that_never_stops_calling_is_an_error(ask_chat, chat):
    chat.script(calls(*[READ_CLOCK] * 20))
    assert "step limit" in ask_chat(max_steps=2, retries=1).message
    assert sum("def now" in result for result in chat.tool_results) == 2 * 16


def test_with_no_steps_no_tools_are_offered(ask_chat, chat):
    assert ask_chat(max_steps=0).verdict == "pass"
    assert set(chat.requests[0]) == {"model", "messages", "stream"}


def test_a_verdict_that_rests_on_no_code_does_not_count(ask_chat, chat):
    assert "without looking" in ask_chat(IDLE._replace(spans=())).message
    chat.script(verdict("pass"), calls(READ_CLOCK), verdict("pass"))
    assert ask_chat(IDLE._replace(spans=())).verdict == "pass"


def test_a_hang_costs_only_its_own_check(reasoner, chat):
    chat.script(lambda r: chat.hang(r) if "Statement 0" in str(r) else verdict("pass"))
    hung, other = reasoner(url=chat.url, model="m", timeout=2).answer(MANY[:2]).values()
    assert (hung.message, other.verdict) == ("The reasoner gave no verdict in 2 s.", "pass")


def test_statements_run_at_once_up_to_the_bound(reasoner, chat):
    together, waiting = threading.Barrier(4, timeout=30), threading.Semaphore(4)

    def reply(_):
        within_bound = waiting.acquire(blocking=False)
        together.wait()
        waiting.release()
        return verdict("pass" if within_bound else "fail")

    chat.script(reply)
    opinions = reasoner(url=chat.url, model="m", concurrency=4).answer(MANY)
    assert [opinion.verdict for opinion in opinions.values()] == ["pass"] * 12


def test_transient_errors_are_retried(ask_chat, chat):
    chat.script(Raw(429, headers=[("retry-after", "0")]), Raw(503), verdict("pass"))
    assert ask_chat(retries=0).verdict == "pass"


@pytest.mark.parametrize(
    ("reply", "kind", "words", "tries"),
    [
        (error(401, "bad key sk-ab"), "auth", "SPECDRIFT_REASONER_API_KEY", 1),
        (error(404, "model not found"), "model", "model not found", 1),
        (error(400, "m does not support tools"), "reasoner", "max_steps = 0", 1),
        (error(400, "exceeds the context size"), "reasoner", "larger context", 1),
        (error(500, "out of memory"), "unavailable", "out of memory", 3),
        (Raw(429, headers=[("retry-after", "9000")]), "unavailable", "429", 1),
        (Raw(200, b"<html>"), "reasoner", "no chat completion", 1),
        (Raw(200, b'{"choices": [null]}'), "reasoner", "no chat completion", 1),
        (Raw(200, b" " * (MAX_REPLY_BYTES + 1)), "reasoner", "over 8 MB", 1),
    ],
)
def test_each_failure_has_its_message(ask_chat, chat, reply, kind, words, tries):
    chat.script(reply)
    problem = ask_chat()
    assert (problem.kind, len(chat.requests)) == (kind, tries)
    assert words in problem.message + problem.hint


def test_a_redirect_is_not_followed(ask_chat, chat):
    with ChatServer() as elsewhere:
        chat.script(Raw(307, headers=[("location", f"{elsewhere.url}/chat/completions")]))
        assert "redirects" in ask_chat().message
        assert elsewhere.requests == []


@pytest.mark.parametrize(("status", "requests"), [(401, 1), (503, 8 * 3)])
def test_a_hopeless_server_is_not_asked_for_every_check(reasoner, chat, status, requests):
    chat.script(Raw(status))
    problems = reasoner(url=chat.url, model="m", concurrency=1).answer(MANY)
    assert (len(set(problems.values())), len(problems), len(chat.requests)) == (1, 12, requests)


def test_it_can_be_called_from_a_running_event_loop(ask_chat, chat):
    async def application():
        return ask_chat()

    chat.script(calls(READ_CLOCK), verdict("pass"))
    assert asyncio.run(application()).verdict == "pass"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"model": None}, "--reasoner-model"),
        ({"url": "localhost:8080"}, "not a server's address"),
        ({"url": "http://me:hunter2@127.0.0.1"}, "not a server's address"),
        ({"command": "agent"}, "exactly one"),
        ({"consensus": 2, "agree": 3}, "--agree is 3"),
        ({"consensus": 1000}, "from 1 to 25"),
        ({"timeout": float("nan")}, "--reasoner-timeout"),
    ],
)
def test_bad_settings_name_the_flag(ask_chat, settings, words):
    with pytest.raises(SpecdriftError, match=words) as raised:
        ask_chat(**settings)
    assert "hunter2" not in str(raised.value)


def evicting(context):
    """Counts as Ollama does: the system's message and the newest others that fit."""

    def count(request):
        system, *sizes = [len(message["content"]) // 3 for message in request["messages"]]
        while len(sizes) > 1 and system + sum(sizes) > context:
            del sizes[0]
        return min(context, system + sum(sizes))

    return count


@pytest.mark.parametrize(("lines", "reads"), [(250, 2), (900, 0)])
def test_a_verdict_on_a_conversation_that_was_cut_does_not_count(
    project, ask_chat, chat, lines, reads
):
    project.commit({"src/big.py": "".join(f"limit_{n} = pick({n}, 2)\n" for n in range(lines))})
    assignment = IDLE._replace(spans=(Span("src/big.py", 1, lines),))
    script = [*[calls(("read", {"path": "src/big.py"}))] * reads, verdict("pass")]
    chat.script(*script)
    chat.count = evicting(4_096)
    assert "OLLAMA_CONTEXT_LENGTH" in ask_chat(assignment).hint
    chat.script(*script)
    chat.count = evicting(32_768)
    assert ask_chat(assignment).verdict == "pass"


@pytest.mark.parametrize(
    "usage",
    [
        {},
        {"prompt_tokens": 0},
        {"prompt_tokens": 9, "cache_read_input_tokens": 9_000},
        {"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": 9_000}},
    ],
)
def test_a_count_that_is_missing_or_leaves_the_cache_out_is_no_cut(project, ask_chat, chat, usage):
    project.commit({"src/big.py": "limit = pick(1, 2)\n" * 500})
    document = {"choices": [{"message": {"content": verdict("pass")}}], "usage": usage}
    chat.script(Raw(200, json.dumps(document).encode()))
    assert ask_chat(IDLE._replace(spans=(Span("src/big.py", 1, 500),))).verdict == "pass"


def test_reasoning_is_switched_off_only_for_a_server_that_asks(ask_chat, chat):
    assert ask_chat(cache=False).verdict == "pass"
    refusal = error(400, "Function tools with reasoning_effort are not supported for gpt-5.6.")
    chat.script(refusal, calls(READ_CLOCK), verdict("fail"))
    assert ask_chat(cache=False).verdict == "fail"
    assert [sent.get("reasoning_effort") for sent in chat.requests] == [None, None, "none", "none"]
    chat.script(refusal)
    assert "max_steps = 0" in ask_chat(cache=False).hint
