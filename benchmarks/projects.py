"""Generated repositories whose specs state facts that their code has."""

import json
import random
from pathlib import Path

from benchmarks.harness import git

_SYLLABLES = "ba co di fe gu ha jo ki lu ma ne or pa qui ro su ta ve wi xo ya ze".split()  # noqa: SIM905
_VERBS = ("load", "merge", "render", "queue", "verify", "export", "resolve", "archive", "index")

_PYTHON = '''

def {verb}_{a}_{b}(items, limit={n}):
    """Return the {a} entries that have a {b}."""
    found = []
    for item in items:
        # Skip what has no {b}.
        if item.{b} is None or len(found) >= limit:
            continue
        found.append({{"{a}": item.{a}, "{b}": item.{b}}})
    return found
'''
_TYPESCRIPT = """
/** Returns the {a} entries that have a {b}. */
export function {verb}{A}{B}(items: Item[], limit = {n}): Entry[] {{
  const found: Entry[] = [];
  for (const item of items) {{
    // Skip what has no {b}.
    if (item.{b} === undefined || found.length >= limit) continue;
    found.push({{ {a}: item.{a}, {b}: item.{b} }});
  }}
  return found;
}}
"""
_STATED = {
    "py": """
{NAME}_TIMEOUT = {n} * 60


def open_{name}(request):
    if request.age > {NAME}_TIMEOUT:
        raise ValueError("the {name} has expired")
    return request.{name}
""",
    "ts": """
export const {NAME}_TIMEOUT = {n} * 60_000;

export function open{Name}(request: Request) {{
  if (request.age > {NAME}_TIMEOUT) throw new Error("the {name} has expired");
  return request.{name};
}}
""",
}


def _word(rng):
    return "".join(rng.choices(_SYLLABLES, k=3))


def _filler(rng, suffix, functions):
    template = _PYTHON if suffix == "py" else _TYPESCRIPT
    parts = []
    for _ in range(functions):
        a, b, verb, n = _word(rng), _word(rng), rng.choice(_VERBS), rng.randrange(2, 500)
        parts.append(template.format(a=a, b=b, A=a.title(), B=b.title(), verb=verb, n=n))
    return "".join(parts)


def _target(rng, number, requirements, files, functions):
    """Its files, and the question that a team might write for each requirement."""
    suffix = "py" if number % 2 == 0 else "ts"
    code = [_filler(rng, suffix, functions) for _ in range(files)]
    spec, questions = [f"# Area {number}\n\n## Requirements\n\n"], {}
    for index in range(requirements):
        name, n = f"{_word(rng)}{_word(rng)}", rng.randrange(2, 59)
        words = {"name": name, "Name": name.title(), "NAME": name.upper(), "n": n}
        code[index % files] += _STATED[suffix].format(**words)
        spec.append(
            f"- **REQ-{number}-{index}**: A {name} MUST time out after {n} minutes, and opening\n"
            f'  it later fails with "the {name} has expired".\n'
        )
        questions[f"REQ-{number}-{index}"] = f"Is a {name} refused once it is too old?"
    tree = {f"src/area{number}/part{n}.{suffix}": text for n, text in enumerate(code)}
    return tree | {f"docs/specs/area{number}.md": "".join(spec)}, questions


def create(root, targets, requirements, files, functions, rubrics="generated"):
    """`files` are for each target. `rubrics`: "written", "generated", "offline", "no config"."""
    rng = random.Random(targets)
    tree = {"README.md": "# Project\n"}
    config = ['[judge]\nmodel = "jev-1.13.0"\n'] if rubrics in ("written", "generated") else []
    for number in range(targets):
        share = len(range(number, requirements, targets))
        own, questions = _target(rng, number, share, files, functions)
        tree |= own
        config.append(
            f'[targets.area{number}]\nspec = "docs/specs/area{number}.md"\n'
            f'code = ["src/area{number}/**"]\n'
        )
        for name, question in questions.items() if rubrics == "written" else ():
            config.append(f"[targets.area{number}.rubrics.{name}]\nnoul = {json.dumps(question)}\n")
    if rubrics != "no config":
        tree["specdrift.toml"] = "\n".join(config)
    return commit(root, tree)


def small(root, rubrics="generated"):
    """The size that the peer was measured at: 9 targets and 29 questions."""
    return create(root, targets=9, requirements=29, files=3, functions=12, rubrics=rubrics)


def ruled(root, files):
    rng = random.Random(files)
    tree = {f"src/part{n}.py": _filler(rng, "py", 6) for n in range(files)}
    rules = [
        {
            "code": f"OWN00{n}",
            "name": f"rule-{n}",
            "message": f"Something may {verb} twice.",
            "scope": "file",
            "files": {"include": ["src/**"]},
            "question": {"type": "noul", "instructions": f"Does a function {verb} twice?"},
            "decision": {"pass_below": 0.3, "fail_at_or_above": 0.75},
        }
        for n, verb in enumerate(_VERBS[:6])
    ]
    tree["rules.yml"] = json.dumps({"family": "OWN", "rules": rules})
    return commit(root, tree | {"specdrift.toml": 'rule_files = ["rules.yml"]\n'})


def commit(root, tree):
    root = Path(root)
    for name, text in tree.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    git(root, "init", "-q")
    git(root, "config", "gc.auto", "0")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Start")
    git(root, "repack", "-adq")
    return root


def name_of(clone):
    clone = clone.resolve()
    return (clone.parent if clone.name in ("repo", ".git") else clone).name


def copy(clone, root):
    git(root.parent, "clone", "-q", "--shared", clone.resolve(), root)
    return root


def editor(root, path="src/area0/part0.py"):
    """A function that stages an edit of `path` which no earlier run has seen."""
    git(root, "reset", "-q", "--hard")
    original = (root / path).read_text()
    seen = random.SystemRandom()

    def stage(_number=0):
        # In code that a requirement is about: a large target's other code is not asked about.
        edited = original.replace("(request):", f"(request, trace={seen.randrange(10**9)}):", 1)
        (root / path).write_text(edited if edited != original else f"{original}{seen.random()}\n")
        git(root, "add", path)

    return stage
