"""What a section is about, which decides what its unmarked text must show to count.

Under a heading that names no topic, every statement counts. Under a topic in `_TESTS`, those count
that pass its test, or plainly bind. Under any other topic, none does.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import dropwhile

from specdrift.specs.behaviour import (
    describes_product,
    has_literal,
    is_behaviour,
    is_concrete,
    lists_files,
    states_action,
)
from specdrift.specs.fences import names_contract
from specdrift.specs.formats import CRITERIA_WORDS
from specdrift.specs.formats.draft import Draft, is_criteria_label
from specdrift.specs.formats.labels import (
    ending_meaning,
    leading_label,
    meaning_of,
    names_requirements,
    title_meaning,
)
from specdrift.specs.formats.sections import is_among_requirements, is_glossary, why_section
from specdrift.specs.keywords import formal_level, stated_level
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.document import Document, Part
from specdrift.specs.markdown.inline import unnumbered
from specdrift.text.patterns import has_any, lazy, phrases, word_set

# Unlike a label, these need not be the whole heading, so they only sort its statements.
# As in a pattern, ^ is the start of the heading and $ is its end.
_TITLES = {
    "user story": """^user story, ^user journey, ^historia de usuario, ^história de usuário
        ^ユーザーストーリー, ^用户故事, ^用戶故事, ^使用者故事, ^사용자 스토리""",
    "example": "example$, examples$, ^example usage",
    "defect": "^current behavior$(defect, ^current behaviour$(defect",
    "rationale": """^why_, ^property reflection, rationale, trade-off, tradeoff, philosophy$
        取捨, 取舍, 权衡, 设计理念, 設計思想, 철학$""",
    "past": "^current state$, ^known bugs, ^as-is$, ^现状$, ^現状$",
    "related documents": "^related_, traceability$, _references$",
    "business": "_benefits$, advantages$, 优势$, 優勢$",
    "glossary": "glossary$, acronyms, abbreviations$, 用語集$, 术语表$, 術語表$",
    "advice": "faq$, faqs$, frequently asked, troubleshooting$, ^common issues, 常见问题, 故障排查",
    "tests": """^testing, _testing$, ^tests$, _tests$, _test$, ^test coverage, ^test execution
        ^test plan, ^test organi, 测试$, テスト$, ^testes$, ^pruebas, de pruebas""",
    "project": """checklist$, competitors$, coverage summary, milestone summary, team structure
        ^deliverables, ^livrables, ^entregables, ^entregáveis, 成果物$, 交付物$, 分工$, 산출물$
        project structure, file locations, ^actors$, ^files to_, ^new files$, file changes""",
    "assumption": """^dependencies$, ^dependencias$, ^dependências$, ^依赖$, ^依赖项$, ^依存関係$
        ^相依性$, ^의존성$, project dependencies$, story dependencies$, ^prerequisites$""",
    "summary": "^scope$, ^project description",
    "introduction": """^abstract$, ^about$, ^status$, ^author$, ^authors$, ^license$, ^licence$
        ^notation$, _vision$, ^branding$""",
}
_PIECES = {topic: phrases(pieces) for topic, pieces in _TITLES.items()}
_NAMES_CRITERIA = ("accept", "criteri", "scenario")
_ENTITIES = word_set("entities エンティティ 实体 實體 엔티티")
_REPORTS = word_set("result review status summary evidence checklist")
# These reasons leave a section to no format, yet it often says what the product does.
_MIXED = ("background", "notes", "metric", "clarification", "task", "log", "history")
# A project has these, and so may its product.
_MAY_BE_RECORDS = ("task list", "status", "changelog")
_INHERITED = ("tests", "advice", "entities", "past", "assumption", "plan", "business")
# What a heading is about if it only ends in a label, and so may still name a feature.
_LOOSELY = {
    **dict.fromkeys(("background", "metric", "risk", "alternative"), "business"),
    **dict.fromkeys(("task", "sign-off", "deferred", "out of scope", "open question"), "plan"),
    **dict.fromkeys(("task list", "absent"), "plan"),
    "tests": "tests",
}
_JOINS_SUBJECTS = phrases("""_and_, &, /, _vs, _y_, _e_, _et_, _und_, _и_, 与, 與, 和, 及, と, ・
    및""")
_SPANS_OF_TIME = phrases("week, day, month, sprint, semana, semaine, woche, 周, 週, 月, 주, 개월")
_TIMED = lazy(
    r"(?:phase|sprint|milestone|fase|阶段|フェーズ)[^(（]*[(（][^)）]*"
    r"(?:week|day|month|sema[ni]|woche|[周週]|\d.?[月주월])|(?:week|day|sprint) \d"
)
_MAY_BE_FEATURES = phrases("project, past, plan, task list, business, glossary, related documents")
_SIGNS_OF_BINDING = ("MUST", "SHALL", " shall ", "Then", "THEN", " then ", "*then")

_LISTS_FEATURES = phrases("""feature, capabilit, functionalit, funcionalidad, fonctionnalit, scope
    funktionen, функци, 功能, 機能, 기능, decision, provid, support, includ, outputs, allow, enabl
    offer, adds, _can, _will, must""")
_ANSWERED = lazy(r"[^\d`]*?(?:^|[→?？])[-–—>\s]*A(?:nswer)?[:：](?!.*\bB[:：]| ?(?:TBD|\[))")
_STATISTIC = lazy(
    r"(?i)(?<!10)\d ?%|\b[NM][PA][SU]\b|\d[ +]*(?:(?:minute|hour|day|week|month)|[分개个個])"
    r"|^(?:\w+ )?(?:users?|developers?) .*\d ?sec|(?:% of|most) (?:\w+ )?(?:user|customer)"
    r"|\btests? .{0,60}\bpass|satisf[ai]|revenue|adoption|engagement|churn|[满滿]意|満足|만족"
)
# What is assumed of people, or of what will be possible, is no property of the code.
_SUPPOSED = lazy(
    r"(?i)^(?:the |an? |all |most )?(?:users?|developers?|teams?|customers?) (?!can)|^使?用[者户]"
    r"|\b(?:can be|will|(?:is|are) available)\b"
)
# How tests are written and run, as against what they expect of the product.
_TEST_TOOLING = lazy(
    r"(?i)^(?:generate|validate|create|include|run|tag)\b|\btest(?:s|ing| names)\b|each test|mock"
    r"|^test (?:case|result)s|fixture|coverage|iteration|pytest|jest|playwright|测试|テスト|테스트"
)
_ENTRY = lazy(
    r"(?i)\b20\d\d(?:[-/.年]|$)|\b(?:Q[1-4]|[a-z]{3,9}(?: \d\d?,)?) 20[1-3]\d\b(?! \w)|unreleased"
    r"|^\W*(?:\d+\.\d+(?:\.\d| ?[]:|(–-])|(?:[TMv]-?|(?:task|phase|step|week|sprint|version) )\d)"
)
_READER = lazy(r"(?i)\b(?:you|your|I)\b")
_WISH = lazy(r"(?i)^\*|\b(?:as an?|wants?|needs?|would|wish\w*|qui?ero)\b|たい|として|希望|想")
_SCENARIO = lazy(r"(?is)(?:given|when)\b.*\bthen\b")


def _is_behaviour(draft: Draft) -> bool:
    return is_behaviour(draft.statement)


def _is_rule(draft: Draft) -> bool:
    """A plan is full of numbers, and of things that people are to do."""
    text = draft.statement
    return states_action(text) and (has_literal(text) or stated_level(text) == "MUST")


def _is_aim(draft: Draft) -> bool:
    """Among aims, a number alone is no sign, and a share of users is a sign against."""
    text = draft.statement
    caption = draft.context[-1].text if draft.context else draft.part.title
    may_list_features = has_any(caption.lower(), _LISTS_FEATURES) or not why_section(draft.part)
    is_feature = draft.is_item and may_list_features
    is_stated = is_feature or draft.naming == "written" or states_action(text)
    return has_literal(text) or (is_stated and not _STATISTIC.search(text))


def _is_decided(draft: Draft) -> bool:
    """A question with values of its own is passed over, as they may have been turned down."""
    if has_any(draft.statement, ("?", "？", "Q:", "A:")):
        return _ANSWERED.match(draft.statement) is not None
    return not draft.context and _is_behaviour(draft)


def _is_entity(draft: Draft) -> bool:
    """One that lists its fields, or does something, is more than a name."""
    separators = sum(map(draft.statement.count, ",，、"))
    has_fields = separators > 1 or "attributes" in draft.statement.lower()
    return has_fields or _is_behaviour(draft)


def _is_specified(draft: Draft) -> bool:
    """Notes and assumptions under a technical heading list what was decided."""
    titles = " ".join(above.title.lower() for above in draft.part.lineage[1:][-2:])
    is_technical = has_any(titles, ("specification", "technical assumption"))
    is_decided = is_technical and not _TEST_TOOLING.search(draft.statement)
    is_listed = draft.is_item and (is_decided or names_contract(draft.part.title))
    return is_listed or _is_behaviour(draft)


def _serves_story(draft: Draft) -> bool:
    """A paragraph with no wish and no label says what the product does. Its values are examples."""
    own = (b.text for b in draft.part.blocks if b.line <= draft.line <= b.end_line)
    is_general = states_action(draft.statement) and not is_concrete(draft.statement)
    return draft.is_item or (is_general and not any(map(_WISH.search, own)))


def _is_entry(block: Block) -> bool:
    """A project's tasks and changes are ticked, dated or numbered."""
    return block.is_ticked is not None or _ENTRY.search(block.text) is not None


