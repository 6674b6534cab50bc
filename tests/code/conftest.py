from tests.evidence.conftest import codebase, staged

__all__ = ["codebase", "staged"]
