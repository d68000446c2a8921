"""The direct writes to tasks and lists. Each answers as clients see the thing."""

from tasktalk.errors import Conflict, NotFound
from tasktalk.services.tasks import lists, search, undo
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import ListName, Task, TaskFields, TaskList
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow


class PlacedFields(TaskFields):
    """A `list` that does not exist is made."""

    list: ListName | None = None
    list_id: int | None = None


def add_task(scope: Scope, fields: PlacedFields) -> Task:
    task_writes.check_room(scope, 1)
    [row] = task_writes.add(scope, [(_home(scope, fields) or scope.default_list, fields)])
    return search.view(scope, row)


def edit_task(scope: Scope, task_id: int, fields: PlacedFields, version: int | None = None) -> Task:
    row = search.get(scope, task_id)
    if version not in (None, row.version):
        raise Conflict("error.task_version_changed", version=row.version)
    task_writes.update(scope, row, fields, _home(scope, fields))
    return search.view(scope, row)


def delete_task(scope: Scope, task_id: int) -> Task:
    row = search.get(scope, task_id)
    task_writes.delete(scope, row)
    return search.view(scope, row)


def add_list(scope: Scope, name: str) -> TaskList:
    return lists.view(_found_or_made(scope, name))


def rename_list(scope: Scope, list_id: int, name: str) -> TaskList:
    row = lists.get(scope, list_id)
    lists.rename(scope, row, name)
    return lists.view(row)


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


def _home(scope: Scope, fields: PlacedFields) -> ListRow | None:
    if fields.list_id is not None:
        return lists.get_or_successor(scope, fields.list_id)
    return None if fields.list is None else _found_or_made(scope, fields.list)


def _found_or_made(scope: Scope, name: str) -> ListRow:
    return lists.named_exactly(scope, name) or lists.create(scope, name)
