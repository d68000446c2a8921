"""The morning digest: what is due today, and what is overdue."""

import time
from datetime import datetime, timedelta
from datetime import time as time_of_day

from sqlmodel import col

from tasktalk.services import news, search
from tasktalk.services.jobs import queue
from tasktalk.services.jobs.kind import JobKind
from tasktalk.services.reminders import alarms, announced
from tasktalk.services.scope import Scope
from tasktalk.storage.tables import JobRow, TaskRow


class Digest(JobKind):
    name = "digest"

    def ended(self, scope: Scope, job: JobRow) -> None:
        now = datetime.fromtimestamp(time.time(), scope.zone)
        # It is early if the user has gone west, or if it is yesterday's and the server was down.
        if _todays(scope, now).timestamp() <= now.timestamp():
            _send(scope, now)
        _arm(scope, now)


def set_time(scope: Scope, at: str | None) -> None:
    scope.user.digest_at = at
    queue.cancel(scope.session, [_subject(scope)])
    if at:
        _arm(scope, datetime.fromtimestamp(time.time(), scope.zone))


def _send(scope: Scope, now: datetime) -> None:
    is_near = col(TaskRow.due_epoch) < now.timestamp() + search.ZONE_SLACK_SECS
    today: list[TaskRow] = []
    overdue: list[TaskRow] = []
    for row in search.find_rows(scope, search.Filter(), is_near):
        due = search.due_of(scope, row)
        if due and due.toordinal() <= now.toordinal():
            (today if due.toordinal() == now.toordinal() else overdue).append(row)
    parts = {"reminder.today": today, "reminder.overdue": overdue}
    if results := [announced.result(scope, name, rows) for name, rows in parts.items() if rows]:
        announced.remember(scope, today + overdue)
        news.tell(scope, news.News(results=results))


def _arm(scope: Scope, now: datetime) -> None:
    moment = _todays(scope, now)
    if moment.timestamp() <= now.timestamp():
        moment += timedelta(days=1)
    queue.add(
        scope.session,
        scope.user.id,
        Digest.name,
        {},
        life_secs=alarms.LIFE_SECS,
        at=moment.timestamp(),
        subject=_subject(scope),
    )


def _todays(scope: Scope, now: datetime) -> datetime:
    assert scope.user.digest_at  # turning it off cancels the job
    return datetime.combine(now, time_of_day.fromisoformat(scope.user.digest_at), scope.zone)


def _subject(scope: Scope) -> str:
    return f"digest/{scope.user.id}"
