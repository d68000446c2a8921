"""The direct writes to tasks and lists. Each answers as clients see the thing."""

from pydantic import Field

from tasktalk.errors import Conflict, NotFound
from tasktalk.services.tasks import copying, lists, ordering, presenting, search, undo
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import ListKind, ListName, RowId, Task, TaskFields, TaskList
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow, TaskRow


class PlacedFields(TaskFields):
    """A `list` that does not exist is made."""

    list: ListName | None = None
    list_id: int | None = None
    after_id: RowId | None = Field(None, description="The task to put it after. Null: first.")


def add_task(scope: Scope, fields: PlacedFields) -> Task:
    task_writes.check_room(scope, 1)
    parents = search.by_ids(scope, filter(None, [fields.parent_id]))
    usual = scope.lists[parents[0].list_id] if parents else scope.default_list
    [row] = task_writes.add(scope, [(_home(scope, fields) or usual, fields)])
    if "after_id" in fields.model_fields_set:
        ordering.place(scope, row, fields.after_id)
    return presenting.view(scope, row)


def edit_task(scope: Scope, task_id: int, fields: PlacedFields, version: int | None = None) -> Task:
    row = _at_version(scope, task_id, version)
    task_writes.update(scope, row, fields, _home(scope, fields))
    if "after_id" in fields.model_fields_set:
        ordering.place(scope, row, fields.after_id)
    return presenting.view(scope, row)


def skip_task(scope: Scope, task_id: int, version: int | None = None) -> Task:
    row = _at_version(scope, task_id, version)
    task_writes.skip(scope, row)
    return presenting.view(scope, row)


def delete_task(scope: Scope, task_id: int) -> Task:
    row = search.get(scope, task_id)
    task_writes.delete(scope, row)
    return presenting.view(scope, row)


def add_list(scope: Scope, name: str, kind: ListKind | None = None) -> TaskList:
    row = _found_or_made(scope, name)
    if kind:
        lists.set_kind(scope, row, kind)
    return lists.view(row)


def edit_list(
    scope: Scope, list_id: int, name: str | None, kind: ListKind | None = None
) -> TaskList:
    row = lists.get(scope, list_id)
    if name and not (kind and name == row.name):
        lists.rename(scope, row, name)
    if kind:
        lists.set_kind(scope, row, kind)
    return lists.view(row)


def copy_list(scope: Scope, list_id: int, name: str) -> TaskList:
    return lists.view(copying.copy_list(scope, lists.get(scope, list_id), name))


def delete_list(scope: Scope, list_id: int) -> TaskList:
    row = lists.get(scope, list_id)
    lists.delete(scope, row)
    return lists.view(row)


def reverse(scope: Scope, request_id: str | None) -> undo.Undone:
    """Undoes that request's write, or else the last."""
    undone = undo.undo_request(scope, request_id) if request_id else undo.undo_last(scope)
    if undone is None:
        raise NotFound("error.nothing_to_undo")
    return undone


def _at_version(scope: Scope, task_id: int, version: int | None) -> TaskRow:
    row = search.get(scope, task_id)
    if version not in (None, row.version):
        raise Conflict("error.task_version_changed", version=row.version)
    return row


def _home(scope: Scope, fields: PlacedFields) -> ListRow | None:
    if fields.list_id is not None:
        return lists.get_or_successor(scope, fields.list_id)
    return None if fields.list is None else _found_or_made(scope, fields.list)


def _found_or_made(scope: Scope, name: str) -> ListRow:
    return lists.named_exactly(scope, name) or lists.create(scope, name)
