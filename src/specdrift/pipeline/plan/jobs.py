"""Cases that share their evidence: a target's, or those of the rules on one file."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from specdrift.evidence.requests import EvidenceRequest, Query
from specdrift.model.evidence import Location
from specdrift.model.settings import Project
from specdrift.model.text import digest
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.plan.code_paths import files_about
from specdrift.pipeline.select.selection import RuledFile
from specdrift.pipeline.select.target_specs import TargetSpecs
from specdrift.pipeline.select.targets import ResolvedTarget

if TYPE_CHECKING:
    from specdrift.code.diff import Hunk

# In tokens, for where no judge has set a budget: about what Jev takes.
USUAL_BUDGET = 24_000


class Rank(NamedTuple):
    """A check's place in the shortlist of a change."""

    place: int  # from 0
    parts: tuple[tuple["Hunk", ...], ...]  # by changed definition, the strongest first
    locations: Callable[[], tuple[Location, ...]]
    strength: float  # this and the next are the `ShortlistEntry`'s
    lead: float


# The shortlist by key. It is made when first called for, which a judged, mapped commit never does.
Ranks = Callable[[], Mapping[str, Rank]]


class TargetJob(NamedTuple):
    inputs: Inputs
    target: ResolvedTarget
    specs: TargetSpecs
    code_paths: list[str]  # in a change run, with those that the change deleted
    beside: list[str]  # the files that its `*.spec.md` describes
    cases: list[Case]
    code_edited: bool = False
    ranks: Ranks = dict

    @property
    def project(self) -> Project:
        return self.target.project

    def request(self, budget: int = USUAL_BUDGET) -> EvidenceRequest:
        has_assertions = any(spec.format == "assertions" for spec in self.specs.files)
        about = self._files_about()
        return EvidenceRequest(
            [_query(case)._replace(about=about.get(case.check.key, ())) for case in self.cases],
            self.specs.excerpts,
            self.code_paths,
            self.target.is_mapped,
            self.target.settings.comments or has_assertions,
            budget,
            self.beside,
            self._parts_of,
        )

    def _parts_of(self, key: str) -> tuple[tuple["Hunk", ...], ...]:
        rank = self.ranks().get(key)
        return rank.parts if rank else ()

    def subjects(self) -> dict[str, str]:
        """By key, what each generated check is about, where that is not code."""
        checks = (case.check for case in self.cases if case.check.kind == "generated")
        requirements = {check.key: check.requirement for check in checks if check.requirement}

        def classify() -> dict[str, str]:
            from specdrift.specs.subjects import subject_of

            found = {key: subject_of(requirement) for key, requirement in requirements.items()}
            return {key: subject for key, subject in found.items() if subject != "code"}

        wording = [(key, requirement.fingerprint) for key, requirement in requirements.items()]
        return self.inputs.store.memo(("subjects", wording), classify) if requirements else {}

    def _files_about(self) -> dict[str, tuple[str, ...]]:
        """By key. A map says which files may be sent, so a mapped target gets no others."""
        subjects = {} if self.target.is_mapped else self.subjects()
        wanted = set(subjects.values()) - {"outside"}
        if not wanted:
            return {}
        paths = sorted({*self.inputs.snapshot.paths, *self.inputs.changed_paths})
        files = {subject: tuple(files_about(subject, self.target, paths)) for subject in wanted}
        return {key: files.get(subject, ()) for key, subject in subjects.items()}

    def has_code_in(self, paths: set[str]) -> bool:
        return not paths.isdisjoint(self.inputs.code.path_set(self.code_paths))

    def files_by_key(self) -> dict[str, list[str]]:
        """The files that each check rests on."""
        if self.target.is_mapped:
            return {case.check.key: self.code_paths for case in self.cases}
        key, inputs = ("ranked files", self.target.identity), self.inputs
        asked = [(case.check.key, case.wording) for case in self.cases]
        paths = inputs.code.path_set(self.code_paths)
        searched = inputs.code.once(("digest", paths), self._code_digest)
        content = (*key, searched, self.beside, asked)
        return inputs.code.once(key, lambda: inputs.store.memo(content, self._ranked_files))

    def _code_digest(self) -> str:
        code = self.inputs.code
        return digest([(p, code.content(p)) for p in self.code_paths if p in code.snapshot])

    def _ranked_files(self) -> dict[str, list[str]]:
        from specdrift.evidence.search.ranking import Ranker

        ranker = Ranker.shared(self.inputs.code, self.code_paths)
        return {
            case.check.key: list(dict.fromkeys([*self.beside, *ranker.files(_query(case))]))
            for case in self.cases
        }


class RuleJob(NamedTuple):
    inputs: Inputs
    file: RuledFile
    cases: list[Case]

    @property
    def project(self) -> Project:
        return self.file.project


Job = TargetJob | RuleJob


class Work(NamedTuple):
    """The cases of one job that go to one model."""

    job: Job
    cases: list[Case]
    budget: int = USUAL_BUDGET  # tokens for one state


def refuse_unread(inputs: Inputs, paths: list[str]) -> None:
    """Source that cannot be read, for its size, encoding or permissions, must not pass unseen."""
    from specdrift.code.files import is_credentials, is_source

    code = inputs.code
    sources = [path for path in paths if inputs.snapshot.is_file(path) and is_source(path)]
    code.load(sources)
    for path in sources:
        if not is_credentials(path) and code.may_send(path):
            code.source(path)


def _query(case: Case) -> Query:
    check, limits = case.check, case.check.thresholds
    if case.question and limits:
        forbids = limits.max_probability is not None and limits.min_probability is None
        return Query(check.key, check.requirement, case.question.instructions, forbids)
    is_prohibition = check.requirement is not None and check.requirement.prohibition
    return Query(check.key, check.requirement, "", is_prohibition and check.kind == "generated")
