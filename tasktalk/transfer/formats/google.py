"""Tasks.json, from Google Takeout."""

from datetime import UTC, datetime, time
from typing import Any

from tasktalk.services.dates import Due
from tasktalk.transfer.formats.collector import Collector, Extra, brief
from tasktalk.transfer.formats.json_records import Record
from tasktalk.transfer.formats.written_dates import day_if_midnight, instant
from tasktalk.transfer.records import Item

_REPEATS = "Google's repeats are not read, so set them again"
_BOOKKEEPING = (
    "kind",
    "etag",
    "created",
    "updated",
    "selfLink",
    "webViewLink",
    "position",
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
    if record.array("recurrences"):
        found.remark(_REPEATS, name or "")
    tasks = [
        Record(each, f"{record.place}, task {number}", found)
        for number, each in enumerate(record.array("items"), 1)
    ]
    items = [Item(task.text("title"), name, source_id=task.text("id") or None) for task in tasks]
    titles = {item.source_id: brief(item.title) for item in items}
    for task, item in zip(tasks, items, strict=True):
        if task.flag("deleted"):
            found.remark("Left out for being deleted", item.title)
            continue
        status = task.text("status").strip()
        item.done = status.lower() == "completed"
        item.done_at = instant(task.date("completed", UTC), UTC)
        item.notes, item.due = task.text("notes"), _due(task, found)
        item.priority = "high" if task.flag("starred") else None
        if task.text("task_recurrence_id") and not item.done:
            found.remark(_REPEATS, item.title)
        parent = task.text("parent")
        extras: list[Extra] = [("Parent task", titles.get(parent, parent))]
        if status.lower() not in ("", "completed", "needsaction"):
            extras.append(found.unread("Status", status))
        for each in task.array("links"):
            link = Record(each, task.place, found)
            extras.append(("Link", f"{link.text('description')} {link.text('link')}".strip()))
        found.add(item, extras + task.rest(*_BOOKKEEPING))


def _due(task: Record, found: Collector) -> Due | None:
    """A whole day is its midnight: in UTC for `due`, and the person's own for `scheduled_time`."""
    due = task.date("due", UTC)
    for each in task.array("scheduled_time"):
        slot = Record(each, task.place, found)
        if due is None and slot.flag("current"):
            due = slot.date("start", UTC)
    if not isinstance(due, datetime):
        return due
    return day_if_midnight(due if due.time() == time.min else due.astimezone(found.now.tzinfo))
