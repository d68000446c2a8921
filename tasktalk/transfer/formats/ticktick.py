"""TickTick's CSV backup."""

import re
from contextlib import suppress
from datetime import datetime, tzinfo

from icalendar import vDuration

from tasktalk.services.dates import Due, day_of
from tasktalk.services.tasks.models import Priority
from tasktalk.transfer.formats.collector import Collector, Extra, as_number
from tasktalk.transfer.formats.columns import DONE, word_of
from tasktalk.transfer.formats.reminders import ring_at
from tasktalk.transfer.formats.table import Header, Row
from tasktalk.transfer.formats.written_dates import WrittenDates, instant
from tasktalk.transfer.records import Item

_PRIORITIES: dict[str, Priority] = {"1": "low", "3": "medium", "5": "high"}
_OPEN, _WONT_DO = ("", "0"), "-1"
_CHECKLIST_ITEM = re.compile(r"([▫▪])\ufe0f?([^▫▪\n]*)\n?")
_OWN_RULE_PARTS = re.compile(r";?TT_\w+=[^;]*")


def is_ticktick(header: Header) -> bool:
    return {"listname", "title", "ischecklist"} <= set(header.keys)


def read(header: Header, rows: list[Row], found: Collector) -> None:
    dated = [column for column, key in enumerate(header.keys) if key.endswith(("date", "time"))]
    dates = WrittenDates(found, (row.cells.get(column, "") for row in rows for column in dated))
    keys = header.keys
    for row in rows:
        found.place = f"line {row.line}"
        cells = {key: row.take(column) for column, key in enumerate(keys)}
        _read_task(_Cells(cells), dates, found)


class _Cells(dict[str, str]):
    def __missing__(self, key: str) -> str:
        return ""


def _read_task(cells: _Cells, dates: WrittenDates, found: Collector) -> None:
    status, zone = word_of(cells["status"]), found.zone(cells["timezone"])
    if status == _WONT_DO:
        found.remark("Left out for being cancelled", cells["title"])
        return
    item = Item(cells["title"], cells["listname"], done=status not in _OPEN)
    item.done_at = instant(dates.exact(cells["completedtime"]), found.now.tzinfo)
    item.priority = _PRIORITIES.get(word_of(cells["priority"]))
    item.labels, item.order = cells["tags"].split(","), as_number(cells["order"])
    item.source_id, item.parent = cells["taskid"] or None, cells["parentid"] or None
    item.source_created, item.timezone = cells["createdtime"] or None, zone.key if zone else None
    is_checklist = word_of(cells["ischecklist"]) in DONE or cells["kind"] == "CHECKLIST"
    item.notes = _CHECKLIST_ITEM.sub("", cells["content"]) if is_checklist else cells["content"]
    extras = _read_schedule(cells, item, dates, zone or found.now.tzinfo, found)
    found.add(item, [*extras, ("Section", cells["columnname"])])
    for mark, title in _CHECKLIST_ITEM.findall(cells["content"]) if is_checklist else ():
        found.add(Item(title, item.list_name, item.done or mark == "▪", parent=item))


def _read_schedule(
    cells: _Cells, item: Item, dates: WrittenDates, zone: tzinfo | None, found: Collector
) -> list[Extra]:
    """A whole day is written as its midnight in the task's zone."""
    extras: list[Extra] = []

    def date_in(key: str) -> Due | None:
        moment = dates.exact(cells[key], zone)
        if cells[key] and not moment:
            extras.append(found.unread("Date", cells[key]))
        return day_of(moment) if moment and word_of(cells["isallday"]) in DONE else moment

    start, due = date_in("startdate"), date_in("duedate")
    item.due = due or start
    item.repeat = _OWN_RULE_PARTS.sub("", cells["repeat"]) or None
    if start and start != item.due:
        extras.append(("Starts", str(start)))
    base: datetime | None = instant(start or due, zone)
    for written in re.split(r"[\s,]+", cells["reminder"]) if cells["reminder"] else ():
        rings = None
        with suppress(ValueError, OverflowError):
            trigger = written.removeprefix("TRIGGER:")
            rings = base and base + vDuration.from_ical(trigger)  # type: ignore[no-untyped-call]
        extras += ring_at(item, rings, found) if rings else [found.unread("Reminder", written)]
    return extras
