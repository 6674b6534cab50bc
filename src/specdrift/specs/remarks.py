"""Unmarked text that states no behaviour. Each `why_…` function names what it is instead."""

from specdrift.specs.behaviour import (
    is_behaviour,
    is_concrete,
    lists_files,
    looks_back,
    states_action,
)
from specdrift.specs.formats.draft import Draft
from specdrift.specs.formats.nonbinding import is_boilerplate, is_unfilled, why_draft
from specdrift.specs.keywords import formal_level, is_priority, stated_level
from specdrift.specs.markdown.blocks import Block
from specdrift.specs.markdown.inline import plain
from specdrift.specs.topics import counts_under, is_criterion
from specdrift.text.patterns import has_any, lazy, phrases, word_set

PAST = "may describe the past"
_MAY_LOOK_BACK = ("summary", "introduction", "notes", "assumption", "clarification", "project")
_DETAILS = "details of the document"
_FEWEST_WORDS = 4
_LETTERS_A_WORD = 2  # in scripts that have no spaces
_VALUE = lazy(r"[:=|：—] *\S*[\d`]|\d ?[A-Za-z%]|`.*[:=|—-] \w")

# Labels, as in "Rationale: …", of text that is about something other than the product's behaviour.
_LABELS = {
    "rationale": """rationale, rational, motivation, reasoning, benefit, benefits, pros, cons, why
        trade-off, trade-offs, tradeoffs, design note, design rationale, alternatives considered
        business value, user value, goal, epic goal, objective, problem
        この優先度の理由, 理由, 目的, 优先级理由, 優先級理由, 이유
        justificación, begründung""",
    "user story": "user story, story, story statement",
    _DETAILS: """feature branch, last updated, last modified, independent test
        validates, see also, reference, references, related, depends on, covers, needs, actor
        actors, implemented by, implemented in, defined, defined in, maintainer, epic, maps to
        referenced by, traces to, traceability, story points, estimate, effort, constitution
        機能ブランチ, 作成日, 独立テスト, 功能分支, 创建日期, 独立测试, 獨立測試
        需求映射, 验证需求""",
    # These also name the product's fields.
    "field": """feature, branch, created, updated, modified, date, input, status, author, authors
        editor, editors, owner, owners, version, priority, source, sources, tags, reason, phase
        requirements, 機能, 状态, 版本, 日期, ステータス""",
}
_REASONS = {label: reason for reason, labels in _LABELS.items() for label in phrases(labels)}
_ENDS_RATIONALE = phrases("_rationale, _benefits, expanded goal, user goal, 理由, 優先順序, 이유")
_LONGEST_LABEL = 40
_MOST_WORDS_A_DETAIL = 5
_CODE_OR_STATUS = lazy(r"`|^ ?[1-5]\d\d(?: |$)")
_EXAMPLE = lazy(r"(?:for (?:example|instance)|e\.g)\b|(?:\w+ )?examples?\b[^.]{0,60}(?::|$)")
_ID_OR_DATE = lazy(r"u?id ?: ?`?\w+(?:[-.]\w+)+`?$|`?p\d`? - id:|\w*(?:ed|date|日期?): ?20\d\d-")
_STORY = lazy(
    r"(?:\w+: )?(?:as an? .{1,120}\bi (?:want|need|can|would)|when .{1,120}, i (?:wa|nee))"
)
# Each pattern is tried only on text that holds one of its words, since most files need none.
_ASIDES = (
    ("rationale", ("why",), lazy(r"why(?: [a-z ]{1,30})? ?(?:[:.?]|$)")),
    ("example", ("example", "instance", "e.g"), _EXAMPLE),
    ("user story", (" i ",), _STORY),
    (_DETAILS, ("id:", "id :", "20"), _ID_OR_DATE),
    ("deferred", ("予定", "将来"), lazy(r"[^（、]*(?:追加予定(?!日)|将来の(?:phase|フェーズ))")),
    ("deferred", ("future",), lazy(r".{0,200}\bplanned for (?:a |the )?future\b")),
    ("task", ("week", "sprint"), lazy(r"(?:week|sprint) [\d+–-]+ ?[:(]|phase \d+ \(week")),
)
_ASIDE_WORDS = [word for _, words, _ in _ASIDES for word in words]
_BOLD_LINE = lazy(r"\*\*[^*]{0,200}[^*.。]\*\*(?: ?[(（][^()（）]{1,40}[)）])?")
_SOURCE = lazy(r" ?\[Source:[^\[\]]{0,500}\]")
_CROSS_REFERENCE = lazy(
    r"\(?(?:for [^,]{1,60}, )?(?:please )?(?:see|refer to|for (?:more|further|details))\b|https?://\S+$"
    r"|.{0,80}\b(?:is|are) (?:described|defined|specified|documented|listed|covered)"
    r" (?:in|below|above)\b"
)
_CITES_IDS = lazy(
    r"[^:]{1,30}: (?:(?:US|N?FR|AC|SC|REQ)-?\d[\w.-]*+(?: \([^()`\d]{1,30}\))?[,;]? ?)+$"
)
_ABOUT_DOCUMENT = lazy(
    r"(?:in )?(?:this|the following) (?:\w+ )?(?:document|spec|specification|section|page"
    r"|chapter|delta|requirements|diagram|table|appendix|guide|scenarios|prd|rfc)\b"
    r"|this \w+ (?:defines|describes|specifies) |requirements for [^:`]*$"
    r"|(?:this is )?the (?:[\w-]+ ){0,2}(?:requirements|spec|specification)"
    r" (?:\(\w+\) )?(?:spec|describe|detail|assume|omit|cover|intentionally)"
)
_OPENS_ABOUT_DOCUMENT = phrases("""copyright_, este documento, ce document, dieses dokument
    этот документ, 本書, данный документ, 本文件, 本文档, 本文檔, 本设计文档, 本仕様書
    本ドキュメント, この文書, このドキュメント, この仕様書, 이 문서, 본 문서""")
