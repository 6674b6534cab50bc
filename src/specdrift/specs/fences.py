"""Which code blocks state a contract, such as a schema, a route or a default."""

from specdrift.specs.patterns import has_any, lazy
from specdrift.specs.topics import names_contract, names_example

_DRAWING = ("──", "│", "↓", "-->", "+--")
_NO_CONTRACT = ("sh", "bash", "zsh", "shell", "console", "powershell", "diff", "markdown", "md")
_DECLARATION = lazy(
    r"(?m)^(?:(?:export|pub|public|abstract|sealed|final|data) )*"
    r"(?:(?:interface|type|struct|enum|class|record|message|model|trait|protocol) [A-Z]"
    r"|(?i:(?:create|alter) (?:table|type|(?:unique )?index)) |const \(|(?:const |let )?\w+Schema ="
    r"|(?:const |static )?[A-Z][A-Z\d_]{2,}(?:: ?[\w&]+)? ?=|(?:GET|POST|PUT|PATCH|DELETE) /)"
)
_TYPED_FIELD = lazy(r"\w\"?\??: ?\"?(?i:str|int|num|bool|float|date|uuid|list\[|array)")
_FIELD_LINE = lazy(r"(?m)^ {2,4}\w+\??: \w.*(?<!,)$")
_STEP = lazy(r"\n\d+\. ")
_DEFAULT = lazy(r"[Dd]efaults?(?: to |:)")
_SIGNATURE = lazy(r"(?:export |pub |async )*(?:func|fn|function|def) ")
_LOGIC = lazy(r"\n[ \t]*(?:return|if|for|while|await|try|assert|expect|switch|match)[ (]")
_FEWEST_LINES_A_BRANCH = 15  # with more logic than that, it is a sketch of the code


def states_contract(code: str, opening_line: str, caption: str) -> bool:
    """`caption` is the headings and the lead-in above the block."""
    language = opening_line.strip(" \t>`~").lower()
    if not code or language in _NO_CONTRACT or has_any(code, _DRAWING) or names_example(caption):
        return False
    branches = len(_LOGIC.findall(code))
    is_sketch = branches * _FEWEST_LINES_A_BRANCH > code.count("\n")
    if is_sketch and len(_FIELD_LINE.findall(code)) <= 2 * branches:  # A model may validate.
        return False
    if names_contract(caption) or _DECLARATION.search(code) or _DEFAULT.search(code):
        return True
    is_signature = "{" not in code and _SIGNATURE.match(code)
    return bool(is_signature) or any(len(line.findall(code)) > 1 for line in (_TYPED_FIELD, _STEP))
