"""Which lines stand side by side, going by their indentation."""

from collections import defaultdict

from specdrift.code.parsed.file import ParsedFile

_ANNOTATION_STARTS = ("@", "#[", "[")


def outline(file: ParsedFile) -> dict[int, list[int]]:
    """The lines right under each line that has any. Those of the top level are under 0."""
    under = defaultdict(list)
    around = [(-1, 0)]
    for number, line in enumerate(file.lines, 1):
        text = line.lstrip()
        if text and text.rstrip() != "{":  # a brace on its own line leaves the heading in charge
            indent = len(line) - len(text)
            while around[-1][0] >= indent:
                around.pop()
            under[around[-1][1]].append(number)
            around.append((indent, number))
    return dict(under)


def with_annotations(file: ParsedFile, line: int) -> str:
    first = line
    while first > 1 and file.lines[first - 2].lstrip().startswith(_ANNOTATION_STARTS):
        first -= 1
        if line - first > 8:  # more is a table whose rows open with brackets
            break
    return "\n".join(file.lines[first - 1 : line])
