import subprocess
import sys

import pytest
from ast_grep_py import SgRoot

from specdrift.code.languages import LANGUAGES
from specdrift.repo.snapshot import Unreadable
from specdrift.store import Store

# Each holds comments that say GONE, and a string or directive that says KEPT.
SAMPLES = {
    "a.py": '"""GONE"""\ndef f():\n    """GONE\n    """\n    return "# KEPT"  # GONE\n',
    "a.ts": "/** GONE */\nexport const a = '// KEPT'; // GONE\n",
    "a.tsx": "const a = <p>{/* GONE */}// KEPT</p>;\n",
    "a.js": "#!/usr/bin/env KEPT\n// GONE\n",
    "a.go": "//go:build KEPT\n\n// GONE\npackage a\n",
    "a.rs": '/// GONE\nfn f() { r"/* KEPT */"; /* GONE /* GONE */ GONE */ }\n',
    "A.java": '/** GONE */\nclass A { String a = "// KEPT"; } // GONE\n',
    "a.kt": '/** GONE */\nval a = "// KEPT" // GONE\n',
    "a.cs": '/// GONE\nclass A { string a = @"// KEPT"; }\n',
    "a.c": '#define A "http://KEPT" // GONE\n/* GONE */\n',
    "a.hpp": '// GONE\nauto a = R"(// KEPT)";\n',
    "a.rb": '=begin\nGONE\n=end\na = "#{KEPT}" # GONE\n',
    "a.php": "<?php\n# GONE\n#[KEPT]\nfunction f() {} // GONE\n",
    "a.swift": '/* GONE */\nlet a = "// KEPT" // GONE\n',
    "a.ex": 'defmodule A do\n  @moduledoc """\n  GONE\n  """\n  @a "# KEPT" # GONE\nend\n',
    "a.sh": "# GONE\necho ${#KEPT} # GONE\n",
    "a.vue": "<!-- GONE -->\n<script>\nlet KEPT // GONE\n</script>\n",
    "a.yml": "# GONE\na: |\n  # KEPT\n",
    "a.toml": '# GONE\na = "# KEPT" # it\'s GONE\n',
    "a.sql": "-- GONE\nselect '-- KEPT' /* GONE */;\n",
    "a.ini": "; GONE\ncolour = #KEPT\n",
    "Dockerfile": "# syntax=KEPT\n# GONE\nFROM a\n",
}


def sent(source):
    return "".join(source.lines())


@pytest.mark.parametrize("path", SAMPLES)
def test_comments_go_and_what_only_looks_like_one_stays(codebase, path):
    source = codebase({path: SAMPLES[path].encode()}).source(path)
    assert "KEPT" in sent(source)
    assert "GONE" not in sent(source) + source.code
    assert list(map(len, source.code.split("\n"))) == list(map(len, source.text.split("\n")))
    assert "GONE" in "".join(source.lines(comments=True))


def test_every_language_reads_text_that_is_not_in_it(codebase):
    names = [language.files.split()[0] for language in LANGUAGES]
    paths = [f"a{name}" if name.startswith(".") else name for name in names]
    code = codebase(dict.fromkeys(paths, "é } ( def\n\n'open /* <!--\n"))
    for path in paths:
        spans = [definition.span for definition in code.source(path).definitions]
        assert [n for span in spans for n in range(span.line, span.end_line + 1)] == [1, 2, 3], path


def test_a_comment_leaves_no_trace(codebase):
    plain = "function f(a, b) {\n  return g(a, b);\n}\n"
    commented = (
        "/**\n * é😀\n */\n\nfunction f(/* x */ a, /* y */ b /* z */) { // why\n\n"
        "  /* lead */ return/**/g(a, b);  \n  // last\n}"
    )
    code = codebase({"a.js": plain, "b.js": commented.encode()})
    assert sent(code.source("b.js")) == plain


