"""The turns of phrase that say how a sentence, or a fact in it, is meant."""

import re

from specdrift.judges.facts.stated.facts import TOOLS
from specdrift.text.patterns import lazy

# These four are for text in lower case, since ignoring case takes three times as long.
FAILURE = re.compile(
    r"error|reject|refus|fail|invalid|den(y|ie)|raise|throw|abort|forbid|non-zero|\b[45]\d\d\b"
    r"|\bskip|\bignore|no-op|エラー|拒否|错误|拒绝|오류|fehler|erreur|\berro\b|rejeit|rechaz|ошибк",
)
CHECK = re.compile(
    r"valida|verif|check|exit|prevent|detect|ensur|enforc|exceed|\bonly\b|cannot|\bblock|\bdrop"
    r"|exclude|filter"
    r"|(must|shall|should) (not|never)|requir(e|es|ed)\b|at (least|most)|suppress|検証|校验",
)
EXAMPLE = re.compile(
    r"(e\.g\.|for example|for instance|such as|example:|\blike\b|例|\bex\.|\bej\.|\bz\. ?b\."
    r"|por e[xj]emplo|par exemple|zum beispiel|например|예:|예를 들)[^);]*$"
    r"|(~|≈|\babout|approximately|roughly|around|typically) ?$",
)
DEFAULT = re.compile(
    r"\bdefault(s|ed|ing)?\b|not (specified|set|provided|given)|omit(s|ted)|absent|unset|\bno `--"
    r"|デフォルト|既定|默认|缺省|預設|기본|padrão"
    r"|defecto|predeterminad|défaut|standard(mäßig|wert)|умолчанию",
)
# "Default" or "Default value", and not "Default behaviour" or "Overrides default".
DEFAULT_COLUMN = lazy(
    rf"(?i)[ *]*(?:standard|(?:valor |valeur |значение )?(?:por |par |по )?(?:{DEFAULT.pattern})"
    r"(?: value|o|[值値값])?)[ *]*"
)
CELL_END = lazy(r"(?<!\\)\|")
NAME_BEFORE = lazy(r"`(-*[A-Za-z_][\w.-]*)`([^`\d,，、;；/]{1,30})`?$")
SUPPOSITION = re.compile(r"[\s*_:]*(given|when)\b(?!.*\b(shall|must|should|then)\b)", re.IGNORECASE)
DEFAULT_MARK = r"(?i: *\((?:the )?default\))"
# In "`a` or `b` (default)", the mark is not `a`'s.
MARKED_DEFAULT = re.compile(rf"[`\"'][^`\"'\s]++[`\"']\**{DEFAULT_MARK}")
# In "`a` or `b`, and defaults to `a`", nothing before the comma is the default. A bracket
# does as well as a comma.
NEXT_DEFAULT = re.compile(
    r"(?:[,;] | and | \()(?:and |which |it )?(?:the )?defaults? ?(?:to|is|of|:| [`\"'])"
)
# With `run` and the like, a tool passes its flags on to the product.
TOOL_COMMAND = re.compile(rf"`(?:\$ |sudo )?({TOOLS}) (?!run|exec|start)([a-z][\w-]*) [^`]*$")
# What a spec names only to say that it is gone or left out.
RETIRED_BEFORE = re.compile(
    r"(\b(instead of|rather than|formerly"
    r"|previously|currently|legacy|deprecated?|old|(renamed|changed|\w+creased|reduced) from"
    r"|(?<!not )(?<!never )((?!(?-i:DELETE|DROP))(remove|delete|drop)|rename|replaces?)"
    r"|eliminate|without|not limited to"
    r"|(response|payload|output|body)s? (must|shall|should) (exclude|omit))"
    r"( (?!from|in|to|with|when)\w+){0,2}|(\(|, (and |but )?)not)"
    r" (`[^`]++`,? (and |or |nor )?){0,8}[`'\"]?$",
    re.IGNORECASE,
)
RETIRED_AFTER = re.compile(
    r"[`'\"()]*(,? (and |or )?`[^`]++`){0,8}( (?!but|and)\w+){0,2} "
    r"((is|are|(shall|must|should|will) be) (removed|deprecated|renamed|replaced)"
    r"(?! from| when| after| before| on)|(was|were|ha(s|ve) been) deprecated"
    r"|(shall|must) be (omitted|excluded)(?!.*\b(when|if|unless)\b))",
    re.IGNORECASE,
)
KEY_BEFORE = re.compile(
    r"""(?:([A-Za-z_][\w.-]*)["'`]? ?[=:] ?|(--[\w-]+)[ =]|([A-Z]+_\w+)`? \("""
    r"|`([\w.-]+)`(?:(?! (?:and|or|plus|minus|times) )[^`;\d]){0,45}?"
    r"\b(?:defaults? (?:to|is|of)|default|is|be|to|of):? "
    r"""|^\| *`?([\w.-]+)`? *\|(?:[^|\d]*\|){0,2} *)["'`]*$"""
)
# A bound after one of these says when something happens, or to what.
CONDITION = lazy(
    r"(?i)\b(?:if|when|unless|after|once|until|given|where|whose|(?:that|which) (?:is|are)"
    r"|wenn|falls|nach|si|cuando|tras|se|quando|após|lorsque|после|если)\b|如果|若|当"
)
CONDITION_AFTER = lazy(
    r"(?i)[^,;.，。]*?(?:\b(?:must|shall|should)\b|場合|とき|なら|[时時后後则:：→])"
)
SCENARIO_TITLE = re.compile(r"(?i)[\s#*]*scenario:")
CLAUSE_END = re.compile(r";|,(?! (?:the|it)\b)| (?:and|or|but) ")
PHRASE = re.compile(r'`[^`]++`|"[^"]++"')
CODE_WITH_WORD = re.compile(r"`.*?[A-Za-z]{3}")
METHOD_BEFORE = re.compile(r"\b(GET|POST|PUT|PATCH|DELETE)[ `|]+$")
QUANTITY = re.compile(r"""["']?-?\d[\w,.]* ?[\w%]*["']?""")
RANGE = re.compile(r"\d(?:-|\.\.)\d")
LEADING_NAME = re.compile(r"\s*`([\w.-]+)`")
ENGLISH = re.compile(r"(?i)\b(the|is|be|with|and|of|to|when|for|it|have|at|not|by|if|than)\b")
FOREIGN = re.compile(
    r"(?i)\b(de|que|del|la|der|und|les|para|deve|debe|doit|muss)\b|[^\W\0-\x7f]{2}"
)
COMMAND_AFTER = re.compile(r"\w`(?:,? (?:and |or )?`[^`]++`)* (?:sub-?)?commands?\b")
LEFT_OUT = re.compile(r"\S*( flag| option)? is (not (provided|specified|set|given)|omitted|absent)")
