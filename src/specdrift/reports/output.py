"""Where reports go: stdout, which may be a closed pipe or lack a character, and a job's summary."""

import os
import sys

_ASCII_FORMS = {"·": "|", "…": "..."}


def encodable(text: str) -> str:
    """`text` as stdout's encoding can carry it."""
    if text.isascii():
        return text
    encoding = sys.stdout.encoding or "utf-8"
    for glyph, plain in _ASCII_FORMS.items():
        if not glyph.encode(encoding, "ignore"):
            text = text.replace(glyph, plain)
    return text.encode(encoding, "backslashreplace").decode(encoding)


def write(text: str, as_utf8: bool = False) -> None:
    """A document (`as_utf8`) has its own encoding, whatever the console's is."""
    try:
        if as_utf8 and hasattr(sys.stdout, "buffer"):
            sys.stdout.flush()
            sys.stdout.buffer.write(text.encode())
        else:
            sys.stdout.write(encodable(text))
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has had enough. The exit code must still be the verdict's.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def append_job_summary(markdown: str) -> str | None:
    """To the page of a GitHub Actions job. Returns a warning if it fails: the verdict stands."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(path, "a", encoding="utf-8") as file:
                file.write(f"{markdown}\n")
        except OSError as error:
            return f"The job summary was not written to {path}: {error.strerror}."
    return None
