"""Tells which of a file's tasks the user already has. A stored task stands for only one of them."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from sqlalchemy import select
from sqlmodel import col

from tasktalk.services.scope import Scope
from tasktalk.storage.tables import TaskRow

Columns = Mapping[Any, Any]

_READ = ("origin", "list_id", "title", "due", "due_epoch", "repeat", "priority", "done", "notes")


def already_held(scope: Scope, new: Sequence[Columns]) -> set[int]:
    """Their places in `new`."""
    query = select(*(col(getattr(TaskRow, name)) for name in _READ)).where(scope.sees_task())
    unclaimed: list[Columns] = list(scope.session.connection().execute(query).mappings())
    held: set[int] = set()
    # Some formats drop notes, so a task that comes without them may be one that has them here.
    for key, key_of_stored in ((_origin, _origin), (_content, _content), (_content, _but_notes)):
        if not unclaimed:
            break
        stored: defaultdict[Hashable, list[Columns]] = defaultdict(list)
        for row in unclaimed:
            stored[key_of_stored(row)].append(row)
        for place, columns in enumerate(new):
            if place not in held and (twins := stored.get(key(columns))):
                twins.pop()
                held.add(place)
        unclaimed = [row for twins in stored.values() for row in twins]
    return held


def _origin(task: Columns) -> Hashable:
    origin: str | None = task["origin"]
    return origin


def _content(task: Columns) -> Hashable:
    return _outline(task), task["notes"]


def _but_notes(task: Columns) -> Hashable:
    return _outline(task), None


def _outline(task: Columns) -> Hashable:
    is_timed = "T" in (task["due"] or "")
    due = task["due_epoch"] if is_timed else task["due"]
    return task["list_id"], task["title"], due, task["repeat"], task["priority"], task["done"]
