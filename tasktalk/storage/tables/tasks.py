"""Lists, their members and tasks, and the journal of changes to them."""

from typing import Any

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from tasktalk import clock
from tasktalk.storage.tables.columns import (
    NEVER_REUSE_IDS,
    Id,
    belongs_to,
    index_of_deleted,
    last_update,
    serial,
)

_FILTERED = ("due", "priority", "done_at")


class ListRow(SQLModel, table=True):
    """Deleting a list hides its tasks and leaves their rows alone, so it is quick at any size."""

    __tablename__ = "lists"
    __table_args__ = (index_of_deleted("lists"), NEVER_REUSE_IDS)

    id: int = serial()
    owner_id: str = belongs_to("users.id", index=True)
    name: str
    is_default: bool = False
    deleted: bool = False
    merged_into: int | None = Field(default=None, sa_type=Id)
    """Of a list that a merge deleted: where additions to it now go."""
    updated_at: float | None = last_update()


class MemberRow(SQLModel, table=True):
    __tablename__ = "members"

    user_id: str = belongs_to("users.id", primary_key=True)
    list_id: int = belongs_to("lists.id", primary_key=True, index=True, sa_type=Id)


class OfferRow(SQLModel, table=True):
    """A list that was shared with someone who has one of that name. They see none of it yet."""

    __tablename__ = "offers"

    user_id: str = belongs_to("users.id", primary_key=True)
    list_id: int = belongs_to("lists.id", primary_key=True, index=True, sa_type=Id)


class TaskRow(SQLModel, table=True):
    """A deleted task keeps its row, so that undo is only ever a change of fields."""

    __tablename__ = "tasks"
    __table_args__ = (
        # It ends with what reads filter by, so that counting never has to visit the rows.
        Index("ix_tasks_by_due", "list_id", "deleted", "done", "due_epoch", "id", *_FILTERED),
        Index("ix_tasks_by_title", "list_id", "title_hash"),
        index_of_deleted("tasks"),
        NEVER_REUSE_IDS,
    )

    id: int = serial()
    list_id: int = belongs_to("lists.id", sa_type=Id)
    version: int = 1
    title: str
    title_hash: str
    """Of the title without case, punctuation or articles. A whole title is too long to index."""
    stems: str
    notes: str | None = None
    priority: str | None = None
    due: str | None = None
    """ISO 8601: a day, or an instant with its offset."""
    due_epoch: float | None = None
    repeat: str | None = None
    repeat_anchor: str | None = None
    """The series' first due, which moving one occurrence leaves alone."""
    lead_minutes: int | None = None
    snoozed_until: float | None = None
    rings_for: str | None = None
    """Who set its time."""
    timezone: str
    done: bool = False
    done_at: float | None = None
    deleted: bool = False
    updated_at: float | None = last_update()
    added_by: str
    changed_by: str | None = None
    """So that undo can tell another member's change even if it ended where it began."""
    origin: str | None = None
    """Of an imported task, a hash of where it came from, so that it is not imported again."""


class ChangeRow(SQLModel, table=True):
    """All that one turn or direct edit wrote: the unit of undo."""

    __tablename__ = "changes"
    __table_args__ = (Index("ix_changes_by_user", "user_id", "undone", "id"), NEVER_REUSE_IDS)

    id: int = serial()
    user_id: str = belongs_to("users.id")
    entries: list[dict[str, Any]] = Field(sa_type=JSON)
    request_id: str | None = Field(None, index=True)
    undone: bool = False
    created_at: float = Field(default_factory=clock.now, index=True)
