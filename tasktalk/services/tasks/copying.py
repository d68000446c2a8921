"""Copies tasks from one list to another."""

from collections.abc import Sequence

from sqlmodel import col, select

from tasktalk.errors import Invalid
from tasktalk.services.shopping import amounts
from tasktalk.services.tasks import lists, search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import TaskFields
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow, TaskRow

MAX_TASKS = 2_000


def originals(scope: Scope, source: ListRow) -> list[TaskRow]:
    """Ticked or not, in manual order."""
    on_it = search.conditions(scope, search.Filter(list_id=source.id, done=None))
    query = select(TaskRow).where(*on_it).order_by(search.POSITION, col(TaskRow.id))
    rows = list(scope.session.exec(query.limit(MAX_TASKS + 1)))
    if len(rows) > MAX_TASKS:
        raise Invalid("error.too_many_to_copy", limit=MAX_TASKS)
    return rows


def open_things(scope: Scope, home: ListRow) -> set[str]:
    """What is open on the list, whatever the amount of each."""
    titles = select(TaskRow.title).where(*search.conditions(scope, search.Filter(list_id=home.id)))
    return set(map(amounts.key_of, scope.session.exec(titles)))


def copy_list(scope: Scope, source: ListRow, name: str) -> ListRow:
    """The copy is the user's alone."""
    rows = originals(scope, source)
    task_writes.check_room(scope, len(rows))
    copy = lists.create(scope, name, source.kind)
    copy_tasks(scope, rows, copy)
    return copy


def copy_tasks(scope: Scope, rows: Sequence[TaskRow], home: ListRow) -> list[TaskRow]:
    """Open, undated and unassigned, with their notes, priorities, labels and steps."""
    kept = [
        TaskFields.model_validate(row.model_dump(include={"title", "notes", "priority", "labels"}))
        for row in rows
    ]
    copies = task_writes.add(scope, [(home, fields) for fields in kept])
    new_ids = {row.id: copy.id for row, copy in zip(rows, copies, strict=True)}
    for row, copy in zip(rows, copies, strict=True):
        scope.journal.update(copy, parent_id=new_ids.get(row.parent_id or 0))
    return copies
