"""What a section is about, which decides what its unmarked text must show to count.

Under a heading that names no topic, every statement counts. Under a topic in `_TESTS`, those count
that pass its test. Under any other topic, none does.
"""

from collections.abc import Callable
from functools import lru_cache

from specdrift.specs.behaviour import has_literal, is_concrete, lists_files, states_action
from specdrift.specs.fences import names_contract
from specdrift.specs.formats.draft import Draft
from specdrift.specs.formats.labels import names_requirements, title_meaning
from specdrift.specs.formats.sections import is_among_requirements, is_glossary, why_section
from specdrift.specs.keywords import formal_level
from specdrift.specs.markdown.document import Part
from specdrift.specs.markdown.inline import unnumbered
from specdrift.specs.patterns import has_any, lazy, word_set

# Unlike a label, these need not be the whole heading, so they never take a format's requirement.
_TITLES = lazy(
    r"(?P<user_story>user (?:story|journey)|hist[oó]ria de usu|ユーザーストーリー|用[户戶]故事"
    r"|使用者故事|사용자 스토리)"
    r"|(?P<example>(?:\w+ )?examples?(?::| \d| usage$|$))"
    r"|(?P<defect>current behaviou?r \(defect)"
    r"|(?P<rationale>why |.*(?:rationale|trade-?off|philosophy|取[捨舍]|权衡))"
    r"|(?P<advice>.*(?:\bfaqs?\b|frequently asked|troubleshooting|常见问题|故障排查))"
    r"|(?P<tests>(?!.*(?:accept|scenario))(?:testing\b|test (?:coverage|execution|plan|organi)"
    r"|.*(?:\btests|\btesting|测试|テスト)(?: \(.*)?$))"
    r"|(?P<project>related |(?!.*(?:accept|criteri)).*\b(?:checklist|competitors|traceability"
    r"|(?:coverage|milestone) summary|(?:team|project) structure|file locations)\b)"
    r"|(?P<assumption>(?:depend[eê]nc\w+s|依赖项?|依存関係|의존성)$)"
    r"|(?P<summary>scope$|project description)"
    r"|(?P<introduction>(?:abstract|about|status|authors?|licen[cs]e|notation|keywords)$)"
)
_ENTITIES = word_set("entities エンティティ 实体 實體 엔티티")
_REPORTS = word_set("result review status summary evidence")
# These reasons leave a section to no format, yet it often says what the product does.
_MIXED = ("background", "notes", "metric", "clarification", "task")
_INHERITED = ("tests", "advice", "entities")

_LISTS_FEATURES = lazy(
    r"feature|capabilit|functionalit|funcionalidad|fonctionnalit|funktionen|функци|功能|機能|기능"
    r"|scope|decision|\b(?:provid|support|includ|outputs|allow|enabl|offer|adds|can\b|will\b|must)"
)
_ANSWERED = lazy(r"[^\d`]*?(?:^|[→?？])[-–—>\s]*A(?:nswer)?[:：](?!.*\bB[:：]| ?(?:TBD|\[))")
_STATISTIC = lazy(
    r"(?i)(?<!10)\d ?%|\b[NM][PA][SU]\b|\d[ +]*(?:(?:minute|hour|day|week|month)|[分개个個])"
    r"|^(?:\w+ )?(?:users?|developers?) .*\d ?sec|(?:% of|most) (?:\w+ )?(?:user|customer)"
    r"|\btests? .*\bpass|satisf[ai]|revenue|adoption|engagement|churn|[满滿]意|満足|만족"
)
# What is assumed of people, or of what will be possible, is no property of the code.
_SUPPOSED = lazy(
    r"(?i)^(?:the |an? |all |most )?(?:users?|developers?|teams?|customers?) (?!can)|^使?用[者户]"
    r"|\b(?:can be|will|(?:is|are) available)\b"
)
# How tests are written and run, as against what they expect of the product.
_TEST_TOOLING = lazy(
    r"(?i)^(?:generate|validate|create|include|run)\b|\btest(?:s|ing| names)\b|each test|mock"
    r"|fixture|coverage|iteration|pytest|jest|playwright|测试|テスト|테스트"
)
_READER = lazy(r"(?i)\b(?:you|your|I)\b")


