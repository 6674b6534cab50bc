"""One module a format. Each has `find(document)`, which is empty for any other format.

The formats share `draft`, and what tells that text binds nobody: `labels`, `sections` and
`nonbinding`. Discovery reads the table below on every commit, so this file imports none of them.
"""

REQUIREMENT_WORDS = (
    *("requirement", "requisito", "exigence", "anforderung", "требование"),
    *("需求", "要求", "要件", "요구사항"),
)
CRITERIA_WORDS = (
    *("criteri", "critéri", "critère", "kriterien", "критерии", "acceptance scenarios"),
    *("基準", "标准", "標準", "准则", "条件", "條件", "기준", "조건"),
)
REQUIREMENT_WORD = f"(?i:{'|'.join(REQUIREMENT_WORDS)})"

# Formats whose marker means nothing else, in the order in which they are tried: the module's name,
# and a regex for how a line with the marker starts. Discovery parses a file that has such a line.
MARKED_FORMATS = {
    "openspec": rf"#{{1,6}} \W{{0,4}}{REQUIREMENT_WORD} ?[:：]",
    "openfasttrace": r"`?[A-Za-z]{1,20}~[\w.~-]{1,200}~\d",
    "tracey": r"(?:> ?)?(?:r\[\w|[a-z][a-z\d]{0,7}\[[\w-]{1,80}\.)",
    "strictdoc": r"\*\*UID(?:\*\*:|:\*\*)",
    "doorstop": r"normative: (?:true|false)",
}
