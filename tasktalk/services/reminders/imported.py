"""Sets a large import's reminders in several transactions, so that other writers get their turn."""

from collections.abc import Sequence

from sqlmodel import Session, col, select

from tasktalk import clock
from tasktalk.services.jobs import queue
from tasktalk.services.reminders import alarms
from tasktalk.services.reminders.times import Ring, first_ring
from tasktalk.storage.bulk import is_among
from tasktalk.storage.tables import JobRow, TaskRow

KIND = "imported_reminders"
AT_ONCE = 2_000


def arm(session: Session, user_id: str, rings: Sequence[tuple[int, Ring]]) -> None:
    """Takes each task's id and ring. The first are set now, and the rest by jobs."""
    alarms.add_jobs(session, ((key, user_id, ring) for key, ring in rings[:AT_ONCE]))
    for start in range(AT_ONCE, len(rings), AT_ONCE):
        payload = {"rings": [(key, *ring) for key, ring in rings[start : start + AT_ONCE]]}
        queue.add(session, user_id, KIND, payload, life_secs=alarms.LIFE_SECS)


def arm_the_rest(session: Session, job: JobRow) -> None:
    """A task that has been edited since the import has its ring worked out again."""
    rings = {key: Ring(at, due) for key, at, due in job.payload["rings"]}
    edited = select(TaskRow).where(is_among(col(TaskRow.id), rings), TaskRow.version > 1)
    rows = session.exec(edited).all()
    queue.cancel(session, [alarms.subject(row.id) for row in rows])
    alarms.arm(session, ((row, first_ring(row, clock.now())) for row in rows))
    for row in rows:
        del rings[row.id]
    alarms.add_jobs(session, ((key, job.user_id, ring) for key, ring in rings.items()))
    job.payload = {}
