"""What a file holds, whatever its format."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from tasktalk.errors import Invalid
from tasktalk.services.dates import Due
from tasktalk.services.tasks.models import Aisle, ListKind, Priority, RepeatFrom

ME = "me"
"""In a file, whoever exports or imports it."""

DateOrder = Literal["dmy", "mdy"]


class AmbiguousDates(Invalid):
    """The file has a date such as 03/04, and nothing in it says which part is the day."""


@dataclass(slots=True)
class Item:
    """One task. A reader gives only values that fit the limits in `services.tasks.models`."""

    title: str
    list_name: str | None = None
    """None if the file names no list."""
    done: bool = False
    done_at: datetime | None = None
    notes: str | None = None
    priority: Priority | None = None
    due: Due | None = None
    repeat: str | None = None
    """A well-formed RRULE value, and only with a `due`. Its series may have ended."""
    repeat_anchor: Due | None = None
    exdates: list[str] | None = None
    """As `TaskRow.exdates`."""
    order: float | None = None
    """Its place in its list, if the file does not simply go in order."""
    timezone: str | None = None
    """An IANA name, if the file gives one."""
    lead_minutes: int | None = None
    labels: list[str] | None = None
    repeat_from: RepeatFrom | None = None
    parent: "Item | str | None" = None
    """The task that it is a step of, or that task's `source_id`."""
    assignee: str | None = None
    rota: list[str] | None = None
    """These two hold members' names, or `ME`."""
    aisle: Aisle | None = None
    """Only if a member chose it."""
    uid: str | None = None
    source_id: str | None = None
    """The task's id where it came from. Two files may use one id for different tasks."""
    source_created: str | None = None
    """When it was made there, as the file writes it."""


@dataclass
class Reading:
    format: str
    items: list[Item] = field(default_factory=list)
    lists: list[str] = field(default_factory=list)
    """Every list that the file names, empty ones too."""
    left_out: list[str] = field(default_factory=list)
    """Remarks for the person on what was not brought in as it stood."""
    kinds: dict[str, ListKind] = field(default_factory=dict)
    """Of those lists whose kind the file gives."""
