"""What CalDAV clients have stored that lists and tasks have no field for."""

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from tasktalk.storage.tables.columns import Id, belongs_to


class CalendarRow(SQLModel, table=True):
    """One user's view of a list."""

    __tablename__ = "calendars"

    user_id: str = belongs_to("users.id", primary_key=True)
    list_id: int = belongs_to("lists.id", primary_key=True, index=True, sa_type=Id)
    name: str | None = None
    """Its part of the URL, if a client chose that."""
    properties: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    """Such as its colour, by XML tag."""


class CalendarObjectRow(SQLModel, table=True):
    """What a CalDAV client has stored for a task."""

    __tablename__ = "calendar_objects"

    task_id: int = belongs_to("tasks.id", primary_key=True, sa_type=Id)
    name: str = Field(index=True)
    """Its part of the URL."""
    unmodelled: str = ""
    """A VCALENDAR with the properties and components that are given back as they came."""
    start_lead_secs: int | None = None
    """From DTSTART to DUE, so that the start follows the due date."""
    awaited_parent: str | None = Field(default=None, index=True)
    """The UID of a parent that has yet to be sent."""
    last_tick: str | None = None
    """The COMPLETED that last moved its repeat on."""
    client: str = ""
    """The program that wrote it last."""
    sent_fields: list[str] = Field(default_factory=list, sa_type=JSON)
    """Those that this client gave a value."""
    sent_to: int | None = Field(default=None, sa_type=Id)
    """The list that this client put it on."""
