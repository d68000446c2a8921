"""The VTIMEZONE that iCalendar requires for each zone that a file names."""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

_WEEK_SECS = 7 * 24 * 3600


def describe(zone: ZoneInfo, first_year: int, last_year: int) -> Iterator[str]:
    """Lists each change of the clocks, since `zoneinfo` does not give its rules."""
    start, end = (
        int(datetime(year, 1, 1, tzinfo=UTC).timestamp()) for year in (first_year, last_year + 1)
    )
    start -= _WEEK_SECS  # the year begins earlier east of Greenwich
    yield "BEGIN:VTIMEZONE"
    yield f"TZID:{zone.key}"
    for moment in (start, *_changes(zone, start, end)):
        kind = "DAYLIGHT" if _local(zone, moment).dst() else "STANDARD"
        before = _local(zone, moment - 1)
        yield f"BEGIN:{kind}"
        yield f"DTSTART:{before + timedelta(seconds=1):%Y%m%dT%H%M%S}"
        yield f"TZOFFSETFROM:{before:%z}"
        yield f"TZOFFSETTO:{_local(zone, moment):%z}"
        yield f"END:{kind}"
    yield "END:VTIMEZONE"


def _changes(zone: ZoneInfo, start: int, end: int) -> Iterator[int]:
    def has_changed(moment: int) -> bool:
        return _local(zone, moment).utcoffset() != offset

    for week in range(start, end, _WEEK_SECS):
        offset = _local(zone, week).utcoffset()
        if has_changed(week + _WEEK_SECS):
            yield week + bisect_left(range(week, week + _WEEK_SECS), True, key=has_changed)


def _local(zone: ZoneInfo, moment: int) -> datetime:
    return datetime.fromtimestamp(moment, zone)
