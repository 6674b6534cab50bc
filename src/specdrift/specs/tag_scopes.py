"""What each tag applies to: the requirement that it is in, or else its whole section."""

from collections.abc import Iterator

from specdrift.specs import limits
from specdrift.specs.draft import Draft, lines_of
from specdrift.specs.markdown.blocks import front_matter
from specdrift.specs.markdown.document import Document, Part
from specdrift.specs.tags import front_matter_tags, hashtags


class TagScopes:
    def __init__(self, document: Document, drafts: list[Draft]) -> None:
        found = {part: dict(_tags_by_line(part)) for part in document.parts}
        found[document.root][0] = front_matter_tags(front_matter(document.text))
        self._by_line = {line: tags for lines in found.values() for line, tags in lines.items()}
        names = {tag for tags in self._by_line.values() for tag in tags}
        limits.enforce(document.path, len(names), limits.MAX_TAGS, "different tags")

        owned = lines_of(drafts)
        self.written: dict[Part, tuple[str, ...]] = {}
        self._shared: dict[Part | None, tuple[str, ...]] = {None: ()}
        for part, lines in found.items():
            free = (n for n in lines if n == part.heading.line or n not in owned)
            shared = (tag for line in free for tag in lines[line])
            self._shared[part] = tuple(dict.fromkeys([*self._shared[part.parent], *shared]))
            self.written[part] = tuple(dict.fromkeys(t for tags in lines.values() for t in tags))

    def of(self, draft: Draft) -> list[str]:
        lines = range(draft.line, draft.end_line + 1)
        own = (tag for line in lines for tag in self._by_line.get(line, ()))
        return [*self._shared[draft.part], *own, *draft.tags]


def _tags_by_line(part: Part) -> Iterator[tuple[int, list[str]]]:
    for block in (part.heading, *part.blocks):
        if block.kind != "code" and "#" in block.text:
            for line, text in enumerate(block.text.split("\n"), block.line):
                yield line, list(dict.fromkeys(hashtags(text)))
