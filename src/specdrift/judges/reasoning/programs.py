"""Any agent's command line as the reasoner: the prompt on stdin, the verdict on stdout."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import TemporaryDirectory

from specdrift.judges.http.loop import LoopThread
from specdrift.judges.reasoning import process, prompts
from specdrift.judges.reasoning.assignments import Prompt
from specdrift.judges.reasoning.batch_prompts import BatchPrompt
from specdrift.judges.reasoning.browser import Lookup
from specdrift.judges.reasoning.export import Export, Exports
from specdrift.judges.reasoning.settings import command_line
from specdrift.judges.reasoning.verdict import Conclusion, NoVerdict, read_conclusion
from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Usage
from specdrift.model.text import estimate_tokens


class CommandBackend:
    def __init__(self, command: str, loop: LoopThread) -> None:
        self._argv = command_line(command)
        self._exports = Exports(loop)
        self.name = os.path.basename(self._argv[0])  # the arguments may hold a key
        self.usage = Usage()

    @asynccontextmanager
    async def begin(self, prompt: Prompt) -> AsyncIterator["CommandConversation"]:
        try:
            async with self._exports.lend(prompt.browser) as export:
                yield CommandConversation(self, prompt, export)
        except OSError as error:
            raise not_run(self.name, error) from None

    async def ask(self, prompt: BatchPrompt) -> tuple[str, str]:
        """The reply to a prompt that needs no files, and the name of what gave it."""
        try:
            with TemporaryDirectory(prefix="specdrift-", ignore_cleanup_errors=True) as folder:
                output = await self.run(prompt.text, folder)
        except OSError as error:
            raise not_run(self.name, error) from None
        return without_echo(output, prompt.text), self.name

    async def run(self, prompt: str, folder: str) -> str:
        self.usage = self.usage.plus(Usage(1, estimate_tokens(prompt)))
        done = await process.run(self._argv, prompt, folder, environment(folder))
        return output_of(done)

    async def close(self) -> None:
        self._exports.close()


class CommandConversation:
    def __init__(self, backend: CommandBackend, prompt: Prompt, export: Export) -> None:
        self.model = backend.name
        self.lookups: tuple[Lookup, ...] = prompt.lookups
        self._backend = backend
        self._export = export
        self._text = prompts.for_command(prompt.statement, prompt.opening)

    async def attempt(self, reminder: str | None) -> Conclusion:
        text = f"{self._text}\n{reminder}" if reminder else self._text
        try:
            output = await self._backend.run(text, self._export.folder)
        except NoVerdict:
            self._export.reset()
            raise
        self._export.reset()
        return read_conclusion(without_echo(output, self._text))


def output_of(done: process.Finished) -> str:
    if done.overflowed:
        raise SpecdriftError(
            "reasoner",
            f"The reasoner wrote more than {process.MAX_OUTPUT_BYTES >> 20} MiB.",
            "Have it print only its final answer on stdout.",
        )
    if done.status != 0:
        last_words = (done.stderr.strip() or done.stdout.strip()).splitlines()[-1:]
        raise NoVerdict(f"exited with status {done.status}", "".join(last_words))
    return done.stdout


def not_run(name: str, error: OSError) -> SpecdriftError:
    return SpecdriftError(
        "reasoner",
        f"The reasoner {name} could not be run: {error.strerror}.",
        "Check that it runs in a terminal, and that the temporary folder has room.",
    )


def without_echo(output: str, prompt: str) -> str:
    """Some agents echo their prompt, and the code in it may hold what looks like a verdict."""
    return output.replace("\r\n", "\n").replace(prompt.strip(), "")


def environment(folder: str) -> dict[str, str]:
    """A hook's GIT_* variables would lead the agent back to the real repository."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") and k != "OLDPWD"}
    return kept | {"PWD": folder, "SPECDRIFT_REASONING": "1"}
