"""Turns tasks' rows into what clients and replies are given."""

from collections.abc import Iterable

from tasktalk.services.shopping import aisles, amounts
from tasktalk.services.tasks.models import MAX_NOTES_CHARS, Member, Task
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import TaskRow, UserRow

BRIEF_NOTES_CHARS = 200
_STORED = [name for name in Task.model_fields if name in TaskRow.model_fields]
_NEVER_NULL = ("labels", "rota", "repeat_from", "position")


def position_of(row: TaskRow) -> float:
    return row.id if row.position is None else row.position


def view(scope: Scope, row: TaskRow) -> Task:
    return views(scope, [row])[0]


def views(scope: Scope, rows: Iterable[TaskRow]) -> list[Task]:
    rows = list(rows)
    aisle_of = aisles.of(scope, rows)
    return [
        Task(
            **{name: getattr(row, name) for name in _STORED if name not in _NEVER_NULL},
            list=scope.lists[row.list_id].name,
            labels=row.labels or [],
            rota=row.rota or [],
            repeat_from="done" if row.repeat_from == "done" else "due",
            position=position_of(row),
            amount=amounts.number_in(row.title),
            aisle=aisle_of.get(row.id),
        )
        for row in rows
    ]


def brief_views(scope: Scope, rows: Iterable[TaskRow]) -> list[Task]:
    """For a reply. If the notes are long in all, each is cut and ends in "…"."""
    tasks = views(scope, rows)
    if sum(len(task.notes or "") for task in tasks) > MAX_NOTES_CHARS:
        for task in tasks:
            if task.notes and len(task.notes) > BRIEF_NOTES_CHARS:
                task.notes = f"{task.notes[:BRIEF_NOTES_CHARS]}…"
    return tasks


def others_assigned(scope: Scope, rows: Iterable[TaskRow]) -> list[Member]:
    return others_among(scope, (one for row in rows for one in (row.assignee, *(row.rota or ()))))


def others_among(scope: Scope, user_ids: Iterable[str | None]) -> list[Member]:
    """For a reply, which calls whoever is not among these "you"."""
    others = sorted({key for key in user_ids if key and key != scope.user.id})
    users = (scope.session.get(UserRow, key) for key in others)
    return [Member(id=user.id, name=user.called) for user in users if user]
