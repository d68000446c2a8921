"""Reads an iCalendar object into a task's fields, and sets aside whatever has no field."""

from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from icalendar import Calendar, Component

from tasktalk.caldav.messages import CALDAV, Failed
from tasktalk.caldav.todo_writing import LIST_ID, SORT_ORDER
from tasktalk.errors import TooLarge
from tasktalk.protocol import Json
from tasktalk.services.dates import Due
from tasktalk.services.tasks.models import MAX_LEAD_MINUTES, storable
from tasktalk.transfer import ical_values
from tasktalk.transfer.ical_values import as_text, first, parsed, values

MAX_UID_CHARS = 255
MAX_COMPONENTS = 500
_REWRITTEN = ("DTSTAMP", "LAST-MODIFIED")


@dataclass(frozen=True)
class Occurrence:
    """One of a repeat's, which a client has singled out with RECURRENCE-ID."""

    of: Due
    due: Due | None
    is_done: bool
    component: Component


@dataclass
class Sent:
    uid: str
    fields: Json
    """By a task's own names, with `parent` for a UID and `order`. None where the VTODO has none."""
    start: Due | None
    completed: str | None
    list_id: str | None
    occurrences: list[Occurrence] = field(default_factory=list)
    excluded: list[Due] = field(default_factory=list)


def parse(body: bytes) -> Component:
    """Gives a VCALENDAR whose first VTODO is the task itself."""
    if body.upper().count(b"BEGIN:") > MAX_COMPONENTS:
        raise TooLarge("error.dav_too_many_components", limit=MAX_COMPONENTS)
    try:
        calendar = Calendar.from_ical(storable(body.decode("utf-8-sig")).strip().encode())
        calendar.to_ical()  # what is kept must be fit to give back
    except Exception:  # the library raises many kinds for damaged text
        raise _invalid("error.dav_bad_icalendar") from None
    entries = [one for one in calendar.subcomponents if one.name != "VTIMEZONE"]
    if calendar.name != "VCALENDAR" or not entries or any(e.name != "VTODO" for e in entries):
        raise Failed(403, "error.dav_only_todos", CALDAV + "supported-calendar-component")
    uids = {as_text(first(one, "UID")) for one in entries}
    mains = [one for one in entries if "RECURRENCE-ID" not in one]
    if len(uids) > 1 or len(mains) != 1 or not 0 < len(uids.pop()) <= MAX_UID_CHARS:
        raise Failed(403, "error.dav_one_uid", CALDAV + "valid-calendar-object-resource")
    calendar.subcomponents.sort(key=lambda one: (one.name != "VTIMEZONE", "RECURRENCE-ID" in one))
    return calendar


def take_fields(calendar: Component, zone: ZoneInfo) -> Sent:
    """Takes out of `calendar` all that it reads. A time without a zone is in `zone`."""
    todo, *others = calendar.walk("VTODO")
    for name in _REWRITTEN:
        todo.pop(name, None)
    completed, order = as_text(first(todo, "COMPLETED")), _take(todo, SORT_ORDER)
    fields: Json = {
        "title": _take(todo, "SUMMARY"),
        "notes": _take(todo, "DESCRIPTION"),
        "priority": ical_values.PRIORITIES.get(_take(todo, "PRIORITY") or ""),
        "labels": _take_labels(todo),
        "parent": _take_parent(todo),
        "order": int(order) if order and order.lstrip("-").isdecimal() and not order[15:] else None,
        "done": _take_state(todo),
    }
    try:
        start = _date(first(todo, "DTSTART"), zone)
        fields |= _take_schedule(todo, start, zone)
        sent = Sent(
            _take(todo, "UID") or "", fields, start, completed or None, _take(todo, LIST_ID)
        )
        for one in others:
            if named := _date(first(one, "RECURRENCE-ID"), zone):
                due = _date(first(one, "DUE"), zone)
                sent.occurrences.append(Occurrence(named, due, _is_done(one), one))
        days = (day for one in values(todo, "EXDATE") for day in parsed(one, "dts") or ())
        sent.excluded = [when for day in days if (when := _date(day, zone))]
        if fields["repeat"]:
            todo.pop("EXDATE", None)
    except OverflowError:
        raise _invalid("error.bad_date") from None
    return sent