def _is_record(section: Part) -> bool:
    """Then its other text is only notes on the entries."""
    blocks = section.contents()
    items = [block for block in blocks if block.header or (block.marker and block.depth == 1)]
    titles = [unnumbered(section.title), *(b.text for b in blocks if b.kind == "heading")]
    return any(map(_ENTRY.search, titles)) or 2 * sum(map(_is_entry, items)) > len(items)


def _is_no_entry(draft: Draft) -> bool:
    own = (b for b in draft.part.blocks if b.line <= draft.line <= b.end_line)
    label = meaning_of(leading_label(draft.statement))  # such as a table's first column
    is_entry = (label and label.reason == "task") or any(map(_is_entry, [*own, *draft.context]))
    return not is_entry and describes_product(draft.statement)


_TESTS: dict[str, Callable[[Draft], object]] = {
    "summary": _is_aim,
    "metric": _is_aim,
    # Its sentences say what the product is for, which is mostly too vague to check.
    "introduction": lambda d: is_concrete(d.statement) or (d.is_item and _is_aim(d)),
    "notes": lambda d: _is_specified(d) or (d.is_item and not _TEST_TOOLING.search(d.statement)),
    "entities": _is_entity,
    "project": _is_behaviour,
    "plan": _is_rule,
    "business": lambda d: has_literal(d.statement) or states_action(d.statement),
    "epic goal": lambda d: d.is_item or _is_behaviour(d),
    "assumption": lambda d: _is_specified(d) and not _SUPPOSED.search(d.statement),
    "tests": lambda d: states_action(d.statement) and not _TEST_TOOLING.search(d.statement),
    "advice": lambda d: states_action(d.statement) and not _READER.search(d.statement),
    "clarification": _is_decided,
    "user story": _serves_story,
    **dict.fromkeys(_MAY_BE_RECORDS, _is_no_entry),
    **dict.fromkeys(("rationale", "related documents", "added to a story"), lambda _: False),
}


