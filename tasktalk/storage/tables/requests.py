"""What is remembered of requests, to limit them and to answer repeats."""

from typing import Any

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from tasktalk import clock
from tasktalk.storage.tables.columns import belongs_to, serial


class ReceiptRow(SQLModel, table=True):
    """The first answer to a `request_id`."""

    __tablename__ = "receipts"

    user_id: str = belongs_to("users.id", primary_key=True)
    request_id: str = Field(primary_key=True)
    fingerprint: str
    answer: dict[str, Any] = Field(sa_type=JSON)
    created_at: float = Field(default_factory=clock.now, index=True)


class UsageRow(SQLModel, table=True):
    """One turn or direct write of the last minute, for rate limits that hold across workers."""

    __tablename__ = "usage"
    __table_args__ = (Index("ix_usage_by_user", "user_id", "kind", "at"),)

    id: int = serial()
    user_id: str = belongs_to("users.id")
    kind: str
    at: float


class SeatRow(SQLModel, table=True):
    """An open call, for as long as its worker renews it."""

    __tablename__ = "seats"

    id: str = Field(primary_key=True)
    user_id: str = belongs_to("users.id", index=True)
    expires_at: float
