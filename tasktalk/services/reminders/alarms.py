"""Keeps one job for each task that is to ring. The journal says which tasks were written."""

from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import bindparam
from sqlmodel import Session, col, or_, select

from tasktalk import clock
from tasktalk.services.jobs import queue
from tasktalk.services.reminders.times import Ring, can_ring, first_ring, ring_when_added
from tasktalk.storage.database import before_commit
from tasktalk.storage.tables import ListRow, MemberRow, TaskRow, UserRow

KIND = "reminder"
LIFE_SECS = 366 * 24 * 3600

_WHEN = {"due", "repeat", "repeat_anchor", "timezone", "lead_minutes", "snoozed_until"}
_WHETHER = {"done", "deleted"}
_WHOM = {"rings_for", "list_id", "assignee"}
MAY_RING = or_(col(TaskRow.due).is_not(None), col(TaskRow.snoozed_until).is_not(None))
_PEOPLE = (
    select(MemberRow.user_id, ListRow.id, ListRow.owner_id)
    .join(ListRow)
    .join(UserRow, col(UserRow.id) == MemberRow.user_id)
    .where(UserRow.signs_in, col(ListRow.id).in_(bindparam("lists")))
)


def task_added(session: Session, row: TaskRow) -> None:
    if can_ring(row):
        _changes(session).added[row.id] = row


def task_changed(session: Session, row: TaskRow, fields: Collection[str]) -> None:
    if row.due is None and "due" not in fields:
        return
    if not (_WHEN | _WHETHER).isdisjoint(fields):
        _changes(session).retimed[row.id] = row
    elif not _WHOM.isdisjoint(fields):
        _changes(session).moved[row.id] = row


def member_changed(session: Session, list_id: int, user_id: str) -> None:
    """Their reminders pass to the list's owner when they leave, and come back when they return."""
    theirs = select(TaskRow).where(TaskRow.list_id == list_id, TaskRow.rings_for == user_id)
    _changes(session).moved |= {row.id: row for row in session.exec(theirs.where(MAY_RING))}


def arm(session: Session, rings: Iterable[tuple[TaskRow, Ring | None]], *, but: str = "") -> None:
    """Each rings the first who is on its list and signs in: assignee, setter or list's owner."""
    if not (wanted := [(row, ring) for row, ring in rings if ring]):
        return
    found = session.exec(_PEOPLE, params={"lists": list({row.list_id for row, _ in wanted})}).all()
    members = {(user_id, list_id) for user_id, list_id, _ in found if user_id != but}
    owners = {list_id: owner_id for _, list_id, owner_id in found}

    def whom(row: TaskRow) -> str:
        named = (one for one in (row.assignee, row.rings_for) if (one, row.list_id) in members)
        return next(named, None) or owners[row.list_id]

    add_jobs(session, ((row.id, whom(row), ring) for row, ring in wanted))


def readdress(session: Session, rows: Mapping[int, TaskRow], *, but: str = "") -> None:
    """Keeps the time of each waiting reminder, even a late one, and decides again whom it rings."""
    waiting = queue.cancel(session, [subject(task_id) for task_id in rows])
    arm(session, ((rows[job["task_id"]], Ring(job["at"], job["due"])) for job in waiting), but=but)


def add_jobs(session: Session, rings: Iterable[tuple[int, str, Ring | None]]) -> None:
    """Takes each task's id, whom it rings, and when."""
    jobs = [
        queue.Timed(user_id, subject(task_id), {"task_id": task_id, **ring._asdict()}, ring.at)
        for task_id, user_id, ring in rings
        if ring
    ]
    queue.add_many(session, KIND, jobs, life_secs=LIFE_SECS)


def subject(task_id: int) -> str:
    return f"task/{task_id}"


class _Changes:
    """The tasks that one transaction has written, by id."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.added: dict[int, TaskRow] = {}
        self.retimed: dict[int, TaskRow] = {}
        self.moved: dict[int, TaskRow] = {}

    def apply(self) -> None:
        session, now = self._session, clock.now()
        del session.info["alarms"]
        queue.cancel(session, [subject(task_id) for task_id in self.retimed])
        readdress(session, self.moved)
        added = (row for key, row in self.added.items() if key not in self.retimed)
        arm(session, ((row, ring_when_added(row, now)) for row in added))
        arm(session, ((row, first_ring(row, now)) for row in self.retimed.values()))


def _changes(session: Session) -> _Changes:
    changes: _Changes | None = session.info.get("alarms")
    if changes is None:
        changes = session.info["alarms"] = _Changes(session)
        before_commit(session, changes.apply)
    return changes
