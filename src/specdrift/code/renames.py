"""Which added file is which deleted one, told by their content."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from specdrift.repo.snapshot import Snapshot, Unreadable

_ALIKE = 0.5  # the share of the longer file that both have
_MAX_HOLDERS = 20  # a line that more files have points to none of them


def find_renames(
    before: Snapshot, deleted: Sequence[str], after: Snapshot, added: Sequence[str]
) -> dict[str, str]:
    """The old path by the new. Equal files pair first, and then the most alike."""
    renames: dict[str, str] = {}
    by_content: dict[str, list[str]] = {}
    for old in deleted:
        by_content.setdefault(before.digest(old), []).append(old)
    for new in added:
        if equal := by_content.get(after.digest(new)):
            renames[new] = max(equal, key=lambda old: _shared_ending(old, new))
            equal.remove(renames[new])
    olds = [old for left in by_content.values() for old in left]
    news = [new for new in added if new not in renames]
    if olds and news:
        renames |= _most_alike(_lines(before, olds), _lines(after, news))
    return renames


def _most_alike(olds: dict[str, set[bytes]], news: dict[str, set[bytes]]) -> dict[str, str]:
    holders: dict[bytes, list[str]] = {}
    for old, lines in olds.items():
        for line in lines:
            holders.setdefault(line, []).append(old)
    pairs = []
    for new, lines in news.items():
        sharing = (holders.get(line, ()) for line in lines)
        votes = Counter(old for some in sharing if len(some) <= _MAX_HOLDERS for old in some)
        for old, _ in votes.most_common(_MAX_HOLDERS):
            share = _size(lines & olds[old]) / max(_size(lines), _size(olds[old]))
            pairs.append((share, _shared_ending(old, new), new, old))
    renames, taken = {}, set()
    for share, _, new, old in sorted(pairs, reverse=True):
        if share >= _ALIKE and new not in renames and old not in taken:
            renames[new] = old
            taken.add(old)
    return renames


def _lines(snapshot: Snapshot, paths: Sequence[str]) -> dict[str, set[bytes]]:
    """Without spaces and digits, so that a short file is recognised with a number changed."""
    snapshot.prefetch(paths)
    found = {}
    for path in paths:
        with suppress(Unreadable):
            text = snapshot.read(path).translate(None, b" \t0123456789")
            found[path] = set(text.splitlines()) - {b""}
    return found


def _size(lines: set[bytes]) -> int:
    return sum(map(len, lines))


def _shared_ending(one: str, other: str) -> int:
    pairs = enumerate(zip(reversed(one), reversed(other), strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(one), len(other)))
