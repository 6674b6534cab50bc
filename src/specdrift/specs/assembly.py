"""From a format's drafts to a spec: levels, tags, context, fingerprints and unique IDs."""

from collections import Counter
from collections.abc import Iterable

from specdrift.model.specs import Duplicate, Requirement, Section, Spec
from specdrift.model.text import Excerpt, Span, digest
from specdrift.specs import limits
from specdrift.specs.draft import Draft
from specdrift.specs.glossary import Glossary
from specdrift.specs.keywords import capital_level, forbids, level_of_statement, strongest
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import Document, Part, last_line, wording
from specdrift.specs.markdown.inline import sentences
from specdrift.specs.standing import without_open_questions
from specdrift.specs.tag_scopes import TagScopes
from specdrift.specs.tags import without_trailing_tags

UNDECIDED_TAG = "needs-clarification"


def assemble(document: Document, format: str, drafts: list[Draft]) -> Spec:
    limits.enforce(document.path, len(drafts), limits.MAX_REQUIREMENTS, "requirements")
    drafts = sorted(drafts, key=lambda draft: draft.line)
    glossary, tags = Glossary(document), TagScopes(document, drafts)
    requirements = [_requirement(document, d, glossary, tags.of(d)) for d in drafts]
    requirements, duplicates = _with_unique_ids(requirements, drafts)
    sections = tuple(
        Section(_titles(part), _span(document, part), tags.written[part])
        for part in document.parts
        if part.parent or tags.written[part]
    )
    return Spec(document.path, format, document.text, tuple(requirements), sections, duplicates)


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
    return Requirement(
        id=draft.id,
        explicit_id=draft.naming != "positional",
        level=level,
        span=own.span,
        text=own.text,
        statement=statement,
        fingerprint=digest(statement.split(), [text.split() for text in scenarios]),
        headings=_titles(draft.part),
        tags=tuple(dict.fromkeys(tags)),
        scenarios=tuple(document.quote(blocks) for blocks in draft.scenarios),
        context=tuple(excerpt for excerpt in dict.fromkeys(context) if excerpt.span != own.span),
        prohibition=any(forbids(s) for line in statement.split("\n") for s in sentences(line)),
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
        if uses[draft.id] > 1 and draft.naming == "derived":
            requirement = requirement._replace(explicit_id=False)
        if draft.id in first_lines:
            if draft.naming != "derived":
                written = draft.naming == "written"
                duplicates.append(Duplicate(draft.id, written, first_lines[draft.id], draft.line))
            name = draft.id
            while name in uses:
                numbers[draft.id] += 1
                name = f"{draft.id}-{numbers[draft.id] + 1}"
            requirement = requirement._replace(id=name, explicit_id=False)
        first_lines.setdefault(draft.id, draft.line)
        unique.append(requirement)
    return unique, tuple(duplicates)


def _titles(part: Part) -> tuple[str, ...]:
    return tuple(above.title for above in part.lineage())


def _span(document: Document, part: Part) -> Span:
    end_line = max(1, last_line([part.heading, *part.contents()]))
    return Span(document.path, max(1, part.heading.line), end_line)
