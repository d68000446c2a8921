"""Work that goes on after a turn."""

from typing import Any

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from tasktalk import clock
from tasktalk.storage.tables.columns import belongs_to


class JobRow(SQLModel, table=True):
    __tablename__ = "jobs"
    __table_args__ = (
        Index("ix_jobs_by_time", "kind", "run_at"),
        Index("ix_jobs_by_user", "user_id", "kind", "created_at"),
    )

    token: str = Field(primary_key=True)
    user_id: str = belongs_to("users.id")
    kind: str
    subject: str | None = Field(default=None, index=True)
    """What it is about, such as a task, so that it can be found and cancelled."""
    payload: dict[str, Any] = Field(sa_type=JSON)
    state: str = "pending"
    priority: int = 0
    run_at: float | None
    """When it is due; while it runs, when its lease ends; once it has ended, null."""
    expires_at: float
    attempts: int = 0
    """Only the worker that holds the latest attempt may record an outcome."""
    result: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    created_at: float = Field(default_factory=clock.now)
    ended_at: float | None = Field(default=None, index=True)
