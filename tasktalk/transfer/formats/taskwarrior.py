"""The JSON of `task export`."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from tasktalk.services import dates
from tasktalk.services.tasks.models import Priority
from tasktalk.transfer.formats.collector import Collector, Extra, brief
from tasktalk.transfer.formats.json_records import Record
from tasktalk.transfer.formats.periods import rule_of
from tasktalk.transfer.formats.written_dates import day_if_midnight, instant, iso
from tasktalk.transfer.records import Item

_PRIORITIES: dict[str, Priority] = {"H": "high", "M": "medium", "L": "low"}
_OPEN = ("", "pending", "waiting")
_BOOKKEEPING = ("id", "entry", "modified", "urgency", "mask", "imask", "rtype")
_OTHER_DATES = {"scheduled": "Scheduled", "wait": "Waits until", "start": "Started"}


@dataclass
class _Task:
    place: str
    item: Item
    status: str
    parent: str
    recur: str
    until: str
    depends: list[str]
    extras: list[Extra]


def is_taskwarrior(value: dict[str, Any]) -> bool:
    return ("description" in value or "uuid" in value) and "title" not in value


def read(values: list[Any], found: Collector) -> None:
    tasks = [_task(Record(value, f"task {n}", found), found) for n, value in enumerate(values, 1)]
    by_id = {task.item.source_id: task for task in tasks}
    children: dict[str | None, list[_Task]] = defaultdict(list)
    for task in tasks:
        if task.parent:
            children[task.parent].append(task)
    carriers = {parent: _last_open(series, found.now) for parent, series in children.items()}
    for task in tasks:
        found.place = task.place
        own_id, template = task.item.source_id, by_id.get(task.parent)
        if task.status == "deleted":
            found.remark("Left out for being deleted", task.item.title)
            continue
        if task.status == "recurring" and carriers.get(own_id):
            continue
        if task.parent and carriers[task.parent] is task:
            if template is None or template.status == "recurring":
                _repeat(task, template or task, found)
        elif task.recur and not task.parent:
            _repeat(task, task, found)
            _skip_past(task.item, children.get(own_id, []), found.now)
        needs = [brief(by_id[each].item.title) if each in by_id else each for each in task.depends]
        more = [("Depends on", ", ".join(filter(None, needs))), ("Until", task.until)]
        found.add(task.item, [*task.extras, *more])


def _task(record: Record, found: Collector) -> _Task:
    zone, status = found.now.tzinfo, record.text("status").strip().lower()
    item = Item(
        record.text("description"),
        record.text("project"),
        done=status == "completed",
        done_at=instant(record.date("end", zone), zone),
        due=day_if_midnight(record.date("due", zone)),
        source_id=record.text("uuid") or None,
    )
    item.labels = record.words("tags")
    extras: list[Extra] = []
    for note in record.array("annotations"):
        text = (
            note if isinstance(note, str) else Record(note, record.place, found).text("description")
        )
        extras.append(("Comment", text))
    priority = record.text("priority").strip()
    item.priority = _PRIORITIES.get(priority.upper())
    if priority and not item.priority:
        extras.append(found.unread("Priority", priority))
    if status not in (*_OPEN, "completed", "deleted", "recurring"):
        extras.append(found.unread("Status", status))
    for key, label in _OTHER_DATES.items():
        if day := day_if_midnight(record.date(key, zone)):
            extras.append((label, str(day)))
    parent, recur, until = record.text("parent"), record.text("recur"), record.text("until")
    depends = list(dict.fromkeys(record.words("depends")))
    extras += record.rest(*_BOOKKEEPING)
    return _Task(record.place, item, status, parent, recur, until, depends, extras)


def _last_open(series: list[_Task], now: datetime) -> _Task | None:
    """Taskwarrior makes a task for each occurrence. Here the last open one carries the repeat."""
    waiting = [task for task in series if task.status in _OPEN]
    return max(waiting, key=lambda task: instant(task.item.due, now.tzinfo) or now, default=None)


def _repeat(task: _Task, template: _Task, found: Collector) -> None:
    recur = brief(template.recur or task.recur)
    if not recur:
        return
    rule = rule_of(recur)
    if rule is None:
        task.extras.append(found.unread("Repeat", recur))
        return
    if re.fullmatch(r"\d{8}T\d{6}Z", template.until) and iso(template.until, found.now.tzinfo):
        rule, task.until = f"{rule};UNTIL={template.until}", ""
    task.item.repeat = rule
    # A change of the clocks can turn a series of days into instants, or the other way round.
    if type(template.item.due) is type(task.item.due):
        task.item.repeat_anchor = template.item.due


def _skip_past(item: Item, finished: list[_Task], now: datetime) -> None:
    """A template with no open occurrence falls due after the last that was dealt with."""
    dues = [due for task in finished if (due := instant(task.item.due, now.tzinfo))]
    if dues and item.repeat and item.due:
        following = dates.next_occurrence(item.repeat, item.due, max(dues), max(dues))
        item.due, item.done = following or item.due, following is None
