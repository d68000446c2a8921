"""Manual order. It leaves a task's version alone, so it voids no question and blocks no undo."""

from collections.abc import Sequence

from sqlalchemy import bindparam, func
from sqlmodel import col, select

from tasktalk.errors import Invalid
from tasktalk.services.tasks import search
from tasktalk.services.tasks.presenting import position_of
from tasktalk.services.tasks.search import POSITION, Filter
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.journal import ORDER, Entry
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import TaskRow

_HIGHEST = (
    select(TaskRow.list_id, func.max(TaskRow.position))
    .where(col(TaskRow.position) >= bindparam("from"))
    .group_by(col(TaskRow.list_id) + 0, col(TaskRow.list_id))  # so that SQLite reads by position
)


def place(scope: Scope, row: TaskRow, after_id: int | None) -> None:
    """Puts the task after another of its list, or first."""
    earlier = next(iter(search.by_ids(scope, [after_id])), None) if after_id is not None else None
    if after_id is not None and (earlier is None or earlier.list_id != row.list_id):
        raise Invalid("error.after_not_on_list")
    if earlier is row:
        return
    if (position := _free_position(scope, row, earlier)) is None:
        _spread_out(scope, row.list_id)
        position = _free_position(scope, row, earlier)
    set_position(scope, row, position)


def set_position(scope: Scope, row: TaskRow, position: float | None) -> None:
    after = {"position": position, "title": row.title}
    scope.journal.record(
        Entry(table=ORDER, id=row.id, before={"position": row.position}, after=after)
    )
    _move(scope, row, position)


def put_last(scope: Scope, new: Sequence[TaskRow]) -> None:
    """A new task's id puts it last, unless a task app has given others higher positions."""
    highest = dict(scope.session.exec(_HIGHEST, params={"from": new[0].id}).all()) if new else {}
    for row in new:
        if position := highest.get(row.list_id):
            row.position = highest[row.list_id] = max(position // 1 + 1, row.id)


def reverse(scope: Scope, entry: Entry, *, undoable: bool) -> bool:
    row = scope.session.get(TaskRow, entry["id"])
    if row is None or row.list_id not in scope.lists or row.position != entry["after"]["position"]:
        return False
    scope.journal.record_reversal(entry, undoable=undoable)
    _move(scope, row, entry["before"]["position"])
    return True


def _move(scope: Scope, row: TaskRow, position: float | None) -> None:
    row.position = position
    feed.tasks_changed(scope.session, [row.id], row.list_id)


def _free_position(scope: Scope, row: TaskRow, earlier: TaskRow | None) -> float | None:
    """None if there is no number left between the two neighbours."""
    others = search.conditions(scope, Filter(list_id=row.list_id, done=None))
    query = select(POSITION).where(*others, TaskRow.id != row.id).order_by(POSITION)
    if earlier is None:
        first = scope.session.exec(query.limit(1)).first()
        return position_of(row) if first is None else first - 1
    low = position_of(earlier)
    later = query.where(low <= POSITION, col(TaskRow.id) != earlier.id)
    # It stays below the next whole number, which may be the id of a task yet to be added.
    following, ceiling = scope.session.exec(later.limit(1)).first(), low // 1 + 1
    high = ceiling if following is None else min(following, ceiling)
    return middle if low < (middle := (low + high) / 2) < high else None


def _spread_out(scope: Scope, list_id: int) -> None:
    """Deals the list's own ids out again as positions, in the present order."""
    query = select(TaskRow).where(*search.conditions(scope, Filter(list_id=list_id, done=None)))
    rows = scope.session.exec(query.order_by(POSITION, col(TaskRow.id))).all()
    for row, position in zip(rows, sorted(row.id for row in rows), strict=True):
        if position_of(row) != position:
            _move(scope, row, position)
