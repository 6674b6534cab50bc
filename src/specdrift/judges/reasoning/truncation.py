"""Noticing that a server cut a conversation down to its context, as Ollama does without a word."""

import re
from typing import Any

from specdrift.model.problems import SpecdriftError

# Tokenizers split text at about these places first, so each piece takes a token or more.
_LETTER = r"A-Za-z\x80-\U0010ffff"
_PIECE = re.compile(rf"[{_LETTER}]+|[0-9]{{1,3}}|[!-/:-@\[-`{{-~]+(?![{_LETTER}])\n*|\n+")
# Room for a thriftier tokenizer, and for a template that leaves the tools out of the last step.
_SHARE = 0.85
_SPARE_TOKENS = 400


def fewest_tokens(messages: list[dict[str, Any]]) -> int:
    """The model's own messages are not counted, since templates drop their thinking."""
    texts = [message["content"] for message in messages if message["role"] != "assistant"]
    return sum(len(_PIECE.findall(text)) for text in texts)


class TruncationCheck:
    """Holds a server's token counts against one conversation, as it grows."""

    def __init__(self) -> None:
        self._messages = 0  # how many the server last counted
        self._tokens = 0

    def verify(self, messages: list[dict[str, Any]], counted: int | None) -> None:
        if not counted:
            return
        expected = fewest_tokens(messages)
        added = messages[self._messages :]
        # The server's last count is exact, until a user's turn makes it drop earlier thinking.
        if all(message["role"] != "user" for message in added):
            expected = max(expected, self._tokens + fewest_tokens(added))
        if counted < expected * _SHARE - _SPARE_TOKENS:
            raise SpecdriftError(
                "budget",
                f"The reasoner's server read {counted:,} tokens of a conversation of about"
                f" {expected:,} or more, so its verdict would not rest on the code.",
                "Give the model a larger context. For Ollama, start it with"
                " `OLLAMA_CONTEXT_LENGTH=32768 ollama serve`.",
            )
        self._messages, self._tokens = len(messages), counted
