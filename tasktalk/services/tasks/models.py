"""Tasks and lists as clients see them, and the limits on what they may hold."""

import re
from datetime import date, datetime, tzinfo
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints

from tasktalk.errors import BadValue
from tasktalk.services.dates import Due

MAX_TITLE_CHARS = 4_000
MAX_NOTES_CHARS = 50_000
MAX_LIST_NAME_CHARS = 200
MAX_ID_CHARS = 128
MAX_TASKS = 100_000
MAX_LISTS = 1_000
MAX_LABELS = 20
MAX_LABEL_CHARS = 60
MAX_ROTA = 50
MAX_LEAD_MINUTES = 366 * 24 * 60
YEARS = range(2000, 2101)


def storable(text: str) -> str:
    if re.search("[\x00\ud800-\udfff]", text):
        raise BadValue("error.has_nul_or_surrogate")
    return text


def known_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise BadValue("error.bad_time_zone") from None


def _iso_due(text: str) -> str:
    try:
        due = parse_due(text)
    except ValueError:
        raise BadValue("error.bad_date") from None
    if not 1900 <= due.year <= 2999:
        raise BadValue("error.due_year_out_of_range")
    return text


def _within_years(moment: datetime) -> datetime:
    if moment.year not in YEARS:
        raise BadValue("error.year_out_of_range", years=YEARS[0], other_years=YEARS[-1])
    return moment


def without_doubles(labels: list[str]) -> list[str]:
    """Labels match without case, and the first spelling stays."""
    spellings: dict[str, str] = {}
    for label in labels:
        spellings.setdefault(label.casefold(), label)
    return list(spellings.values())


def parse_due(text: str, zone: tzinfo | None = None) -> Due:
    """An instant is given in `zone`, and is taken to be there if it has no offset."""
    if len(text) <= len("2027-03-05"):
        return date.fromisoformat(text)
    moment = datetime.fromisoformat(text)
    if zone is None:
        return moment
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


Storable = AfterValidator(storable)
Trimmed = StringConstraints(strip_whitespace=True, min_length=1)
Title = Annotated[str, Trimmed, Field(max_length=MAX_TITLE_CHARS), Storable]
Notes = Annotated[str, Field(max_length=MAX_NOTES_CHARS), Storable]
ListName = Annotated[str, Trimmed, Field(max_length=MAX_LIST_NAME_CHARS), Storable]
ZoneName = Annotated[
    str, Field(max_length=64, examples=["Asia/Karachi"]), AfterValidator(known_zone)
]
DueText = Annotated[str, Field(max_length=64, examples=["2027-03-05"]), AfterValidator(_iso_due)]
SentAt = Annotated[AwareDatetime, AfterValidator(_within_years)]
Rule = Annotated[str, Field(max_length=500), Storable]
Phrase = Annotated[str, Trimmed, Field(max_length=300), Storable]
Identifier = Annotated[str, Field(min_length=1, max_length=MAX_ID_CHARS), Storable]
LeadMinutes = Annotated[int, Field(strict=True, ge=0, le=MAX_LEAD_MINUTES)]
Priority = Literal["high", "medium", "low"]
Label = Annotated[str, Trimmed, Field(max_length=MAX_LABEL_CHARS), Storable]
Labels = Annotated[list[Label], Field(max_length=MAX_LABELS), AfterValidator(without_doubles)]
Rota = Annotated[list[Identifier], Field(max_length=MAX_ROTA)]
Names = list[str]
RowId = Annotated[int, Field(ge=0, lt=10**18)]
RepeatFrom = Literal["due", "done"]
ListKind = Literal["tasks", "shopping"]
Aisle = Literal[
    "produce", "bakery", "dairy", "meat", "frozen", "pantry", "snacks", "drinks", "household",
    "personal", "baby", "pet", "other",
]  # fmt: skip
"""In the order that a shopping list is read."""


class Details(BaseModel):
    """A task's fields that are stored just as they are given.

    The API, MCP, plug-ins, import and export all take them from here. An empty one is null.
    """

    notes: Notes | None = None
    priority: Priority | None = None
    lead_minutes: LeadMinutes | None = Field(None, description="Ring this long before it is due")
    labels: Labels | None = None
    repeat_from: RepeatFrom | None = Field(
        None, description="done: the next occurrence counts from the day it was completed"
    )


DETAILS = tuple(Details.model_fields)


def details_of(task: object) -> dict[str, Any]:
    """From anything that has them as attributes."""
    return {name: getattr(task, name) or None for name in DETAILS}


class Links(BaseModel):
    """A task's fields that are checked against its list."""

    assignee: Identifier | None = Field(None, description="The id of a member of its list")
    rota: Rota | None = Field(None, description="Ids of the members who take turns at a repeat")
    parent_id: RowId | None = Field(None, description="The task that this is a step of")
    aisle: Aisle | None = Field(None, description="On a shopping list. It is remembered.")


class TaskFields(Details, Links):
    """What may be set on a task. Only the fields that were given count."""

    title: Title = ""
    done: bool = False
    repeat: Rule | None = None
    due: DueText | None = None


class Task(Details):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    id: int
    uid: str = ""
    version: int
    title: str
    list: str
    list_id: int
    done: bool
    repeat: str | None
    repeat_from: RepeatFrom = "due"
    due: str | None
    added_by: str
    labels: Names = []
    assignee: str | None = None
    rota: Names = []
    parent_id: int | None = None
    position: float = Field(0, description="Sort by this for the manual order")
    amount: int | float | None = None
    aisle: Aisle | None = None


class TaskList(BaseModel):
    id: int
    name: str
    kind: ListKind = "tasks"


class Member(BaseModel):
    id: str
    name: str


class ListDetails(TaskList):
    is_default: bool
    owner: str
    members: list[Member]
