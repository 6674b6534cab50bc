"""A command or a flag goes with its definition, however many places still have its word."""

import pytest

SPEC = """\
    - **REQ-1**: `notes export` MUST write all notes to a file.
    - **REQ-2**: With `--format`, the notes MUST be written in that format.
    """
# A file, its text, and how the command and the flag are spelled in their definitions.
PROGRAMS = {
    "argparse": (
        "cli.py",
        'p = sub.add_parser("export", help="export the notes")\n'
        'p.add_argument("--format", dest="format")\n',
        ('"export"', '"--format"'),
    ),
    "commander": (
        "cli.js",
        "program\n  .command('export')\n  .option('-f, --format <name>', 'the format');\n",
        ("export", "--format"),
    ),
    "citty": (
        "cli.ts",
        "import { defineCommand } from 'citty';\ndefineCommand({\n  args: {\n"
        "    format: { type: 'string' },\n  },\n});\n",
        (None, "format:"),
    ),
    "cobra": (
        "cli.go",
        'package cmd\n\nvar exportCmd = &cobra.Command{\n\tUse: "export",\n}\n\nfunc init() {\n'
        '\texportCmd.Flags().StringVarP(&format, "format", "f", "", "the format")\n}\n',
        ('"export"', '"format"'),
    ),
    "urfave": (
        "cli.go",
        'package cmd\n\nimport "github.com/urfave/cli/v2"\n\n'
        'var flags = []cli.Flag{\n\t&cli.StringFlag{Name: "format"},\n}\n',
        (None, '"format"'),
    ),
    "clap": (
        "cli.rs",
        '#[derive(Subcommand)]\nenum Command {\n    #[command(about = "Does not skip any")]\n'
        "    Export {\n        #[arg(long)]\n        format: String,\n    },\n}\n",
        ("Export", "format:"),
    ),
    "argh": (
        "cli.rs",
        "#[derive(FromArgs)]\nenum Command {\n    Export(Save),\n}\n\n"
        "struct Save {\n    #[argh(option)]\n    format: String,\n}\n",
        ("Export", "format:"),
    ),
    "swift": (
        "Cli.swift",
        "struct Save: ParsableCommand {\n"
        '    static let configuration = CommandConfiguration(commandName: "export")\n'
        "    @Option(name: .long)\n    var format: String\n}\n",
        ('"export"', "format:"),
    ),
}
USES = {
    "py": 'def export(notes, format):\n    run(["git", "log", "--format"], "export", "format")\n',
    "js": "function save(notes) {\n  write(notes.format, notes.export, 'export', 'format');\n}\n",
    "go": 'package notes\n\nfunc export(n Notes) {\n\twrite(n.format, "export", "format")\n}\n',
    "rs": "struct Export {\n    format: String,\n}\n",
    "swift": 'struct Notes {\n    var format = "export"\n}\n',
}
USES["ts"] = USES["js"]
DEFINITIONS = [(name, n) for name, (*_, own) in PROGRAMS.items() for n in (1, 2) if own[n - 1]]


def uses_beside(path):
    suffix = path.rpartition(".")[2]
    return {f"notes/part{n}.{suffix}": USES[suffix] for n in range(6)}


@pytest.mark.parametrize(("framework", "number"), DEFINITIONS)
def test_a_renamed_definition_blocks(bench, framework, number):
    path, code, definitions = PROGRAMS[framework]
    old = definitions[number - 1]
    new = old.replace("xport", "mit").replace("format", "style")
    assert bench.edit(SPEC, path, code, old, new, beside=uses_beside(path)).blames(number)


def test_another_commands_flag_of_that_name_may_be_renamed(bench):
    path, code, _ = PROGRAMS["argparse"]
    other = 'p = sub.add_parser("stats")\np.add_argument("--format")\n'
    assert bench.edit(SPEC, "stats.py", other, "--format", "--style", beside={path: code}).passes()


def test_a_flag_that_is_also_parsed_by_hand_stays(bench):
    other = 'p.add_argument("--format")\np.add_argument("--limit")\n'
    notes = 'def write(notes):\n    if sys.argv[1] == "--format":\n        format(notes)\n'
    found = bench.edit(SPEC, "stats.py", other, "--format", "--style", beside={"notes.py": notes})
    assert found.passes()


@pytest.mark.parametrize(
    ("library", "function", "blamed"),
    [("click", "export", ()), ("click", "export_cmd", ()), ("typer", "export_cmd", (1,))],
)
def test_a_command_may_take_its_name_from_its_function(bench, library, function, blamed):
    old = f'import {library}\n\n@cli.command("export")\ndef save():\n    write(db.all())\n'
    new = ('("export")\ndef save', f"()\ndef {function}")
    assert bench.edit(SPEC, "cli.py", old, *new).blames(*blamed)


FILLER = "".join(f"step_{n}()\n" for n in range(20))


@pytest.mark.parametrize("elsewhere", [{}, {"steps.py": FILLER}], ids=["small", "large"])
@pytest.mark.parametrize(
    ("framework", "old", "new"),
    [
        ("argparse", '"--format", ', '"--style", "--format", '),
        ("argparse", 'p.add_argument("--format", dest="format")', 'add_choice(p, "--format")'),
        ("argparse", 'sub.add_parser("export", help="export the notes")', 'register("export")'),
        ("commander", ".command('export')", ".command('save')\n  .alias('export')"),
        (
            "cobra",
            '"format", "f", "", "the format")\n}',
            'name, "f", "", "")\n}\nconst name = "format"',
        ),
        ("cobra", 'Use: "export",', 'Use: "save",\n\tAliases: []string{"export"},'),
        ("clap", "long)]\n        format", 'long, alias = "format")]\n        style'),
        ("clap", "long)]\n        format", 'long = "format")]\n        style'),
        ("clap", '")]\n    Export', '", name = "export")]\n    Save'),
    ],
)
def test_a_definition_may_be_written_another_way(bench, framework, old, new, elsewhere):
    path, code, _ = PROGRAMS[framework]
    assert old in code
    before = {path: code, **uses_beside(path)}
    assert bench.change(SPEC, before, {path: code.replace(old, new), **elsewhere}).passes()
