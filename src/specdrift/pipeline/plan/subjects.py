"""Which cases are about something other than code, and the files that those are shown."""

from specdrift.code.files import is_credentials, is_document, is_source, is_test, is_vendored
from specdrift.pipeline.case import Case
from specdrift.pipeline.inputs import Inputs
from specdrift.pipeline.select.targets import ResolvedTarget, paths_under

# What is written there states requirements, and so cannot show that one is met.
_SPEC_FOLDERS = frozenset(("spec", "specs", "openspec"))


def subjects_of(inputs: Inputs, cases: list[Case]) -> dict[str, str]:
    """By key, for each generated check that is not about code."""
    requirements = {
        case.check.key: case.check.requirement
        for case in cases
        if case.check.requirement and case.check.kind == "generated"
    }

    def classify() -> dict[str, str]:
        from specdrift.specs.subjects import subject_of

        found = {key: subject_of(requirement) for key, requirement in requirements.items()}
        return {key: subject for key, subject in found.items() if subject != "code"}

    wording = [(key, requirement.fingerprint) for key, requirement in requirements.items()]
    return inputs.store.memo(("subjects", wording), classify) if requirements else {}


def files_about(subject: str, target: ResolvedTarget, sorted_paths: list[str]) -> list[str]:
    """The tests or the documents among these paths."""
    is_wanted = _is_test_source if subject == "tests" else _is_manual
    return [
        path
        for path in filter(is_wanted, paths_under(target.project, sorted_paths))
        if not (is_vendored(path) or is_credentials(path) or target.settings.spec.matches(path))
    ]


def _is_test_source(path: str) -> bool:
    return is_test(path) and is_source(path)


def _is_manual(path: str) -> bool:
    if not is_document(path) or is_test(path) or path.endswith(".spec.md"):
        return False
    folders = path.lower().split("/")[:-1]
    return not any(name in _SPEC_FOLDERS or name.startswith(".") for name in folders)
