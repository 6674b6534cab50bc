"""What the code had when an entry was recorded, which a lock of 0.1.0 does not say."""

from contextlib import suppress

from specdrift.gate.baseline import Entry
from specdrift.model.evidence import FactsReport
from specdrift.model.problems import SpecdriftError
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.judge.facts import judge_facts
from specdrift.pipeline.options import Detail, Options
from specdrift.pipeline.plan.planning import plan
from specdrift.pipeline.select.selection import select
from specdrift.repo.views import View, commit_range

_Reports = dict[tuple[str, str], FactsReport]  # by an entry's identity


class FirstValues:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._git = inputs.snapshot.git
        self._by_commit: dict[str, _Reports] = {}

    def facts_when_recorded(self, entry: Entry, lock: str) -> FactsReport:
        """At the commit that added it to the lock. Empty where history cannot tell."""
        shape = ("--no-show-signature", "--no-textconv", "--follow", "--format=%H")
        call = self._git.start("log", *shape, f"-S{entry.wording}", "--", f":(literal){lock}")
        commits = (call.output_or_none() or b"").decode().split()
        if not commits:
            return FactsReport()
        if (first := commits[-1]) not in self._by_commit:
            self._by_commit[first] = self._reports_at(first)
        return self._by_commit[first].get(entry.identity, FactsReport())

    def _reports_at(self, commit: str) -> _Reports:
        # The oldest commit of a shallow clone seems to add everything.
        is_shallow = self._git.text("rev-parse", "--is-shallow-repository") == "true"
        if is_shallow and not self._git.text("rev-parse", f"{commit}^@"):
            return {}
        session, config = self._inputs.session, self._inputs.options.config
        options = Options(config=config, python_config=False, offline=True)
        with suppress(SpecdriftError):
            view = View(commit_range(self._git, f"{commit}..{commit}").after)
            judged = judge_facts([plan(select(Inputs(session, options, Detail(), view)))])
            return {c.entry.identity: facts for c, facts in judged.reports.items() if c.entry}
        return {}
