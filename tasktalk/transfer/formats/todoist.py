"""Todoist's CSV: one project a file, with rows for sections, tasks and comments."""

import json
import re
from dataclasses import dataclass
from pathlib import PureWindowsPath

from tasktalk.services.dates import Schedule
from tasktalk.services.tasks.models import Priority
from tasktalk.transfer.formats import todoist_dates
from tasktalk.transfer.formats.collector import Collector, Extra, brief
from tasktalk.transfer.formats.columns import word_of
from tasktalk.transfer.formats.outline import Outline
from tasktalk.transfer.formats.table import Header, Row
from tasktalk.transfer.formats.written_dates import WrittenDates
from tasktalk.transfer.records import Item

_PRIORITIES: dict[str, Priority | None] = {"1": "high", "2": "medium", "3": "low", "4": None}
_LABEL = re.compile(r"(?<!\S)@(\S+) ?")
_NO_START = "The file does not say when these repeats are next due, so check their dates"
_BOOKKEEPING = ("author", "datelang", "deadlinelang", "iscollapsed")


def is_todoist(header: Header) -> bool:
    keys = set(header.keys)
    return keys >= {"type", "content"} and bool(keys & {"indent", "datelang", "priority"})


def read(header: Header, rows: list[Row], filename: str, found: Collector) -> None:
    # A backup adds the project's id to its name, and a browser numbers a second download.
    project = re.sub(r"( \[\w+\])?( ?\(\d+\))?$", "", PureWindowsPath(filename[-255:]).stem)
    _Project(header, rows, found.add_list(project), found).read()


@dataclass
class _Task:
    place: str
    item: Item
    extras: list[Extra]


class _Project:
    def __init__(self, header: Header, rows: list[Row], name: str | None, found: Collector) -> None:
        self._header, self._rows, self._name, self._found = header, rows, name, found
        self._columns = {key: column for column, key in enumerate(header.keys)}
        dated = [self._columns.get(key, -1) for key in ("date", "deadline")]
        self._dates = WrittenDates(found, (row.cells.get(n, "") for row in rows for n in dated))
        self._section: str | None = None
        self._outline = Outline()

    def read(self) -> None:
        tasks: list[_Task] = []
        takes_comments = False
        for row in self._rows:
            self._found.place = f"line {row.line}"
            kind, content = word_of(self._take(row, "type")), self._take(row, "content")
            if kind == "task":
                tasks.append(self._task(row, content))
                takes_comments = True
            elif kind == "section":
                self._section, self._outline, takes_comments = brief(content), Outline(), False
            elif kind == "note" and takes_comments:
                tasks[-1].extras += _comment(content)
            elif kind != "meta":
                self._found.remark("Left out for being no task or comment on one", content or kind)
        for task in tasks:
            self._found.place = task.place
            self._found.add(task.item, task.extras)

    def _take(self, row: Row, key: str) -> str:
        return row.take(self._columns.get(key))

    def _task(self, row: Row, content: str) -> _Task:
        content = content.removeprefix("* ")  # Marks a task that has no check box.
        title = _LABEL.sub("", content).strip() or content
        item = Item(title, self._name, notes=self._take(row, "description"))
        indent = word_of(self._take(row, "indent"))
        self._outline.enter(int(indent) if indent.isdecimal() else 1, item)
        item.labels = _LABEL.findall(content)
        extras: list[Extra] = [("Section", self._section)]
        priority = self._take(row, "priority")
        if priority and word_of(priority) not in _PRIORITIES:
            extras.append(self._found.unread("Priority", priority))
        item.priority = _PRIORITIES.get(word_of(priority))
        extras += self._schedule(row, item)
        duration = f"{self._take(row, 'duration')} {self._take(row, 'durationunit')}"
        extras.append(("Duration", duration.strip() if duration[0] != " " else None))
        for key in _BOOKKEEPING:
            self._take(row, key)
        extras += [(label.capitalize(), value) for label, value in row.rest(self._header)]
        return _Task(self._found.place, item, extras)

    def _schedule(self, row: Row, item: Item) -> list[Extra]:
        """A deadline stands in for a missing date. Beside a date, it is left for the notes."""
        zone_name = self._take(row, "timezone")
        key = "date" if self._columns.get("date") in row.cells else "deadline"
        if not (written := self._take(row, key)):
            return []
        zone = self._found.zone(zone_name)
        phrase, from_completion = todoist_dates.reworded(written[:300])
        if due := self._dates.exact(written, zone):
            schedule: Schedule | None = Schedule(due)
        elif self._take(row, f"{key}lang").lower() in ("", "en"):
            schedule = self._dates.schedule(phrase, zone)
        else:
            schedule = None
        if schedule is None:
            return [self._found.unread("Date", written)]
        item.due, item.repeat = schedule.due, schedule.repeat
        if item.repeat and todoist_dates.lacks_its_start(item.repeat, phrase):
            self._found.name_each(_NO_START, item.title)
        elif item.due and not (item.repeat or due):
            item.due = todoist_dates.in_nearest_year(item.due, phrase, self._found.now.date())
        item.timezone = zone.key if zone else None
        item.repeat_from = "done" if from_completion else None
        return []


def _comment(content: str) -> list[Extra]:
    text, marker, attachment = content.partition("[[file ")
    if marker:
        try:
            file = json.loads(attachment.removesuffix("]]"))
            return [("Comment", text.strip()), ("File", f"{file['file_name']} {file['file_url']}")]
        except (ValueError, LookupError, TypeError, RecursionError):
            pass
    return [("Comment", content)]
