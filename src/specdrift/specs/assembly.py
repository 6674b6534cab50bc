"""From a format's drafts to a spec: levels, tags, context, fingerprints and unique IDs."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence

from specdrift.model.specs import Duplicate, Requirement, Section, Spec
from specdrift.model.text import Excerpt, Span, digest
from specdrift.specs import limits
from specdrift.specs.formats.draft import Draft, lines_of
from specdrift.specs.formats.nonbinding import without_open_questions
from specdrift.specs.formats.sections import is_glossary
from specdrift.specs.keywords import capital_level, is_prohibition, level_of_statement, strongest
from specdrift.specs.markdown.blocks import Block, front_matter
from specdrift.specs.markdown.document import Document, Part, extent, last_line, wording
from specdrift.specs.markdown.embedded import unfenced
from specdrift.specs.markdown.inline import (
    front_matter_tags,
    hashtags,
    plain,
    without_trailing_tags,
)
from specdrift.specs.markdown.slips import conflict_line, find_slips
from specdrift.text.patterns import lazy

_MOST_BLOCKS_A_TERM = 20  # an entry is sent with every requirement that uses its term
_DEFINITION = lazy(r"(.{2,60}?)(?: ?\([^()]{1,60}\))?(?: ?[:：]| [-–—] )\s*\S")

_WORD = lazy(r"[^\W_]+")
_ASCII_WORD = lazy("[a-z0-9]+")

UNDECIDED_TAG = "needs-clarification"


class Glossary:
    """The terms that a spec defines, and which of them a requirement uses."""

    def __init__(self, document: Document) -> None:
        self._entries: dict[str, Excerpt] = {}
        for part in filter(is_glossary, document.parts):
            if part.parent and is_glossary(part.parent) and part.blocks:
                self._add(part.title, document.quote([part.heading, part.blocks[0]]))
            for index, block in enumerate(part.blocks):
                if block.depth <= 1 and (term := _term(block)):
                    end = extent(
                        part.blocks, index, min(index + _MOST_BLOCKS_A_TERM, len(part.blocks))
                    )
                    self._add(term, document.quote(part.blocks[index:end]))
        limits.enforce(document.path, len(self._entries), limits.MAX_GLOSSARY_TERMS, "terms")

    def _add(self, term: str, entry: Excerpt) -> None:
        if len(key := _comparable(term)) > 1:
            self._entries.setdefault(key, entry)

    def used_by(self, text: str) -> list[Excerpt]:
        if not self._entries:
            return []
        words = _comparable(text)
        found = [term for term in self._entries if term in words]
        if found and not words.isascii():
            words = " ".join(_ASCII_WORD.findall(words))
        return [self._entries[t] for t in found if not t.isascii() or _has_word(f" {words} ", t)]


def _term(block: Block) -> str | None:
    if block.header:
        return plain(block.cells[0])
    match = _DEFINITION.match(plain(block.text)) if block.kind == "text" else None
    return match[1] if match else None


def _comparable(text: str) -> str:
    """Kiro writes `Session_Store` where people write "session store"."""
    return " ".join(_WORD.findall(text.lower()))


def _has_word(words: str, term: str) -> bool:
    return f" {term} " in words or f" {term}s " in words or f" {term}es " in words


class TagScopes:
    """What each tag applies to: the requirement that it is in, or else its whole section."""

    def __init__(self, document: Document, drafts: list[Draft]) -> None:
        found = {part: dict(_tags_by_line(part)) for part in document.parts}
        if matter := front_matter(document.text):
            found[document.root][0] = front_matter_tags(matter)
        self._by_line = {line: tags for lines in found.values() for line, tags in lines.items()}
        names = {tag for tags in self._by_line.values() for tag in tags}
        limits.enforce(document.path, len(names), limits.MAX_TAGS, "different tags")

        owned = lines_of(drafts)
        self.written: dict[Part, tuple[str, ...]] = {}
        self._shared: dict[Part | None, tuple[str, ...]] = {None: ()}
        for part, lines in found.items():
            if not lines:
                self._shared[part], self.written[part] = self._shared[part.parent], ()
                continue
            free = (n for n in lines if n == part.heading.line or n not in owned)
            shared = (tag for line in free for tag in lines[line])
            self._shared[part] = tuple(dict.fromkeys([*self._shared[part.parent], *shared]))
            self.written[part] = tuple(dict.fromkeys(t for tags in lines.values() for t in tags))

    def of(self, draft: Draft) -> list[str]:
        lines = range(draft.line, draft.end_line + 1) if self._by_line else ()
        own = (tag for line in lines for tag in self._by_line.get(line, ()))
        return [*self._shared[draft.part], *own, *draft.tags]


def _tags_by_line(part: Part) -> Iterator[tuple[int, list[str]]]:
    for block in (part.heading, *part.blocks):
        if block.kind != "code" and "#" in block.text and hashtags(block.text):
            for line, text in enumerate(block.text.split("\n"), block.line):
                yield line, list(dict.fromkeys(hashtags(text)))


def assemble(
    document: Document, format: str, drafts: list[Draft], statements: Sequence[Draft] = ()
) -> Spec:
    """`statements` are named last, so that they never take an ID from one of `drafts`."""
    limits.enforce(document.path, len(drafts), limits.MAX_REQUIREMENTS, "requirements")
    drafts = sorted(drafts, key=lambda draft: draft.line)
    glossary, tags = Glossary(document), TagScopes(document, drafts)
    requirements = [_requirement(document, d, glossary, tags.of(d)) for d in drafts]
    requirements, duplicates = _with_unique_ids(requirements, drafts)
    taken, numbers = {requirement.id for requirement in requirements}, Counter[str]()
    for draft in statements:
        requirement = _requirement(document, draft, glossary, tags.of(draft))
        requirements.append(_renamed(requirement, taken, numbers))
        taken.add(requirements[-1].id)
    requirements.sort(key=lambda requirement: requirement.span.line)
    sections = tuple(
        Section(_titles(part), _span(document, part), tags.written[part])
        for part in document.parts
        if part.parent or tags.written[part]
    )
    return Spec(
        document.path,
        format,
        document.text,
        tuple(requirement for requirement in requirements if not requirement.unmarked),
        sections,
        duplicates,
        unmarked=tuple(requirement for requirement in requirements if requirement.unmarked),
        slips=find_slips(document),
        conflict_line=conflict_line(document),
    )


def _requirement(
    document: Document, draft: Draft, glossary: Glossary, tags: list[str]
) -> Requirement:
    own = document.excerpt(draft.line, draft.end_line)
    decided = without_open_questions(draft.statement)
    statement = without_trailing_tags(decided)
    scenarios = [wording(blocks) for blocks in draft.scenarios]
    level = draft.level or level_of_statement(statement)
    level = level or strongest(capital_level(text) or "MUST" for text in scenarios) or "MUST"
    if decided != draft.statement:
        level, tags = "SHOULD" if level == "MUST" else level, [*tags, UNDECIDED_TAG]
    context = [
        *_quoted(document, draft.context),
        *glossary.used_by(" ".join([statement, *scenarios])),
    ]
    text, worded = own.text, statement
    if document.code_blocks:
        text, worded = unfenced(document, own, statement)
    return Requirement(
        id=draft.id,
        explicit_id=draft.naming != "positional",
        level=level,
        span=own.span,
        text=text,
        statement=worded,
        fingerprint=digest(statement.split(), [text.split() for text in scenarios]),
        headings=_titles(draft.part),
        tags=tuple(dict.fromkeys(tags)),
        scenarios=tuple(document.quote(blocks) for blocks in draft.scenarios),
        context=tuple(excerpt for excerpt in dict.fromkeys(context) if excerpt.span != own.span),
        prohibition=is_prohibition(statement),
        unmarked=draft.unmarked,
    )


def _quoted(document: Document, blocks: Iterable[Block]) -> list[Excerpt]:
    """A table's header comes with the line of dashes that makes it one."""
    return [document.excerpt(b.line, b.end_line + (b.kind == "row")) for b in blocks]


