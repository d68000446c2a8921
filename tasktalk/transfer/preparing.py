"""The slow half of an import: from a file's bytes to tasks' columns, with no database."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from types import SimpleNamespace
from typing import Annotated, cast
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field

from tasktalk import clock
from tasktalk.errors import TooLarge
from tasktalk.protocol import Json
from tasktalk.services import dates
from tasktalk.services.reminders.times import ring_when_added
from tasktalk.services.tasks import lists, schedules
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import (
    MAX_LISTS,
    MAX_NOTES_CHARS,
    MAX_TASKS,
    ListKind,
    ListName,
    Storable,
    details_of,
)
from tasktalk.services.transaction import batches
from tasktalk.services.transaction.batches import NewTask
from tasktalk.storage.tables import TaskRow
from tasktalk.storage.tables.tasks import new_uid
from tasktalk.transfer import formats
from tasktalk.transfer.origins import Origin
from tasktalk.transfer.records import DateOrder, Item
from tasktalk.transfer.report import brief
from tasktalk.transfer.writers import archive

MAX_FILE_BYTES = 100 * 10**6
TOO_LARGE = "error.file_too_large"

Tracker = Callable[[Sequence[Item]], Iterable[Item]]
"""Passes the items on one by one, and may show how far it has got."""


class Options(BaseModel):
    filename: Annotated[str, Storable] = Field(
        "", max_length=1_000, description="Helps to tell the format"
    )
    list: ListName | None = Field(None, description="Takes every task, whatever the file says")
    date_order: DateOrder | None = Field(None, description="How to read 03/04")


@dataclass
class Prepared:
    format: str
    digest: str
    left_out: list[str]
    lists: list[str]
    """In the file's order, with those that are empty."""
    kinds: dict[str, ListKind]
    arrivals: list[NewTask] = field(default_factory=list)
    has_repeated_uids: bool = False
    with_names: dict[int, Item] = field(default_factory=dict)
    """By place, the tasks that name people or an aisle, which only the database can settle."""


def check_size(size_bytes: int) -> None:
    if size_bytes > MAX_FILE_BYTES:
        raise TooLarge(TOO_LARGE)


def prepare(data: bytes, options: Options, now: datetime, track: Tracker = iter) -> Prepared:
    """Times that name no zone are in that of `now`."""
    check_size(len(data))
    reading = formats.read(data, options.filename, now=now, date_order=options.date_order)
    if len(reading.items) > MAX_TASKS:
        raise task_writes.TooManyTasks
    named = [*reading.lists, *(item.list_name for item in reading.items if item.list_name)]
    names = [options.list] if options.list else list(dict.fromkeys(named))
    if len(names) > MAX_LISTS:
        raise lists.TooManyLists
    prepared = Prepared(
        reading.format, hashlib.sha256(data).hexdigest(), reading.left_out, names, reading.kinds
    )
    is_ours = reading.format == archive.NAME  # a series' last task comes back as it was
    places = {id(item): place for place, item in enumerate(reading.items)}
    for place, item in enumerate(track(reading.items)):
        local_now = now.astimezone(ZoneInfo(item.timezone)) if item.timezone else now
        checked = item if is_ours else _with_usable_repeat(item, local_now, prepared.left_out)
        columns = _columns(checked, ZoneInfo(str(local_now.tzinfo)))
        columns["origin"] = str(Origin.of(item, place, prepared.digest, options.list))
        unsaved = cast(TaskRow, SimpleNamespace(**columns, snoozed_until=None, deleted=False))
        ring = ring_when_added(unsaved, clock.now())
        home = options.list or item.list_name
        parent = places.get(id(item.parent))
        prepared.arrivals.append(
            NewTask(home, columns, batches.digest_of(columns), ring, place, parent)
        )
        if item.assignee or item.rota or item.aisle:
            prepared.with_names[place] = item
    uids = [item.uid for item in reading.items if item.uid]
    prepared.has_repeated_uids = len(set(uids)) < len(uids)
    return prepared


def _with_usable_repeat(item: Item, now: datetime, remarks: list[str]) -> Item:
    if not item.repeat or item.done:
        return item
    try:
        return replace(item, repeat=dates.check_repeat(item.repeat, item.due, now))
    except ValueError as error:
        remarks.append(f"“{brief(item.title)}” won't repeat: {error}. Its rule is in its notes.")
        note = f"\nRepeat: {item.repeat}"
        notes = (item.notes or "")[: MAX_NOTES_CHARS - len(note)] + note
        return replace(item, repeat=None, notes=notes.lstrip("\n"))


def _columns(item: Item, zone: ZoneInfo) -> Json:
    due = item.due
    if isinstance(due, datetime) and not item.timezone:
        due = due.astimezone(zone)
    anchor = (item.repeat_anchor or due) if item.repeat else None
    return {
        **task_writes.title_columns(item.title),
        **schedules.due_columns(due, zone),
        **details_of(item),
        "uid": item.uid or new_uid(),
        "assignee": None,
        "rota": None,
        "repeat": item.repeat,
        "exdates": item.exdates if item.repeat else None,
        "repeat_anchor": schedules.due_columns(anchor, zone)["due"],
        "timezone": zone.key,
        "done": item.done,
        "done_at": item.done_at.timestamp() if item.done and item.done_at else None,
    }
