"""A program as the reasoner: the prompt on its stdin, and the verdict on its stdout."""

import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from specdrift.judges.http.loop import LoopThread
from specdrift.judges.reasoning import process, prompts
from specdrift.judges.reasoning.agents import find_agent
from specdrift.judges.reasoning.batch_prompts import BatchPrompt
from specdrift.judges.reasoning.browser import Lookup
from specdrift.judges.reasoning.export import Export, Exports, scratch_folder
from specdrift.judges.reasoning.prompts import Prompt
from specdrift.judges.reasoning.settings import command_line
from specdrift.judges.reasoning.verdict import Conclusion, NoVerdict, read_conclusion
from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Usage
from specdrift.model.text import estimate_tokens


class ProgramConversation(NamedTuple):
    """A program remembers nothing, so each attempt has the whole prompt."""

    model: str
    lookups: tuple[Lookup, ...]
    prompt: str
    run: Callable[[str], Awaitable[str]]

    async def attempt(self, reminder: str | None) -> Conclusion:
        prompt = f"{self.prompt}\n{reminder}" if reminder else self.prompt
        return read_conclusion(await self.run(prompt))


class CommandBackend:
    """The user's own command line. It may read a copy of the repository."""

    def __init__(self, command: str, loop: LoopThread) -> None:
        self._argv = command_line(command)
        self._exports = Exports(loop)
        self._name = os.path.basename(self._argv[0])  # the arguments may hold a key
        self.usage = Usage()

    @asynccontextmanager
    async def begin(self, prompt: Prompt) -> AsyncIterator[ProgramConversation]:
        text = prompts.for_command(prompt.statement, prompt.opening)
        with _explaining_os_errors(self._name):
            async with self._exports.lend(prompt.browser) as export:
                run = partial(self._run_in_copy, export)
                yield ProgramConversation(self._name, prompt.lookups, text, run)

    async def ask(self, prompt: BatchPrompt) -> tuple[str, str]:
        """The reply to a prompt that needs no files, and the name of what gave it."""
        with _explaining_os_errors(self._name), scratch_folder() as folder:
            return await self._run(folder, prompt.text), self._name

    async def close(self) -> None:
        self._exports.close()

    async def _run_in_copy(self, export: Export, prompt: str) -> str:
        try:
            reply = await self._run(export.folder, prompt)
        except NoVerdict:
            export.reset()
            raise
        export.reset()
        return reply

    async def _run(self, folder: str, prompt: str) -> str:
        self.usage = self.usage.plus(Usage(1, estimate_tokens(prompt)))
        done = await process.run(self._argv, prompt, folder, _environment(folder))
        return _reply(done, prompt, "It runs in a temporary folder, so give it absolute paths.")


class AgentBackend:
    """A coding agent that we know. It sees its prompt and nothing else."""

    def __init__(self, name: str, model: str | None) -> None:
        self._name = f"{name} ({model})" if model else name
        self._agent = find_agent(name)
        self.usage = Usage()
        with _explaining_os_errors(name):
            self._scratch = scratch_folder()
            folder = self._scratch.name
            try:
                self._launch = self._agent.launch(model, Path(folder), _environment(folder))
            except BaseException:
                self._scratch.cleanup()
                raise

    @asynccontextmanager
    async def begin(self, prompt: Prompt) -> AsyncIterator[ProgramConversation]:
        text = prompts.for_agent(prompt.statement, prompt.opening)
        yield ProgramConversation(self._name, prompt.lookups, text, self._run)

    async def ask(self, prompt: BatchPrompt) -> tuple[str, str]:
        return await self._run(prompt.text), self._name

    async def close(self) -> None:
        self._scratch.cleanup()

    async def _run(self, prompt: str) -> str:
        self.usage = self.usage.plus(Usage(1, estimate_tokens(prompt)))
        argv, folder, env = self._launch
        with _explaining_os_errors(self._agent.name):
            done = await process.run(argv, self._agent.escaped(prompt), str(folder), env)
        if done.status != 0:
            # Codex echoes the prompt, where the code may speak of logins too.
            lines = f"{done.stdout}\n{done.stderr}".splitlines()
            self._agent.require_login("\n".join(line for line in lines if line not in prompt))
        return self._agent.unescaped(_reply(done, prompt, "Update it if it refuses an option."))


def _reply(done: process.Finished, prompt: str, advice: str) -> str:
    if done.overflowed:
        raise SpecdriftError(
            "reasoner",
            f"The reasoner wrote more than {process.MAX_OUTPUT_BYTES >> 20} MiB.",
            "Have it print only its final answer on stdout.",
        )
    if done.status != 0:
        last_words = (done.stderr.strip() or done.stdout.strip()).splitlines()[-1:]
        hint = f"Check that it runs in a terminal. {advice}"
        raise NoVerdict(f"exited with status {done.status}", "".join(last_words), hint)
    # Some agents echo their prompt, and the code in it may hold what looks like a verdict.
    return done.stdout.replace("\r\n", "\n").replace(prompt.strip(), "")


@contextmanager
def _explaining_os_errors(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SpecdriftError(
            "reasoner",
            f"The reasoner {name} could not be run: {error.strerror}.",
            "Check that it runs in a terminal, and that the temporary folder has room.",
        ) from None


def _environment(folder: str) -> dict[str, str]:
    """A hook's GIT_* variables would lead the agent back to the real repository."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") and k != "OLDPWD"}
    return kept | {"PWD": folder, "SPECDRIFT_REASONING": "1"}
