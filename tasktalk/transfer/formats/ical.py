"""iCalendar's tasks (VTODO), as Apple Reminders, Nextcloud, Thunderbird and TaskTalk write them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from icalendar import Component

from tasktalk.errors import Invalid
from tasktalk.services.dates import Due
from tasktalk.services.tasks.models import MAX_TASKS
from tasktalk.transfer.formats import exclusions
from tasktalk.transfer.formats.collector import Collector, as_number, brief, quoted, zone_named
from tasktalk.transfer.formats.reminders import ring_at
from tasktalk.transfer.formats.written_dates import instant, iso
from tasktalk.transfer.ical_values import (
    PRIORITIES,
    as_text,
    first,
    parsed,
    rule_for_due,
    values,
)
from tasktalk.transfer.records import Item

_BOOKKEEPING = ("DTSTAMP", "CREATED", "LAST-MODIFIED", "SEQUENCE", "CLASS", "TRANSP")
_LABELS = {"EXDATE": "Except", "RDATE": "Also on", "RRULE": "Repeat"}
_NOT_FOLLOWED = "A repeat's extra dates and rules are only kept in the notes"
_STILL_DUE = "Exceptions to a repeat are only kept in the notes, so it still falls due on them"


def with_whole_letters(data: bytes) -> bytes:
    """Joins a calendar's lines where they were folded in the middle of a UTF-8 letter."""
    is_calendar = b"BEGIN:VCALENDAR" in data[:100]
    return re.sub(rb"(?<=[\x80-\xff])\r?\n[ \t](?=[\x80-\xbf])", b"", data) if is_calendar else data


def read(text: str, found: Collector) -> None:
    if text.upper().count("BEGIN:VTODO") > MAX_TASKS:
        raise Invalid("error.file_too_many_tasks", limit=MAX_TASKS)
    todos: list[tuple[str | None, Component]] = []
    for top in _parse(text):
        is_calendar = top.name == "VCALENDAR"
        name = found.add_list(_peek(top, "X-WR-CALNAME")) if is_calendar else None
        for entry in top.subcomponents if is_calendar else [top]:
            found.place = f"task {len(todos) + 1}"
            if entry.name == "VTODO":
                todos.append((name, entry))
            elif entry.name != "VTIMEZONE":
                found.place = f"a {entry.name}"
                found.remark("Left out for being an event or other entry", _peek(entry, "SUMMARY"))
    mains = (todo for _, todo in todos if "RECURRENCE-ID" not in todo)
    titles = {_peek(todo, "UID"): brief(_peek(todo, "SUMMARY")) for todo in mains}
    singled_out: dict[str, list[Any]] = {}
    for _, todo in todos:
        if "RECURRENCE-ID" in todo:
            singled_out.setdefault(_peek(todo, "UID"), []).append(first(todo, "RECURRENCE-ID"))
    for number, (list_name, todo) in enumerate(todos, 1):
        found.place = f"task {number}"
        is_series = "RECURRENCE-ID" not in todo
        _Todo(todo, found).read(
            list_name, titles, singled_out.get(_peek(todo, "UID"), []) * is_series
        )


def _parse(text: str) -> list[Component]:
    try:
        found = Component.from_ical(text.strip().encode(errors="replace"), multiple=True)
    except Exception as error:  # the library raises many kinds for a damaged file
        raise Invalid("error.bad_icalendar", cause=quoted(str(error))) from None
    lines = text.upper().splitlines()
    if sum(line.startswith("BEGIN:") - line.startswith("END:") for line in lines) > 0:
        raise Invalid("error.file_cut_short")
    return found


def _take(entry: Component, name: str) -> Any:
    """The first of that name. Any others stay behind."""
    taken, *others = values(entry, name) or [None]
    entry[name] = others
    return taken


def _peek(entry: Component, name: str) -> str:
    return as_text(first(entry, name))


