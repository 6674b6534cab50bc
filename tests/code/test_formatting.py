"""A reformat is told from an edit, and an edit inside a literal is never taken for one."""

import pytest

PRETTIER = (
    """\
import {a,b} from 'x'
const list = [1,2].map(x => x*2)
class Shop { open() { return 'it\\'s' } }
function refund(invoice) {
  if (invoice.state === 'archived') throw new Error('refused')
  log(invoice)
  return invoice.paid && invoice.late || invoice.free
}
""",
    """\
import { a, b } from "x";
const list = [1, 2].map((x) => x * 2);
class Shop {
    open() {
        return "it's";
    }
}
function refund(invoice) {
    if (invoice.state === "archived")
        throw new Error("refused");
    log(
        invoice,
    );
    return (
        (invoice.paid && invoice.late) ||
        invoice.free
    );
}
""",
)


def reformats(staged, path, old, new):
    change = staged({path: f"{old}\n"}, {path: f"{new}\n"})
    return {change.only_reformats(hunk) for hunk in change.hunks([path])}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.js", *PRETTIER),
        ("a.ts", *PRETTIER),
        ("a.tsx", "f(<p>Hi there {a}</p>)", "f(\n  <p>\n    Hi\n    there {a}\n  </p>,\n);"),
        ("a.vue", "<script>\nf('a')\n</script>", '<script>\n  f("a");\n</script>'),
        (
            "a.py",
            "if a:\n  f(r'\\d', b'x')",
            'if a:\n    f(\n        r"\\d",\n        b"x",\n    )',
        ),
        ("a.py", "x = a + \\\n  b  # sum", "x = (\n    a + b\n)"),
        ("a.rb", "puts 'a #1'", 'puts "a #1"'),
        ("a.php", "<?php f('a');", '<?php\nf( "a" );'),
        ("a.go", "func f() { g(1,2) }", "func f() {\n\tg(1, 2)\n}"),
        ("a.c", "int f(){return 1;}", "int f()\n{\n  return 1;\n}"),
        ("a.yml", "a:\n    b: 'c'", 'a:\n  b: "c"'),
        ("a.json", '{"a":[1,2],"b":3}', '{\n  "a": [1, 2],\n  "b": 3\n}'),
        ("a.css", "a{content:'x'}", 'a {\n  content: "x";\n}'),
        ("a.toml", "a=[1,2]", "a = [\n  1,\n  2,\n]"),
        ("a.sql", "select a,b from t", "select a, b\n  from t"),
    ],
)
def test_a_reformat(staged, path, old, new):
    assert reformats(staged, path, old, new) == {True}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.js", 'f("Bearer " + t)', 'f("Bearer" + t)'),
        ("a.js", "f(/a b/)", "f(/a  b/)"),
        ("a.js", "f(`\n  a\n`)", "f(`\n    a\n`)"),
        ("a.js", "f(`${a}`)", 'f("${a}")'),
        ("a.js", 'f("(a,)")', 'f("(a)")'),
        ("a.js", 'f("it\'s")', "f('it\"s')"),
        ("a.js", "function f() { return a }", "function f() { return\na }"),
        ("a.js", "x = (a + b) * c", "x = a + b * c"),
        ("a.js", "if (a) f()", "if (a); f()"),
        ("a.jsx", "f(<p>Hi {a}</p>)", "f(<p>Hi{a}</p>)"),
        ("a.jsx", "f(<p>{a} {b}</p>)", "f(<p>{a}{b}</p>)"),
        ("a.vue", "<script>\nf('a ')\n</script>", "<script>\nf('a')\n</script>"),
        ("a.py", '" ".join(a)', '"".join(a)'),
        ("a.py", 'x = """a\n\nb"""', 'x = """a\nb"""'),
        ("a.py", 'x = """a \nb"""', 'x = """a\nb"""'),
        ("a.py", "x = r'\\\"'", "x = r'\"'"),
        ("a.py", "x = (1,)", "x = (1)"),
        ("a.py", "x = 1,", "x = 1"),
        ("a.py", "x = a[1,]", "x = a[1]"),
        ("a.py", "if a:\n  f()\n  g('x')", 'if a:\n  f()\ng("x")'),
        ("a.rb", 'puts "Hi #{a}"', "puts 'Hi #{a}'"),
        ("a.rb", 'puts "a\\n"', "puts 'a\\n'"),
        ("a.php", '<?php f("$a");', "<?php f('$a');"),
        ("a.sh", 'echo "$a"', "echo '$a'"),
        ("a.sh", "rm -r /tmp/a", "rm -r / tmp/a"),
        ("a.sh", "cat <<E\n a\nE", "cat <<E\na\nE"),
        ("a.java", "class A { Object a = 'a'; }", 'class A { Object a = "a"; }'),
        ("a.ex", "f('a')", 'f("a")'),
        ("a.rs", "fn f() -> u8 { g() }", "fn f() -> u8 { g(); }"),
        ("a.c", "void f() { for (;a;) g(); }", "void f() { for (a;;) g(); }"),
        ("a.yml", "a: b, c", "a: b,c"),
        ("a.yml", 'a: "1"', "a: 1"),
        ("a.css", "a .b {}", "a.b {}"),
        ("a.html", '<a title="b c"></a>', '<a title="b  c"></a>'),
        ("a.sql", "select 'a'", 'select "a"'),
        ("a.ini", "a = b, c", "a = b,c"),
        ("Makefile", "a:\n\tb", "a:\nb"),
        *(
            (f"a.{suffix}", 'x = " a"', 'x = "a"')
            for suffix in [
                "go",
                "rs",
                "kt",
                "cs",
                "swift",
                "scala",
                "dart",
                "lua",
                "hs",
                "nix",
                "tf",
                "toml",
                "pl",
                "zig",
                "txt",
            ]
        ),
        ("a.sol", 'contract A { string a = " a"; }', 'contract A { string a = "a"; }'),
        ("a.tf", 'x = " ${a}"', 'x = "${a}"'),
        ("a.json", '{"a": " "}', '{"a": ""}'),
    ],
)
def test_an_edit(staged, path, old, new):
    assert reformats(staged, path, old, new) == {False}


def test_each_definition_is_told_apart(staged):
    old = "def a():\n    return 'a'\n\n\ndef b():\n    return 'b '\n"
    change = staged({"a.py": old}, {"a.py": old.replace("'", '"').replace("b ", "b")})
    found = {hunk.shared_name: change.only_reformats(hunk) for hunk in change.hunks(["a.py"])}
    assert found == {"a": True, "b": False}
