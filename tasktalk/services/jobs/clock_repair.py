"""Repairs what was stored while the system's clock was far ahead of the true time."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from sqlalchemy import or_, update
from sqlmodel import Session, col, select

from tasktalk import clock
from tasktalk.errors import Unauthenticated
from tasktalk.services.jobs.kind import JobKind
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.database import Database
from tasktalk.storage.tables import EventRow, JobRow, UsageRow, UserRow

TOLERANCE_SECS = 3600
"""A smaller step back is left alone, so that a reminder that has just rung is not repeated."""


def was_ahead(session: Session) -> bool:
    """Whether any job was made or ended in what is now the future."""
    future = clock.now() + TOLERANCE_SECS
    ahead = or_(col(JobRow.created_at) > future, col(JobRow.ended_at) > future)
    return session.exec(select(JobRow.token).where(ahead).limit(1)).first() is not None


async def repair(database: Database, kinds: Iterable[JobKind]) -> None:
    for user_id in await database.read(lambda session: session.exec(select(UserRow.id)).all()):
        with suppress(Unauthenticated):
            await database.write(partial(_reschedule, user_id, list(kinds)))
    await database.write(_bring_to_the_present)


def _reschedule(user_id: str, kinds: list[JobKind], session: Session) -> None:
    scope = Scope(session, user_id, writing=True)
    for kind in kinds:
        kind.clock_went_back(scope)


def _bring_to_the_present(session: Session) -> None:
    now = clock.now()
    waiting = (col(JobRow.created_at) > now + TOLERANCE_SECS, col(JobRow.run_at) > now)
    session.exec(update(JobRow).where(*waiting, col(JobRow.attempts) > 0).values(run_at=now))
    for table, moment in (
        (JobRow, col(JobRow.created_at)),
        (JobRow, col(JobRow.ended_at)),
        (EventRow, col(EventRow.created_at)),
        (UsageRow, col(UsageRow.at)),
    ):
        session.exec(update(table).where(moment > now).values({moment: now}))
