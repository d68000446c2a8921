"""Finds and restores what was deleted in the last 30 days, whatever has happened since."""

from datetime import datetime

from pydantic import BaseModel
from sqlalchemy import ColumnElement, true, tuple_
from sqlmodel import col, select

from tasktalk import clock
from tasktalk.errors import Forbidden, NotFound
from tasktalk.services.tasks import assigning, lists, members, sharing, steps
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.text.stems import stems_of
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow, MemberRow, TaskRow

KEPT_SECS = 30 * 24 * 3600
PAGE_SIZE = 200
CURSOR = r"^([0-9]{1,12}(\.[0-9]{1,20})?_[0-9]{1,18})?$"
_SAME_WRITE_SECS = 2
RESTORED = "restored"
"""Added to the name of a list that comes back while another has its name."""


class DeletedTask(BaseModel):
    id: int
    title: str
    list: str
    deleted_at: datetime


class DeletedList(BaseModel):
    id: int
    name: str
    task_count: int
    deleted_at: datetime


class Deleted(BaseModel):
    lists: list[DeletedList]
    """On the first page only."""
    tasks: list[DeletedTask]
    next: str | None


def page(scope: Scope, cursor: str | None = None) -> Deleted:
    """The latest first. A task that went with its list is counted there."""

    def when(row: TaskRow | ListRow) -> datetime:
        return datetime.fromtimestamp(row.updated_at or 0, scope.zone)

    last_at, _, last_id = (cursor or "").partition("_")
    place = tuple_(col(TaskRow.updated_at), col(TaskRow.id))
    after = [place < (float(last_at), int(last_id))] if cursor else []
    found = _tasks(scope, *after, limit=PAGE_SIZE + 1)
    last = found[PAGE_SIZE - 1][0] if found[PAGE_SIZE:] else None
    return Deleted(
        lists=[
            DeletedList(id=row.id, name=row.name, task_count=size, deleted_at=when(row))
            for row in ([] if cursor else list_rows(scope))
            for size in [lists.size(scope, row)]
        ],
        tasks=[
            DeletedTask(id=row.id, title=row.title, list=name, deleted_at=when(row))
            for row, name in found[:PAGE_SIZE]
        ],
        next=f"{last.updated_at!r}_{last.id}" if last else None,
    )


def list_rows(scope: Scope) -> list[ListRow]:
    """The latest first. A list that was merged lost nothing, so it is not among them."""
    query = select(ListRow).join(MemberRow).where(MemberRow.user_id == scope.user.id)
    query = query.where(*_lately_deleted(ListRow), col(ListRow.merged_into).is_(None))
    return list(scope.session.exec(query.order_by(col(ListRow.updated_at).desc())))


def task_named(scope: Scope, words: str) -> TaskRow | None:
    """The latest deleted whose title has all these words."""
    stems = [col(TaskRow.stems).contains(f" {one} ", autoescape=True) for one in stems_of(words)]
    return next((row for row, _ in _tasks(scope, *stems, limit=1)), None) if stems else None


def restore_task(scope: Scope, task_id: int) -> TaskRow:
    """With the steps that went with it. If its list has gone too, it comes back on To-do."""
    scope.lists  # noqa: B018 - takes the lists' locks before the task is read
    if not (found := _tasks(scope, col(TaskRow.id) == task_id, limit=1)):
        raise NotFound("error.no_such_deleted")
    [(row, _)] = found
    home = scope.lists.get(row.list_id, scope.default_list)
    rows = [row, *_steps_deleted_with(scope, row)]
    task_writes.check_room(scope, len(rows))
    task_writes.check_others_room(scope, [home.id] * len(rows))
    for one in rows:
        scope.journal.update(one, deleted=False, list_id=home.id)
    assigning.mend(scope, rows, undoable=True)
    steps.mend(scope, [row], undoable=True)
    return row


def _steps_deleted_with(scope: Scope, row: TaskRow) -> list[TaskRow]:
    together = col(TaskRow.updated_at) >= (row.updated_at or 0) - _SAME_WRITE_SECS
    found, level = [], [row]
    for _ in range(steps.MAX_LEVELS):
        is_below = col(TaskRow.parent_id).in_([one.id for one in level])
        level = [one for one, _ in _tasks(scope, is_below, together, limit=steps.MAX_STEPS)]
        found += level
    return found


def restore_list(scope: Scope, list_id: int) -> ListRow:
    """It comes back with its tasks and members."""
    row = next((row for row in list_rows(scope) if row.id == list_id), None)
    if row is None:
        raise NotFound("error.no_such_deleted_list")
    if row.owner_id != scope.user.id:
        raise Forbidden(
            "error.only_list_owner_restores", person=lists.owner(scope, row).called, name=row.name
        )
    for user in [scope.user, *members.others_on(scope, row)]:
        sharing.check_room(scope.of_member(user.id), row)
    is_taken = lists.is_taken(scope, row, row.name)
    name = lists.free_name(scope, row, RESTORED) if is_taken else row.name
    scope.journal.update(row, deleted=False, name=name)
    scope.list_written(row)
    return row


def is_on_deleted_list(scope: Scope, row: TaskRow) -> bool:
    """Whether its list is one of the user's that has been deleted."""
    is_member = scope.session.get(MemberRow, (scope.user.id, row.list_id)) is not None
    return is_member and row.list_id not in scope.lists


def _tasks(scope: Scope, *also: ColumnElement[bool], limit: int) -> list[tuple[TaskRow, str]]:
    """Each with its list's name."""
    query = select(TaskRow, ListRow.name).join(ListRow).join(MemberRow)
    query = query.where(MemberRow.user_id == scope.user.id, *_lately_deleted(TaskRow), *also)
    latest = query.order_by(col(TaskRow.updated_at).desc(), col(TaskRow.id).desc())
    return list(scope.session.exec(latest.limit(limit)))


def _lately_deleted(table: type[TaskRow | ListRow]) -> list[ColumnElement[bool]]:
    return [col(table.deleted) == true(), col(table.updated_at) > clock.now() - KEPT_SECS]
