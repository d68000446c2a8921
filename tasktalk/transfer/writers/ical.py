"""iCalendar (RFC 5545): one VTODO for each task."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import MAXYEAR, UTC, datetime, time
from zoneinfo import ZoneInfo

from tasktalk.services.dates import Due
from tasktalk.services.dates.recurrence.rule import Rule
from tasktalk.transfer.records import Item
from tasktalk.transfer.writers import ical_zones

LINE_OCTETS = 75
YEARS_DESCRIBED = 20
_PRIORITIES = {"high": 1, "medium": 5, "low": 9}
_ESCAPES = str.maketrans({"\\": "\\\\", ";": "\\;", ",": "\\,", "\n": "\\n", "\r": "\\n"})
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def write(items: Sequence[Item], _lists: Sequence[str], now: datetime) -> str:
    stamp = _utc(now)
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//TaskTalk//TaskTalk//EN"]
    zoned = [(item.timezone, item.due) for item in items if item.repeat]
    years = [due.year for _, due in zoned if isinstance(due, datetime)]
    for name in sorted({name or "UTC" for name, due in zoned if isinstance(due, datetime)}):
        first_year = min(*years, now.year)
        lines += ical_zones.describe(ZoneInfo(name), first_year, now.year + YEARS_DESCRIBED)
    for item in items:
        lines += _todo(item, stamp)
    lines.append("END:VCALENDAR")
    return "".join(f"{_folded(line)}\r\n" for line in lines)


def _todo(item: Item, stamp: str) -> Iterator[str]:
    yield "BEGIN:VTODO"
    yield f"UID:{_uid(item)}"
    yield f"DTSTAMP:{stamp}"
    yield f"SUMMARY:{_text(item.title)}"
    yield f"STATUS:{'COMPLETED' if item.done else 'NEEDS-ACTION'}"
    if item.list_name:
        yield f"X-TASKTALK-LIST:{_text(item.list_name)}"
        yield f"CATEGORIES:{_text(item.list_name)}"
    if item.notes:
        yield f"DESCRIPTION:{_text(item.notes)}"
    if item.priority:
        yield f"PRIORITY:{_PRIORITIES[item.priority]}"
    if item.done_at:
        yield f"COMPLETED:{_utc(item.done_at)}"
    if item.due:
        yield from _schedule(item, item.due)
    yield "END:VTODO"


def _schedule(item: Item, due: Due) -> Iterator[str]:
    zone = ZoneInfo(item.timezone or "UTC")
    if not isinstance(due, datetime):
        when = f";VALUE=DATE:{due:%Y%m%d}"
    elif item.repeat:  # it keeps its time on the clock when the clocks change
        when = f";TZID={zone.key}:{due.astimezone(zone):%Y%m%dT%H%M%S}"
    else:
        when = f":{_utc(due)}"
    yield f"DUE{when}"
    if item.repeat:
        yield f"DTSTART{when}"
        yield f"RRULE:{_ending_like(due, Rule.parse(item.repeat), zone)}"
    if item.lead_minutes or isinstance(due, datetime):
        yield "BEGIN:VALARM"
        yield "ACTION:DISPLAY"
        yield f"DESCRIPTION:{_text(item.title)}"
        yield f"TRIGGER;RELATED=END:-PT{item.lead_minutes or 0}M"
        yield "END:VALARM"


def _ending_like(start: Due, rule: Rule, zone: ZoneInfo) -> Rule:
    """UNTIL must be a day if the start is one, and otherwise a time in UTC."""
    until = rule.until
    if until is None or until.year == MAXYEAR:  # which would overflow in another zone
        return replace(rule, until=None)
    if not isinstance(until, datetime):
        until = datetime.combine(until, time.max)
    until = until.astimezone(zone) if until.tzinfo else until.replace(tzinfo=zone)
    return replace(rule, until=until if isinstance(start, datetime) else until.date())


def _uid(item: Item) -> str:
    """An id alone would be the same as some other server's."""
    title = hashlib.blake2b(item.title.encode(), digest_size=8).hexdigest()
    return f"{item.source_id}-{title}@tasktalk"


def _utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _text(text: str) -> str:
    return _CONTROLS.sub(" ", text.replace("\r\n", "\n").translate(_ESCAPES))


def _folded(line: str) -> str:
    """Never within a character."""
    octets, pieces, start = line.encode(), [], 0
    while start < len(octets):
        piece = octets[start : start + LINE_OCTETS - 1].decode(errors="ignore")
        pieces.append(piece)
        start += len(piece.encode())
    return "\r\n ".join(pieces)
