"""What happens at the start of an agent's turn, after each edit, and when it wants to stop."""

import os
import time
from contextlib import suppress
from functools import cached_property

from specdrift.agent_hooks.calls import HookCall, Response
from specdrift.agent_hooks.edits import FileEdit, edits_in
from specdrift.agent_hooks.turns import Turn, TurnFile
from specdrift.agent_hooks.work import (
    Entries,
    kept_entry,
    named_entry,
    starting_point,
    work_since,
)
from specdrift.config.loading import PYTHON_CONFIG
from specdrift.model.problems import SpecdriftError
from specdrift.model.results import Result, Verdict
from specdrift.model.text import digest
from specdrift.pipeline.configs import from_root
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.options import Detail, Options
from specdrift.pipeline.run import check
from specdrift.pipeline.select.targets import possible_targets
from specdrift.pipeline.session import Session
from specdrift.repo.snapshot import Snapshot, Unreadable
from specdrift.repo.views import Before, View, working_tree

# In one turn. Some agents have no limit of their own.
MOST_TIMES_SENT_BACK = 3
# Work is judged as the git hook will judge it, so that their answers are shared.
_AS_A_COMMIT = Options(staged=True)
_FACTS_ONLY = Options(staged=True, offline=True)


class Hooks:
    def __init__(self, session: Session, call: HookCall, is_submodule: bool) -> None:
        self._session = session
        self._git = session.git
        self._call = call
        self._is_submodule = is_submodule
        self._file = TurnFile(session.git, call.session)
        # Most edits need no comparison with HEAD, which takes two more calls of git.
        self._now = (working_tree(self._git) if call.event == "edit" else self._uncommitted).after

    @cached_property
    def _uncommitted(self) -> View:
        return working_tree(self._git, "HEAD")

    def start(self) -> Response:
        turn, fields = self._file.read(), self._call.fields
        # Some agents take our own request for a prompt, and compacting starts a session again.
        if turn and turn.is_open and fields.get("source") != "resume":
            return Response()
        self._file.prune()
        if turn or self._has_checks:
            written = turn.written if turn else {}
            self._file.write(self._new_turn()._replace(written=written, is_open="prompt" in fields))
        return Response()

    def edit(self, folder: str) -> Response:
        edits = self._edits(folder)
        turn = self._file.read()
        if not edits or not (turn or self._has_checks):
            return Response()
        written = {path: named_entry(self._now, path) for path in edits}
        this_edit = digest(self._call.fields, written)
        if turn and turn.last_edit == this_edit:
            return Response()

        originals = self._originals(edits)
        unknown = [path for path in edits if path not in originals]
        earlier = self._now.with_contents(originals)
        if unknown:
            earlier = earlier.with_entries(self._before_the_turn(turn, unknown))
        turn = turn or self._late_start(earlier, list(edits))
        before = Before(self._now, {path: named_entry(earlier, path) for path in edits})
        before.snapshot = earlier
        result = self._check(before, _FACTS_ONLY, Detail(quotes_shortlist=False))

        drift = {digest(v.check.key, v.message): v for v in _blocking(result)}
        if unknown:  # the turn's earlier edits were judged with this one
            drift = {key: verdict for key, verdict in drift.items() if key not in turn.told}
        errors = {digest(e): e for e in result.errors[:1] if digest(e) not in turn.told}
        turn = self._file.read() or turn  # another edit's hook may have written it meanwhile
        self._file.write(
            turn._replace(
                written=turn.written | {path: (new, time.time()) for path, new in written.items()},
                is_open=True,
                told=tuple({*turn.told, *drift, *errors}),
                last_edit=this_edit,
            )
        )
        if not (drift or errors):
            return Response()

        from specdrift.agent_hooks import messages

        if drift:
            return Response(messages.after_edit(list(drift.values())))
        return Response(to_user=messages.failure(*errors.values()))

    def stop(self, sent_back: int) -> Response:
        """`sent_back` counts the times in this turn that other checkouts know of."""
        from specdrift.agent_hooks import messages

        if self._call.fields.get("status") in ("aborted", "error"):
            return Response()
        turn = self._file.read()
        if turn is None:
            return self._stop_with_no_start()
        # Closed first, so that no failure from here on leaves the turn open.
        closed = turn._replace(is_open=False, times_sent_back=0)
        self._file.write(closed)
        work = self._own_work(turn)
        state = self._state_of(work)
        if not work or state == turn.settled:
            return Response()

        result = self._check(Before(self._now, work), _AS_A_COMMIT, Detail())
        drift = _blocking(result)
        if not drift and not result.errors:
            self._answer_for_the_commit(work)
        question = state if drift else self._review_of(work, result)
        count = max(sent_back, turn.times_sent_back) + 1
        may_ask = question not in turn.asked and count <= MOST_TIMES_SENT_BACK
        if may_ask and (drift or result.shortlist):
            self._file.write(
                turn._replace(is_open=True, times_sent_back=count, asked=(*turn.asked, question))
            )
            if drift:
                return Response(messages.drift_at_stop(drift))
            return Response(messages.shortlist(result.shortlist))
        self._file.write(closed._replace(settled=state))
        return Response(to_user=messages.to_user(result))

    def _stop_with_no_start(self) -> Response:
        """Nothing says whose the uncommitted work is, so only the user hears of its drift."""
        from specdrift.agent_hooks import messages

        if not self._has_checks:
            return Response()
        self._file.write(self._new_turn(saw_start=False))
        result = self._check(self._uncommitted.befores[0], _FACTS_ONLY, Detail())
        drift_alone = result._replace(spec_changes=(), warnings=(), unspecified=())
        return Response(to_user=messages.to_user(drift_alone))

    def _edits(self, folder: str) -> dict[str, FileEdit]:
        """By path from the root. Files that are ignored, or lie elsewhere, are left out."""
        edits = {
            from_root(self._session, os.path.realpath(os.path.join(folder, edit.path))): edit
            for edit in edits_in(self._call)
        }
        return {
            path: edit
            for path, edit in edits.items()
            if path in self._now or path in self._uncommitted.befores[0].changed
        }

    def _originals(self, edits: dict[str, FileEdit]) -> dict[str, bytes]:
        originals = {}
        for path, edit in edits.items():
            with suppress(Unreadable):
                if (text := edit.undone(self._now.text(path))) is not None:
                    originals[path] = text.encode(errors="replace")
        return originals

    def _before_the_turn(self, turn: Turn | None, paths: list[str]) -> Entries:
        if turn is None:
            return {path: self._uncommitted.befores[0].snapshot.entry(path) for path in paths}
        work = work_since(turn.start, self._git, self._uncommitted)
        return {path: work[path] for path in paths if path in work}

    def _new_turn(self, saw_start: bool = True) -> Turn:
        return Turn(starting_point(self._git, self._uncommitted), time.time(), {}, saw_start)

    def _late_start(self, earlier: Snapshot, edited: list[str]) -> Turn:
        """No start hook ran, so the turn starts just before its first edit."""
        turn = self._new_turn(saw_start=False)
        turn.start.uncommitted.update({path: kept_entry(earlier, path) for path in edited})
        return turn

    def _own_work(self, turn: Turn) -> Entries:
        """Without the files that another session's tools wrote during this turn."""
        writes = (item for other in self._file.others() for item in other.written.items())
        theirs = {(path, entry) for path, (entry, when) in writes if when >= turn.began}
        return {
            path: old
            for path, old in work_since(turn.start, self._git, self._uncommitted).items()
            if path in turn.written or (path, named_entry(self._now, path)) not in theirs
        }

    def _state_of(self, work: Entries) -> str:
        return digest([(path, old, named_entry(self._now, path)) for path, old in work.items()])

    def _review_of(self, work: Entries, result: Result) -> str:
        """Names what a review covers. A new line in a changelog is no reason for another."""
        from specdrift.code.files import is_document

        code = {path: old for path, old in work.items() if not is_document(path)}
        wordings = sorted(each.requirement.fingerprint for each in result.shortlist)
        return digest(self._state_of(code), wordings)

    def _answer_for_the_commit(self, work: Entries) -> None:
        """A commit holds all that is uncommitted, which may be more or less than this turn's."""
        before = self._uncommitted.befores[0]
        if work == {path: before.snapshot.entry(path) for path in before.changed}:
            return
        inputs = self._inputs(self._uncommitted, _AS_A_COMMIT, Detail(quotes_shortlist=False))
        with suppress(SpecdriftError):  # the commit will report it
            if any(map(inputs.models.uses_any, inputs.projects)):
                check(inputs)

    @cached_property
    def _has_checks(self) -> bool:
        try:
            projects = self._inputs(View(self._now), _FACTS_ONLY, Detail()).projects
            targets = possible_targets(projects, self._now, self._session.store)
        except SpecdriftError:
            return True  # it is reported once there is work to check
        return bool(targets) or any(project.rules for project in projects)

    def _check(self, before: Before, options: Options, detail: Detail) -> Result:
        try:
            return check(self._inputs(View(self._now, (before,)), options, detail))
        except SpecdriftError as error:
            return Result(options.scope, errors=(error.problem,))

    def _inputs(self, view: View, options: Options, detail: Detail) -> Inputs:
        if self._is_submodule:  # it may be a stranger's, so its config runs and sends nothing
            options = options._replace(offline=True)
            if PYTHON_CONFIG in self._now:
                message = f"An agent's hook does not run a submodule's {PYTHON_CONFIG}."
                raise SpecdriftError("config", message, "Run `specdrift check --diff` there.")
        # Hooks run outside the agent's sandbox, and permission to edit is none to run code.
        if PYTHON_CONFIG in self._now and PYTHON_CONFIG in self._uncommitted.befores[0].changed:
            message = f"{PYTHON_CONFIG} is not as committed, so an agent's hook does not run it."
            raise SpecdriftError("config", message, "Read it, and commit it.")
        return Inputs(self._session, options, detail, view)


def _blocking(result: Result) -> list[Verdict]:
    return [verdict for verdict in result.verdicts if verdict.blocking]
