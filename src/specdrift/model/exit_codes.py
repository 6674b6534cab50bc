"""The exit code of a command that checks something."""


def exit_code(status: str) -> int:
    """1 for a finding, 2 where the check could not be made, and otherwise 0."""
    return {"fail": 1, "drift": 1, "error": 2}.get(status, 0)
