"""The morning digest: what is due today, and what is overdue."""

from datetime import datetime, timedelta

from tasktalk import clock
from tasktalk.services import news
from tasktalk.services.dates import Period
from tasktalk.services.jobs.kind import JobKind
from tasktalk.services.reminders import announced, digest_time
from tasktalk.services.tasks import agenda, search
from tasktalk.services.tasks.search import Filter
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import JobRow


class Digest(JobKind):
    name = digest_time.KIND

    def ended(self, scope: Scope, job: JobRow) -> None:
        now = clock.moment(scope.zone)
        # It is early if the user has gone west, or if it is yesterday's and the server was down.
        if digest_time.on_day(scope.user, now, scope.zone).timestamp() <= now.timestamp():
            _send(scope, now)
        digest_time.arm_next(scope.session, scope.user, now)

    def clock_went_back(self, scope: Scope) -> None:
        set_time(scope, scope.user.digest_at)


def set_time(scope: Scope, at: str | None) -> None:
    scope.user.digest_at = at
    digest_time.cancel(scope.session, scope.user)
    if at:
        digest_time.arm_next(scope.session, scope.user, clock.moment(scope.zone))


def _send(scope: Scope, now: datetime) -> None:
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    day = Period(midnight, midnight + timedelta(days=1), zone=scope.zone)
    late = agenda.overdue(scope, Filter(), day)
    today = agenda.occurrences(scope, Filter(), day, announced.MAX_TASKS)
    overdue = search.find_rows(scope, late, limit=announced.MAX_TASKS)
    results, told = [], [*(one.row for one in today), *overdue]
    if today:
        results.append(announced.result(scope, "reminder.today", [one.row for one in today]))
        for task, one in zip(results[0]["tasks"], today, strict=False):
            task |= {"due": one.at.isoformat(), "assignee": one.assignee}
    if overdue:
        count = search.count(scope, late)
        results.append(announced.result(scope, "reminder.overdue", overdue, count))
    if results:
        announced.remember(scope, told)
        news.tell(scope, news.News(results=results))
