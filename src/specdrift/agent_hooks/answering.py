"""One call of a hook, from its input to its output. Nothing that goes wrong reaches the agent."""

import os
import sys
from contextlib import redirect_stdout, suppress

from specdrift.agent_hooks.agents import AGENTS, EVENTS
from specdrift.agent_hooks.calls import HookCall, Response, parse_fields
from specdrift.model.problems import Problem, SpecdriftError, as_problem
from specdrift.repo.views import started_git
from specdrift.reports.output import write


def answer(words: list[str]) -> int:
    """Always 0: to an agent, any other exit code is a veto or a broken hook."""
    if os.environ.get("SPECDRIFT_REASONING") == "1":
        return 0  # the agent is our own reasoner
    call = HookCall(AGENTS.get(words[0], AGENTS["claude"]), "stop", {})
    try:
        if len(words) != 2 or words[0] not in AGENTS or words[1] not in EVENTS:
            message = f"`hook agent {' '.join(words)}` is no hook."
            hint = f"Name one of {', '.join(AGENTS)}, and then one of {', '.join(EVENTS)}."
            raise SpecdriftError("usage", message, hint)
        call = call._replace(event=words[1])
        call = call._replace(fields=parse_fields(sys.stdin.buffer.read()))
        with redirect_stdout(sys.stderr):  # a Python config may print
            response = _respond(call)
    except KeyboardInterrupt:
        return 0
    except Exception as error:
        from specdrift.agent_hooks.messages import failure

        response = Response(to_user=failure(as_problem(error)))
    with suppress(OSError):
        write(call.output(response), as_utf8=True)
        if response.to_user and call.caller.notice_key is None:
            print(response.to_user, file=sys.stderr)
    return 0


def _respond(call: HookCall) -> Response:
    folder = os.path.abspath(call.folder)
    roots = call.checkouts(folder)
    if any(map(call.is_second_copy, roots)):
        return Response()
    responses = [_respond_in(root, call, folder) for root in roots]
    # It may have been a worktree, with commits of its own.
    if call.event == "stop" and not os.path.isdir(folder):
        from specdrift.agent_hooks.messages import failure

        problem = Problem("usage", f"{folder} is gone, so what was done there may be unchecked.")
        responses.append(Response(to_user=failure(problem)))
    return Response(*("\n".join(filter(None, texts)) for texts in zip(*responses, strict=True)))


def _respond_in(root: str, call: HookCall, folder: str) -> Response:
    os.chdir(root)  # where the git hook runs, so that both read the same configs
    git = started_git(is_staged=False)  # it works while the pipeline loads

    from specdrift.agent_hooks.events import Hooks
    from specdrift.pipeline.session import Session

    with Session(git=git, may_fork=True) as session:
        hooks = Hooks(session, call)
        if call.event == "edit":
            return hooks.edit(folder)
        return hooks.start() if call.event == "start" else hooks.stop()
