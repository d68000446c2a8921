"""The schema. Moments are Unix times, so that both databases store and compare them alike."""

import time
from typing import Any

from sqlalchemy import JSON, BigInteger, Index, Integer
from sqlmodel import Field, SQLModel

# SQLite numbers rows by itself only in a column declared INTEGER.
Id: Any = BigInteger().with_variant(Integer(), "sqlite")
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


def serial() -> Any:
    return Field(default=None, primary_key=True, sa_type=Id)


def belongs_to(column: str, **options: Any) -> Any:
    return Field(foreign_key=column, ondelete="CASCADE", **options)


class UserRow(SQLModel, table=True):
    __tablename__ = "users"

    id: str = Field(primary_key=True)
    timezone: str | None = None
    confirm_deletes: bool = True
    tokens_revoked_at: float | None = None
    created_at: float = Field(default_factory=time.time)


class ListRow(SQLModel, table=True):
    __tablename__ = "lists"
    __table_args__ = (NEVER_REUSE_IDS,)

    id: int = serial()
    owner_id: str = belongs_to("users.id", index=True)
    name: str
    is_default: bool = False
    deleted: bool = False


class MemberRow(SQLModel, table=True):
    __tablename__ = "members"

    user_id: str = belongs_to("users.id", primary_key=True)
    list_id: int = belongs_to("lists.id", primary_key=True, index=True, sa_type=Id)


class TaskRow(SQLModel, table=True):
    """A deleted task keeps its row, so that undo is only ever a change of fields."""

    __tablename__ = "tasks"
    __table_args__ = (
        Index("ix_tasks_by_due", "list_id", "deleted", "done", "due_epoch"),
        Index("ix_tasks_by_title", "list_id", "title_hash"),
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
    timezone: str
    done: bool = False
    done_at: float | None = None
    deleted: bool = False
    added_by: str


class ChangeRow(SQLModel, table=True):
    """All that one turn or direct edit wrote: the unit of undo."""

    __tablename__ = "changes"
    __table_args__ = (Index("ix_changes_by_user", "user_id", "undone", "id"), NEVER_REUSE_IDS)

    id: int = serial()
    user_id: str = belongs_to("users.id")
    entries: list[dict[str, Any]] = Field(sa_type=JSON)
    undone: bool = False
    created_at: float = Field(default_factory=time.time)


class ConversationRow(SQLModel, table=True):
    __tablename__ = "conversations"

    id: str = Field(primary_key=True)
    user_id: str = belongs_to("users.id", index=True)
    state: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    previous_state: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    """As it was before the last turn, which an amended utterance takes back."""
    updated_at: float = Field(default_factory=time.time)


class ExchangeRow(SQLModel, table=True):
    """A message and its reply."""

    __tablename__ = "exchanges"
    __table_args__ = (Index("ix_exchanges_by_conversation", "conversation_id", "id"),)

    id: int = serial()
    conversation_id: str = belongs_to("conversations.id")
    message: str
    reply: str
    heard_chars: int | None = None
    """How much of a spoken reply was heard before it was interrupted."""
    created_at: float = Field(default_factory=time.time)


class ReceiptRow(SQLModel, table=True):
    """The first answer to a `request_id`."""

    __tablename__ = "receipts"

    user_id: str = belongs_to("users.id", primary_key=True)
    request_id: str = Field(primary_key=True)
    fingerprint: str
    answer: dict[str, Any] = Field(sa_type=JSON)
    created_at: float = Field(default_factory=time.time)


class UsageRow(SQLModel, table=True):
    """One turn or direct write of the last minute, for rate limits that hold across workers."""

    __tablename__ = "usage"
    __table_args__ = (Index("ix_usage_by_user", "user_id", "kind", "at"),)

    id: int = serial()
    user_id: str = belongs_to("users.id")
    kind: str
    at: float


class SignInCodeRow(SQLModel, table=True):
    __tablename__ = "sign_in_codes"

    code_hash: str = Field(primary_key=True)
    user_id: str = belongs_to("users.id")
    expires_at: float
