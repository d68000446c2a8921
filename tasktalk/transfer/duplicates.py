"""Tells which of a file's tasks the user already has. A stored task stands for only one of them."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import select
from sqlmodel import col

from tasktalk.services.transaction.batches import NewTask
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import TaskRow
from tasktalk.transfer.origins import Origin

Columns = Mapping[Any, Any]

_READ = (
    "origin",
    "list_id",
    "title",
    "due",
    "due_epoch",
    "repeat",
    "priority",
    "done",
    "notes",
    "uid",
)


@dataclass
class Matches:
    """Which of the file's tasks, by index, match stored ones."""

    held: set[int] = field(default_factory=set)
    revised: list[int] = field(default_factory=list)
    """Held, but changed in the other app since."""
    namesakes: list[int] = field(default_factory=list)
    """Not held, though a task with that id and title was imported."""
    uids: set[str] = field(default_factory=set)
    """Of all the user's tasks."""


def match(
    scope: Scope, arrivals: Sequence[NewTask], list_ids: Mapping[str | None, int | None]
) -> Matches:
    query = select(*(col(getattr(TaskRow, name)) for name in _READ)).where(scope.sees_task())
    unclaimed: list[Columns] = list(scope.session.connection().execute(query).mappings())
    found = Matches(uids={row["uid"] for row in unclaimed})
    if not unclaimed:
        return found
    new = [one.columns | {"list_id": list_ids[one.list_name]} for one in arrivals]
    names = {_name(row) for row in unclaimed}
    # Only a task with the same origin or title can be a duplicate, and most have neither.
    titles = {row["title"] for row in unclaimed}
    suspects = [at for at, one in enumerate(new) if one["title"] in titles or _name(one) in names]
    for key, key_of_stored in (
        (_as_it_came, _as_it_came),
        (_in_its_file, _in_its_file),
        (_name, _whole_origin),  # a stored origin may be a name alone
        (_content, _content),
        (_proven, _proven),
        # Some formats drop notes, so a task that comes without them may be one that has them here.
        (_content, _but_notes),
    ):
        if not unclaimed or len(found.held) == len(suspects):
            break
        stored: defaultdict[Hashable, list[Columns]] = defaultdict(list)
        for row in unclaimed:
            stored[key_of_stored(row)].append(row)
        for place in suspects:
            if place not in found.held and (sought := key(new[place])) and stored.get(sought):
                stored[sought].pop()
                found.held.add(place)
                if key is _proven:
                    found.revised.append(place)
        unclaimed = [row for twins in stored.values() for row in twins]
    rest = (place for place in suspects if place not in found.held)
    found.namesakes = [place for place in rest if names and _name(new[place]) in names]
    return found


def _whole_origin(task: Columns) -> Hashable:
    origin: str | None = task["origin"]
    return origin


def _name(task: Columns) -> Hashable:
    return (task["origin"] or "").partition(".")[0]


def _as_it_came(task: Columns) -> Hashable:
    origin = Origin.parse(task["origin"])
    return origin.name, origin.content


def _in_its_file(task: Columns) -> Hashable:
    """One file can be read two ways, as in another time zone."""
    origin = Origin.parse(task["origin"])
    return origin.name, origin.file


def _proven(task: Columns) -> Hashable:
    origin = Origin.parse(task["origin"])
    return (origin.name, origin.proof) if origin.proof else None


def _content(task: Columns) -> Hashable:
    return _outline(task), task["notes"]


def _but_notes(task: Columns) -> Hashable:
    return _outline(task), None


def _outline(task: Columns) -> Hashable:
    is_timed = "T" in (task["due"] or "")
    due = task["due_epoch"] if is_timed else task["due"]
    return task["list_id"], task["title"], due, task["repeat"], task["priority"], task["done"]
