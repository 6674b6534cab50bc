"""The facts judge on each kind of input, against a tenth of that input."""

import json
import resource
import shutil
from itertools import islice, product

from benchmarks.harness import SPECDRIFT, git, run_once

NOUNS = (
    "session token user account order invoice cart page item upload file report queue job worker"
    " cache lock retry mail role group audit export import search"
)
SPEC = "docs/specs/limits.md"


def subjects(count):
    return list(islice(product(NOUNS.split(), repeat=3), count))


def spec(count):
    lines = (
        f"- **REQ-{n}**: The {' '.join(words)} timeout MUST be {n + 11} seconds.\n"
        for n, words in enumerate(subjects(count))
    )
    return "# Limits\n\n" + "".join(lines)


def constants(count, more=0):
    return [
        f"{'_'.join(words).upper()}_TIMEOUT_SECONDS = {n + 11 + more}\n"
        for n, words in enumerate(subjects(count))
    ]


def json_rows(count, edited):
    rows = [{"sku": f"A{n}", "price": (n + edited) * 7919 % 9901} for n in range(count)]
    return {SPEC: spec(5), "src/prices.json": json.dumps(rows, indent=1)}


def requirements(count, edited):
    return {SPEC: spec(count), "src/limits.py": "".join(constants(5, edited * 9000))}


def requirements_with_constants(count, edited):
    lines = constants(1, edited * 9000) + constants(count)[1:]
    return {SPEC: spec(count), "src/limits.py": "".join(lines)}


def contradicted_constants(count, edited):
    return {SPEC: spec(count), "src/limits.py": "".join(constants(count, edited * 9000))}


def numbered_names(count, edited):
    lines = (
        f"- **REQ-{n}**: `queue_{n}_timeout` MUST be {n + 11} seconds.\n" for n in range(count)
    )
    code = (f"QUEUE_{n}_TIMEOUT = {n + 11 + edited * 9000}\n" for n in range(count))
    return {SPEC: "# Limits\n\n" + "".join(lines), "src/limits.py": "".join(code)}


def messages(count, edited):
    texts = [f"The {' '.join(words)} is not ready" for words in subjects(count)]
    lines = (f'- **REQ-{n}**: It MUST say "{text}".\n' for n, text in enumerate(texts))
    code = (f'    "{text.replace("The", "A" if edited else "The")}",\n' for text in texts)
    return {
        SPEC: "# Errors\n\n" + "".join(lines),
        "src/errors.py": f"TEXTS = [\n{''.join(code)}]\n",
    }


def routes(count, edited):
    paths = ["/" + "/".join(words) for words in subjects(count)]
    lines = (f"- **REQ-{n}**: `GET /api{path}` MUST answer.\n" for n, path in enumerate(paths))
    method = "post" if edited else "get"
    code = (f'router.{method}("{path}", handle{n});\n' for n, path in enumerate(paths))
    return {SPEC: "# Routes\n\n" + "".join(lines), "src/routes.js": "".join(code)}


def statuses(count, edited):
    """Each handler is rewritten, and loses its stated status."""
    names = ["_".join(words) for words in subjects(count)]
    lines = [f"- REQ-{n}: `get_{name}` MUST give status 404.\n" for n, name in enumerate(names)]
    old = "def get_{0}(id):\n    check(id)\n    load(id)\n    log(id)\n    return reply(404)\n"
    new = "def get_{0}(id):\n    found_{0} = find_{0}(id)\n    keep(id)\n    return found_{0}\n"
    code = map((new if edited else old).format, names)
    return {SPEC: "# Statuses\n\n" + "".join(lines), "src/views.py": "\n\n".join(code)}


def hunks(count, edited):
    functions = (
        f"def step_{n}(job):\n    job.start()\n    return job.wait({n + edited})\n\n\n"
        for n in range(count)
    )
    return {SPEC: spec(5), "src/steps.py": "".join(functions)}


def files(count, edited):
    lines = constants(count, edited * 9000)
    return {SPEC: spec(5), **{f"src/limit_{n}.py": line for n, line in enumerate(lines)}}


INPUTS = (
    json_rows,
    requirements,
    requirements_with_constants,
    contradicted_constants,
    numbered_names,
    messages,
    routes,
    statuses,
    hunks,
    files,
)


def run(table, scratch, options):
    table.heading("CPU time of 2,000 against 200, offline and cold")
    for make in INPUTS:
        tenth, whole = (staged(scratch, make, count) for count in (200, 2000))
        for scope, flags in (("change", ["--staged"]), ("full", [])):
            ratio = cpu_seconds(whole, flags) / cpu_seconds(tenth, flags)
            table.row(f"{make.__name__.replace('_', ' ')}, {scope} run", round(ratio, 1), "x", 12)


def staged(scratch, make, count):
    root = scratch / f"{make.__name__}-{count}"
    shutil.rmtree(root, ignore_errors=True)
    root.mkdir(parents=True)
    git(root, "init", "-q")
    _stage(root, make(count, edited=False))
    git(root, "commit", "-qm", "Start")
    _stage(root, make(count, edited=True))
    return root


def _stage(root, texts):
    for path, text in texts.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    git(root, "add", "-A")


def cpu_seconds(root, flags):
    shutil.rmtree(root / ".git/specdrift", ignore_errors=True)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run_once(root, [SPECDRIFT, "check", "--offline", *flags], exits=(0, 1))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
