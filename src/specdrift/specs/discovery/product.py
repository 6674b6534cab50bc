"""PRDs, stories and other lists of requirements, which often have no keyword and no ID."""

import re

from specdrift.text.patterns import has_any, lazy, word_set

# These have everyday senses too.
_LOOSE_NAMES = word_set(
    "acceptance story stories epic epics historias histórias aceptacion aceptación aceitacao"
    " aceitação"
)
_NAMES = _LOOSE_NAMES | word_set(
    "prd prds brd frd requirements userstories requisitos requerimientos especificacion"
    " especificación especificaciones especificacao especificação especificações"
    " requisiti specifica specifiche exigences"
    " spécification spécifications anforderungen spezifikation spezifikationen"
    " lastenheft pflichtenheft akzeptanzkriterien vereisten eisen specificatie"
    " wymagania specyfikacja kravspecifikation gereksinimler требования спецификация"
    " тз вимоги"
)
# These are phrases, or belong to scripts with no spaces between words.
_PARTS_OF_NAMES = word_set("""cahier-des-charges cahier_des_charges 需求 规格 規格 验收 驗收
    用户故事 要件 要求 仕様 受け入れ 요구사항 명세""")
_STORY_FOLDERS = frozenset(("implementation-artifacts", "sprint-artifacts"))  # BMAD's
# `create-prd.md` tells an agent how to write one, and `prd-validation.md` is about one.
_PROMPT_VERBS = word_set("create generate write parse validate update edit draft how step")
_ABOUT_ONE = word_set(
    "template templates tmpl prompt agent checklist guide example sample old backup"
    " archived draft report review summary validation retro retrospective analysis"
    " context plan tasks traceability plantilla vorlage modèle modelo шаблон 模板 テンプレート"
    " 템플릿"
)
_PROMPT_FOLDERS = word_set(
    "agents commands rules workflows personas chatmodes instructions bmad plugins"
    " references plantillas vorlagen modèles шаблоны 模板 テンプレート 템플릿 archiv"
    " 归档 アーカイブ"
    " архив"
)

_TITLE = r"(?im)^(?:#{1,6} |\*\*)[^\n]{0,40}?"
_CRITERIA = (
    r"acceptance criteria|functional requirements|criterios de aceptaci[oó]n"
    r"|crit[eé]rios de aceit|critères d.acceptation|criteri di accettazione|akzeptanzkriterien"
    r"|abnahmekriterien|acceptatiecriteria|kryteria akceptacji|критерии при[её]мки"
    r"|(?:requisitos|requerimientos|requisiti) (?:n\w+ )?fun[cz]iona|exigences fonctionnelles"
    r"|funktionale anforderungen|functionele (?:eisen|vereisten)|wymagania funkcjonalne"
    r"|функциональные требования|验收标准|驗收標準|功能性?需求|機能要件|機能要求|機能仕様"
    r"|受け?入れ?(?:基準|条件)|기능 ?요구 ?사항|(?:인수|수용) ?(?:기준|조건)"
)
_CRITERIA_TITLE = lazy(rf"{_TITLE}(?:{_CRITERIA})")
# Under these alone, a page may list what to install or to buy.
_LOOSE_TITLE = lazy(rf"{_TITLE}(?:requirements|features|user stories|specifications)")
_SAYS_IT_IS_ONE = lazy(r"(?i)\bprds?\b|product.requirements|\.?planning/")
_SETUP_TITLE = lazy(rf"{_TITLE}(?:instal|prerequisit|hardware|system requirements|安装)")
# People and agents follow protocols too.
_WIRE_WORDS = word_set("payload packet byte frame handshake socket endpoint")
# A story is written before its code, and its status is kept up to date.
_UNSTARTED = lazy(
    r"(?im)^[-*#> ]{0,6}status[*:\s\"']{1,12}[^\w\n]{0,4}"
    r"(?:draft|approved|backlog|to.?do|ready.for.dev|ready\W*$|pending)"
)


def is_product_path(folders: list[str], name: str) -> bool:
    """By its name, or by that of one of the two folders above it."""
    near = folders[-2:]
    if not (any(map(_names_one, [name, *near])) or _STORY_FOLDERS.intersection(near)):
        return False
    words = words_of(name)
    is_about_one = words[0] in _PROMPT_VERBS or not _ABOUT_ONE.isdisjoint((words[0], words[-1]))
    # In `1-2-create-report.md`, the words are a story's title.
    is_story = re.match(r"\d+[-.]\d+[-.]", name) and not re.match(r"\d{4}", name)
    is_in_pack = any(each in _PROMPT_FOLDERS or each.endswith("-skills") for each in folders)
    return (bool(is_story) or not is_about_one) and not is_in_pack


def _names_one(name: str) -> bool:
    if not _NAMES.isdisjoint(words_of(name)):
        return True
    return (not name.isascii() or "cahier" in name) and has_any(name, _PARTS_OF_NAMES)


def words_of(name: str) -> list[str]:
    return name.replace("-", " ").replace("_", " ").replace(".", " ").split() or [""]


def lists_requirements(path: str, text: str) -> bool:
    """Whether a heading says that requirements follow."""
    if _CRITERIA_TITLE.search(text):
        return True
    return bool(_SAYS_IT_IS_ONE.search(path.replace("_", " ")) and _LOOSE_TITLE.search(text))


def is_called_one(name: str, text: str) -> bool:
    """The last word of a name says what a file is: `api-spec` is one, and `spec-tools` is not."""
    last = name if "cahier" in name else words_of(name)[-1]
    if last == "protocol":
        return sum(map(text.lower().__contains__, _WIRE_WORDS)) > 1
    is_named = last in ("spec", "specification", "srs") or _names_one(last)
    return is_named and last not in _LOOSE_NAMES and not _SETUP_TITLE.search(text)


def is_unstarted_story(path: str, preamble: str) -> bool:
    is_story = re.search(r"(?i)(?<![a-z])stor(?:y|ies)\b|(?:implementation|sprint)-artifacts", path)
    return bool(is_story and _UNSTARTED.search(preamble))
