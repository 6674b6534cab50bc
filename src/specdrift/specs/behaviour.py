"""The signs, in a statement's own words, that it says what the product does."""

from functools import cache

from specdrift.text.patterns import has_any, lazy, phrases, word_set

_FILE = lazy(
    r"[^ ]*\.(?:mdx?|py|[jt]sx?|go|rs|java|kt|cs|rb|html|vue)(?:[#:].*)?"
    r"|(?:[\w.]|[\w./-]*/src/)[\w./-]*/"
)
_LITERAL = lazy(
    r"\b(?:GET|POST|PUT|PATCH|DELETE) /|(?:[:：]|message|says|shows) ?[\"“「][^\"”」]{12}"
    r"|\d ?(?:ms|[KMG]i?B|毫秒)(?![a-z])|[a-z]\??: (?:str(?:ing)?|int|number|bool(?:ean)?|float)\b"
    r"|[A-Z]_[A-Z]{2}"
)
_QUANTITY = lazy(r"(?:^|\b[a-z]+ |[^\dA-Z][:=<] ?)\d(?![\d,.]*[ +]?%)|\d ?[秒초]")
_WORD = lazy(r"[a-zà-ÿа-я]+")

# What programs do. Verbs that also suit a project, such as "add" and "improve", are no sign.
_VERBS = """accept append block cache calculate call compute configure contain convert create
    delete deny detect disable display download emit encrypt enforce exit expire export expose fail
    fetch filter follow generate handle hide ignore import include list load log map match notify
    output parse persist play preserve prevent print produce prompt raise read receive record
    redirect refuse reject remove render require reset respond restore retry return route run save
    send show skip sort store sync throw track trigger update upload validate wait warn write"""
_RULE_WORDS = word_set(
    "must shall should can cannot never always only unless when if default sent shown kept written"
    " debe deben puede pueden deve devem pode podem doit doivent peut peuvent muss müssen kann"
    " können darf должен должна должны может"
)
_UNSPACED_SIGNS = word_set(
    "→ 必须 必須 不得 只能 默认 預設 返回 显示 顯示 保存 儲存 存储 拒绝 生成 记录 支持 支援 自动"
    " 自動 表示 返す 返却 出力 入力 取得 拒否 受信 できる のみ 표시 저장 반환 거부 자동 필수"
    " 가능 삭제"
)
_PREDICATE = lazy(
    r" (?:is|are) (?:\w+ly |not )?(?!design|intend|base|expect|assum|need|used|implement)\w{3,}ed\b"
    r"| (?:does|do) not (?!need|have|exist)"
)

# What people are to do or have done. Unlike `_VERBS`, these open a task or a changelog's entry.
_WORK = lazy(
    r"(?:[^:：]{1,30}[:：] ?)?(?:(?:add|implement|write|create|build|make|ensure|verify|check|test"
    r"|confirm|update|set|fix|change|remove|refactor|migrate|document|review|define|use|run|we"
    r"|(?:add|fix|chang|updat|remov|renam|clarifi)ed(?! \w+s (?:are|have|can)\b))\b(?! (?:is|has) )"
    r"|\w+(?:ar|[ei]r) (?:el|las?|les?|los|os?|as?|un[ae]?|uma?|que) "
    r"|实现|添加|新增|编写|完成|修复|修改|更新|开发|设计|测试|验证|确保)"
)
_SUBCLAUSE = lazy(r"(?s) (?:that|which|so|to|dass|que|qui) .*")
_PRESENT = lazy(
    r"\b(?:is|are|has|have|holds?|at (?:most|least)|max\w*|one of|ist|sind|hat|haben|wird|werden"
    r"|liefert|es|son|tienen?|devuelve|é|são|tem|est|sont|не более)\b|最[多大少]|不超过|以[内下]"
    r"|최대|^(?:field|parameter|method|endpoint): |^`?(?:get|post|put|patch|delete) /"
)
_PROGRESS = lazy(
    r"\b(?:now|no longer|still|was|were|been|due (?:on|by|in)|(?:done|completed?|finished|ready"
    r"|implemented|approved|accepted|pending|passing|merged|in progress|in review)(?:[.,;]|$))"
)

_BEFORE = lazy(
    r"\b(?:current(?:ly)?|previous(?:ly)?|already|today|lessons?|lacks?|not yet|bisher|derzeit"
    r"|a[ck]?tu[ae]l\w*|from \S*\d\S*(?: \w+)? to)\b|сейчас|текущ|[现現][在状行]|目前|従来|현재"
)
# A new feature often builds on an "existing" one, so these matter only beside a value.
_OLD_THINGS = phrases("""exist, legacy, instead, _old_, _was_, _were_, 现有, 現有, 当前, 既存
    기존, 이전""")


def has_literal(text: str) -> bool:
    """Code, a route, a quoted message, a typed field or a machine's limit, but no source file."""
    names_code = not all(map(_FILE.fullmatch, text.split("`")[1::2]))
    return names_code or _LITERAL.search(text) is not None


def is_concrete(text: str) -> bool:
    return has_literal(text) or _QUANTITY.search(text) is not None


def lists_files(text: str) -> bool:
    """Whether a source file opens it, after any label."""
    before, tick, rest = text.partition("`")
    if not tick:  # as in "app.py - The routes"
        name, dash, _ = text.partition(" - ")
        return bool(dash) and _FILE.fullmatch(name) is not None
    opens = not before or before.endswith((": ", "：", "\n- "))
    return opens and _FILE.fullmatch(rest.partition("`")[0]) is not None


@cache
def _verb_forms() -> tuple[frozenset[str], frozenset[str]]:
    """As in "Reject it", and as in "It rejects". Elsewhere, the plain form is often a noun."""
    verbs = word_set(_VERBS)
    endings = {"h": "hes", "y": "ies"}
    third_person = {verb[:-1] + endings.get(verb[-1], verb[-1] + "s") for verb in verbs}
    return verbs, _RULE_WORDS | third_person | {"displays", "plays"}


def states_action(text: str) -> bool:
    """Whether it says that something happens, or when it may."""
    lower = text.lower()
    words = _WORD.findall(lower)
    imperatives, signs = _verb_forms()
    opening = words[:2] if words and words[0].endswith("ally") else words[:1]
    if not signs.isdisjoint(words[:-1]) or not imperatives.isdisjoint(opening):
        return True
    return has_any(text, _UNSPACED_SIGNS) or _PREDICATE.search(lower) is not None


def is_behaviour(text: str) -> bool:
    return is_concrete(text) or states_action(text)


def describes_product(text: str) -> bool:
    """Whether it is a statement in the present, and no order, report of progress or caption."""
    lower = text.lower()
    is_checkable = has_any(text, "0123456789") or is_behaviour(text)
    if not is_checkable or _WORK.match(lower) or _PROGRESS.search(lower):
        return False
    clause = _SUBCLAUSE.sub(" x", lower)
    # A word goes before it, since an opening verb, as in "Export the report", is an order here.
    return _PRESENT.search(clause) is not None or states_action(f"x {clause}")


def looks_back(text: str, is_strict: bool) -> bool:
    """Whether it may describe the product as it was before the work that the spec asks for."""
    lower = text.lower()
    return (is_strict and has_any(lower, _OLD_THINGS)) or _BEFORE.search(lower) is not None
