"""Writes out all that a user has."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import cast

from sqlalchemy import inspect, select
from sqlmodel import col

from tasktalk.services.tasks.models import details_of, parse_due
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import TaskRow
from tasktalk.transfer.records import Item
from tasktalk.transfer.writers import WRITERS, Format


def export(scope: Scope, to: Format) -> bytes:
    # Plain rows, a few at a time, since the ORM's objects would take most of the time and memory.
    query = select(*inspect(TaskRow).columns).where(scope.sees_task()).order_by(col(TaskRow.id))
    found = scope.session.connection().execute(query.execution_options(yield_per=1_000))
    rows = cast(Iterable[TaskRow], found)
    names = {list_id: row.name for list_id, row in scope.lists.items()}
    items = [_item(row, names[row.list_id]) for row in rows]
    return WRITERS[to].write(items, list(names.values()), scope.now).encode()


def _item(row: TaskRow, list_name: str) -> Item:
    return Item(
        title=row.title,
        list_name=list_name,
        done=row.done,
        done_at=None if row.done_at is None else datetime.fromtimestamp(row.done_at, UTC),
        due=parse_due(row.due) if row.due else None,
        repeat=row.repeat,
        repeat_anchor=parse_due(row.repeat_anchor) if row.repeat_anchor else None,
        timezone=row.timezone,
        **details_of(row),
        source_id=str(row.id),
    )