def is_closed(topic: str, blocks: Sequence[Block] = ()) -> bool:
    """Plans and background are, unless some of `blocks` may plainly bind."""
    text = "\n".join(b.text for b in blocks) if topic in ("task", "background", "past") else ""
    lines = text.split("\n") if has_any(text.lower(), CRITERIA_WORDS) else ()
    may_bind = has_any(text, _SIGNS_OF_BINDING) or any(map(is_criteria_label, lines))
    return topic not in _TESTS and not may_bind


def is_criterion(draft: Draft) -> bool:
    title = draft.part.title if draft.part.heading.depth > 1 else ""
    labels = (title, draft.statement.partition("\n")[0], *(block.text for block in draft.context))
    return any(map(is_criteria_label, labels))


def counts_under(topic: str, draft: Draft) -> bool:
    if topic in ("status", "changelog"):  # A changelog may quote a requirement.
        return _is_no_entry(draft)
    text, level = draft.statement, formal_level(draft.statement)
    if level == "MUST" or _SCENARIO.match(text) or is_criterion(draft):
        return True
    return topic in _TESTS and bool(level or (_TESTS[topic](draft) and not lists_files(text)))


def topic_of_label(label: str, part: Part) -> str | None:
    """One such as "Tasks:" may name a feature, but not beside acceptance criteria."""
    meaning = title_meaning(label)
    is_task = meaning and meaning.topic in ("task", "task list")
    if is_task and any(is_criteria_label(block.text) for block in part.blocks):
        return "task"
    return meaning.topic if meaning and meaning.certainty != "doubtful" else None


