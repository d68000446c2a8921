"""Statements for very many rows. SQLAlchemy spends longer on each than the database does."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Integer, literal_column
from sqlalchemy.orm import Mapped
from sqlmodel import Session, SQLModel

T = TypeVar("T")

MAX_PARAMETERS = 1_000
SQLITE_CACHE_KIB = 64_000
"""With the usual 2 MB, the same pages of an index are written out again and again."""


def is_among(column: Mapped[Any], ids: Iterable[int]) -> ColumnElement[bool]:
    """Very many ids are written into the statement, which takes only so many parameters."""
    ids = list(ids)
    if len(ids) <= MAX_PARAMETERS:
        return column.in_(ids)
    listed = literal_column(f"({','.join(f'{key:d}' for key in ids)})", Integer)
    return column.op("IN", is_comparison=True)(listed).self_group()


def chunks(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """As many at a time as one statement may take."""
    return (values[at : at + MAX_PARAMETERS] for at in range(0, len(values), MAX_PARAMETERS))


def insert_all(
    session: Session, table: type[SQLModel], names: Sequence[str], rows: list[tuple[Any, ...]]
) -> None:
    """No default is filled in, and JSON must be text already."""
    connection = session.connection()
    is_sqlite = connection.dialect.name == "sqlite"
    if is_sqlite and len(rows) > 1_000:
        connection.exec_driver_sql(f"PRAGMA cache_size=-{SQLITE_CACHE_KIB}")
    columns = ", ".join(f'"{name}"' for name in names)
    marks = ", ".join(["?" if is_sqlite else "%s"] * len(names))
    statement = f"INSERT INTO {table.__tablename__} ({columns}) VALUES ({marks})"
    connection.exec_driver_sql(statement, rows)
