"""Tells a user of the tasks whose time has come."""

from collections import defaultdict

from sqlmodel import col, select

from tasktalk import clock
from tasktalk.protocol import Json
from tasktalk.services import news
from tasktalk.services.jobs import queue
from tasktalk.services.jobs.kind import JobKind
from tasktalk.services.reminders import alarms, announced, imported
from tasktalk.services.reminders.times import Ring, can_ring, first_ring, next_ring
from tasktalk.services.tasks import search
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import JobRow, ListRow, TaskRow

LATE_SECS = 60
MAX_AT_ONCE = 1_000


class Reminder(JobKind):
    name = alarms.KIND

    def ended(self, scope: Scope, job: JobRow) -> None:
        """All that the user has due rings as one piece of news, however the job ended."""
        now = max(clock.now(), job.payload["at"])  # the clock may have just been put back
        rings = {ring["task_id"]: ring for ring in [job.payload, *_also_due(scope, now)]}
        queue.cancel(scope.session, [alarms.subject(task_id) for task_id in rings])
        rows = search.by_ids(scope, sorted(rings))
        _pass_on(scope, {key: rings[key] for key in rings.keys() - {row.id for row in rows}}, now)
        if not rows:
            return
        alarms.arm(scope.session, ((row, next_ring(row, now)) for row in rows))
        by_outcome: defaultdict[str, list[TaskRow]] = defaultdict(list)
        for row in rows:
            if row.is_timer and not row.repeat:
                scope.journal.update(row, undoable=False, done=True, done_at=now)
            by_outcome[_outcome(row, rings[row.id], now)].append(row)
        results = [announced.result(scope, *group) for group in by_outcome.items()]
        for task in (task for result in results for task in result["tasks"]):
            task["due"] = rings[task["id"]]["due"] or task["due"]
            task["lead_minutes"] = None  # or the reminder would speak of itself
        announced.remember(scope, [row for group in by_outcome.values() for row in group])
        news.tell(scope, news.News(results=results))

    def clock_went_back(self, scope: Scope) -> None:
        """Sets the user's reminders afresh, but for those that are due now."""
        now = clock.now()
        due_now = {ring["task_id"] for ring in _also_due(scope, now)}
        found = search.find_rows(scope, search.Filter(), alarms.MAY_RING)
        rows = [row for row in found if row.id not in due_now]
        queue.cancel(scope.session, [alarms.subject(row.id) for row in rows])
        alarms.arm(scope.session, ((row, first_ring(row, now)) for row in rows))


class ImportedReminders(JobKind):
    name = imported.KIND
    at_once = 1

    def ended(self, scope: Scope, job: JobRow) -> None:
        imported.arm_the_rest(scope.session, job)


def _pass_on(scope: Scope, rings: dict[int, Json], now: float) -> None:
    """Keeps alive the reminders of tasks that this user can't see."""
    if not rings:
        return
    query = select(TaskRow, ListRow.deleted).join(ListRow).where(search.has_id_in(rings))
    for row, is_list_deleted in scope.session.exec(query).all():
        if is_list_deleted:  # it goes on in silence, as the list may come back
            alarms.arm(scope.session, [(row, next_ring(row, now))])
        elif can_ring(row):
            alarms.arm(scope.session, [(row, Ring(rings[row.id]["at"], rings[row.id]["due"]))])


def _also_due(scope: Scope, now: float) -> list[Json]:
    """By when they expire, since a job that has been claimed holds its lease in `run_at`."""
    query = select(JobRow.payload).where(
        JobRow.user_id == scope.user.id,
        JobRow.kind == alarms.KIND,
        col(JobRow.run_at).is_not(None),
        JobRow.expires_at <= now + alarms.LIFE_SECS,
    )
    return [dict(payload) for payload in scope.session.exec(query.limit(MAX_AT_ONCE))]


def _outcome(row: TaskRow, ring: Json, now: float) -> str:
    if row.is_timer and row.done:
        return "reminder.timer"
    if now - ring["at"] > LATE_SECS:
        return "reminder.late"
    return "reminder.ahead" if row.lead_minutes and ring["due"] else "reminder.due"
