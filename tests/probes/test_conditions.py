import ast

import pytest

from specdrift.code.codebase import Codebase, FileCache
from specdrift.model.text import Span
from specdrift.probes.mutation.conditions import conditions
from specdrift.probes.mutation.mutations import Mutation, Splice, mutant
from specdrift.repo.hunks import apply_hunks
from specdrift.store import Store

BRACES = "  if (n > 5) {\n    return 0;\n  }\n"
BARE = BRACES.replace("(n > 5)", "n > 5")
# What comes before the guard, the guard, and what follows it.
SAMPLES = {
    "a.py": ("def f(n):\n", "    if n > 5:\n        return 0\n", "    return n\n"),
    "a.ts": ("function f(n: number) {\n", BRACES, "  return n;\n}\n"),
    "a.js": ("function f(n) {\n", "  if (n > 5) return 0; // too many\n", "  return n;\n}\n"),
    "a.go": ("package a\nfunc f(n int) int {\n", BARE, "  return n\n}\n"),
    "a.rs": ("fn f(n: Vec<u8>) -> u8 {\n", BARE, "  n\n}\n"),
    "a.java": ("class A { int f(List<X> n) {\n", BRACES, "  return n;\n} }\n"),
    "a.kt": ("fun f(n: Int): Int {\n", BRACES, "  return n\n}\n"),
    "a.cs": ("class A { int F(int n) {\n", BRACES, "  return n;\n} }\n"),
    "a.c": ("int f(int n) {\n", BRACES, "  return n;\n}\n"),
    "a.cpp": ("int f(vector<int> n) {\n", BRACES, "  return n;\n}\n"),
    "a.rb": ("def f(n)\n", "  return 0 if n > 5\n", "  n\nend\n"),
    "a.php": ("<?php\nfunction f($n) {\n", BRACES.replace("(n", "($n"), "  return $n;\n}\n"),
    "a.swift": (
        "func f(n: Int) -> Int {\n",
        "  guard n > 5 else { return 0 }\n",
        "  return n\n}\n",
    ),
    "a.ex": ("def f(n) do\n", "  if n > 5 do\n    raise X\n  end\n", "  n\nend\n"),
    "a.sh": ("f() {\n", "  if [ $n -gt 5 ]; then\n    exit 1\n  fi\n", "  echo\n}\n"),
}


@pytest.fixture
def mutants(repo):
    def made(files, kind):
        code = Codebase(repo.write(files).view().after, FileCache(Store()))
        found = {}
        for path in files:
            each = conditions(code.source(path), Span(path, 1, 99))
            breaks = [mutant(code, c.mutation) for c in each if c.mutation.kind == kind]
            found[path] = [tried.contents[path].decode() for tried in breaks if tried]
        return found

    return made


def test_a_guard_is_deleted_and_its_comparison_flipped_in_each_language(mutants):
    files = {path: "".join(parts) for path, parts in SAMPLES.items()}
    assert mutants(files, "guard") == {p: [head + tail] for p, (head, _, tail) in SAMPLES.items()}
    assert mutants(files, "comparison") == {
        path: [text.replace("> 5", "<= 5").replace("-gt", "-le")] for path, text in files.items()
    }


def test_a_block_is_never_left_empty(mutants):
    text = "for n in ns:\n    # why\n    if n is None:\n        continue\n"
    [left] = mutants({"a.py": text}, "guard")["a.py"]
    assert left == "for n in ns:\n    # why\n    pass\n"
    ast.parse(left)


def test_an_if_that_other_code_depends_on_is_kept(mutants):
    files = {
        "a.py": "if a:\n    b()\nelif c:\n    d()\n",
        "a.js": "if (a) { b() } else if (c) { d() }\nwhile (e) if (f) g()\n",
        "a.go": "package a\nfunc f() {\n  if a {\n  } else if c {\n  }\n}\n",
        "a.kt": "fun f() {\n  if (a) b() else c()\n}\n",
        "a.ex": "def f(n) do\n  if a do\n    b\n  else\n    c\n  end\nend\n",
        "min.js": "if (a) { b() } " * 500,
    }
    assert mutants(files, "guard") == {path: [] for path in files}


def test_a_mutant_that_does_not_parse_is_dropped(repo):
    code = Codebase(repo.write({"a.py": "a = f(1)\n"}).view().after, FileCache(Store()))
    assert mutant(code, Mutation("value", (Splice("a.py", 6, 7, "1 +* )"),))) is None


@pytest.mark.parametrize(
    "splices", [[(0, 1, "z"), (12, 13, "y"), (114, 115, "x")], [(6, 18, "")], [(108, 119, "pass")]]
)
def test_a_mutants_diff_is_a_patch_that_makes_it(repo, splices):
    text = "\n".join(f"{name} = 1" for name in "abcdefghijklmnopqrst")
    code = Codebase(repo.write({"a.py": text}).view().after, FileCache(Store()))
    made = mutant(code, Mutation("name", tuple(Splice("a.py", *each) for each in splices)))
    assert apply_hunks(text, made.diff.split("\n", 2)[2]).encode() == made.contents["a.py"]
    assert repo.run("git", "apply", "--check", stdin=made.diff).returncode == 0
