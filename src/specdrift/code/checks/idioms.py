"""How checks and error paths are written, in any language."""

from specdrift.text.patterns import word_set

OPENING = "if|unless|guard"  # the words that start a check which stands by itself
CONDITIONAL = rf"\b({OPENING}|elif|elsif|elseif|when|case|catch|except|rescue)\b|^\W*\[\[? "
# How code fails: it throws, exits, collects an error, or returns one.
REFUSAL = (
    r"\b(throw|raise|bail|panic|abort|exit|die|fail|failure|halt|reject|deny)\b|\bErr\(|\{:error\b"
    r"|orElseThrow|\bok_or"
    r"|(?i:errors?|violations?|problems?)\s*(\.\s*(?i:push|append|add)|<<|\+=|\[\] =|= append)"
    r"|\breturn\b.*([Ee]rr|Exception|[Ff]ail|FAIL|[Ii]nvalid|Forbidden|Unauthori|NotFound|BadReq"
    r"|\b[45]\d\d\b|-\d|\b[1-9]\b|\b[Ff]alse\b)|= *(\w*FAIL\w*|__LINE__)|\.(?i:fatal|exit|error\()"
    r"|\breturn (?m:(None|null|nil|undefined);?$|if |unless )"
    r"|\b(continue|catch|except|rescue)\b|(?i:status\w*)[:(=] ?[45]\d\d\b"
)
# Any way out of a block, whether or not it is an error.
LEAVING = r"\b(return|raise|throw|exit|panic|abort|bail|continue|break|next)\b"
# The verbs that the name of a checking function starts with.
CHECKING = word_set(
    "validate validates check verify ensure assert require authorize authenticate enforce guard"
    " precondition sanitize filter ignore exclude skip where reject retain escape redact mask clamp"
    " dedup dedupe deduplicate distinct uniq"
)
# Checks that a library makes: a validation rule, a strict option, a gate before a route.
RULE = (
    r"(?i)(@|#?\[|\.)(field:)?(not(null|empty|blank)|nonempty|required|(min|max)(imum)?(length)?"
    r"|size|(string)?length|range|pattern|positive|email|valid|(pre)?authorize|\w+_required)\b"
)
OPTION = (
    r"(?i)\W*\w{0,30}((strict|require|exist|unique|verif|valid|check)\w*+\W+true"
    r"|null\w*+\W+false)\W*$"
)
GATE = r"(?i)auth(?!or(?!i))|guard|csrf|limiter|require|\broles\b|permission"
GATED = (
    r"(?i)^\s*(@|before_action|plug )|\bDepends\("
    r"|(\.|::|->)(get|post|put|patch|delete|use|middleware)\("
)
LOGGING = (
    r"(?i)\s*(?!.*(fatal|panic|exit))(\w+\.)?(_?(log|logger|logging|console|tracing|slog)"
    r"(\.|::|error|info)|(e?print(f|ln|stacktrace)?|warn|debug|trace|info)!?\()"
)
# A statement that is only there for its effect.
CALL = r"(?s)\s*(?:await )?(?!return\b|super\b)[\w$@]++(?:(?:\.|->|::)\w++)*+\(.*\)(?:\.await)?\W*"
IMPORT = r"\s*(import|from|use|using|#include)\b|.*\brequire\([\"']"
# A handler that changes nothing.
RETHROW = r"\W*(try\b.*)?\b(catch|except)\b[^\n{:]*[{:]\s*(throw|raise)( e\w*)?\W*$"
# An error, and the default that may be put in its place.
THROWING = r"(?i)throw|raise|ok_or|\b(bail|err|continue)\b"
DEFAULTING = r"(?i)(\w*or_?default|unwrap_or|or_?else|orempty)\b"
JOINT = r"\|\||&&|\b(?:or|and)\b"
# A test for a missing or empty value.
ABSENCE = (
    r"(?i)\b(null|nil|none|nullptr|undefined)\b|empty|exists|is_none"
    r"|(len|count|size).{0,80}[=>] 0\b|(!|\bnot )\$?\w+ *([):]|$)"
)
IDLE = rf"{LOGGING}|\s*return [\w, ]+;?$"
# A requirement's ID in a comment.
CITATION = r"\b[A-Z]{2,}[-_][\w-]*\d"
# What is left standing where a check was, without doing its work.
FILLER = word_set("true false none null nil undefined ok return pass else if _ end")
DECLARING = word_set("const let var val final auto bool boolean local")
BRANCHING = ("?", "&&", "||")
STRING = r"""\"[^"\n]*+"|(?<![\w&<])'[^'\n]*+'|`[^`\n]*+`"""
