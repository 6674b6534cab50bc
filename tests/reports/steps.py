"""Enough of the Actions runner to run action.yml's steps, with the cache as folders."""

import json
import re
import shutil
import sys

import yaml

from tests.support.repos import PROJECT

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text(encoding="utf-8"))


class Job:
    def __init__(self, folder, checkout, event_name, event, inputs, env, home=PROJECT):
        self.action = yaml.safe_load((home / "action.yml").read_text(encoding="utf-8"))
        self.folder, self.checkout = folder, checkout
        self.temp = folder / "temp"
        shutil.rmtree(self.temp, ignore_errors=True)
        self.temp.mkdir(parents=True)
        (self.temp / "event.json").write_text(json.dumps(event))
        self.context = {"runner.temp": str(self.temp), "github.job": "job", "github.token": "t0ken"}
        for name, declared in self.action["inputs"].items():
            self.context[f"inputs.{name}"] = inputs.get(
                name, self.expand(declared.get("default", ""))
            )
        self.env = {
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_ACTION_PATH": str(home),
            "GITHUB_SERVER_URL": "http://127.0.0.1",
            "GITHUB_EVENT_NAME": event_name,
            "GITHUB_EVENT_PATH": str(self.temp / "event.json"),
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary.md"),
        } | env
        self.log, self.exit_code = "", 0

    def run(self, install):
        """Without `install`, the specdrift that runs the tests stands in for that step."""
        for step in self.action["runs"]["steps"]:
            if not self._due(step.get("if", "")):
                continue
            if step["id"] == "install" and not install:
                outputs = {"python": sys.executable}
            else:
                outputs = self._use(step) if "uses" in step else self._shell(step)
            self.context |= {f"steps.{step['id']}.outputs.{k}": v for k, v in outputs.items()}
        return self

    def expand(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: self.context.get(found[1], ""), text)

    def output(self, name):
        return self.expand(self.action["outputs"][name]["value"])

    @property
    def report(self):
        with open(self.output("report"), encoding="utf-8") as file:
            return json.load(file)

    @property
    def blocking(self):
        return [check["id"] for check in self.report["checks"] if check["blocking"]]

    @property
    def summary(self):
        return (self.temp / "summary.md").read_text(encoding="utf-8")

    def _due(self, condition):
        return (self.exit_code == 0 or "always()" in condition) and all(
            (self.context.get(name, "") == value) == (operator == "==")
            for name, operator, value in re.findall(r"(\S+) ([=!]=) '(.*?)'", condition)
        )

    def _use(self, step):
        saved, action = self.folder / "saved", step["uses"].partition("@")[0]
        if action == "actions/setup-python":
            return {"python-path": sys.executable}
        path = self.expand(step["with"]["path"])
        if action == "actions/cache/save":
            assert self.expand(step["with"]["key"])
            shutil.copytree(path, saved, dirs_exist_ok=True)
        elif saved.exists():
            shutil.copytree(saved, path)
        return {"cache-primary-key": self.expand(step["with"]["key"])}

    def _shell(self, step):
        outputs = self.temp / "output"
        outputs.write_text("")
        done = self.checkout.run(
            *("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]),
            cwd=self.expand(step.get("working-directory", ".")),
            env=self.env | {name: self.expand(value) for name, value in step["env"].items()},
        )
        self.log += done.stdout + done.stderr
        assert "Traceback" not in self.log, self.log
        self.exit_code = done.returncode
        return dict(line.split("=", 1) for line in outputs.read_text().splitlines())
