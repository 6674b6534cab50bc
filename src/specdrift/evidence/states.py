"""The state that a judge is sent: compact JSON, with no line numbers."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from specdrift.code.codebase import Codebase
from specdrift.code.secrets import find_secrets, masked
from specdrift.code.source import Source
from specdrift.model.evidence import Chunk, Evidence
from specdrift.model.text import Excerpt, Span, digest, estimate_tokens
from specdrift.text.phrases import plural

GAP = "...\n"  # stands where code is left out
_FIRST_BATCH = 16  # files; batches double, so a target far over its budget costs few reads

SpecTexts = Mapping[str, str]


def tokens_in_state(text: str) -> int:
    """With the escapes that JSON adds."""
    return estimate_tokens(json.dumps(text, ensure_ascii=False))


def spec_texts(code: Codebase, excerpts: Iterable[Excerpt]) -> dict[str, str]:
    """The excerpts by file, as written, but for their secrets."""
    parts: dict[str, list[str]] = {}
    for span, text in excerpts:
        if code.may_send(span.path, as_spec=True):
            parts.setdefault(span.path, []).append(text.strip("\n"))
    return {path: _masked_spec(code, path, "\n\n".join(texts)) for path, texts in parts.items()}


def _masked_spec(code: Codebase, path: str, text: str) -> str:
    secrets = code.store.memo(("spec secrets", digest(text)), lambda: find_secrets(text))
    if secrets.found:
        code.omit(path, f"{plural(secrets.found, 'secret')} masked")
    return masked(text, secrets)


def whole_files(
    code: Codebase, spec: SpecTexts, paths: Sequence[str], comments: bool, budget: int
) -> Evidence | None:
    """None if they do not fit, which is found out without reading them all."""
    texts: dict[str, str] = {}
    spans = []
    room, start, size = budget, 0, _FIRST_BATCH
    ordered = sorted(set(paths))
    while start < len(ordered):
        for path in code.readable(ordered[start : start + size]):
            source = code.source(path)
            texts[path] = "".join(source.lines(comments))
            spans.append(Span(path, 1, source.line_count))
            room -= estimate_tokens(texts[path])
            if room < 0:
                return None
        start, size = start + size, size * 2
    state = _serialised(spec, texts)
    tokens = estimate_tokens(state)
    return Evidence(state, tuple(spans), tokens) if tokens <= budget else None


def sliced(
    code: Codebase,
    spec: SpecTexts,
    chunks: Iterable[Chunk],
    comments: bool,
    first: Sequence[str] = (),
) -> Evidence:
    """The chunks in the order of their files and lines, with the files in `first` leading."""
    chosen = tuple(dict.fromkeys(chunks))
    by_path: dict[str, list[Chunk]] = {}
    for chunk in sorted(chosen, key=lambda chunk: (chunk.span, chunk.columns or ())):
        by_path.setdefault(chunk.span.path, []).append(chunk)
    paths = code.readable(sorted(by_path, key=lambda path: path not in first))
    texts = {path: "".join(_shown(code.source(path), by_path[path], comments)) for path in paths}
    spans = _joined(chunk.span for path in paths for chunk in by_path[path])
    state = _serialised(spec, texts)
    return Evidence(state, spans, estimate_tokens(state), sliced=True, chunks=chosen)


def _chunk_text(source: Source, chunk: Chunk, comments: bool) -> str:
    text = source.excerpt(chunk.span, comments)
    return text[slice(*chunk.columns)] if chunk.columns else text


def _shown(source: Source, chunks: list[Chunk], comments: bool) -> Iterator[str]:
    """Each chunk after the lines that open its blocks, with a gap wherever code is skipped."""
    lines = source.lines(comments)
    done, column = 0, 0  # all is shown up to this line, and so far into the next
    for chunk in chunks:
        start, end = chunk.columns or (0, 0)
        heads = [head for head in chunk.heads if head > done]
        for line, offset in (*((head, 0) for head in heads), (chunk.span.line, start)):
            if column != offset or any(lines[done : line - 1]):
                yield GAP
            if line < chunk.span.line:
                yield lines[line - 1]
                done, column = line, 0
        text = _chunk_text(source, chunk, comments)
        yield text
        # A chunk without a line break stops partway through a long line.
        column = 0 if text.endswith("\n") else end
        done = chunk.span.end_line - bool(column)
    if any(lines[done:]):
        yield GAP


def _joined(spans: Iterable[Span]) -> tuple[Span, ...]:
    joined: list[Span] = []
    for span in spans:
        if joined and joined[-1].path == span.path and span.line <= joined[-1].end_line + 1:
            joined[-1] = joined[-1]._replace(end_line=span.end_line)
        else:
            joined.append(span)
    return tuple(joined)


def _serialised(spec: SpecTexts, code: Mapping[str, str]) -> str:
    state = json.dumps({"spec": spec, "code": code}, ensure_ascii=False, separators=(",", ":"))
    # A file name that is not UTF-8 holds lone surrogates, which no request can carry.
    return state.encode(errors="replace").decode()
