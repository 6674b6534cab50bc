"""One call of a hook, from its input to its output. Nothing that goes wrong reaches the agent."""

import os
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress

from specdrift.agent_hooks.agents import AGENTS, EVENTS
from specdrift.agent_hooks.calls import HookCall, Response, parse_fields
from specdrift.agent_hooks.edits import edits_in
from specdrift.agent_hooks.submodules import with_submodules
from specdrift.model.problems import Problem, SpecdriftError, as_problem
from specdrift.repo.git import Git, find_root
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
        response = _failed(as_problem(error))
    with suppress(OSError):
        write(call.output(response), as_utf8=True)
        if response.to_user and call.caller.notice_key is None:
            print(response.to_user, file=sys.stderr)
    return 0


def _respond(call: HookCall) -> Response:
    folder = os.path.abspath(call.folder)
    project = call.project(folder)
    if project and call.is_second_copy(project):
        return Response()
    responses = list(_responses(project, call, folder)) if project else []
    # It may have been a worktree, with commits of its own.
    if call.event == "stop" and not os.path.isdir(folder):
        problem = Problem("usage", f"{folder} is gone, so what was done there may be unchecked.")
        responses.append(_failed(problem))
    return Response(*("\n".join(filter(None, texts)) for texts in zip(*responses, strict=True)))


def _responses(project: str, call: HookCall, folder: str) -> Iterator[Response]:
    """A submodule has specs of its own, and the project's view of it is only a commit's name."""
    roots = list(with_submodules(project))
    if call.event == "edit":
        edited = {find_root(os.path.join(folder, edit.path)) for edit in edits_in(call)}
        roots = [root for root in roots if root in edited]
    sent_back = _times_sent_back(roots, call) if call.event == "stop" and roots[1:] else 0
    for root in roots:
        try:
            response = _respond_in(root, call, folder, root != project, sent_back)
        except Exception as error:
            response = _failed(as_problem(error))
        if root != project and any(response):
            from specdrift.agent_hooks.messages import in_submodule

            path = os.path.relpath(root, project).replace(os.sep, "/")
            response = Response(*(text and in_submodule(path, text) for text in response))
        yield response


def _times_sent_back(roots: list[str], call: HookCall) -> int:
    """The limit is for a turn, whichever checkouts its work is in."""
    from specdrift.agent_hooks.turns import TurnFile

    turns = []
    for root in roots:
        with suppress(SpecdriftError):  # its own stop reports it
            turns.append(TurnFile(Git(root), call.session).read())
    return max((turn.times_sent_back for turn in turns if turn), default=0)


def _respond_in(
    root: str, call: HookCall, folder: str, is_submodule: bool, sent_back: int
) -> Response:
    os.chdir(root)  # where the git hook runs, so that both read the same configs
    git = started_git(is_staged=False)  # it works while the pipeline loads

    from specdrift.agent_hooks.events import Hooks
    from specdrift.pipeline.session import Session

    with Session(git=git, may_fork=True) as session:
        hooks = Hooks(session, call, is_submodule)
        if call.event == "edit":
            return hooks.edit(folder)
        return hooks.start() if call.event == "start" else hooks.stop(sent_back)


def _failed(problem: Problem) -> Response:
    from specdrift.agent_hooks.messages import failure

    return Response(to_user=failure(problem))
