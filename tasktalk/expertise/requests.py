"""The arguments of the built-in experts that hand work to each other."""

from typing import ClassVar, Literal, Self

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from tasktalk.expertise.base import Request, Words
from tasktalk.protocol import Json
from tasktalk.services.tasks.models import Aisle, Priority
from tasktalk.sessions.state import ExpertCall

CHANGES = {
    "when": "rescheduled",
    "until": "rescheduled",
    "lead": "lead_set",
    "priority": "prioritised",
    "notes": "noted",
    "new_title": "renamed",
    "amount": "renamed",
    "to_list": "moved",
    "person": "assigned",
    "rota": "rota_set",
    "parent": "made_steps",
    "labels": "labelled",
    "aisle": "aisle_set",
}
"""The fields of a task request that an update applies, and the outcome of each."""


class BuiltInRequest(Request):
    """A field marked `SkipJsonSchema` is hidden from models, and set only by our own code."""

    expert: ClassVar[str]

    @classmethod
    def of(cls, call: ExpertCall | None) -> Self | None:
        """The call's arguments, if it is to this expert."""
        return cls.model_validate(call.args) if call and call.expert == cls.expert else None

    def call(
        self, *, unsure: bool = False, chosen: dict[str, list[int]] | None = None
    ) -> ExpertCall:
        args = self.model_dump(mode="json", exclude_defaults=True)
        return ExpertCall(expert=self.expert, args=args, unsure=unsure, chosen=chosen or {})


class TaskRequest(BuiltInRequest):
    expert = "task"
    action: Literal[
        "add",
        "offer",
        "read",
        "count",
        "progress",
        "complete",
        "reopen",
        "update",
        "move",
        "delete",
        "snooze",
        "skip",
        "pause",
        "history",
        "timer",
        "time_left",
    ] = Field(
        description="offer: a bare phrase that may or may not be a task; snooze: ring again later; "
        "reopen: also restores a deleted task or list; skip: one occurrence of a repeat; "
        "pause: a repeat, until `when`; history: who did what, and when; "
        "timer: set one for `when`; time_left: on timers"
    )
    titles: list[Words] = Field(
        [], description="New tasks, one each, without the date; a timer's name"
    )
    targets: list[Words] = Field(
        [], description="Existing tasks as said: 'dentist', 'it', 'the second one', 'all'"
    )
    list_name: Words = Field("", description="The list to add to or look in")
    to_list: Words = Field("", description="The list to move to")
    when: Words = Field("", description="The new date, time, repeat or shift, as said")
    due: Words = Field(
        "", description="A date that picks existing tasks, or the occurrence to skip: 'overdue'"
    )
    anchor: Words = Field("", description="The task that `when` or `due` counts from: 'the party'")
    lead: Words = Field("", description="How long ahead to remind: 'an hour before'")
    priority: Priority | None = None
    notes: Words = ""
    new_title: Words = ""
    keep: list[Words] = Field([], description="Tasks to leave out")
    state: Literal["done"] | None = Field(None, description="Only finished tasks")
    person: Words = Field("", description="Whom to give it to, or whose to read: 'Sam', 'me'")
    rota: list[Words] = Field([], description="Those who take turns, in order")
    parent: Words = Field("", description="The task that these are steps of")
    labels: list[Words] = Field([], description="To put on, to read by, or with unset to take off")
    amount: Words = Field("", description="An item's new amount: 'three', '2 more'")
    aisle: Aisle | None = Field(None, description="Only if they say where an item is found")
    until: Words = Field("", description="The last day of an existing repeat")
    verb: Words = Field("", description="What they say that they did: 'took', 'paid'")
    unset: (
        Literal["due", "time", "repeat", "priority", "notes", "lead", "person", "labels", "parent"]
        | None
    ) = None
    another: bool = Field(
        False, description="Add it even if it is there already, or tick a repeat once more"
    )
    lacking: SkipJsonSchema[Literal["when", "new_title", "notes", "to_list"]] = "when"
    """What to ask for, if an update names no new value."""
    may_be_new: SkipJsonSchema[bool] = False
    """An update that no word asked for, so it adds the task if there is none."""
    seen: SkipJsonSchema[list[int]] = []
    """The tasks on earlier pages of a read."""
    after: SkipJsonSchema[str] = ""
    """Where the last page of an agenda ended."""
    sentence: SkipJsonSchema[Words] = ""
    """All that was said, where the title leaves some of it out. It becomes a new task's note."""
    spared: SkipJsonSchema[list[int]] = []
    """Tasks that an answer said to keep, which must not go along with their parents."""
    is_reset: SkipJsonSchema[bool] = False
    """What it reopens was really done, and stays in the history."""
    asked_about: SkipJsonSchema[list[int | str]] = []
    """The ids of the lists and people that a question about sharing named."""

    @property
    def changes_something(self) -> bool:
        return bool(self.changes) or self.unset is not None

    @property
    def changes(self) -> dict[str, str]:
        """The words for each new value of an update."""
        given = self.model_dump(include=set(CHANGES), exclude_defaults=True)
        said = {name: given[name] for name in CHANGES if name in given}
        if self.unset == "labels":
            said.pop("labels", None)
        return {
            name: ", ".join(one) if isinstance(one, list) else one for name, one in said.items()
        }


