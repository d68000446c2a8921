"""Remembers which tasks were just announced, so that "it" and "done" can refer to them."""

from collections.abc import Sequence

from tasktalk import clock
from tasktalk.protocol import Json
from tasktalk.services.tasks import presenting, search
from tasktalk.services.tasks.models import parse_due
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import TaskRow

AT_ONCE_SECS = 120
ANSWERABLE_SECS = 12 * 3600
MAX_TASKS = 500
MAX_NAMED = 20


def result(scope: Scope, outcome: str, rows: Sequence[TaskRow], count: int = 0) -> Json:
    """In the shape of the task expert's results. `count` is given if `rows` are only some."""
    count = count or len(rows)
    tasks = [
        task.model_dump(mode="json") for task in presenting.brief_views(scope, rows[:MAX_NAMED])
    ]
    homes = {task["list"] for task in tasks}
    return {
        "outcome": outcome,
        "tasks": tasks,
        "count": count,
        "unlisted": count - len(tasks),
        "list_name": homes.pop() if len(homes) == 1 else "",
        "people": [one.model_dump() for one in presenting.others_assigned(scope, rows[:MAX_NAMED])],
    }


def remember(scope: Scope, rows: Sequence[TaskRow]) -> None:
    """They join any that were announced a moment ago and have had no answer."""
    user, now = scope.user, clock.now()
    is_together = user.announced_at is not None and user.announced_at > now - AT_ONCE_SECS
    together = [*(still_waiting(scope) if is_together else []), *rows][:MAX_TASKS]
    user.announced = {str(row.id): row.due for row in together}
    user.announced_at = now


def is_unanswered(scope: Scope) -> bool:
    at = scope.user.announced_at
    return at is not None and at > clock.now() - ANSWERABLE_SECS


def mark_answered(scope: Scope) -> None:
    if scope.user.announced_at is not None:
        scope.user.announced_at = None


def still_waiting(scope: Scope) -> list[TaskRow]:
    """Without those ticked or moved since: a second "done" would skip a repeat's next turn."""
    dues = scope.user.announced
    rows = search.by_ids(scope, map(int, dues))
    return [row for row in rows if not row.done and row.due == dues[str(row.id)]]


def still_due(scope: Scope, results: list[Json]) -> list[Json]:
    """Leaves out of some news the reminders for tasks that have since been ticked or put off."""
    kept = []
    for one in results:
        if not one["outcome"].startswith("reminder."):
            kept.append(one)
            continue
        rows = {row.id: row for row in search.by_ids(scope, (task["id"] for task in one["tasks"]))}
        tasks = [task for task in one["tasks"] if _is_as_due(scope, rows.get(task["id"]), task)]
        if tasks:
            kept.append(one | {"tasks": tasks, "count": len(tasks) + one["unlisted"]})
    return kept


def _is_as_due(scope: Scope, row: TaskRow | None, told: Json) -> bool:
    if row is None or row.version == told["version"]:
        return row is not None
    if row.done or row.due is None or (row.snoozed_until or 0) > clock.now():
        return False
    now, then = (parse_due(due, scope.zone).isoformat() for due in (row.due, told["due"]))
    return now <= then
