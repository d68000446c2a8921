"""Lists, their members and tasks, and the journal of changes to them."""

import secrets
from typing import Any

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from tasktalk import clock
from tasktalk.storage.tables.columns import (
    NEVER_REUSE_IDS,
    NULLABLE_JSON,
    Id,
    belongs_to,
    index_of_deleted,
    index_where_set,
    last_update,
    serial,
)

_FILTERED = ("due", "priority", "done_at")


def new_uid() -> str:
    return secrets.token_hex(16)


class ListRow(SQLModel, table=True):
    """Deleting a list hides its tasks and leaves their rows alone, so it is quick at any size."""

    __tablename__ = "lists"
    __table_args__ = (index_of_deleted("lists"), NEVER_REUSE_IDS)

    id: int = serial()
    owner_id: str = belongs_to("users.id", index=True)
    name: str
    kind: str = "tasks"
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
        index_where_set("tasks", "parent_id"),
        index_where_set("tasks", "position"),
        index_of_deleted("tasks"),
        NEVER_REUSE_IDS,
    )

    id: int = serial()
    list_id: int = belongs_to("lists.id", sa_type=Id)
    uid: str = Field(default_factory=new_uid, index=True)
    version: int = 1
    parent_id: int | None = Field(default=None, sa_type=Id)
    position: float | None = Field(default=None, exclude=True)
    """Its place in manual order. Null stands for its id. Undo of other changes ignores it."""
    title: str
    title_hash: str
    """Of the title without case, punctuation or articles. A whole title is too long to index."""
    stems: str
    notes: str | None = None
    priority: str | None = None
    labels: list[str] | None = Field(default=None, sa_type=NULLABLE_JSON)
    assignee: str | None = None
    rota: list[str] | None = Field(default=None, sa_type=NULLABLE_JSON)
    due: str | None = None
    """ISO 8601: a day, or an instant with its offset."""
    due_epoch: float | None = None
    repeat: str | None = None
    repeat_anchor: str | None = None
    """The series' first due, which moving one occurrence leaves alone."""
    repeat_from: str | None = None
    exdates: list[str] | None = Field(default=None, sa_type=NULLABLE_JSON)
    """Occurrences that a calendar has left out: days, or instants if it has several a day."""
    is_timer: bool | None = None
    lead_minutes: int | None = None
    snoozed_until: float | None = None
    rings_for: str | None = None
    """Who set its time, or assigned it."""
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


class HistoryRow(SQLModel, table=True):
    """That a task was completed or skipped. It is seen, moved and erased with its task."""

    __tablename__ = "history"
    __table_args__ = (Index("ix_history_by_task", "task_id", "at"), NEVER_REUSE_IDS)

    id: int = serial()
    task_id: int = belongs_to("tasks.id", sa_type=Id)
    done_by: str
    what: str
    at: float = Field(index=True)
    due: str | None = None
    """The task's at that time."""
    deleted: bool = False
    """Taken back by an undo, or by reopening the task."""


class AisleRow(SQLModel, table=True):
    """Where an item of a shopping list is found, if a member has said or a model has guessed."""

    __tablename__ = "aisles"

    list_id: int = belongs_to("lists.id", primary_key=True, sa_type=Id)
    item: str = Field(primary_key=True)
    """A hash of the title without its amount."""
    chosen: str | None = None
    guessed: str | None = None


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
