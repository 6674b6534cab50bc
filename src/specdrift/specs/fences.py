"""Which code blocks state a contract, such as a schema, a route or a default."""

from specdrift.text.patterns import has_any, lazy, phrases, word_set

_EXAMPLES = word_set("example sample e.g ejemplo exemplo exemple beispiel пример 例 예시")
_CONTRACTS = word_set(
    "schema model type interface contract api request response payload format error codes default"
    " config setting option constant field rule validat limit event message endpoint route props"
    " signature grammar syntax algorithm formula entity entities header"
    " 模型 结构 結構 接口 介面 请求 請求 响应 回應 格式 错误 錯誤 配置 默认 定义 定義"
    " モデル スキーマ インターフェース リクエスト レスポンス 形式 エラー 設定 모델 요청 응답 오류"
)
_STATE_MACHINES = phrases("""transition, lifecycle, state machine, state-machine, state diagram
    状态机, 遷移, 전이""")
_DRAWING = ("──", "│", "↓", "-->", "+--")
_NO_CONTRACT = ("sh", "bash", "zsh", "shell", "console", "powershell", "diff", "markdown", "md")
_ROUTES = ("\nGET /", "\nPOST /", "\nPUT /", "\nPATCH /", "\nDELETE /")
_DECLARATION = lazy(
    r"(?m)^(?:(?:export|pub|public|abstract|sealed|final|data) )*"
    r"(?:(?:interface|type|struct|enum|class|record|message|model|trait|protocol) [A-Z]"
    r"|(?i:(?:create|alter) (?:table|type|(?:unique )?index)) |const \(|(?:const |let )?\w+Schema ="
    r"|(?:const |static )?[A-Z][A-Z\d_]{2,}(?:: ?[\w&]+)? ?=|(?:GET|POST|PUT|PATCH|DELETE) /"
    r"|--[\w-]+: )"
)
_TYPED_FIELD = lazy(r"\w\"?\??: ?\"?(?i:str|int|num|bool|float|date|uuid|list\[|array)")
_FIELD_LINE = lazy(r"(?m)^ {2,4}\w+\??: \w.*(?<!,)$")
_STEP = lazy(r"\n(?:\d+\.|-| *→) ")
_DEFAULT = lazy(r"[Dd]efaults?(?: to |:)")
_SIGNATURE = lazy(r"(?:export |pub |async )*(?:func|fn|function|def) ")
_LOGIC = lazy(r"\n[ \t]*(?:return|if|for|while|await|try|assert|expect|switch|match)[ (]")
_FEWEST_LINES_A_BRANCH = 15  # with more logic than that, it is a sketch of the code


def names_contract(text: str) -> bool:
    return has_any(text.lower(), _CONTRACTS)


def states_contract(code: str, opening_line: str, caption: str) -> bool:
    """`caption` is the headings and the lead-in above the block."""
    language, caption = opening_line.strip(" \t>`~").lower(), caption.lower()
    if not code or has_any(caption, _EXAMPLES):
        return False
    if language in _NO_CONTRACT:  # A route is often marked as shell, for its colours.
        return language.endswith("sh") and has_any(f"\n{code}", _ROUTES)
    # Of all drawings, only those of a state machine and of a packet's bits are exact.
    if code.startswith("stateDiagram") or "+-+-+-+" in code or has_any(caption, _STATE_MACHINES):
        return True
    if language == "mermaid" or has_any(code, _DRAWING):
        return False
    branches = len(_LOGIC.findall(code))
    is_sketch = branches * _FEWEST_LINES_A_BRANCH > code.count("\n") and " rules" not in caption
    if is_sketch and len(_FIELD_LINE.findall(code)) <= 2 * branches:  # A model may validate.
        return False
    if names_contract(caption) or _DECLARATION.search(code) or _DEFAULT.search(code):
        return True
    is_signature = "{" not in code and _SIGNATURE.match(code)
    return bool(is_signature) or any(len(line.findall(code)) > 1 for line in (_TYPED_FIELD, _STEP))