class ListRequest(BuiltInRequest):
    expert = "list"
    action: Literal["create", "read", "rename", "clear", "delete", "copy", "reset", "add_to"] = (
        Field(
            description="read: which lists there are (to read one, use task); reset: untick all; "
            "add_to: put all of this list's items on `to_list` too"
        )
    )
    list_name: Words = ""
    new_name: Words = Field("", description="For rename and copy")
    to_list: Words = ""
    keep: list[Words] = Field([], description="Tasks to leave when clearing")
    asked_about: SkipJsonSchema[list[int]] = []
    """Of a list too long for a question to name: its size, and the sum of its tasks' versions."""


class SharingRequest(BuiltInRequest):
    expert = "sharing"
    action: Literal["share", "unshare", "leave"]
    list_name: Words = ""
    person: Words = Field("", description="Names as said, with commas between")
    asked_about: SkipJsonSchema[list[int | str]] = []
    """The ids of the list and the people that the question named."""


class ChatRequest(BuiltInRequest):
    expert = "chat"
    action: Literal[
        "greet",
        "thanks",
        "bye",
        "help",
        "invite",
        "transfer",
        "off_topic",
        "unsupported",
        "negated",
        "unclear",
        "more",
        "again",
        "stop",
    ] = Field(
        description="invite: a new user; transfer: import or export; "
        "unsupported: about tasks, but no tool can do it; "
        "negated: told not to do something; more: go on; again: repeat the reply"
    )
    notice: SkipJsonSchema[Literal["failed", "too_slow", "too_many_requests"] | None] = None
    """What the Router has to tell, in place of the action."""
    words: SkipJsonSchema[list[str]] = []


class Repair(BaseModel):
    """What a correction comes to, where it has to take something back or answer a question."""

    calls: list[ExpertCall]
    question_id: str | None = None
    """The question that the calls replace."""
    change_id: int | None = None
    """What the corrected request wrote."""
    takes_back: list[int] | Literal["all"] = []
    """The tasks in which that change is reversed first."""
    keeps_request: bool = False
    """The calls only mend its tasks, so a further correction is still about that request."""
    vacated_list_id: int | None = None
    """Removed if that change made it, and the calls leave it empty."""


class ConfirmationRequest(BuiltInRequest):
    expert = "confirmation"
    action: Literal["yes", "no", "answer", "correct", "also", "undo", "ask_first", "dont_ask"] = (
        Field(
            description="answer: to a which or what question; correct: 'no, I meant X'; "
            "also: 'and X too'; ask_first, dont_ask: the question before single deletes"
        )
    )
    words: list[Words] = Field([], description="The things, titles or names that were said")
    wrong: list[Words] = Field([], description="What the person takes back")
    keep: list[Words] = Field([], description="'Yes, but keep X'")
    when: Words = ""
    list_name: Words = ""
    priority: Priority | None = None
    person: Words = Field("", description="Whom the words are for")
    repair: SkipJsonSchema[Repair | None] = None

    def details(self) -> Json:
        """Those that were given, as arguments for another expert."""
        return self.model_dump(
            include={"when", "list_name", "priority", "person"}, exclude_defaults=True
        )
