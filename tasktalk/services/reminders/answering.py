"""Done and Snooze, pressed on a reminder that may be old."""

from datetime import UTC, timedelta
from typing import Literal

from tasktalk.errors import Conflict
from tasktalk.services.news import News
from tasktalk.services.reminders import announced
from tasktalk.services.tasks import search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.schedules import Series, passed
from tasktalk.services.transaction.scope import Scope

Answer = Literal["done", "snooze"]
SNOOZE = timedelta(minutes=10)


def answer(scope: Scope, task_id: int, version: int, choice: Answer) -> News:
    """Only for the task as it was when it rang: a second Done would skip a repeat's next turn."""
    row = search.get(scope, task_id)
    if row.done or row.version != version:
        raise Conflict("error.old_reminder")
    if choice == "done":
        was = Series.of(row)
        task_writes.complete(scope, row)
        result = announced.result(scope, "task.completed" if row.done else "task.advanced", [row])
        return News(results=[result if row.done else result | {"occurrence": passed(was, row)}])
    until = (scope.now.astimezone(UTC) + SNOOZE).astimezone(scope.zone)
    task_writes.snooze(scope, row, until)
    result = announced.result(scope, "task.snoozed", [row])
    due = until.isoformat(timespec="seconds")
    result["tasks"][0] |= {"due": due, "repeat": None, "lead_minutes": None}
    return News(results=[result])
