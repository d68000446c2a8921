"""What plug-in experts keep."""

from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from tasktalk.storage.tables.columns import belongs_to


class MemoryRow(SQLModel, table=True):
    __tablename__ = "memories"

    user_id: str = belongs_to("users.id", primary_key=True)
    expert: str = Field(primary_key=True)
    kept: dict[str, Any] = Field(sa_type=JSON)
