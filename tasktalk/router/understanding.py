"""What a brain is given, and what it gives back."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from google.adk.models.llm_request import LlmRequest

from tasktalk.protocol import Language, Utterance
from tasktalk.sessions.state import ExpertCall, State


@dataclass(frozen=True)
class Context:
    """A message with its conversation, read once at the start of the turn."""

    said: Utterance
    said_at: datetime
    state: State = field(default_factory=State)
    history: list[tuple[str, str]] = field(default_factory=list)
    """Messages and their replies, oldest first."""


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
    alternatives: list[ExpertCall] = field(default_factory=list)
    """What an off-topic message would mean if it named one of the person's tasks or lists."""
    candidates: list[ExpertCall] = field(default_factory=list)
    """What the message means, whatever `calls` say, if all that one of these names exists."""


class Understander(Protocol):
    async def understand(self, context: Context, request: LlmRequest) -> Understanding:
        """`request` is the same message as ADK would put it to a model, with the tools."""