class _Todo:
    def __init__(self, todo: Component, found: Collector) -> None:
        self._todo, self._found = todo, found
        self._item = Item(self._text("SUMMARY"), notes=self._text("DESCRIPTION"))
        self._extras = [found.unread("Line", why) for name, why in todo.errors if name is None]

    def read(
        self, calendar_name: str | None, titles: dict[str, str | None], singled_out: list[Any]
    ) -> None:
        """An occurrence that has its own VTODO is a task of its own, and leaves its series."""
        todo, item = self._todo, self._item
        status = self._text("STATUS").strip().upper()
        if status == "CANCELLED":
            self._found.remark("Left out for being cancelled", item.title)
            return
        uid, occurrence = self._text("UID"), self._text("RECURRENCE-ID")
        item.source_id, item.uid = uid + occurrence or None, None if occurrence else uid
        if occurrence:
            item.title = item.title or titles.get(uid) or ""
            todo.pop("RRULE", None)
        item.order = as_number(self._text("X-APPLE-SORT-ORDER"))
        item.source_created = self._text("CREATED").strip() or None
        self._found.is_own = "X-TASKTALK-LIST" in todo
        item.list_name = self._text("X-TASKTALK-LIST") or calendar_name
        item.labels = []
        while (given := _take(todo, "CATEGORIES")) is not None:
            item.labels += map(str, given.cats) if hasattr(given, "cats") else [as_text(given)]
        if item.labels[:1] == [item.list_name]:
            del item.labels[0]
        item.repeat_from = "done" if self._text("X-TASKTALK-REPEAT-FROM") == "done" else None
        priority = self._text("PRIORITY").strip()
        item.priority = PRIORITIES.get(priority)
        if priority not in PRIORITIES:
            self._extras.append(self._found.unread("Priority", priority))
        self._read_state(status)
        start = self._read_schedule()
        for child in todo.subcomponents:
            self._read_alarm(child, start)
        self._read_exclusions(start, singled_out)
        while link := _take(todo, "RELATED-TO"):
            is_parent = link.params.get("RELTYPE", "PARENT").upper() == "PARENT"
            if is_parent and not item.parent:
                item.parent = as_text(link)
            else:
                self._extras.append(("Related task", titles.get(link, link)))
        self._keep_the_rest()
        self._found.add(item, self._extras)

    def _read_state(self, status: str) -> None:
        item, percent = self._item, self._text("PERCENT-COMPLETE").strip()
        item.done_at = instant(self._date("COMPLETED"), self._found.now.tzinfo)
        item.done = status == "COMPLETED" if status else bool(item.done_at) or percent == "100"
        if status not in ("", "COMPLETED", "NEEDS-ACTION"):
            self._extras.append(("Status", status.lower()))
        if percent not in ("", "0", "100"):
            self._extras.append(("Progress", f"{percent}%"))

    def _read_schedule(self) -> Due | None:
        """Gives the start, which alarms may count from."""
        item, length = self._item, parsed(self._todo.get("DURATION"))
        start, item.due = self._date("DTSTART"), self._date("DUE")
        item.repeat = self._text("RRULE") or None
        if start and not item.due and isinstance(length, timedelta):
            _take(self._todo, "DURATION")
            item.due = self._shifted(start, length)
        if item.repeat and not item.due:
            item.due = start
        if item.repeat and start and item.due and start != item.due:
            with suppress(ValueError, OverflowError):  # a bad rule is reported where it is checked
                rule, item.repeat = item.repeat, rule_for_due(item.repeat, start, item.due)
                self._extras += [] if item.repeat else [self._found.unread("Repeat", rule)]
        if start and start != item.due:
            self._extras.append(("Starts", str(start)))
        if isinstance(item.due, datetime) and isinstance(item.due.tzinfo, ZoneInfo):
            item.timezone = item.due.tzinfo.key
        return start

    def _read_alarm(self, alarm: Component, start: Due | None) -> None:
        item, trigger = self._item, _take(alarm, "TRIGGER")
        if proximity := _peek(alarm, "X-APPLE-PROXIMITY"):
            place = _take(alarm, "X-APPLE-STRUCTURED-LOCATION")
            where = as_text(place and (place.params.get("X-TITLE") or place))
            event = "leaving" if proximity == "DEPART" else "arriving at"
            self._found.remark("A reminder at a place won't ring, and is kept in the notes", where)
            self._extras.append(("Reminder", f"on {event} {where}"))
        elif trigger is not None and _peek(alarm, "ACTION") != "NONE":
            if rings := self._ring_time(trigger, start):
                self._extras += ring_at(item, rings, self._found)
            else:
                self._found.remark("A reminder that TaskTalk can't ring is kept in the notes")
                self._extras.append(("Reminder", as_text(trigger)))

    def _ring_time(self, trigger: Any, start: Due | None) -> datetime | None:
        when, due = parsed(trigger), self._item.due
        if not isinstance(when, timedelta):
            return instant(self._local(when, self._zone), self._zone)
        from_due = str(trigger.params.get("RELATED")).upper() == "END"
        base = instant((due or start) if from_due else (start or due), self._zone)
        return instant(base and self._shifted(base.astimezone(UTC), when), self._zone)

    def _read_exclusions(self, start: Due | None, singled_out: list[Any]) -> None:
        lines = values(self._todo, "EXDATE")
        given = [*singled_out, *(one for each in lines for one in parsed(each, "dts") or [None])]
        named = [self._local(parsed(one), self._zone) for one in given]
        known = [one for one in named if one]
        if not (named and self._item.repeat):
            return
        if exclusions.leave_out(self._item, start, known, self._found.now) and known == named:
            self._todo.pop("EXDATE", None)
        else:
            self._found.remark(_STILL_DUE, self._item.title)

    def _keep_the_rest(self) -> None:
        for name in self._todo:
            given = values(self._todo, name)
            if name.startswith("X-") or name in _BOOKKEEPING or not given:
                continue
            if name in ("RDATE", "RRULE", "EXRULE"):
                self._found.remark(_NOT_FOLLOWED, self._item.title)
            if name == "ATTACH" and any("ENCODING" in each.params for each in given):
                self._found.remark("An attached file was left out", self._item.title)
                given = [each for each in given if "ENCODING" not in each.params]
            self._extras.append(
                (_LABELS.get(name, name.capitalize()), ", ".join(map(as_text, given)))
            )

    @property
    def _zone(self) -> tzinfo | None:
        due = self._item.due
        return due.tzinfo if isinstance(due, datetime) else self._found.now.tzinfo

    def _text(self, name: str) -> str:
        return as_text(_take(self._todo, name))

    def _date(self, name: str) -> Due | None:
        if not (written := as_text(given := _take(self._todo, name)).strip()):
            return None
        zone, when = str(given.params.get("TZID", "")), parsed(given)
        is_described = getattr(when, "tzinfo", None) and not zone_named(zone)
        home = None if is_described else self._found.zone(zone)
        local = home or self._found.now.tzinfo
        if (due := self._local(when, local) if when else iso(written, local)) is None:
            self._extras.append(self._found.unread("Date", written))
        return due

    def _shifted(self, start: Due, length: timedelta) -> Due | None:
        return self._local(start + length, self._zone) if abs(length.days) < 10_000 else None

    @staticmethod
    def _local(when: object, zone: tzinfo | None) -> Due | None:
        return iso(when.isoformat(), zone) if isinstance(when, date) else None
