"""Somebody who types the manual's commands, in a scratch copy, with stand-ins for every server."""

import os
import re
import select
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from typing import NamedTuple

from tests.manual.pages import blocks
from tests.support.chat import ChatServer, verdict
from tests.support.repos import PROJECT, copy_project

SESSION = "src/auth/session.py"
GUARD = "        if session.revoked:\n            return None\n"
_AGENT = shlex.join([sys.executable, "-c", f"print({verdict('pass')!r})"])
_PATIENCE = 60
_ADDRESS = r"(?:http://)?(?:localhost|127\.0\.0\.1):(\d+)"
_FOREIGN_CONFIGS = {
    "jeff.toml": 'src = ["src"]\n',
    "jev-spec.config.ts": """export default defineConfig({targets: {auth: {
        specPath: 'docs/specs/auth.md', codePaths: ['src/**'],
        rubrics: {revoked: noul('Is a revoked token refused?')},
        assertions: {revoked: {minProbability: 0.85}},
    }}})""",
}


class Line(NamedTuple):
    command: str
    runs: bool
    exit_code: int


def lines(script):
    """A comment that starts `# Needs` keeps its line from being run or, if it stands alone, the
    rest of its block. One that says `exits N` gives the exit code, which is otherwise 0."""
    runs = True
    for line in script.replace("\\\n", " ").splitlines():
        command, _, comment = (part.strip() for part in f" {line}".partition(" # "))
        marked, exits = comment.startswith("Needs "), re.search(r"\bexits (\d+)", comment)
        if command:
            yield Line(command, runs and not marked, int(exits[1]) if exits else 0)
        else:
            runs = runs and not marked


def model(state, question):
    """In the examples, it objects only to a logged email address and to the lack of `GUARD`."""
    if question["type"] != "noul":
        options = question["criteria"]
        return len(options) - 1.0 if question["type"] == "score" else _good_option(options)
    if re.fullmatch(r"[A-Z]+\d{3}", question["id"]):  # a file rule, where yes is a violation
        return 0.9 if "email" in question["instructions"] and "log.info" in str(state) else 0.02
    forbidden = "log call" in question["instructions"]
    broken = "def resume" in str(state) and "if session.revoked" not in str(state)
    return 0.02 if forbidden or broken else 0.95


def _good_option(options):
    return next((name for name in ("hashed", "exact") if name in options), None)


class Reader(ExitStack):
    def __init__(self, page, repo, mock):
        super().__init__()
        self.page, self.repo, self.mock = page, repo, mock
        self.env = mock.env | {"MY_KEY": "any"}
        self.chat = self.enter_context(ChatServer())
        self.servers = {}  # the port that the page names, and the URL that stands for it
        self.folder = os.path.dirname(page) if page.startswith("examples/") else "."
        mock.answer(model)
        if page.startswith(("docs/", "src/specdrift/plugin/skills/")):
            self._enter_own_repository()
        else:
            copy_project(repo)

    def _enter_own_repository(self):
        """examples/auth with no written rubrics, and with a harmless edit that is not staged."""
        repo, skipped = self.repo, ("probes", "specdrift.config.py", "__pycache__")
        repo.git("rm", "-rq", "--ignore-unmatch", ".")  # it refuses if a break was not undone
        ignore = shutil.ignore_patterns(*skipped)
        shutil.copytree(PROJECT / "examples/auth", repo.root, ignore=ignore, dirs_exist_ok=True)
        config = repo.read("specdrift.toml").partition("[targets.auth.rubrics")[0]
        repo.commit({"specdrift.toml": config}).replace(SESSION, "new_token, token_digest", "*")

    def type(self, block):
        if (self.page, block.heading) == ("README.md", "1. Adopt it"):
            self._enter_own_repository()
        elif block.text.startswith("cd examples/") and self.page.startswith("docs/"):
            copy_project(self.repo)
        prelude = ""
        for line in (line for line in lines(block.text) if line.runs):
            self._prepare(line.command)
            command = self._redirected(line.command.removeprefix("uv run "))
            if command.startswith("pytest"):  # the tests do not run themselves
                assert all((PROJECT / path).exists() for path in re.findall(r"tests\S*", command))
            elif command.startswith(("cd ", "export ")):
                prelude += f"{command} || exit 99\n"
            elif re.search(r"--port \d|server (mock|proxy)(?!.*--list-faults)", command):
                self._serve(prelude, command)
            else:
                done = self.repo.run(
                    "bash", "-c", f"{prelude}{command}\nexit", cwd=self.folder, env=self.env
                )
                said = f"{block.place}: {line.command}\n{done.stdout}{done.stderr}"
                assert done.returncode == line.exit_code and "Traceback" not in said, said

    def _prepare(self, command):
        """What the page asks the reader to have, or to do by hand, before this command."""
        repo = self.repo
        if command.startswith("git diff"):
            repo.git("checkout", SESSION)
            repo.replace(SESSION, GUARD, "")
        if command.startswith("specdrift init"):
            (repo.root / "specdrift.toml").unlink(missing_ok=True)
            repo.write({name: text for name, text in _FOREIGN_CONFIGS.items() if name in command})
        if command.startswith("git commit -am") and "minutes=30" in repo.read(SESSION):
            repo.replace(SESSION, "minutes=30", "minutes=60")
        if script := re.search(r"--answers (\S+)", command):
            repo.write({f"examples/auth/{script[1]}": blocks(self.page, "json")[0].text})

    def _redirected(self, command):
        """Nothing may reach a port or an agent that happens to be on this machine."""
        assert not re.search(r"https?://", re.sub(_ADDRESS, "", command)), f"mark it: {command}"
        if command == "specdrift accept":  # the reader says yes, and here is no terminal to ask on
            return f"{command} --yes"
        agent = re.compile(r"""(?<=--reasoner-command )("[^"]*"|'[^']*'|\S+)""")
        command = agent.sub(lambda _: shlex.quote(_AGENT), command)
        return re.sub(rf"(--reasoner-url )?{_ADDRESS}((?(1)\S*))", self._address, command)

    def _address(self, match):
        if match[1]:
            return match[1] + self.chat.url
        return self.servers.get(match[2], self.mock.url)

    def _serve(self, prelude, command):
        named = re.search(r" --port (\d+)", command)
        command = command.removesuffix("&").replace(named[0] if named else "", "")
        server = self.enter_context(
            subprocess.Popen(
                ["bash", "-c", f"{prelude}{command} --port 0"],
                cwd=self.repo.root / self.folder,
                env=os.environ | self.env | {"PYTHONUNBUFFERED": "1"},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                start_new_session=True,
            )
        )
        self.callback(os.killpg, server.pid, signal.SIGKILL)
        ready, _, _ = select.select([server.stdout], [], [], _PATIENCE)
        said = server.stdout.readline() if ready else ""
        url = re.search(_ADDRESS, said)
        assert url, f"{command} did not start: {said}"
        self.servers[named and named[1]] = url[0]