def _with_unique_ids(
    requirements: list[Requirement], drafts: list[Draft]
) -> tuple[list[Requirement], tuple[Duplicate, ...]]:
    uses = Counter(draft.id for draft in drafts)
    first_lines: dict[str, int] = {}
    numbers: Counter[str] = Counter()
    unique, duplicates = [], []
    for requirement, draft in zip(requirements, drafts, strict=True):
        if draft.id not in first_lines:
            first_lines[draft.id] = draft.line
            is_shared = uses[draft.id] > 1 and draft.naming == "derived"
            unique.append(requirement._replace(explicit_id=False) if is_shared else requirement)
            continue
        if draft.naming != "derived":
            written = draft.naming == "written"
            duplicates.append(Duplicate(draft.id, written, first_lines[draft.id], draft.line))
        unique.append(_renamed(requirement, uses, numbers))
    return unique, tuple(duplicates)


def _renamed(requirement: Requirement, taken: Container[str], numbers: Counter[str]) -> Requirement:
    """With the next free number after its ID, if that is taken."""
    name = requirement.id
    while requirement.id in taken:
        numbers[name] += 1
        requirement = requirement._replace(id=f"{name}-{numbers[name] + 1}", explicit_id=False)
    return requirement


def _titles(part: Part) -> tuple[str, ...]:
    return tuple(above.title for above in part.lineage)


def _span(document: Document, part: Part) -> Span:
    *_, last = part.walk()
    end_line = max(1, last_line([last.heading, *last.blocks]))
    return Span(document.path, max(1, part.heading.line), end_line)