@lru_cache(maxsize=1024)
def topic_of(part: Part) -> str | None:
    if part.parent is None:
        return None
    reason, above = why_section(part), topic_of(part.parent)
    if reason is None:
        return _own_topic(part) or (above if above in _INHERITED else None)
    if reason not in _MIXED:
        return reason
    if above and above != "background" and (is_closed(above) or above in _MAY_BE_RECORDS):
        return above
    meaning = title_meaning(part.title)
    if meaning and meaning.topic in _MAY_BE_RECORDS:
        is_inside_other = why_section(part.parent) is not None
        return meaning.reason if is_inside_other or _is_record(part) else meaning.topic
    if reason in ("log", "history"):
        return reason
    return meaning.topic if meaning else _own_topic(part) or above or reason


@lru_cache(maxsize=2048)
def _named_topic(title: str) -> str | None:
    # A number, a remark in brackets, or a colon and a name may follow the end.
    marked = f"^{title.partition(':')[0].rstrip('0123456789 ').replace(' (', '$(')}$"
    topic = next((name for name, pieces in _PIECES.items() if has_any(marked, pieces)), None)
    if topic in ("tests", "project") and has_any(title, _NAMES_CRITERIA):
        return None
    return topic or _loose_topic(title)


def _loose_topic(title: str) -> str | None:
    if has_any(title, _SPANS_OF_TIME) and _TIMED.match(title):
        return "plan"
    # Joined subjects, as in "Risks & Dependencies", have a topic only if each has one.
    if has_any(title, _JOINS_SUBJECTS):
        first, second = title.split(next(filter(title.__contains__, _JOINS_SUBJECTS)), 1)
        return _subject_topic(second.strip()) and _subject_topic(first.strip())
    meaning = ending_meaning(title)
    # A whole label is for `why_section` to weigh.
    return _LOOSELY.get(meaning.topic) if meaning and not title_meaning(title) else None


def _subject_topic(subject: str) -> str | None:
    if not (meaning := title_meaning(subject)):
        return _named_topic(subject)
    if meaning.topic in _TESTS:
        return meaning.topic
    return None if meaning.certainty == "doubtful" else _LOOSELY.get(meaning.topic)


def _own_topic(part: Part) -> str | None:
    title = unnumbered(part.title).lower().rstrip(":：")
    if is_glossary(part):
        # A term with a section of its own is described as an entity is.
        is_detailed = has_any(title, _ENTITIES) or (part.parent and is_glossary(part.parent))
        return "entities" if is_detailed else "glossary"
    if part.heading.depth <= 1:
        return None
    topic = _named_topic(title[:200])
    # Among requirements, a checklist is something to build.
    if topic and not (topic in _MAY_BE_FEATURES and is_among_requirements(part.parent or part)):
        return topic
    if title.startswith("epic ") and part.children:
        return "epic goal"
    if not (meaning := title_meaning(part.title)) or meaning.reason != "background":
        return None
    return "introduction" if is_closed(meaning.topic) else meaning.topic


@lru_cache(maxsize=1)
def logged_parts(document: Document) -> set[Part]:
    """What an agent adds to a story, under any heading, after the criteria and its first notes."""
    if len(parts := document.parts) < 2 or not parts[1].title.lower().startswith("story"):
        return set()
    added = dropwhile(lambda part: why_section(part) not in ("log", "notes"), parts)
    return {part for part in added if not _may_specify(part)}


def _may_specify(part: Part) -> bool:
    titles = " ".join(above.title for above in part.lineage[1:]).lower()
    is_named = names_contract(titles) or any(names_requirements(p.title) for p in part.lineage[1:])
    return is_named and not has_any(titles, _REPORTS)
