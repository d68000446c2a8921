"""Kinds of column that several tables use."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Index, Integer, column, true
from sqlmodel import Field

from tasktalk import clock

# SQLite numbers rows by itself only in a column declared INTEGER.
Id: Any = BigInteger().with_variant(Integer(), "sqlite")
NULLABLE_JSON: Any = JSON(none_as_null=True)
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


def serial() -> Any:
    return Field(default=None, primary_key=True, sa_type=Id)


def last_update() -> Any:
    """Set by every UPDATE, so that no way of deleting can forget to say when. Undo ignores it."""
    return Field(default=None, exclude=True, sa_column_kwargs={"onupdate": clock.now})


def index_of_deleted(table: str) -> Index:
    return Index(
        f"ix_{table}_deleted",
        "updated_at",
        sqlite_where=column("deleted") == true(),
        postgresql_where=column("deleted"),  # a drafted migration would write true as 1
    )


def index_where_set(table: str, name: str) -> Index:
    is_set = column(name).is_not(None)
    return Index(f"ix_{table}_{name}", name, sqlite_where=is_set, postgresql_where=is_set)


def belongs_to(target: str, **options: Any) -> Any:
    return Field(foreign_key=target, ondelete="CASCADE", **options)