def test_blank_lines_and_spaces_in_a_string_stay(codebase):
    text = 'A = """\none  \n\n# two\n"""\n'
    assert sent(codebase({"a.py": f"\n{text}\n".encode()}).source("a.py")) == text


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"  \n"),
        lambda text: text.replace("é".encode(), "e\u0301".encode()),
        lambda text: text + b"# caf\xe9",
        bytes.rstrip,
    ],
)
def test_how_a_file_was_saved_changes_nothing(codebase, saved):
    text = 'def f():\n    return "é"\n'
    assert sent(codebase({"a.py": saved(text.encode())}).source("a.py")) == text


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.py",
            "import a\nimport b\n\n# Why.\nLIMIT = 1\nclass A:\n  @b\n  def f(self):\n    pass\n",
            [("", 1), ("LIMIT", 3), ("A", 6), ("A.f", 7)],
        ),
        (
            "a.rs",
            "#[derive(Debug)]\nstruct A;\nimpl Show for A {\n  #[inline]\n  fn f() {}\n}\n",
            [("A", 1), ("A", 3), ("A.f", 4)],
        ),
        ("a.go", "package a\nfunc (s *S) F() {}\nconst B = 1\n", [("", 1), ("F", 2), ("B", 3)]),
        (
            "a.ts",
            "export const f = () => 1\nexport class A {\n g() {}\n}",
            [("f", 1), ("A", 2), ("A.g", 3)],
        ),
        (
            "A.java",
            "class A {\n static final int B = 1;\n void f() {}\n}",
            [("A", 1), ("A.B", 2), ("A.f", 3)],
        ),
        ("a.c", "#define A 1\nstatic char *f(void) {}\n", [("A", 1), ("f", 2)]),
        ("a.ex", "defmodule A do\n def f(x) when x do\n end\nend\n", [("A", 1), ("A.f", 2)]),
        ("a.yml", "first: 1\nsecond:\n  a: 2\n", [("first", 1), ("second", 2)]),
        ("a.toml", "a = 1\n[tool.b]\nc = 2\n", [("", 1), ("tool.b", 2)]),
    ],
)
def test_definitions_are_named(codebase, path, text, expected):
    definitions = codebase({path: text}).source(path).definitions
    assert [(found.name, found.span.line) for found in definitions] == expected


def test_what_may_not_be_sent_is_refused_and_recorded(repo, codebase):
    repo.write({".gitignore": "ignored.py\n", "ignored.py": "a = 1"})
    (repo.root / "link.py").symlink_to("ignored.py")
    files = {"a.py": 'password = "letmein"', "b.bin": b"\0\1", "prod.env": "A=1"}
    code = codebase(files | {"big.js": b"a" * 5_000_000})
    assert code.readable([*files, "big.js", "link.py", "ignored.py"]) == ["a.py"]
    assert dict(code.omitted.values()) == {
        "a.py": "1 secret masked",
        "b.bin": "binary",
        "prod.env": "credentials",
        "big.js": "over the 4 MiB limit",
        "link.py": "symlink",
    }
    with pytest.raises(Unreadable, match="credentials"):
        code.source("prod.env")


def test_a_warm_run_parses_nothing(repo, codebase, tmp_path):
    store = Store(str(tmp_path))
    source = codebase({"a.py": "def f():  # why\n    return 1\n"}, store).source("a.py")
    cold = f"{source.lines()} {source.definitions}"
    store.close()
    script = f"""
import sys
from specdrift.code.codebase import Codebase, FileCache
from specdrift.repo import git, views
from specdrift.store import Store
files = FileCache(Store({str(tmp_path)!r}))
source = Codebase(views.working_tree(git.Git()).after, files).source("a.py")
print(source.lines(), source.definitions, "ast_grep_py" in sys.modules)
"""
    warm = subprocess.check_output([sys.executable, "-c", script], cwd=repo.root, text=True)
    assert warm == f"{cold} False\n"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.yml", "".join(f"{' ' * depth}a:\n" for depth in range(400))),
        ("a.yml", "- " * 400 + "a\n"),
        ("a.kt", '"${' * 1200 + "\n"),
        ("a.js", "/*#__PURE__*/f();" * 50_000 + "\n"),
    ],
    ids=["indented", "dashes", "templates", "minified"],
)
def test_text_that_would_crash_or_stall_the_parser_is_sent_as_it_is(codebase, path, text):
    source = codebase({path: text.encode()}).source(path)
    assert (source.tree, sent(source), len(source.definitions)) == (None, text, 1)


@pytest.mark.parametrize(
    "language", [each for each in LANGUAGES if each.grammar], ids=lambda each: each.name
)
def test_every_kind_that_is_searched_for_is_in_its_grammar(language):
    syntax = language.syntax
    kinds = [*language.comments, *language.strings]
    kinds += f"{syntax.scalars} {syntax.texts} {syntax.holes}".split() if syntax else []
    for kind in kinds:
        assert SgRoot("", language.grammar).root().find_all(kind=kind) == [], kind


def test_no_two_languages_claim_a_file():
    names = [name for language in LANGUAGES for name in language.files.split()]
    assert sorted(names) == sorted(set(names))