_SOME_DAY = lazy(r"(?i)^[^.]*\b(?:may|might|could|will) [^.]*\bin (?:the |a )?future\b[^.]*\.?$")
_HISTORY = ("historically", "previously", "originally", "in the past", "today,", "currently,")
# The authors' voice, and what something is good for.
_COMMENTARY = lazy(
    r"(?:obviously|unfortunately|ideally"
    r"|of course|let's|(?:[^,.]{1,40}, )?let us|it should be noted|imagine|think of"
    r"|we (?:currently|believe|think|hope|want|chose|decided"
    r"|considered|recommend|plan)|(?:the|our) (?:goal|aim|idea|intent|purpose|motivation) (?:is|of)"
    r"|this (?:\w+ )?(?:helps|makes|simplifies|improves|aims|ensures|allows|enables|avoids|keeps"
    r"|prevents|reduces|lets|gives|matters|is (?:useful|important|because|why|intentional)))\b"
    r"|これにより"
)
# Each of the three patterns above is compiled only for text that has one of its words.
_REFERRING_WORDS = phrases("""see, refer to, for more, for further, for details, http, described_
    defined_, specified_, documented_, listed_, covered_""")
_DOCUMENT_WORDS = ("this ", "the following ", "requirements ", "spec")
_OPENS_COMMENTARY = phrases("""obviously, unfortunately, ideally, of course, let's, it should
    imagine, think of, we_, our_, this_, the goal, the aim, the idea, the intent, the purpose
    the motivation, これにより""")
_IN_PASSING = phrases("""_this document, _would be_, _might be_, _you want_, _in the future
    best practice, roadmap phase""")
# Qualities that only a person can judge.
_WISHES = word_set(
    "intuitive compelling impressive aesthetic beautiful elegant appealing pleasing user-friendly"
    " delightful mesmeriz 美观 易懂 流畅 良好"
)
# These also turn up beside real behaviour, so they count only in prose that states none.
_VAGUE = phrases("""seamless, effortless, _easy to_, ease of_, easier, maintainab, simplicity
    future-proof, experience, _often_, _usually_, _typically_, _probably_, _likely_, _perhaps_
    易于, 易於, 简洁, 簡潔, 体验, 體驗, しやすい, 直感的, 직관적""")
