"""A database's migrations, which keep the names of columns that are long gone."""

import re
from collections.abc import Iterator

from specdrift.judges.facts.change.hunks import ParsedHunk

_MIGRATION = r"(?i)(^|/)(migrations?|db/migrate|alembic/versions|drizzle(?=/\d))/"
_TAKES_AWAY = (
    r"(?i)(?:drop|remove|rename|delete)[ _]?(?:column|field|table|model|value)|\brename\b"
    r"|new_column_name"
)


def is_migration(path: str) -> bool:
    return re.search(_MIGRATION, path) is not None


def takes_away(hunk: ParsedHunk) -> Iterator[str]:
    """The added lines that drop or rename something."""
    if file := hunk.new.file:
        for line in hunk.new.lines:
            # The verb may open a call of several lines.
            step = " ".join(file.lines[n - 1] for n in (*file.headers(line)[:1], line))
            if re.search(_TAKES_AWAY, step):
                yield file.lines[line - 1]
