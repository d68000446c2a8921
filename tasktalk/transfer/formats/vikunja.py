"""The data.json of a Vikunja export."""

import html
import re
from datetime import UTC, datetime
from typing import Any

from tasktalk.services.tasks.models import Priority
from tasktalk.transfer.formats.collector import Collector, Extra, as_number
from tasktalk.transfer.formats.json_records import Record
from tasktalk.transfer.formats.reminders import ring_at
from tasktalk.transfer.formats.written_dates import iso
from tasktalk.transfer.records import Item

_PRIORITIES: dict[int, Priority] = {1: "low", 2: "medium", 3: "high", 4: "high", 5: "high"}
_MONTHLY, _FROM_COMPLETION = 1, 2
_DAY_SECS = 24 * 3600
_PERIODS = {"YEARLY": 365 * _DAY_SECS, "WEEKLY": 7 * _DAY_SECS, "DAILY": _DAY_SECS, "HOURLY": 3600}
_LINK = re.compile(r'<a [^<>]*?href="([^"<>]*)"[^<>]*>')


def is_vikunja(value: dict[str, Any]) -> bool:
    return "title" in value and ("parent_project_id" in value or "child_projects" in value)


def read(values: list[Any], found: Collector) -> None:
    projects = [Record(value, f"project {n}", found) for n, value in enumerate(values, 1)]
    for project in projects:
        if project.number("id") < 0:  # favourites and filters, which repeat others' tasks
            continue
        projects += project.records("child_projects", "project")
        name = found.add_list(project.text("title"))
        for task in project.records("tasks", "task"):
            _read_task(task, name, found)


def _read_task(task: Record, list_name: str | None, found: Collector) -> None:
    item = Item(task.text("title"), list_name, task.flag("done"), _moment(task, "done_at", found))
    item.source_id, item.source_created = task.text("id") or None, task.text("created") or None
    item.notes, item.due = _as_text(task.text("description")), _moment(task, "due_date", found)
    item.priority = _PRIORITIES.get(task.number("priority"))
    item.order = as_number(task.text("position"))
    item.labels = [label.text("title") for label in task.records("labels", "label")]
    related = Record(task.mapping("related_tasks"), task.place, found)
    item.parent = next((one.text("id") for one in related.records("parenttask", "parent")), None)
    extras: list[Extra] = []
    for key, label in (("start_date", "Starts"), ("end_date", "Ends")):
        extras += [(label, str(moment))] if (moment := _moment(task, key, found)) else []
    for reminder in task.records("reminders", "reminder"):
        if rings := _moment(reminder, "reminder", found):
            extras += ring_at(item, rings, found)
    extras += [
        ("Comment", _as_text(one.text("comment"))) for one in task.records("comments", "comment")
    ]
    people = [one.text("name") or one.text("username") for one in task.records("assignees", "user")]
    if task.array("attachments"):
        found.remark("An attached file was left out", item.title)
    _read_repeat(task, item)
    found.add(item, [*extras, ("Assigned to", ", ".join(people))])


def _read_repeat(task: Record, item: Item) -> None:
    secs, mode = task.number("repeat_after"), task.number("repeat_mode")
    if mode == _MONTHLY:
        item.repeat = "FREQ=MONTHLY"
    elif secs > 0:
        fitting = (
            f"FREQ={name};INTERVAL={secs // n}" for name, n in _PERIODS.items() if not secs % n
        )
        item.repeat = next(fitting, f"every {secs} seconds")
        item.repeat_from = "done" if mode == _FROM_COMPLETION else None


def _moment(record: Record, key: str, found: Collector) -> datetime | None:
    """Vikunja writes the year 1 for none, which `iso` refuses."""
    moment = iso(record.text(key), UTC)
    return moment.astimezone(found.now.tzinfo) if isinstance(moment, datetime) else None


def _as_text(markup: str) -> str:
    lines = re.sub(r"</(p|li|h\d|div)>|<br ?/?>", "\n", _LINK.sub(r"(\1) ", markup))
    return re.sub(r"\n+", "\n", html.unescape(re.sub(r"</?[a-z][^<>]*>", "", lines))).strip()
