"""Which of a target's files hold the product's facts. A test's literals are not among them."""

import re
from collections.abc import Sequence

from specdrift.code import files
from specdrift.code.change import Change
from specdrift.code.codebase import Codebase
from specdrift.code.word_index import raw_texts
from specdrift.store import memo_key

# What test frameworks have their users write.
_TEST_SIGNS = rb"""(?mx)
    ^[ \t]*(?:async[ ]+)?(?:def|func|fun|fn|function|public[ ]+function|void)[ ]+[Tt]est[A-Z_(`]
  | ^[ \t]*(?:RSpec\.)?(?:describe|it|test|context|suite|scenario|Describe)(?:\.\w+)?[ ]?[("']
  | ^[ \t]*(?:@Test|@test|@ParameterizedTest|\#\[(?:\w+::)?test|\[(?:Test|Fact|Theory))
  | ^[ \t]*(?:TEST(?:_F|_P|_CASE)?\(|assert[ ]|expect\()
  | \b(?:pytest|unittest|junit|XCTest|Xunit|NUnit|PHPUnit|ExUnit|[Mm]initest|RSpec|kotest)\b
  | \b(?:vitest|jest|mocha|storybook|scalatest|TestCase|testing\.[TBM])\b
  | "testing"
"""
_INCIDENTAL = (
    r"(?i)(^|[/_.-])(demos?|examples?|samples?|docs?|tools|benchmarks?|evals?|scripts?)[/_.-]"
    r"|(^|/)(migrations|seeds?|generated|mocks)[/.]|^_?archived?/"
    r"|\.html$|^\.(?!github)\w+/|^\w+\.config\.[mc]?[jt]s$"
)


def product_files(code: Codebase, change: Change | None, paths: Sequence[str]) -> list[str]:
    """`paths`, less their tests. A file's name, or a folder such as `fixtures`, proves none.

    Source that is passed over for its folder alone is recorded, in a change if it changed.
    """
    paths = [path for path in paths if not (files.is_document(path) or files.is_lock(path))]
    likely = list(filter(files.is_test, paths))
    in_suites = set(filter(files.is_in_test_suite, likely))
    to_name = set(
        filter(files.is_source, in_suites.intersection(change.paths if change else paths))
    )
    doubtful = [path for path in likely if path not in in_suites or path in to_name]
    shown = _with_test_signs(code, [path for path in doubtful if path in code.snapshot])
    if change:
        shown |= _with_test_signs(change.before, [p for p in doubtful if p not in code.snapshot])
    product = [path for path in paths if path not in in_suites and path not in shown]
    for path in to_name - shown if product else ():
        if path in code.snapshot:
            code.omit(path, "not read for facts: it is in a folder of tests")
    return product


def is_incidental(path: str) -> bool:
    """Whether it shows, builds or tries the product, and so repeats what it does not decide."""
    return re.search(_INCIDENTAL, path) is not None


def _with_test_signs(code: Codebase, paths: list[str]) -> set[str]:
    """An empty file is among them, as it hides nothing. Only new content is read."""
    present = (path for path in paths if path in code.snapshot)
    keys = {path: memo_key("test signs", code.content(path)) for path in present}
    known = code.store.get_many(keys.values())
    for path, text in raw_texts(code.snapshot, [p for p, key in keys.items() if key not in known]):
        known[keys[path]] = not text.strip() or re.search(_TEST_SIGNS, text) is not None
        code.store.put(keys[path], known[keys[path]])
    return {path for path, key in keys.items() if known.get(key)}
