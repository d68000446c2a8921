"""What every channel speaks: an Utterance goes in, a Reply (or a stream of events) comes out."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol

from pydantic import BaseModel, Field

from tasktalk.errors import Refusal
from tasktalk.languages import Language as Language

Json = dict[str, Any]
Awaiting = Literal["confirmation", "choice", "detail"]
Style = Literal["text", "voice"]

MAX_MESSAGE_CHARS = 4_000


@dataclass(frozen=True, kw_only=True)
class Utterance:
    """One thing that a person said or typed."""

    user_id: str
    text: str = ""
    wav: bytes | None = None
    """The speech itself, for a brain that hears. `text` then serves only if that brain fails."""
    style: Style = "text"
    conversation_id: str | None = None
    timezone: str | None = None
    sent_at: datetime | None = None
    request_id: str | None = None
    question_id: str | None = None
    """For a button: the question that it answers. It is refused unless that one is still open."""
    amends: bool = False
    """It is the conversation's last message again, with more words: that turn is taken back."""
    doubtful: bool = False
    """The words may be misheard: the person is asked to repeat them and nothing is written."""
    unclear: tuple[str, ...] = ()
    """Words that were poorly heard. The person is asked before one goes into a new title."""
    guessed: tuple[str, ...] = ()
    """Those so unclear that even a product's name is asked about."""
    provisional: bool = False
    """Use only the embedded brain, and make no cloud call: the speaker may not have finished."""
    waits: bool = False
    """The channel will wait for an agent's answer with `see_through`, so it is not sent as news."""
    explain: bool = False


class Stage(BaseModel):
    """One step of a turn, with the reason for its outcome."""

    name: Literal["understood", "resolved", "checked", "applied"]
    reason: str
    value: Json = {}
    ms: float = 0


class Trace(BaseModel):
    brain: str
    model_calls: int
    stages: list[Stage]


class Reply(BaseModel):
    conversation_id: str
    reply: str
    language: Language
    awaiting: Awaiting | None = None
    question_id: str | None = Field(default=None, exclude_if=lambda key: key is None)
    """Tells the question that it asks from every other."""
    results: list[Json] = []
    wrote: bool = False
    """Whether the turn changed any task or list."""
    news_id: int | None = Field(default=None, exclude_if=lambda number: number is None)
    """Set if it came unasked. The same news has the same id in a page and in a call."""
    open_exchange_id: int | None = Field(default=None, exclude=True)
    """Where in the history it is, if `see_through` has yet to complete it."""
    trace: Trace | None = Field(default=None, exclude_if=lambda trace: trace is None)


@dataclass(frozen=True)
class Event:
    """One part of a streamed answer."""

    name: Literal["status", "result", "delta", "done", "error"]
    data: Json


class Draft(Protocol):
    """A turn that is understood but not acted on. Until `commit` it has written nothing."""

    @property
    def transcript(self) -> str:
        """The utterance's text, or what a brain that hears made of its audio."""

    @property
    def gist(self) -> Literal["whole", "partial", "stop", "other"]:
        """A request or answer that lacks nothing; one that lacks a part; "be quiet"; the rest."""

    @property
    def additions(self) -> list[str]:
        """The titles of the tasks that it would add."""

    async def commit(self) -> Reply:
        """Acts. Once this is called the turn completes, even if the caller is cancelled."""

    def discard(self) -> None: ...


@dataclass(frozen=True)
class Cues:
    """Hints for a speech recogniser about the next turn."""

    phrases: list[str]
    """The user's list names, then the titles that they are most likely to say."""
    awaiting: Awaiting | None


class Assistant(Protocol):
    """The Router as a channel sees it. A refusal is a `tasktalk.errors.Refusal`."""

    async def respond(self, utterance: Utterance) -> Reply:
        """Understands and acts."""

    def see_through(self, utterance: Utterance, reply: Reply) -> AsyncGenerator[Reply, None]:
        """The reply as an agent's answer grows in it. Each begins with the one before."""

    async def admit(self, utterance: Utterance) -> None:
        """Raises the refusal that `respond` would begin with, such as for the rate limit."""

    async def word_refusal(
        self, refusal: Refusal, said: Utterance, otherwise: Language = "en"
    ) -> str:
        """In the language of what was said, else of its conversation, else in `otherwise`."""

    async def understand(self, utterance: Utterance) -> Draft:
        """Only reads, so it may be begun early and cancelled."""

    async def open_conversation(
        self, user_id: str, conversation_id: str | None, timezone: str | None
    ) -> str:
        """Starts a conversation, or checks that the given one is the user's."""

    async def cues(self, user_id: str, conversation_id: str) -> Cues: ...

    async def cut_short(self, user_id: str, conversation_id: str, heard_chars: int) -> None:
        """Records that only the start of the conversation's last reply was heard."""

    def news(self, user_id: str, style: Style) -> AsyncGenerator[Reply, None]:
        """Reminders and finished jobs: those that nobody has been told, then each as it comes."""
