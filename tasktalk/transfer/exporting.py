"""Writes out all that a user has."""

from datetime import UTC, datetime
from operator import attrgetter
from typing import cast

from tasktalk.services import search
from tasktalk.services.models import Priority, parse_due
from tasktalk.services.scope import Scope
from tasktalk.storage.tables import TaskRow
from tasktalk.transfer.records import Item
from tasktalk.transfer.writers import WRITERS, Format


def export(scope: Scope, to: Format) -> bytes:
    rows = sorted(search.find_rows(scope, search.Filter(done=None)), key=attrgetter("id"))
    names = {list_id: row.name for list_id, row in scope.lists.items()}
    items = [_item(row, names[row.list_id]) for row in rows]
    return WRITERS[to].write(items, list(names.values()), scope.now).encode()


def _item(row: TaskRow, list_name: str) -> Item:
    return Item(
        title=row.title,
        list_name=list_name,
        done=row.done,
        done_at=None if row.done_at is None else datetime.fromtimestamp(row.done_at, UTC),
        notes=row.notes,
        priority=cast(Priority | None, row.priority),
        due=parse_due(row.due) if row.due else None,
        repeat=row.repeat,
        repeat_anchor=parse_due(row.repeat_anchor) if row.repeat_anchor else None,
        timezone=row.timezone,
        lead_minutes=row.lead_minutes,
        source_id=str(row.id),
    )
