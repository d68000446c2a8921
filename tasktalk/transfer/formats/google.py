"""Tasks.json, from Google Takeout."""

from datetime import UTC, datetime, time, tzinfo
from typing import Any

from tasktalk.services.dates import Due
from tasktalk.transfer.formats.collector import Collector, Extra, as_number
from tasktalk.transfer.formats.google_repeats import Entry, Series
from tasktalk.transfer.formats.json_records import Record
from tasktalk.transfer.formats.written_dates import day_if_midnight, instant
from tasktalk.transfer.records import Item

_BOOKKEEPING = (
    "kind",
    "etag",
    "created",
    "updated",
    "selfLink",
    "webViewLink",
    "hidden",
    "task_type",
)


def is_google(value: dict[str, Any]) -> bool:
    return str(value.get("kind")).startswith("tasks#")


def read(values: list[Any], found: Collector) -> None:
    for value in values:
        top = Record(value, "the top", found)
        kind = top.text("kind")
        if kind != "tasks#taskLists":
            _read_list(
                Record({"items": [value]}, "", found) if kind == "tasks#task" else top, found
            )
            continue
        for number, each in enumerate(top.array("items"), 1):
            _read_list(Record(each, f"list {number}", found), found)


def _read_list(record: Record, found: Collector) -> None:
    name = found.add_list(record.text("title"))
    series: dict[str, Series] = {}
    for number, each in enumerate(record.array("recurrences"), 1):
        one = Series(Record(each, f"{record.place}, repeat {number}", found), name, found)
        series[one.id if one.id and one.id not in series else one.place] = one
    tasks = [
        Record(each, f"{record.place}, task {number}", found)
        for number, each in enumerate(record.array("items"), 1)
    ]
    items = [Item(task.text("title"), name, source_id=task.text("id") or None) for task in tasks]
    entries: list[Entry] = []
    for task, item in zip(tasks, items, strict=True):
        series_id = task.text("task_recurrence_id")
        own = series.get(series_id)
        if task.flag("deleted"):
            if own:
                own.deleted.append(_due(task, own.zone, found))
            found.remark("Left out for being deleted", item.title)
            continue
        status = task.text("status").strip()
        item.done = status.lower() == "completed"
        item.done_at = instant(task.date("completed", UTC), UTC)
        item.notes, item.due = task.text("notes"), _due(task, own.zone if own else None, found)
        item.priority = "high" if task.flag("starred") else None
        item.parent = task.text("parent") or None
        item.order = as_number(task.text("position"))
        extras: list[Extra] = []
        if series_id and not own and not item.done:
            found.remark("The file has no rule for a repeat, so set it again", item.title)
            extras.append(("Repeat", "it repeated in Google Tasks"))
        if status.lower() not in ("", "completed", "needsaction"):
            extras.append(found.unread("Status", status))
        for each in task.array("links"):
            link = Record(each, task.place, found)
            extras.append(("Link", f"{link.text('description')} {link.text('link')}".strip()))
        entries.append(Entry(task.place, item, extras + task.rest(*_BOOKKEEPING)))
        if own:
            own.entries.append(entries[-1])
    entries += [added for one in series.values() if (added := one.settle())]
    for entry in entries:
        found.place = entry.place
        found.add(entry.item, entry.extras)


def _due(task: Record, zone: tzinfo | None, found: Collector) -> Due | None:
    """A whole day is its midnight: in UTC for `due`, and the person's own for `scheduled_time`."""
    due = task.date("due", UTC)
    for each in task.array("scheduled_time"):
        slot = Record(each, task.place, found)
        if due is None and slot.flag("current"):
            due = slot.date("start", UTC)
    if not isinstance(due, datetime):
        return due
    local = due.astimezone(zone or found.now.tzinfo)
    return day_if_midnight(due if due.time() == time.min else local)
