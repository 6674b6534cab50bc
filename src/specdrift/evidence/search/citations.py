"""Which requirements the source cites by their IDs."""

from collections.abc import Sequence

from specdrift.code.codebase import Codebase
from specdrift.code.data_files import without_data
from specdrift.evidence.search.ranking import Ranker
from specdrift.model.specs import Spec


def is_cited(code: Codebase, paths: Sequence[str], spec: Spec) -> bool:
    """Whether comments in `paths` name at least a third of its IDs, and more than one."""
    ranker = Ranker.shared(code, without_data(code, paths))
    cited = sum(bool(ranker.tagged(found)) for found in spec.requirements)
    # One match may be chance, and a spec that is cited here and there is not being traced.
    return cited > 1 and 3 * cited >= len(spec.requirements)