def _take(todo: Component, name: str) -> str | None:
    text = as_text(first(todo, name)).strip()
    todo.pop(name, None)
    return text or None


def _take_labels(todo: Component) -> list[str] | None:
    given = values(todo, "CATEGORIES")
    todo.pop("CATEGORIES", None)
    labels = (str(label).strip() for one in given for label in getattr(one, "cats", [one]))
    return sorted(filter(None, labels), key=str.casefold) or None


def _take_parent(todo: Component) -> str | None:
    links = values(todo, "RELATED-TO")
    todo.pop("RELATED-TO", None)
    parents = [one for one in links if str(one.params.get("RELTYPE", "PARENT")).upper() == "PARENT"]
    if others := [one for one in links if not parents or one is not parents[0]]:
        todo["RELATED-TO"] = others
    return as_text(parents[0])[:MAX_UID_CHARS] or None if parents else None


def _is_done(todo: Component) -> bool:
    """A cancelled task counts as done, since it is no longer to do."""
    if status := as_text(first(todo, "STATUS")).upper():
        return status in ("COMPLETED", "CANCELLED")
    return "COMPLETED" in todo or as_text(first(todo, "PERCENT-COMPLETE")) == "100"


def _take_state(todo: Component) -> bool:
    is_done = _is_done(todo)
    todo.pop("COMPLETED", None)
    if todo.get("STATUS") not in ("IN-PROCESS", "CANCELLED"):
        todo.pop("STATUS", None)
    if as_text(first(todo, "PERCENT-COMPLETE")) == "100":
        del todo["PERCENT-COMPLETE"]
    return is_done


def _take_schedule(todo: Component, start: Due | None, zone: ZoneInfo) -> Json:
    due, length = _date(first(todo, "DUE"), zone), parsed(first(todo, "DURATION"))
    if start and not due and isinstance(length, timedelta):
        due = start + length
    repeat = _repeat(todo, start or when, when) if (when := due or start) else None
    if not (due := due or (start if repeat else None)):
        return {"due": None, "repeat": None, "lead_minutes": None}
    for name in ("DUE", "DURATION", "DTSTART", *(["RRULE"] if repeat else [])):
        todo.pop(name, None)
    return {"due": due, "repeat": repeat, "lead_minutes": _take_lead(todo, start, due, zone)}


def _repeat(todo: Component, start: Due, due: Due) -> str | None:
    """None too for a rule that TaskTalk can't follow, which then stays in the VTODO."""
    try:
        [rule] = values(todo, "RRULE")
        return ical_values.rule_for_due(as_text(rule), start, due)
    except ValueError:
        return None


def _take_lead(todo: Component, start: Due | None, due: Due, zone: ZoneInfo) -> int | None:
    """The first alarm that rings ahead. One at the due time goes too, as every timed task rings."""
    found = None
    for alarm in todo.walk("VALARM"):
        trigger = first(alarm, "TRIGGER")
        if alarm not in todo.subcomponents or trigger is None or "X-APPLE-PROXIMITY" in alarm:
            continue
        when = parsed(trigger)
        base = due if str(trigger.params.get("RELATED")).upper() == "END" else start or due
        rings = instant(base, zone) + when if isinstance(when, timedelta) else _date(trigger, zone)
        lead = ical_values.lead_minutes(due, instant(rings, zone), zone) if rings else -1
        is_ours = (0 < lead <= MAX_LEAD_MINUTES) if lead else isinstance(due, datetime)
        if is_ours and not found:
            todo.subcomponents.remove(alarm)
            found = lead or None
    return found


def instant(when: Due, zone: ZoneInfo) -> datetime:
    return when if isinstance(when, datetime) else datetime.combine(when, time(), zone)


def _date(value: Any, zone: ZoneInfo) -> Due | None:
    if value is None:
        return None
    if not isinstance(when := parsed(value), date):
        raise _invalid("error.bad_date")
    return when.replace(tzinfo=zone) if isinstance(when, datetime) and not when.tzinfo else when


def _invalid(key: str) -> Failed:
    return Failed(403, key, CALDAV + "valid-calendar-data")