def _has_keyword(draft: Draft) -> bool:
    is_scenario = draft.statement.lower().startswith(("given ", "when "))
    return is_scenario or formal_level(draft.statement) is not None


def _is_action(draft: Draft) -> bool:
    return states_action(draft.statement) and not lists_files(draft.statement)


def _is_behaviour(draft: Draft) -> bool:
    text = draft.statement
    return (is_concrete(text) or states_action(text)) and not lists_files(text)


def _is_feature(draft: Draft) -> bool:
    caption = draft.context[-1].text if draft.context else draft.part.title
    return draft.is_item and _LISTS_FEATURES.search(caption.lower()) is not None


def _is_aim(draft: Draft) -> bool:
    """Among aims, a number alone is no sign, and a share of users is a sign against."""
    text = draft.statement
    is_criterion = draft.naming == "written" or _is_feature(draft)
    return has_literal(text) or (
        (is_criterion or states_action(text)) and not _STATISTIC.search(text)
    )


def _is_introduced(draft: Draft) -> bool:
    """An introduction's sentences say what the product is for, which is too vague to check."""
    is_listed = draft.is_item and _is_aim(draft)
    return is_listed or (is_concrete(draft.statement) and not lists_files(draft.statement))


def _is_entity(draft: Draft) -> bool:
    """One that lists its fields, or does something, is more than a name."""
    separators = sum(map(draft.statement.count, ",，、"))
    has_fields = separators > 1 or "attributes" in draft.statement.lower()
    return has_fields or _is_behaviour(draft)


_TESTS: dict[str, Callable[[Draft], object]] = {
    "summary": _is_aim,
    "metric": _is_aim,
    "introduction": _is_introduced,
    "notes": _is_behaviour,
    "entities": _is_entity,
    "project": _is_behaviour,
    "assumption": lambda draft: _is_behaviour(draft) and not _SUPPOSED.search(draft.statement),
    "tests": lambda draft: _is_action(draft) and not _TEST_TOOLING.search(draft.statement),
    "advice": lambda draft: _is_action(draft) and not _READER.search(draft.statement),
    # A question with values of its own is passed over, as they may have been turned down.
    "clarification": lambda draft: _ANSWERED.match(draft.statement),
    "user story": lambda draft: draft.is_item,
    "rationale": _has_keyword,
    "added to a story": _has_keyword,
}


def is_closed(topic: str) -> bool:
    return topic not in _TESTS


def counts_under(topic: str, draft: Draft) -> bool:
    return _has_keyword(draft) or bool(_TESTS[topic](draft))


@lru_cache(maxsize=1024)
def topic_of(part: Part) -> str | None:
    if part.parent is None:
        return None
    reason, above = why_section(part), topic_of(part.parent)
    if reason is None:
        return _own_topic(part) or (above if above in _INHERITED else None)
    if reason not in _MIXED:
        return reason
    if above and above != "background" and is_closed(above):
        return above
    meaning = title_meaning(part.title)
    return meaning.topic if meaning else _own_topic(part) or above or reason


def _own_topic(part: Part) -> str | None:
    title = unnumbered(part.title).lower().rstrip(":：")
    if is_glossary(part):
        # A term with a section of its own is described as an entity is.
        is_detailed = has_any(title, _ENTITIES) or (part.parent and is_glossary(part.parent))
        return "entities" if is_detailed else "glossary"
    if part.heading.depth <= 1:
        return None
    match = _TITLES.match(title[:200])
    # Among requirements, a checklist is something to build.
    if match and not (match["project"] and is_among_requirements(part.parent or part)):
        return (match.lastgroup or "").replace("_", " ")
    meaning = title_meaning(part.title)
    if not meaning or meaning.reason != "background":
        return None
    return "introduction" if is_closed(meaning.topic) else meaning.topic


def logged_parts(parts: list[Part]) -> set[Part]:
    """What an agent adds to a story, under any heading, after the criteria and its first notes."""
    start = next((n for n, part in enumerate(parts) if why_section(part) in ("log", "notes")), 0)
    if not start or not parts[1].title.lower().startswith("story"):
        return set()
    return {part for part in parts[start:] if not _may_specify(part)}


def _may_specify(part: Part) -> bool:
    titles = " ".join(above.title for above in part.lineage()[1:]).lower()
    return (names_requirements(titles) or names_contract(titles)) and not has_any(titles, _REPORTS)
