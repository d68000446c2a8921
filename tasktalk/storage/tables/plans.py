"""Plans that a language model has drafted."""

from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from tasktalk.storage.tables.columns import belongs_to


class PlanRow(SQLModel, table=True):
    __tablename__ = "plans"

    token: str = Field(primary_key=True)
    """Of the job that drafted it."""
    user_id: str = belongs_to("users.id")
    draft: dict[str, Any] = Field(sa_type=JSON)
    waiting: bool = True
    """Neither applied nor dropped."""
    changed_in: str = ""
    """The conversation that last amended, applied or dropped it."""
    created_at: float
