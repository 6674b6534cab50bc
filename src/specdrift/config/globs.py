"""Path patterns as users write them: gitignore syntax, plus `./`, `../` and braces."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from specdrift.model.globs import Glob, Globs
from specdrift.model.problems import SpecdriftError

# These bound the time that compiling and matching one pattern can take.
MAX_PATTERN_CHARS = 4096
MAX_ALTERNATIVES = 1024
MAX_WILDCARDS = 10


def compile_globs(
    patterns: Iterable[str], folder: str = "", anchored: bool = False, suffixes: Sequence[str] = ()
) -> Globs:
    """Compile patterns that are relative to `folder`.

    If `anchored`, a bare name matches only in that folder. With `suffixes`, a pattern that names
    a folder, or ends in `*`, matches only the files that have one of them.
    """
    return Globs(
        tuple(glob for written in patterns for glob in _globs(written, folder, anchored, suffixes))
    )


def escape(path: str) -> str:
    """The pattern for this path. `?` stands for a byte that is not UTF-8, as TOML cannot."""
    return re.sub("[\ud800-\udfff]", "?", re.sub(r"[\\*?\[\]{}]|^[!# ]| $", r"\\\g<0>", path))


def _globs(written: str, folder: str, anchored: bool, suffixes: Sequence[str]) -> Iterator[Glob]:
    pattern = written.lstrip() if written.endswith("\\ ") else written.strip()
    include = not pattern.startswith("!")
    pattern = pattern.removeprefix("!")
    if not pattern:
        raise _refusal(written, "is empty", "Write a path or a glob, or remove it.")
    if len(pattern) > MAX_PATTERN_CHARS:
        raise _refusal(written, f"is over {MAX_PATTERN_CHARS} characters", "Split it.")
    if re.search(r"\\\w|^[A-Za-z]:/", pattern):
        hint = "Write it from the config's folder, with forward slashes."
        raise _refusal(written, "is a Windows path", hint)
    # Documents are read in composed form, but git keeps a name as the file system gave it.
    for spelling in dict.fromkeys((pattern, unicodedata.normalize("NFD", pattern))):
        for alternative in _expand_braces(written, spelling):
            rooted = _from_root(written, alternative, folder, anchored)
            regex = _regex(written, rooted)
            if include and suffixes:
                regex = _with_suffixes(regex, rooted, suffixes)
            yield Glob(written, f"(?s){regex}", _literal_start(rooted), include)


def _expand_braces(written: str, pattern: str) -> list[str]:
    """`{a,b}`, innermost first. Braces with no comma are part of a name."""
    finished: list[str] = []
    pending = [pattern]
    for text in pending:
        group = re.search(r"(?<!\\)\{([^{},]*,[^{}]*)(?<!\\)\}", text)
        if group is None:
            finished.append(text)
            continue
        head, tail = text[: group.start()], text[group.end() :]
        pending.extend(head + option.strip() + tail for option in group[1].split(","))
        if len(pending) > MAX_ALTERNATIVES:
            raise _refusal(written, f"has over {MAX_ALTERNATIVES} alternatives", "Use `*`.")
    return list(dict.fromkeys(filter(None, finished)))


def _from_root(written: str, pattern: str, folder: str, anchored: bool) -> str:
    floats = not anchored and "/" not in pattern.rstrip("/") and pattern.strip("./") != ""
    rooted = posixpath.normpath(escape(folder) + ("**/" if floats else "") + pattern.lstrip("/"))
    if rooted.split("/")[0] == "..":
        hint = "Only files of this repository can be checked."
        raise _refusal(written, "leads outside the repository", hint)
    if rooted == ".":
        return "**"
    return f"{rooted}/" if pattern.endswith("/") else rooted


def _regex(written: str, rooted: str) -> str:
    if len(re.findall(r"\*\*?", rooted)) > MAX_WILDCARDS:
        raise _refusal(written, f"has over {MAX_WILDCARDS} wildcards", "Simplify it.")
    try:
        regex, _ = GitIgnoreSpecPattern.pattern_to_regex(f"/{rooted}")
        if regex and "[" in rooted:
            re.compile(regex)
    except (ValueError, re.error):
        regex = None
    if regex is None:
        hint = r"Close each `[`, or write `\[` for the character itself."
        raise _refusal(written, "is not a valid glob", hint)
    # pathspec means its few unanchored expressions to be searched for.
    return regex if regex.startswith("^") else f".*{regex}"


def _with_suffixes(regex: str, rooted: str, suffixes: Sequence[str]) -> str:
    has_suffix = f".*(?i:{'|'.join(map(re.escape, suffixes))})$"
    return f"(?={has_suffix}){regex}" if rooted.endswith("*") else f"{regex}(?:$|{has_suffix})"


def _literal_start(rooted: str) -> str:
    start = re.split(r"(?<!\\)[*?\[]|\\\\", rooted, maxsplit=1)[0]
    return start.replace("\\", "")


def _refusal(written: str, fault: str, hint: str) -> SpecdriftError:
    return SpecdriftError("config", f'The pattern "{written[:80]}" {fault}.', hint)
