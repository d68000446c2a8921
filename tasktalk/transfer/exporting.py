"""Writes out all that a user has."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import cast

from sqlalchemy import inspect, select
from sqlmodel import col

from tasktalk.services.shopping import aisles
from tasktalk.services.tasks import members
from tasktalk.services.tasks.models import Aisle, details_of, parse_due
from tasktalk.services.tasks.search import POSITION
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import TaskRow
from tasktalk.transfer.records import ME, Item
from tasktalk.transfer.writers import WRITERS, Format


def export(scope: Scope, to: Format) -> bytes:
    # Plain rows, a few at a time, since the ORM's objects would take most of the time and memory.
    query = (
        select(*inspect(TaskRow).columns)
        .where(scope.sees_task())
        .order_by(POSITION, col(TaskRow.id))
    )
    found = scope.session.connection().execute(query.execution_options(yield_per=1_000))
    rows = cast(Iterable[TaskRow], found)
    people = {user.id: user.called for user in members.housemates(scope)} | {scope.user.id: ME}
    chosen = aisles.choices(scope)
    items = [_item(row, scope.lists[row.list_id].name, people, chosen) for row in rows]
    kinds = {row.name: row.kind for row in scope.lists.values()}
    return WRITERS[to].write(items, kinds, scope.now).encode()


def _item(
    row: TaskRow, list_name: str, people: dict[str, str], chosen: dict[int, dict[str, Aisle]]
) -> Item:
    on_its_list = chosen.get(row.list_id)
    return Item(
        title=row.title,
        list_name=list_name,
        done=row.done,
        done_at=None if row.done_at is None else datetime.fromtimestamp(row.done_at, UTC),
        due=parse_due(row.due) if row.due else None,
        repeat=row.repeat,
        repeat_anchor=parse_due(row.repeat_anchor) if row.repeat_anchor else None,
        exdates=row.exdates,
        timezone=row.timezone,
        **details_of(row),
        parent=str(row.parent_id) if row.parent_id else None,
        assignee=people.get(row.assignee or ""),
        rota=[people[key] for key in row.rota if key in people] if row.rota else None,
        aisle=on_its_list.get(aisles.item_of(row.title)) if on_its_list else None,
        uid=row.uid,
        source_id=str(row.id),
    )
