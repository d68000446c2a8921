"""What a conversation remembers between turns."""

import secrets
from datetime import date, datetime

from pydantic import BaseModel, Field

from tasktalk import clock
from tasktalk.protocol import Awaiting, Json, Language

QUESTION_LIFE_SECS = 10 * 60


class ExpertCall(BaseModel):
    """A request to an expert, with what questions have settled about it so far."""

    expert: str
    args: Json
    unsure: bool = False
    """The brain doubts its reading, so a write must be asked about."""
    chosen: dict[str, list[int]] = {}
    """Task ids, by the words that were unclear."""
    named: dict[int, int] | None = None
    """The tasks that a confirmation named: version by id."""
    prompts: list[Json] = []
    """A plug-in's confirmations so far. Each but the last has had its yes."""
    approved: bool = False
    said_at: datetime | None = None
    """What the dates in `args` count from, if not from this turn."""

    def amended(self, **args: object) -> "ExpertCall":
        """A new request: nothing that was settled about the old one carries over."""
        return ExpertCall(expert=self.expert, args=self.args | args)

    def with_args(self, **args: object) -> "ExpertCall":
        return self.model_copy(update={"args": self.args | args})


class Question(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    kind: Awaiting
    calls: list[ExpertCall]
    """Replayed with the answer. Only a confirmation holds more than one."""
    slot: str = ""
    """For a detail, the missing argument; for a choice, the words that were unclear."""
    options: list[int] = []
    later: list[ExpertCall] = []
    """Calls of the same turn that have questions of their own, asked after this one."""
    times_asked: int = 1
    said_at: datetime
    heard: bool = True
    """False if it was cut short or news came after it. A yes then only has it asked again."""
    expires_at: float = Field(default_factory=lambda: clock.now() + QUESTION_LIFE_SECS)


class Focus(BaseModel):
    """What is being talked about."""

    list_id: int | None = None
    task_ids: list[int] = []
    """What "it" and "those" mean."""
    shown_ids: list[int] = []
    """What "the second one" counts in."""
    unmatched: list[str] = []
    """What was last looked for and not found, so that "add it" has a meaning."""
    day: date | None = None
    """The one that the last request asked about, which "that day" means."""
    last_call: ExpertCall | None = None
    change_id: int | None = None
    """What `last_call` wrote, for a correction to take back."""
    next_page: ExpertCall | None = None


class State(BaseModel):
    language: Language = "en"
    focus: Focus = Field(default_factory=Focus)
    question: Question | None = None
    change_id: int | None = None
    """What the last turn wrote."""
    undone_ids: list[int] = []
    """The changes that it undid."""
    results: list[Json] = []
    """The last turn's, to be said again."""

    @property
    def open_question(self) -> Question | None:
        is_open = self.question and self.question.expires_at > clock.now()
        return self.question if is_open else None

    @property
    def question_id(self) -> str | None:
        return question.id if (question := self.open_question) else None

    @property
    def awaiting(self) -> Awaiting | None:
        return question.kind if (question := self.open_question) else None
