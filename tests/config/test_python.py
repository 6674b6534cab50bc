import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import specdrift
from specdrift.config import dsl, tables
from specdrift.config.python import run_config
from specdrift.config.rubric_tables import RubricTable
from specdrift.store import Store
from tests.support.repos import PROJECT

NAME = "specdrift.config.py"
IMPORTS = "from specdrift import *\n"


def test_the_example_says_the_same_in_both_forms(load):
    example = PROJECT / "examples/auth"
    [python] = load({NAME: (example / NAME).read_bytes()})
    [toml] = load({"specdrift.toml": (example / "specdrift.toml").read_bytes()})
    assert python.targets[0].rubrics
    assert python._replace(path=toml.path) == toml


def test_the_dsl_has_the_keys_of_the_toml():
    for typed, table in {
        dsl.Config: tables.ConfigFile,
        dsl.Target: tables.TargetTable,
        dsl.Judge: tables.JudgeTable,
        dsl.Gate: tables.GateTable,
        dsl.Select: tables.SelectTable,
    }.items():
        assert set(typed.__annotations__) == set(table.model_fields)
    settings = (dsl.NoulSettings, dsl.ChoiceSettings, dsl.ScoreSettings)
    keys = {key for typed in settings for key in typed.__annotations__}
    assert keys | {"noul", "choice", "options", "score", "levels"} == set(RubricTable.model_fields)
    assert set(dsl.__all__) <= set(specdrift.__all__)


def test_ordinary_python_works(repo, load):
    text = """\
        from __future__ import annotations
        from dataclasses import dataclass
        from pathlib import Path
        from specdrift import Config, Judge, Target

        @dataclass
        class Part:
            name: str

        name = Part(Path(__file__).parent.name).name
        target = Target(spec=Path("docs") / "a.md", code=("a", "b"), select=None)
        config = Config(judge=Judge(), targets={name: target})
    """
    [project] = load({f"pkg/{NAME}": text}, "pkg/")
    assert project.judge is not None
    assert project.targets[0].name == "pkg" and project.targets[0].spec.matches("pkg/docs/a.md")


def test_it_is_run_every_time_from_the_snapshot(repo, load, monkeypatch):
    repo.stage({NAME: "import os\nconfig = {'judge': {'model': os.environ['PIN']}}"})
    repo.write({NAME: "raise RuntimeError"})
    store = Store()
    for model in ("one", "two"):
        monkeypatch.setenv("PIN", model)
        assert load(scope="staged", store=store)[0].judge.model == model


def test_it_can_be_refused_unrun(repo, refusal):
    text = f"open({str(repo.root / 'ran')!r}, 'w')"
    assert "--no-python-config" in refusal({NAME: text}, allow_python=False)
    assert not (repo.root / "ran").exists()


def test_it_prints_nothing_and_leaves_no_files(repo):
    text = f"""\
        import os, subprocess, sys
        sys.path.insert(0, os.path.dirname(__file__))
        import helper
        print("out"), print("err", file=sys.stderr), os.write(1, b"raw")
        print("original", file=sys.__stdout__)
        subprocess.run([{sys.executable!r}, "-c", "print('child')"])
        config = {{"rules": helper.RULES}}
    """
    repo.commit({NAME: text, "helper.py": "RULES = ['GEN001']"})
    done = repo.specdrift("rules", "--json", env={"PYTHONDONTWRITEBYTECODE": ""})
    assert json.loads(done.stdout)["rules"][0]["enabled"]
    assert done.stderr == ""
    assert repo.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x = 1\ndef f():\n    return 1 / 0\nf()", f"{NAME}:3: ZeroDivisionError"),
        ("x = 1\nconfig = (", f"{NAME}:2: SyntaxError"),
        ("import json\njson.loads('{')", f"{NAME}:2: JSONDecodeError"),
        ("import sys\nsys.exit(0)", f"{NAME}:2: SystemExit"),
        ("settings = {}", "does not set `config`"),
        ("config = {}\nconfig['gate'] = config", "RecursionError"),
        (IMPORTS + "config = Config(targets={'a': choice('Q')})", f"{NAME}:2: TypeError"),
        (
            IMPORTS
            + "auth = Target(\n  spec='a',\n  cod='b')\nconfig = Config(targets={'a': auth})",
            f"{NAME}:4: `targets.a.cod` is an unknown key. Did you mean 'code'?",
        ),
        (
            IMPORTS + "config = Config(targets={'a': Target(spec='a', rubrics={\n"
            "  '3.2': noul('Q',\n    min_probability='0.9')})})",
            f"{NAME}:4: `targets.a.rubrics.3.2.min_probability` must be a number",
        ),
        (IMPORTS + "config = Config(judge=Judge(base_url='http://127.0.0.1'))", "is refused"),
    ],
    ids=range(10),
)
def test_a_mistake_is_named_with_its_line(refusal, text, expected):
    assert expected in refusal({NAME: text})


def test_configs_in_threads_each_get_their_own_helper(tmp_path):
    text = (
        "import os, sys, time\n"
        "sys.path.insert(0, os.path.dirname(__file__))\n"
        "time.sleep(0.005)\n"
        "import helper, parts.name\n"
        "os.chdir(os.path.dirname(__file__))\n"
        "config = {'rules': [helper.NAME, parts.name.NAME]}\n"
    )
    names = [f"project{number}" for number in range(8)]
    for name in names:
        (tmp_path / name / "parts").mkdir(parents=True)
        (tmp_path / name / "helper.py").write_text(f"NAME = {name!r}")
        (tmp_path / name / "parts/name.py").write_text(f"NAME = {name!r}")
    before = list(sys.path), os.getcwd(), sys.stdout, sys.dont_write_bytecode
    with ThreadPoolExecutor(4) as pool:
        configs = list(pool.map(lambda n: run_config(NAME, text, str(tmp_path / n / NAME)), names))
    assert configs == [{"rules": [name, name]} for name in names]
    assert (sys.path, os.getcwd(), sys.stdout, sys.dont_write_bytecode) == before
    assert not {"helper", "parts", "parts.name"} & set(sys.modules)


def test_a_threaded_host_loses_no_output_while_a_config_runs(tmp_path, capfd):
    text = (
        "import threading\n"
        "[host] = [t for t in threading.enumerate() if t.name == 'host']\n"
        "host.go.set(), host.join()\n"
        "config = {}\n"
    )
    host = threading.Thread(name="host", target=lambda: (host.go.wait(10), print("from the host")))
    host.go = threading.Event()
    host.start()
    run_config(NAME, text, str(tmp_path / NAME))
    assert capfd.readouterr().out == "from the host\n"
