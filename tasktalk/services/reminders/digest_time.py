"""Keeps the job for a user's next digest at their chosen time, in their present zone."""

from datetime import date, datetime, time, timedelta, tzinfo

from sqlmodel import Session, col, select

from tasktalk.services.jobs import queue
from tasktalk.services.reminders.alarms import LIFE_SECS
from tasktalk.storage.tables import JobRow, UserRow

KIND = "digest"


def on_day(user: UserRow, day: date, zone: tzinfo | None) -> datetime:
    assert user.digest_at  # turning it off cancels the job
    return datetime.combine(day, time.fromisoformat(user.digest_at), zone)


def arm_next(session: Session, user: UserRow, now: datetime) -> None:
    moment = on_day(user, now, now.tzinfo)
    _arm(session, user, moment if moment.timestamp() > now.timestamp() else moment + timedelta(1))


def follow_move(session: Session, user: UserRow, old_zone: tzinfo, new_zone: tzinfo) -> None:
    """The waiting digest keeps its day, so that no day has two or none."""
    waiting = (JobRow.subject == _subject(user), col(JobRow.run_at).is_not(None))
    if expires_at := session.exec(select(JobRow.expires_at).where(*waiting)).first():
        cancel(session, user)
        day = datetime.fromtimestamp(expires_at - LIFE_SECS, old_zone)
        _arm(session, user, on_day(user, day, new_zone))


def cancel(session: Session, user: UserRow) -> None:
    queue.cancel(session, [_subject(user)])


def _arm(session: Session, user: UserRow, moment: datetime) -> None:
    at = moment.timestamp()
    queue.add(session, user.id, KIND, {}, life_secs=LIFE_SECS, at=at, subject=_subject(user))


def _subject(user: UserRow) -> str:
    return f"digest/{user.id}"
