"""Each user's feed of events."""

from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from tasktalk import clock
from tasktalk.storage.tables.columns import Id, belongs_to


class FeedRow(SQLModel, table=True):
    """Its lock makes a user's events commit in the order of their numbers."""

    __tablename__ = "feeds"

    user_id: str = belongs_to("users.id", primary_key=True)
    latest: int = Field(default=0, sa_type=Id)
    told: int = Field(default=0, sa_type=Id)
    """News after this number has reached no page or call yet."""


class EventRow(SQLModel, table=True):
    __tablename__ = "events"

    user_id: str = belongs_to("users.id", primary_key=True)
    number: int = Field(primary_key=True, sa_type=Id)
    """Counts each user's events without gaps, so a reader can tell that it has missed some."""
    kind: str
    data: dict[str, Any] = Field(sa_type=JSON)
    created_at: float = Field(default_factory=clock.now, index=True)
