"""Copies every table from one database to another. It names none, so new ones are covered."""

from typing import Any

from sqlalchemy import Column, Connection, func, select, text

from tasktalk.storage.tables import UserRow

ROWS_A_BATCH = 2_000
TABLES = UserRow.metadata.sorted_tables
"""Each comes after those that it refers to."""


def replace_all(source: Connection, target: Connection) -> None:
    """No id that either database has given out is given out again: a page may still hold it."""
    serials = [table.autoincrement_column for table in TABLES]
    last_ids = {
        serial: max(_last_id(source, serial), _last_id(target, serial))
        for serial in serials
        if serial is not None
    }
    for table in reversed(TABLES):
        target.execute(table.delete())
    for table in TABLES:
        with source.execute(select(table).execution_options(yield_per=ROWS_A_BATCH)) as rows:
            for batch in rows.mappings().partitions():
                target.execute(table.insert(), [dict(row) for row in batch])
    for serial, last_id in last_ids.items():
        if last_id:
            _set_last_id(target, serial, last_id)


def _last_id(connection: Connection, serial: Column[Any]) -> int:
    if connection.dialect.name == "sqlite":
        query = text("SELECT seq FROM sqlite_sequence WHERE name = :table")
        counted = connection.scalar(query, {"table": serial.table.name})
    else:
        counted = connection.scalar(select(func.pg_sequence_last_value(_sequence_of(serial))))
    return max(counted or 0, connection.scalar(select(func.max(serial))) or 0)


def _set_last_id(connection: Connection, serial: Column[Any], last_id: int) -> None:
    if connection.dialect.name == "sqlite":
        values = {"table": serial.table.name, "last_id": last_id}
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:table, :last_id)"), values)
    else:
        connection.execute(select(func.setval(_sequence_of(serial), last_id)))


def _sequence_of(serial: Column[Any]) -> Any:
    return func.pg_get_serial_sequence(serial.table.name, serial.name)
