"""Reads and adds single rows with statements that are built once.

SQLAlchemy spends longer on building a statement, or on flushing one object, than the database
does on running it.
"""

from functools import cache
from typing import Any, TypeVar

from sqlalchemy import Insert, bindparam, insert
from sqlmodel import Session, SQLModel, select
from sqlmodel.sql.expression import SelectOfScalar

from tasktalk.storage.tables import ConversationRow, UserRow

Row = TypeVar("Row", UserRow, ConversationRow)


def get_row(session: Session, table: type[Row], key: str) -> Row | None:
    """As `Session.get`."""
    held: Row | None = session.identity_map.get(session.identity_key(table, key))
    return held or session.scalar(_select(table), {"id": key})


def add_row(session: Session, table: type[SQLModel], **columns: object) -> int:
    """Inserts at once, so the rows that it refers to must have been flushed. Gives its id."""
    key: Any = session.connection().execute(_insert(table), columns).inserted_primary_key
    return int(key[0])


@cache
def _select(table: type[Row]) -> SelectOfScalar[Row]:
    return select(table).where(table.id == bindparam("id"))


@cache
def _insert(table: type[SQLModel]) -> Insert:
    return insert(table)