# What a developer is to do or to think of, which leaves no certain trace in the code.
_ADVICE = phrases("""consider_, focus on_, investigate_, evaluate whether, decide_, discuss_
    keep in mind, follow existing, follow the existing, follow established, follow the same
    maintain consistency, leverage_, add test, add unit test, write test, write unit test
    update test, update documentation""")
_NOTHING = phrases("""n/a, not applicable, none required, none needed, none for_
    no specific guidance, no changes needed, no changes required, no previous stor""")
_AFTER_FILE = (" - ", " (", " —", " –", ":")
_RECORD_COLUMNS = word_set(
    "date author authors owner owners reviewer reviewers risk risks term terms question questions"
    " persona competitor baseline deliverable deliverables timeline effort kpi 竞品 交付 成果物"
    " pros cons implications mitigation metadata 日期 日付 リスク 风险 風險 要件数 需求数"
    " 姓名 氏名 负责人 負責人 산출물 livrables entregables entregáveis riesgo risco risque risiko"
)
_CONTRACT_COLUMNS = word_set("field default method endpoint parameter permission action")


def without_sources(text: str) -> str:
    """BMAD cites a document after most notes, whose name and numbers say nothing of the note."""
    return _SOURCE.sub("", text).strip() if "[Source" in text else text


def is_label(block: Block) -> bool:
    """A line that is all in bold, however long, heads what follows unless it is a sentence."""
    text = without_sources(block.text)
    is_bold = text.startswith("**") and _BOLD_LINE.fullmatch(text)
    return is_fragment(text) or bool(is_bold and not is_behaviour(text))


def is_fragment(text: str) -> bool:
    """Whether it is too short to say anything alone: a label, or one value of a list."""
    if text.count(" ") >= 2 * _FEWEST_WORDS:
        return False
    text = plain(text)
    if is_priority(text):
        return True
    words = _count_words(text)
    is_sentence = words > 2 and text.endswith((".", "。"))
    return words < _FEWEST_WORDS and not (is_sentence or _VALUE.search(text) or stated_level(text))


def _count_words(text: str) -> int:
    if text.isascii():
        return len(text.split())
    unspaced = sum("\u0e00" <= c <= "\u0eff" or "\u3040" <= c <= "\u9fff" for c in text)
    return len(text.split()) + unspaced // _LETTERS_A_WORD


def why_aside(opening: str, is_preamble: bool = False, is_item: bool = False) -> str | None:
    """For a paragraph or item and all that it introduces, by its first words."""
    lower = opening.lower().replace("：", ":")
    label, colon, value = lower.partition(":")
    # In lower case, as in "status: one of…", it is the name of a field.
    reason = None if opening[:1].islower() else _REASONS.get(label.rstrip(" .?"))
    if not reason and colon and len(label) < _LONGEST_LABEL and label.endswith(_ENDS_RATIONALE):
        reason = None if is_concrete(value) else "rationale"
    if reason == "field" and colon and (is_preamble or _is_detail(label, value)):
        reason = _DETAILS
    elif reason in (None, "field"):
        found = (why for why, words, form in _ASIDES if has_any(lower, words) and form.match(lower))
        reason = next(found, None) if has_any(lower, _ASIDE_WORDS) else None
    if reason == "user story" and is_item and not colon:
        return None  # A list of stories has no criteria to say the same more exactly.
    # In "Status: MUST be one of…", the label names a field of the product.
    return None if reason == _DETAILS and formal_level(opening) else reason


def _is_detail(label: str, value: str) -> bool:
    """Like "Status: Done", and unlike "Status: 404" or "Source: whichever feed is the newest"."""
    is_short = 0 < len(value.split()) <= _MOST_WORDS_A_DETAIL
    return is_short and label != "input" and not _CODE_OR_STATUS.search(value)


def why_row(row: Block) -> str | None:
    if not row.header or formal_level(row.text) == "MUST":
        return None
    names = {plain(cell).lower() for cell in row.header.cells}
    is_dated = "status" in names and any(name.endswith(" date") for name in names)
    is_test_map = any(has_any(name, ("test file", "test case")) for name in names)
    is_record = is_dated or is_test_map or names & _RECORD_COLUMNS
    return _DETAILS if is_record and not names & _CONTRACT_COLUMNS else None


