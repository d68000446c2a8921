"""Kinds of column that several tables use."""

from typing import Any

from sqlalchemy import BigInteger, Integer
from sqlmodel import Field

# SQLite numbers rows by itself only in a column declared INTEGER.
Id: Any = BigInteger().with_variant(Integer(), "sqlite")
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


def serial() -> Any:
    return Field(default=None, primary_key=True, sa_type=Id)


def belongs_to(column: str, **options: Any) -> Any:
    return Field(foreign_key=column, ondelete="CASCADE", **options)
