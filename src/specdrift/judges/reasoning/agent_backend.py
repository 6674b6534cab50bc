"""A known coding agent as the reasoner. It sees its prompt and nothing else."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from specdrift.judges.reasoning import process, prompts
from specdrift.judges.reasoning.agents import find_agent
from specdrift.judges.reasoning.assignments import Prompt
from specdrift.judges.reasoning.batch_prompts import BatchPrompt
from specdrift.judges.reasoning.command import environment, not_run, output_of, without_echo
from specdrift.judges.reasoning.verdict import Conclusion, read_conclusion
from specdrift.model.problems import SpecdriftError
from specdrift.model.questions import Usage
from specdrift.model.text import estimate_tokens


class AgentBackend:
    def __init__(self, name: str, model: str | None) -> None:
        self.name = f"{name} ({model})" if model else name
        self.usage = Usage()
        self._agent = find_agent(name)
        try:
            self._scratch = TemporaryDirectory(prefix="specdrift-", ignore_cleanup_errors=True)
            scratch = self._scratch.name
            self._launch = self._agent.launch(model, Path(scratch), environment(scratch))
        except OSError as error:
            raise not_run(name, error) from None
        except SpecdriftError:
            self._scratch.cleanup()
            raise

    @asynccontextmanager
    async def begin(self, prompt: Prompt) -> AsyncIterator["AgentConversation"]:
        yield AgentConversation(self, prompt)

    async def ask(self, prompt: BatchPrompt) -> tuple[str, str]:
        return await self.run(prompt.text), self.name

    async def run(self, prompt: str) -> str:
        self.usage = self.usage.plus(Usage(1, estimate_tokens(prompt)))
        argv, folder, env = self._launch
        try:
            done = await process.run(argv, self._agent.escaped(prompt), str(folder), env)
        except OSError as error:
            raise not_run(self._agent.name, error) from None
        if done.status != 0:
            # Codex echoes the prompt, where the code may speak of logins too.
            lines = f"{done.stdout}\n{done.stderr}".splitlines()
            self._agent.require_login("\n".join(line for line in lines if line not in prompt))
        return self._agent.unescaped(without_echo(output_of(done), prompt))

    async def close(self) -> None:
        self._scratch.cleanup()


class AgentConversation:
    def __init__(self, backend: AgentBackend, prompt: Prompt) -> None:
        self.model = backend.name
        self.lookups = prompt.lookups
        self._backend = backend
        self._text = prompts.for_agent(prompt.statement, prompt.opening)

    async def attempt(self, reminder: str | None) -> Conclusion:
        text = f"{self._text}\n{reminder}" if reminder else self._text
        return read_conclusion(await self._backend.run(text))
