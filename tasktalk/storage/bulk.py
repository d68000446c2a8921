"""Inserts very many rows. SQLAlchemy spends longer on each one than the database does."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

from sqlmodel import Session, SQLModel

SQLITE_CACHE_KIB = 32_000
"""With the usual 2 MB, the same pages of an index are written out again and again."""


def insert_all(session: Session, table: type[SQLModel], rows: Sequence[Mapping[str, Any]]) -> None:
    """The rows have the same columns. No default is filled in, and JSON must be text already."""
    connection, names = session.connection(), list(rows[0])
    is_sqlite = connection.dialect.name == "sqlite"
    if is_sqlite and len(rows) > 1_000:
        connection.exec_driver_sql(f"PRAGMA cache_size=-{SQLITE_CACHE_KIB}")
    columns = ", ".join(f'"{name}"' for name in names)
    marks = ", ".join(["?" if is_sqlite else "%s"] * len(names))
    statement = f"INSERT INTO {table.__tablename__} ({columns}) VALUES ({marks})"
    connection.exec_driver_sql(statement, list(map(itemgetter(*names), rows)))
