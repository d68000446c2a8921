"""Subtasks, which are called steps. A step is always on its parent's list."""

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import bindparam, or_
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from tasktalk.errors import Invalid
from tasktalk.services.tasks import search
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.bulk import chunks
from tasktalk.storage.tables import TaskRow

MAX_LEVELS = 4
MAX_STEPS = 500
"""Under one task, at all levels together."""

# Without the lists in the query, SQLite takes the index of parents.
_UNDER = (
    select(TaskRow)
    .where(col(TaskRow.parent_id).in_(bindparam("ids")))
    .order_by(search.POSITION, col(TaskRow.id))
)


def levels_below(scope: Scope, rows: Iterable[TaskRow]) -> Iterator[list[TaskRow]]:
    ids = [row.id for row in rows]
    for _ in range(MAX_LEVELS if ids else 0):
        found = (row for some in chunks(ids) for row in scope.run(_UNDER, ids=some).scalars())
        if not (level := [row for row in found if not row.deleted and row.list_id in scope.lists]):
            return
        yield level
        ids = [row.id for row in level]


def below(scope: Scope, rows: Sequence[TaskRow]) -> list[TaskRow]:
    """Their steps and those steps' steps, without any that are among `rows`."""
    given = {row.id for row in rows}
    found = {row.id: row for level in levels_below(scope, rows) for row in level}
    return [row for key, row in found.items() if key not in given]


def topmost(scope: Scope, rows: Sequence[TaskRow]) -> list[TaskRow]:
    """Those that are not a step of another of them."""
    lower = {row.id for level in levels_below(scope, rows if rows[1:] else []) for row in level}
    return [row for row in rows if row.id not in lower]


def above(scope: Scope, row: TaskRow) -> list[TaskRow]:
    """Its parent first."""
    found: list[TaskRow] = []
    while row.parent_id and len(found) <= MAX_LEVELS:
        if not (parents := search.by_ids(scope, [row.parent_id])):
            break
        found.append(row := parents[0])
    return found


def check_parent(
    scope: Scope, parent_id: int, list_id: int, row: TaskRow | None = None, count: int = 1
) -> None:
    """For `row`, or for `count` new tasks, which are to be on that list."""
    parent = next(iter(search.by_ids(scope, [parent_id])), None)
    if parent is None or parent.list_id != list_id:
        raise Invalid("error.parent_not_on_list")
    line = [parent, *above(scope, parent)]
    if row and row.id in {one.id for one in line}:
        raise Invalid("error.step_of_itself")
    own = list(levels_below(scope, [row])) if row else []
    if len(line) + 1 + len(own) > MAX_LEVELS:
        raise Invalid("error.steps_too_deep", limit=MAX_LEVELS)
    arriving = {one.id for level in [[row], *own] for one in level} if row else set()
    together = arriving | {one.id for one in below(scope, line[-1:])}
    if len(together) + (0 if row else count) > MAX_STEPS:
        raise Invalid("error.too_many_steps", limit=MAX_STEPS)


def nested(rows: Sequence[TaskRow]) -> list[TaskRow]:
    """The same tasks, with each step straight after its parent if that is among them."""
    ids = {row.id for row in rows}
    children: dict[int | None, list[TaskRow]] = {}
    for row in rows:
        children.setdefault(row.parent_id if row.parent_id in ids else None, []).append(row)

    def under(parent_id: int | None) -> list[TaskRow]:
        return [one for row in children.get(parent_id, []) for one in (row, *under(row.id))]

    return under(None)


def mend(scope: Scope, restored: Iterable[TaskRow], *, undoable: bool) -> None:
    """After an undo or a restore, detaches each step whose place a later change has taken away."""
    parent = aliased(TaskRow)
    query = select(TaskRow).outerjoin(parent, col(parent.id) == TaskRow.parent_id)
    is_apart = or_(
        col(parent.id).is_(None), col(parent.deleted), col(parent.list_id) != TaskRow.list_id
    )
    apart = scope.session.exec(query.where(col(TaskRow.parent_id).is_not(None), is_apart)).all()
    for row in apart:
        if not row.deleted and row.list_id in scope.lists:
            scope.journal.update(row, undoable=undoable, parent_id=None)
    for row in restored:
        try:
            if row.parent_id and not row.deleted and row.list_id in scope.lists:
                check_parent(scope, row.parent_id, row.list_id, row)
        except Invalid:
            scope.journal.update(row, undoable=undoable, parent_id=None)
