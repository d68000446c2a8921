"""iCalendar's tasks (VTODO), as Apple Reminders, Nextcloud, Thunderbird and TaskTalk write them."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from tasktalk.services.dates import Due
from tasktalk.services.models import MAX_TASKS, Priority
from tasktalk.transfer.formats import exclusions
from tasktalk.transfer.formats.collector import Collector, Extra, brief
from tasktalk.transfer.formats.components import Component, Property, entries
from tasktalk.transfer.formats.written_dates import instant, iso
from tasktalk.transfer.records import Item

_PRIORITIES: dict[str, Priority | None] = {
    **dict.fromkeys(("", "0"), None),
    **dict.fromkeys("1234", "high"),
    "5": "medium",
    **dict.fromkeys("6789", "low"),
}
_BOOKKEEPING = ("DTSTAMP", "CREATED", "LAST-MODIFIED", "SEQUENCE", "CLASS", "TRANSP")
_LABELS = {"CATEGORIES": "Labels", "EXDATE": "Except", "RDATE": "Also on", "RRULE": "Repeat"}
_NOT_FOLLOWED = "A repeat's extra dates and rules are only kept in the notes"
_STILL_DUE = "Exceptions to a repeat are only kept in the notes, so it still falls due on them"
_DURATION = re.compile(
    r"([+-]?)P(?:(\d{1,4})W)?(?:(\d{1,4})D)?(?:T(?:(\d{1,6})H)?(?:(\d{1,8})M)?(?:(\d{1,9})S)?)?"
)


def read(text: str, found: Collector) -> None:
    todos: list[tuple[Component | None, Component]] = []
    for calendar, entry in entries(text, found):
        found.place = f"line {entry.line}"
        if entry.name == "VTODO":
            todos.append((calendar, entry))
        elif entry.name == "VCALENDAR":
            found.add_list(entry.peek("X-WR-CALNAME"))
        elif entry.name != "VTIMEZONE":
            found.remark("Left out for being an event or other entry", entry.peek("SUMMARY"))
        if len(todos) > MAX_TASKS:
            raise found.damaged(f"it has more than {MAX_TASKS:,} tasks")
    titles = {todo.peek("UID"): brief(todo.peek("SUMMARY")) for _, todo in todos}
    names = {id(calendar): calendar for calendar, _ in todos if calendar}
    lists = {key: found.add_list(each.peek("X-WR-CALNAME")) for key, each in names.items()}
    for calendar, todo in todos:
        found.place = f"line {todo.line}"
        _Todo(todo, found).read(lists.get(id(calendar)), titles)


class _Todo:
    def __init__(self, todo: Component, found: Collector) -> None:
        self._todo, self._found = todo, found
        self._item = Item(todo.text("SUMMARY"), notes=todo.text("DESCRIPTION"))
        self._extras: list[Extra] = []

    def read(self, calendar_name: str | None, titles: dict[str, str | None]) -> None:
        todo, item = self._todo, self._item
        status = todo.text("STATUS").strip().upper()
        if status == "CANCELLED":
            self._found.remark("Left out for being cancelled", item.title)
            return
        item.source_id = todo.text("UID") + todo.text("RECURRENCE-ID") or None
        item.source_created = todo.text("CREATED").strip() or None
        self._found.is_own = "X-TASKTALK-LIST" in todo.properties
        item.list_name = todo.text("X-TASKTALK-LIST") or calendar_name
        if todo.peek("CATEGORIES") == item.list_name:
            todo.take("CATEGORIES")
        priority = todo.text("PRIORITY").strip()
        item.priority = _PRIORITIES.get(priority)
        if priority not in _PRIORITIES:
            self._extras.append(self._found.unread("Priority", priority))
        self._read_state(status)
        start = self._read_schedule()
        for child in todo.children:
            self._read_alarm(child, start)
        self._read_exclusions(start)
        for link in todo.properties.pop("RELATED-TO", []):
            is_parent = link.parameters.get("RELTYPE", "PARENT").upper() == "PARENT"
            label = "Parent task" if is_parent else "Related task"
            self._extras.append((label, titles.get(link.text, link.text)))
        self._keep_the_rest()
        self._found.add(item, self._extras)

    def _read_state(self, status: str) -> None:
        item, percent = self._item, self._todo.text("PERCENT-COMPLETE").strip()
        item.done_at = instant(self._date(self._todo.take("COMPLETED")), self._found.now.tzinfo)
        item.done = status == "COMPLETED" if status else bool(item.done_at) or percent == "100"
        if status not in ("", "COMPLETED", "NEEDS-ACTION"):
            self._extras.append(("Status", status.lower()))
        if percent not in ("", "0", "100"):
            self._extras.append(("Progress", f"{percent}%"))

    def _read_schedule(self) -> Due | None:
        """Gives the start, which alarms may count from."""
        todo, item = self._todo, self._item
        start, item.due = self._date(todo.take("DTSTART")), self._date(todo.take("DUE"))
        item.repeat = todo.text("RRULE") or None
        if start and not item.due and (length := _duration(todo.peek("DURATION"))) is not None:
            todo.take("DURATION")
            item.due = iso((start + length).isoformat(), self._zone)
        if item.repeat and not item.due:
            item.due = start
        if start and start != item.due:
            self._extras.append(("Starts", str(start)))
        if isinstance(item.due, datetime) and isinstance(item.due.tzinfo, ZoneInfo):
            item.timezone = item.due.tzinfo.key
        return start

    def _read_alarm(self, alarm: Component, start: Due | None) -> None:
        item, trigger = self._item, alarm.take("TRIGGER")
        if alarm.peek("X-APPLE-PROXIMITY"):
            place = alarm.take("X-APPLE-STRUCTURED-LOCATION") or Property("", {})
            event = "leaving" if alarm.peek("X-APPLE-PROXIMITY") == "DEPART" else "arriving at"
            where = place.parameters.get("X-TITLE") or place.text
            self._found.remark("A reminder at a place won't ring, and is kept in the notes", where)
            self._extras.append(("Reminder", f"on {event} {where}"))
        elif trigger and alarm.peek("ACTION") != "NONE":
            rings = self._ring_time(trigger, start)
            item.due = item.due or rings
            due = instant(item.due, self._zone)
            lead = round((due.timestamp() - rings.timestamp()) / 60) if due and rings else -1
            if lead > 0 and not item.lead_minutes:
                item.lead_minutes = lead
            elif lead not in (0, item.lead_minutes):
                self._found.remark("A reminder that TaskTalk can't ring is kept in the notes")
                self._extras.append(("Reminder", str(rings or trigger.value)))

    def _ring_time(self, trigger: Property, start: Due | None) -> datetime | None:
        offset, due = _duration(trigger.value), self._item.due
        if offset is None:
            return instant(iso(trigger.value.strip(), self._zone), self._zone)
        from_due = trigger.parameters.get("RELATED", "").upper() == "END"
        base = instant((due or start) if from_due else (start or due), self._zone)
        rings = iso((base.astimezone(UTC) + offset).isoformat(), self._zone) if base else None
        return instant(rings, self._zone)

    def _read_exclusions(self, start: Due | None) -> None:
        excluded: list[Due | None] = []
        for given in self._todo.properties.get("EXDATE", []):
            zone = self._found.zone(given.parameters.get("TZID", "")) or self._zone
            excluded += [iso(each.strip(), zone) for each in given.value.split(",")]
        if excluded and not exclusions.honour(self._item, start, excluded, self._found.now):
            self._found.remark(_STILL_DUE, self._item.title)

    def _keep_the_rest(self) -> None:
        for name, values in self._todo.properties.items():
            if name.startswith("X-") or name in _BOOKKEEPING or not values:
                continue
            if name in ("RDATE", "RRULE", "EXRULE"):
                self._found.remark(_NOT_FOLLOWED, self._item.title)
            if name == "ATTACH" and any("ENCODING" in each.parameters for each in values):
                self._found.remark("An attached file was left out", self._item.title)
                values = [each for each in values if "ENCODING" not in each.parameters]
            text = ", ".join(each.text for each in values)
            self._extras.append((_LABELS.get(name, name.capitalize()), text))

    @property
    def _zone(self) -> tzinfo | None:
        due = self._item.due
        return due.tzinfo if isinstance(due, datetime) else self._found.now.tzinfo

    def _date(self, given: Property | None) -> Due | None:
        if given is None or not (written := given.value.strip()):
            return None
        zone = self._found.zone(given.parameters.get("TZID", "")) or self._found.now.tzinfo
        due = iso(written, zone)
        if due is None:
            self._extras.append(self._found.unread("Date", written))
        return due


def _duration(text: str) -> timedelta | None:
    parts = _DURATION.fullmatch(text.strip().upper())
    if parts is None:
        return None
    weeks, days, hours, minutes, seconds = (int(part or 0) for part in parts.groups()[1:])
    length = timedelta(weeks=weeks, days=days, hours=hours, minutes=minutes, seconds=seconds)
    return -length if parts[1] == "-" else length
