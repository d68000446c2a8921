"""How workers share the queue: a job is claimed for a while, and is free again if that lapses."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Select, func, tuple_, update
from sqlmodel import Session, col, select

from tasktalk import clock
from tasktalk.storage.tables import JobRow


def next_due(session: Session, kinds: Collection[str]) -> dict[str, float]:
    """One look into the index for each kind, however many jobs wait."""
    if not kinds:
        return {}
    firsts = [select(func.min(JobRow.run_at)).where(JobRow.kind == kind) for kind in kinds]
    together: Select[Any] = Select(*(first.scalar_subquery() for first in firsts))
    times = session.connection().execute(together).one()
    return {kind: at for kind, at in zip(kinds, times, strict=True) if at is not None}


def claim(
    session: Session, room: Mapping[str, int], lease_secs: float, only: str | None = None
) -> list[JobRow]:
    now = clock.now()
    claimed: list[JobRow] = []
    for kind, places in room.items():
        due = select(JobRow).where(JobRow.kind == kind, col(JobRow.run_at) <= now)
        due = due.where(JobRow.token == only) if only else due
        first = due.order_by(col(JobRow.priority).desc(), col(JobRow.run_at)).limit(places)
        claimed += session.exec(first.with_for_update(skip_locked=True))
    for job in claimed:
        job.state, job.run_at, job.attempts = "running", now + lease_secs, job.attempts + 1
    return claimed


def renew(session: Session, jobs: Collection[JobRow], lease_secs: float) -> None:
    _update_held(session, jobs, run_at=clock.now() + lease_secs)


def release(session: Session, jobs: Collection[JobRow]) -> None:
    """For another worker to take at once. A clean stop does not count as an attempt."""
    _update_held(session, jobs, state="pending", run_at=clock.now(), attempts=JobRow.attempts - 1)


def postpone(session: Session, job: JobRow, until: float) -> None:
    _update_held(session, [job], state="pending", run_at=until)


def still_held(session: Session, job: JobRow) -> JobRow | None:
    """The job's row, locked, unless it has been cancelled or another worker has taken it over."""
    row = session.get(JobRow, job.token, with_for_update=True)
    return row if row and (row.state, row.attempts) == ("running", job.attempts) else None


def _update_held(session: Session, jobs: Collection[JobRow], **values: object) -> None:
    attempts = [(job.token, job.attempts) for job in jobs]
    held = tuple_(col(JobRow.token), col(JobRow.attempts)).in_(attempts)
    session.exec(update(JobRow).where(held, col(JobRow.state) == "running").values(values))
