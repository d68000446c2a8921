"""What a brain is given, and what it gives back."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from google.adk.models.llm_request import LlmRequest

from tasktalk.protocol import Language, Utterance
from tasktalk.router.account import Account
from tasktalk.sessions.state import ExpertCall, State


@dataclass(frozen=True)
class Context:
    """A message with its conversation, read once at the start of the turn."""

    said: Utterance
    said_at: datetime
    state: State = field(default_factory=State)
    history: list[tuple[str, str]] = field(default_factory=list)
    """Messages and their replies, oldest first."""
    account: Account = field(default_factory=Account)


@dataclass(frozen=True, kw_only=True)
class Understanding:
    calls: list[ExpertCall]
    brain: str = "none"
    reason: str
    language: Language | None = None
    """None where the words don't show it, as with "ok"."""
    sure: bool = True
    model_calls: int = 1
    transcript: str | None = None
    """From a brain that heard the speech itself."""


class Understander(Protocol):
    async def understand(self, context: Context, request: LlmRequest) -> Understanding:
        """`request` is the same message as ADK would put it to a model, with the tools."""
