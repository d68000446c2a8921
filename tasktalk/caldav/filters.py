"""Tests a task against the filter of a calendar-query (RFC 4791, section 9.7)."""

from datetime import UTC, date, datetime, timedelta
from xml.etree.ElementTree import Element
from zoneinfo import ZoneInfo

from icalendar import Component

from tasktalk.caldav import todo_writing
from tasktalk.caldav.messages import CALDAV, Failed
from tasktalk.caldav.resources import Resource
from tasktalk.caldav.todo_reading import instant
from tasktalk.errors import TooLarge
from tasktalk.services.tasks.schedules import Series
from tasktalk.transfer.ical_values import as_text, first, parsed, values

MAX_TESTS = 50
_ABSENT, _TEXT, _RANGE = (CALDAV + tag for tag in ("is-not-defined", "text-match", "time-range"))
_COMPONENT, _PROPERTY = CALDAV + "comp-filter", CALDAV + "prop-filter"
_LONG_AGO, _FAR_OFF = datetime(1800, 1, 1, tzinfo=UTC), datetime(3100, 1, 1, tzinfo=UTC)


class Filter:
    def __init__(self, query: Element) -> None:
        self._tests = query.findall(f"{CALDAV}filter/{_COMPONENT}")
        if sum(1 for test in self._tests for _ in test.iter()) > MAX_TESTS:
            raise TooLarge("error.dav_filter_too_large", limit=MAX_TESTS)
        inner = [one for test in self._tests for one in test]
        self._takes_all = all(_name(one) == "VTODO" and not len(one) for one in inner)
        self._takes_none = any(_name(one) != "VTODO" and not _denies(one) for one in inner)
        uids = (test for one in inner for test in one.findall(_PROPERTY) if _name(test) == "UID")
        self._uid_tests = [match for test in uids for match in test.findall(_TEXT)]

    def takes(self, resource: Resource) -> bool:
        """The usual queries are answered without writing the task out."""
        if self._takes_all or self._takes_none:
            return self._takes_all
        if not all(_has_text(test, resource.uid) for test in self._uid_tests):
            return False
        calendar = todo_writing.calendar_of(resource)
        return all(_has_component(test, [calendar], resource, calendar) for test in self._tests)


def _has_component(
    test: Element, among: list[Component], resource: Resource, parent: Component
) -> bool:
    found = [one for one in among if one.name == _name(test)]
    if _denies(test):
        return not found
    zone = ZoneInfo(resource.row.timezone)

    def passes(one: Component, part: Element) -> bool:
        if part.tag == _COMPONENT:
            return _has_component(part, one.subcomponents, resource, one)
        if part.tag == _RANGE and one.name == "VALARM":
            return _is_within(part, _ring_time(one, parent, zone), zone)
        if part.tag == _RANGE:
            return _overlaps(part, one, resource, zone)
        return _has_property(part, one, zone)

    return any(all(passes(one, part) for part in test) for one in found)


def _has_property(test: Element, component: Component, zone: ZoneInfo) -> bool:
    found = values(component, _name(test))
    if _denies(test):
        return not found

    def passes(value: object, part: Element) -> bool:
        if part.tag == _RANGE:
            return _is_within(part, parsed(value), zone)
        if part.tag == _TEXT:
            return _has_text(part, as_text(value))
        given = getattr(value, "params", {}).get(_name(part))
        if given is None or _denies(part):
            return given is None and _denies(part)
        return all(_has_text(match, str(given)) for match in part.findall(_TEXT))

    return any(all(passes(value, part) for part in test) for value in found)


def _has_text(test: Element, text: str) -> bool:
    wanted = test.text or ""
    if test.get("collation") != "i;octet":
        wanted, text = wanted.casefold(), text.casefold()
    return (wanted in text) != (test.get("negate-condition") == "yes")


def _overlaps(test: Element, todo: Component, resource: Resource, zone: ZoneInfo) -> bool:
    """A task with no dates overlaps any range."""
    start, end = _edges(test)
    given = (parsed(first(todo, name)) for name in ("DTSTART", "DUE"))
    if not (dates := [instant(one, zone) for one in given if isinstance(one, date)]):
        return True
    length = dates[-1] - dates[0]
    if dates[-1] < start and (series := Series.of(resource.row)):
        is_daily = not isinstance(series.due, datetime)
        following = next(series.after(start - timedelta(days=is_daily, seconds=1)), None)
        return following is not None and series.start_of(following) - length < end
    return start <= dates[-1] and dates[0] < end


def _ring_time(alarm: Component, todo: Component, zone: ZoneInfo) -> object:
    trigger = first(alarm, "TRIGGER")
    if not isinstance(when := parsed(trigger), timedelta):
        return when
    base = parsed(first(todo, "DUE" if trigger.params.get("RELATED") == "END" else "DTSTART"))
    return instant(base, zone) + when if isinstance(base, date) else None


def _is_within(test: Element, when: object, zone: ZoneInfo) -> bool:
    start, end = _edges(test)
    return isinstance(when, date) and start <= instant(when, zone).astimezone(UTC) < end


def _edges(test: Element) -> tuple[datetime, datetime]:
    def read(name: str, otherwise: datetime) -> datetime:
        text = test.get(name)
        edge = datetime.fromisoformat(text).replace(tzinfo=UTC) if text else otherwise
        return min(max(edge, _LONG_AGO), _FAR_OFF)

    try:
        return read("start", _LONG_AGO), read("end", _FAR_OFF)
    except ValueError:
        raise Failed(403, "error.bad_date", CALDAV + "valid-filter") from None


def _name(test: Element) -> str:
    return test.get("name", "").upper()


def _denies(test: Element) -> bool:
    return test.find(_ABSENT) is not None
