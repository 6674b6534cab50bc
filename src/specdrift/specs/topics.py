"""What a section is about, which decides how definite its unmarked text must be to count."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from specdrift.specs.concrete import has_literal, is_answered, is_concrete
from specdrift.specs.formats.labels import meaning_of
from specdrift.specs.formats.nonbinding import STANDINGS, is_glossary, why_section, why_title
from specdrift.specs.formats.section_signs import names_requirements
from specdrift.specs.markdown.document import Part
from specdrift.specs.markdown.inline import unnumbered
from specdrift.specs.patterns import has_any, lazy, word_set

_INTRODUCTIONS = word_set("abstract scope status author authors licence license notation")
_STORIES = (
    *("user story", "user journey", "historia de usuario", "história de usuário"),
    *("ユーザーストーリー", "用户故事", "使用者故事", "用戶故事", "사용자 스토리"),
)
_EXAMPLE_TITLE = lazy(r"(?:\w+ )?examples?(?::.*| \d.*| usage)?")
_EXAMPLES = word_set("example sample e.g ejemplo exemplo exemple beispiel пример 例 예시")
_CONTRACTS = word_set(
    "schema model type interface contract api request response payload format error codes default"
    " config setting option constant field rule validat limit event message endpoint route props"
    " signature grammar syntax algorithm formula entity entities header"
    " 模型 结构 結構 接口 介面 请求 請求 响应 回應 格式 错误 錯誤 配置 默认 定义 定義"
    " モデル スキーマ インターフェース リクエスト レスポンス 形式 エラー 設定 모델 요청 응답 오류"
)
_VISIONS = word_set("vision visión visão видение 愿景 願景 ビジョン 비전")
_AIMS = _VISIONS | word_set("summary goal objective resum")
_SUMMARIES = _AIMS | word_set(
    "overview introduc purpose assumption 概述 概要 简介 개요 supuesto premissa annahme 假设 假設"
)
_TESTING = lazy(
    r"testing\b(?! scenarios)|(?:unit|integration|e2e|end-to-end|manual|property-based|performance"
    r"|component|regression) test|test (?:coverage|execution|plan|organi[sz]ation)"
)
_REASONING = word_set("rationale trade-off tradeoff 取捨 取舍 权衡")
_DEPENDENCIES = word_set("dependencies dependencias dependências 依赖 依赖项 依存関係 의존성")
_REPORTS = word_set("result review status summary evidence")
_ENTITIES = word_set("entities エンティティ 实体 實體 엔티티")


class Topic(NamedTuple):
    """Text that is left out for `reason`, except for what the other fields let through."""

    reason: str
    keywords: bool = False  # a formal keyword
    concrete: Callable[[str], bool] | None = None  # a statement that passes this test
    features: bool = False  # the items of a list of features
    items: bool = False  # any item or row

    @property
    def is_closed(self) -> bool:
        return not (self.keywords or self.concrete or self.features or self.items)


INTRODUCTION = Topic("introduction", keywords=True, concrete=is_concrete, features=True)
_TEST_PLAN = Topic("task", keywords=True)
LOG = Topic("log", keywords=True)
# These sections bind nobody as such, yet often say what the product does. A number alone is
# no sign of that among metrics and aims.
_MIXED: dict[str, Callable[[str], bool]] = {
    "background": is_concrete,
    "notes": is_concrete,
    "metric": has_literal,
    "clarification": is_answered,
}


def names_example(text: str) -> bool:
    return has_any(text.lower(), _EXAMPLES)


def names_contract(text: str) -> bool:
    return has_any(text.lower(), _CONTRACTS)


@lru_cache(maxsize=1024)
def topic_of(part: Part) -> Topic | None:
    """None for a section whose every statement counts."""
    reason = why_section(part)
    if reason:
        return _mixed(part, reason) if reason in _MIXED else Topic(reason)
    title = unnumbered(part.title).lower().rstrip(":：")
    if is_glossary(part):
        # An entity, or a term with a section of its own, is more than a name.
        is_entity = has_any(title, _ENTITIES)
        is_detailed = is_entity or (part.parent and is_glossary(part.parent))
        return Topic("glossary", concrete=is_concrete if is_detailed else None, features=is_entity)
    if part.heading.depth <= 1:
        return None
    if title.startswith(_STORIES):
        return Topic("user story", keywords=True, items=True)
    if "example" in title and _EXAMPLE_TITLE.fullmatch(title):
        return Topic("example")
    if title.startswith(("current behavior (defect", "current behaviour (defect")):
        return Topic("describes a defect")
    if title.startswith("related ") or title in _DEPENDENCIES:
        return Topic("reference", True, is_concrete if title in _DEPENDENCIES else None)
    if title.startswith("why ") or has_any(title, _REASONING):
        return Topic("rationale", keywords=True)
    if _TESTING.match(title) or (part.parent and topic_of(part.parent) is _TEST_PLAN):
        return _TEST_PLAN
    if title in ("goals", "objectives"):
        return INTRODUCTION._replace(items=True)
    meaning = meaning_of(title)
    introduces = title in _INTRODUCTIONS or (meaning and meaning.reason == "background")
    return INTRODUCTION if introduces else None


def _mixed(part: Part, reason: str) -> Topic:
    """A summary of the product may list its features, as an account of the problem does not."""
    titles = [unnumbered(above.title).lower() for above in part.lineage() if why_section(above)]
    meanings = {title: meaning for title in titles if (meaning := meaning_of(title))}
    for title, meaning in meanings.items():
        is_account = meaning.reason == "background" and not has_any(title, _SUMMARIES)
        if is_account or meaning.reason not in _MIXED:
            return Topic(meaning.reason)
    if any(_TESTING.match(title) or why_title(title) in STANDINGS for title in titles):
        return Topic(reason)
    is_part_of_vision = has_any(titles[0], _VISIONS) and not has_any(titles[-1], _VISIONS)
    features = reason == "background" and has_any(titles[0], _SUMMARIES)
    concrete = has_literal if has_any(titles[0], _AIMS) else _MIXED[reason]
    return Topic(reason, concrete=concrete, features=features, items=is_part_of_vision)


def logged_parts(parts: list[Part]) -> set[Part]:
    """What an agent adds to a story, under any heading, after the criteria and its first notes."""
    start = next((n for n, part in enumerate(parts) if why_section(part) in ("log", "notes")), 0)
    if not start or not parts[1].title.lower().startswith("story"):
        return set()
    return {part for part in parts[start:] if not _may_specify(part)}


def _may_specify(part: Part) -> bool:
    titles = " ".join(above.title for above in part.lineage()[1:]).lower()
    return (names_requirements(titles) or names_contract(titles)) and not has_any(titles, _REPORTS)
