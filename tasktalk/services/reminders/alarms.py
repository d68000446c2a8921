"""Keeps one job for each task that is to ring. The journal says which tasks were written."""

import time
from collections.abc import Collection, Iterable

from sqlmodel import Session, col, select

from tasktalk.services.jobs import queue
from tasktalk.services.reminders.times import Ring, can_ring, first_ring
from tasktalk.storage.database import before_commit
from tasktalk.storage.tables import TaskRow, UserRow

KIND = "reminder"
LIFE_SECS = 366 * 24 * 3600
IN_TRANSIT_SECS = 30
"""A new task's time may pass while its request is on the way, and must still ring."""

_SCHEDULE = {"due", "repeat", "repeat_anchor", "timezone", "lead_minutes", "snoozed_until"}
_WATCHED = _SCHEDULE | {"rings_for", "done", "deleted", "list_id"}


def task_added(session: Session, row: TaskRow) -> None:
    if can_ring(row):
        _changes(session).rows[row.id] = row


def task_changed(session: Session, row: TaskRow, fields: Collection[str]) -> None:
    may_have_a_job = row.due is not None or "due" in fields
    if may_have_a_job and not _WATCHED.isdisjoint(fields):
        changes = _changes(session)
        changes.rows[row.id] = row
        changes.outdated.add(subject(row.id))


def member_joined(session: Session, list_id: int, user_id: str) -> None:
    """The repeats that they set fell silent while they were off the list."""
    theirs = select(TaskRow).where(TaskRow.list_id == list_id, TaskRow.rings_for == user_id)
    for row in session.exec(theirs.where(col(TaskRow.repeat).is_not(None))):
        task_changed(session, row, ["rings_for"])


def arm(session: Session, rings: Iterable[tuple[TaskRow, Ring | None]]) -> None:
    jobs = [
        queue.Timed(row.rings_for, subject(row.id), {"task_id": row.id, **vars(ring)}, ring.at)
        for row, ring in rings
        if ring and row.rings_for
    ]
    queue.add_many(session, KIND, jobs, life_secs=LIFE_SECS)


def subject(task_id: int) -> str:
    return f"task/{task_id}"


class _Changes:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.rows: dict[int, TaskRow] = {}
        self.outdated: set[str] = set()

    def apply(self) -> None:
        del self._session.info["alarms"]
        queue.cancel(self._session, self.outdated)
        setters = {row.rings_for for row in self.rows.values()}
        existing = set(self._session.exec(select(UserRow.id).where(col(UserRow.id).in_(setters))))
        now = time.time()
        rows = (row for row in self.rows.values() if row.rings_for in existing)
        arm(self._session, ((row, self._first_ring(row, now)) for row in rows))

    def _first_ring(self, row: TaskRow, now: float) -> Ring | None:
        is_new_one_off = subject(row.id) not in self.outdated and not row.repeat
        return first_ring(row, now) or (
            first_ring(row, now - IN_TRANSIT_SECS) if is_new_one_off else None
        )


def _changes(session: Session) -> _Changes:
    changes: _Changes | None = session.info.get("alarms")
    if changes is None:
        changes = session.info["alarms"] = _Changes(session)
        before_commit(session, changes.apply)
    return changes
