"""Compiled path patterns, matched without the library that compiled them."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

MARKDOWN = (".md", ".mdx", ".markdown")

# `re` keeps only 512 patterns, and a monorepo has more.
_compiled = cache(re.compile)


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def starting_with(prefix: str, sorted_paths: Sequence[str]) -> Sequence[str]:
    start = bisect_left(sorted_paths, prefix)
    end = bisect_left(sorted_paths, prefix + "\U0010ffff", start)  # the last character there is
    return sorted_paths[start:end]


class Glob(NamedTuple):
    """One pattern. `regex` is matched against a whole path from the git root."""

    written: str  # as in the config; the alternatives of a brace pattern share it
    regex: str
    prefix: str = ""  # every match starts with it, so most paths never compile the regex
    include: bool = True  # false for `!pattern`

    def matches(self, path: str) -> bool:
        return path.startswith(self.prefix) and _compiled(self.regex).match(path) is not None

    def among(self, sorted_paths: Sequence[str]) -> list[str]:
        candidates = starting_with(self.prefix, sorted_paths)
        if not candidates:
            return []
        # A plain path names itself, and compiling a regex for each target's spec slows a commit.
        if len(candidates) == 1 and candidates[0] == self.prefix == self.written:
            return [self.prefix]
        return list(filter(_compiled(self.regex).match, candidates))


class Globs(NamedTuple):
    """Patterns in order. As in gitignore, the last one that matches decides."""

    patterns: tuple[Glob, ...] = ()

    def matches(self, path: str) -> bool:
        for glob in reversed(self.patterns):
            if glob.matches(path):
                return glob.include
        return False

    @property
    def has_negation(self) -> bool:
        return not all(glob.include for glob in self.patterns)

    def takes_out(self, path: str) -> bool:
        """Whether a `!` pattern has the last word on it."""
        last = next((glob for glob in reversed(self.patterns) if glob.matches(path)), None)
        return last is not None and not last.include

    def among(self, sorted_paths: Sequence[str]) -> list[str]:
        chosen: set[str] = set()
        for glob in self.patterns:
            if glob.include:
                chosen.update(glob.among(sorted_paths))
            else:
                chosen.difference_update(glob.among(sorted(chosen)))
        return sorted(chosen)

    def unmatched(self, sorted_paths: Sequence[str]) -> list[str]:
        """The patterns, as written, that should take in a path and take in none."""
        wanted = [glob for glob in self.patterns if glob.include]
        matched = {glob.written for glob in wanted if glob.among(sorted_paths)}
        return list(dict.fromkeys(glob.written for glob in wanted if glob.written not in matched))