def why_remark(draft: Draft, topic: str | None) -> str | None:
    """For one sentence, item or row."""
    statement = draft.statement
    if is_boilerplate(statement) or statement.startswith(("`MUST`:", "`SHOULD`:", "`MAY`:")):
        return "defines the keywords"
    if is_unfilled(statement):
        return "unfilled template"
    if topic and not counts_under(topic, draft):
        return topic
    if reason := why_draft(draft):
        return reason
    level = formal_level(statement)
    if level in (None, "MAY") and "future" in statement and _SOME_DAY.search(statement):
        return "deferred"
    if level and not is_priority(statement):
        return None
    if topic in _MAY_LOOK_BACK and is_about_the_past(draft):
        return PAST
    if (reason := _why_idle(draft)) and not is_criterion(draft):
        return reason
    if is_fragment(statement) and not _is_short_item(draft):
        return "label"
    if draft.context and draft.context[-1].kind == "row":
        return None  # It opens with the name of a column, which is no label.
    return _why_worded(statement) or why_aside(statement, is_item=draft.is_item)


def _why_idle(draft: Draft) -> str | None:
    """For text that is addressed to whoever builds the product, or that gives them nothing."""
    text = draft.statement
    lower = text.lower()
    label, colon, said = lower.partition(": ")
    openings = (lower, said) if colon and len(label) < _LONGEST_LABEL and '"' not in label else ()
    for opening in openings or (lower,):
        if opening.startswith(_NOTHING):
            return "says that nothing applies"
        if opening.startswith(_ADVICE) and not (is_concrete(text) and states_action(text)):
            return "advice"
    if lists_files(text):
        rest = text.split("`", 2)[-1]
        is_caption = not rest or rest == text or rest.startswith(_AFTER_FILE)
        return "where the code is" if is_caption and not is_behaviour(rest) else None
    is_vague = not draft.is_item and has_any(lower, _VAGUE)
    return "commentary" if is_vague and not is_behaviour(text) else None


def is_about_the_past(draft: Draft) -> bool:
    """A heading or lead-in says so for all below it, and a sentence for its whole paragraph."""
    own = (block for block in draft.part.blocks if block.line <= draft.line <= block.end_line)
    text = "\n".join(block.text for block in own if block.kind != "code")
    titles = [above.title for above in draft.part.lineage if above.heading.depth > 1]
    captions = "\n".join([*titles, *(block.text for block in draft.context)])
    captions, text = without_sources(captions), without_sources(text)
    return looks_back(captions, is_strict=True) or looks_back(text, is_concrete(draft.statement))


def _is_short_item(draft: Draft) -> bool:
    """ "Dark mode" says something in a list, and even one word does after a lead-in."""
    if draft.context:
        return draft.is_item or " " in draft.statement
    return draft.is_item and _count_words(draft.statement) > 1 and not draft.statement.endswith(":")


def _why_worded(statement: str) -> str | None:
    lower = statement.lower().lstrip("*_")
    if lower.startswith(tuple("➕➖👍👎")):
        return "alternative"
    if lower.endswith(("?", "？")):
        return "question"
    may_be_about = lower.startswith(("in th", "this ", "the ", "requirements ")) and has_any(
        lower[:80], _DOCUMENT_WORDS
    )
    if lower.startswith(_OPENS_ABOUT_DOCUMENT) or (may_be_about and _ABOUT_DOCUMENT.match(lower)):
        return "about the document"
    if has_any(lower, _REFERRING_WORDS) and _CROSS_REFERENCE.match(lower):
        return "cross-reference"
    if statement.partition(": ")[2][:2].isupper() and _CITES_IDS.match(statement):
        return "cross-reference"
    if lower.startswith(_HISTORY) and not stated_level(statement):
        return "commentary"
    is_voiced = (lower.startswith(_OPENS_COMMENTARY) or "let us" in lower) and _COMMENTARY.match(
        lower
    )
    if not (is_voiced or has_any(lower, _IN_PASSING) or has_any(lower, _WISHES)):
        return None
    return None if stated_level(statement) or is_concrete(statement) else "commentary"
