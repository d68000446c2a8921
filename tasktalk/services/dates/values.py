"""What date phrases resolve to."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, tzinfo

Due = date | datetime
"""A day, or an aware instant."""

FIRST_YEAR = 2000
LAST_YEAR = 2100
EXACT_TIME = timedelta(minutes=1)
"""How long the period of an exact time lasts."""


class UnreadableDate(ValueError):  # noqa: N818
    """The phrase names no one date, so the person has to be asked."""


def day_of(due: Due) -> date:
    return due.date() if isinstance(due, datetime) else due


def require_in_range(due: Due) -> None:
    if not FIRST_YEAR <= due.year <= LAST_YEAR:
        raise UnreadableDate(f"dates run from {FIRST_YEAR} to {LAST_YEAR}")


@contextmanager
def within_calendar() -> Iterator[None]:
    """Date arithmetic that leaves the calendar ("in 99999 years") is an unreadable date."""
    try:
        yield
    except UnreadableDate:
        raise
    except (OverflowError, ValueError) as error:
        raise UnreadableDate("there is no such date") from error


@dataclass(frozen=True)
class Schedule:
    due: Due | None
    repeat: str | None = None
    """An RRULE value without DTSTART."""
    from_done: bool = False
    """The repeat counts from each completion."""


@dataclass(frozen=True)
class Period:
    """A stretch of time that picks out existing tasks. `start` is inside it and `end` is not."""

    start: datetime | None = None
    end: datetime | None = None
    overdue: bool = False
    clock: time | None = None
    """A time of day was named without its one day: that time on any day."""
    timed: bool = False
    """A part of a day, or an exact time on a named day."""
    repeating: bool = False
    """The phrase names a repeat. `holds` sees only due dates, so the caller checks this."""
    upcoming: bool = False
    weekdays: frozenset[int] = frozenset()
    """The days of a repeat, if it names any. Monday is 0."""
    am_or_pm: bool = False
    """The hour was bare, so "my 8 o'clock" finds 08:00 and 20:00."""
    zone: tzinfo | None = field(default=None, compare=False, repr=False)

    def holds(self, due: Due | None) -> bool:
        if due is None:
            return False
        if isinstance(due, datetime) and self.zone:
            due = due.astimezone(self.zone)
        if self.weekdays and due.weekday() not in self.weekdays:
            return False
        return self._holds_instant(due) if isinstance(due, datetime) else self._holds_day(due)

    def _holds_instant(self, due: datetime) -> bool:
        readings = [due]
        if self.am_or_pm:
            readings.append(due.replace(hour=(due.hour + 12) % 24))
        return any(self._is_on_the_clock(each) and self._is_inside(each) for each in readings)

    def _is_on_the_clock(self, due: datetime) -> bool:
        return self.clock is None or self.clock == time(due.hour, due.minute)

    def _is_inside(self, due: datetime) -> bool:
        # Timestamps, because datetimes of one zone compare by wall clock.
        return (self.start is None or self.start.timestamp() <= due.timestamp()) and (
            self.end is None or due.timestamp() < self.end.timestamp()
        )

    def _holds_day(self, due: date) -> bool:
        first, last = self.days
        return first <= due <= last

    @property
    def days(self) -> tuple[date, date]:
        """The first and last day on which a task with no time is inside it. There may be none."""
        first = self.start.date() if self.start else date.min
        is_exact = self.timed and self.start and self.end and self.end - self.start <= EXACT_TIME
        if self.clock is not None or is_exact:
            return date.max, date.min
        if self.end is None:
            return first, date.max
        if self.timed and self.start:
            return first, first
        stops_short = self.overdue or self.end.time() == time.min
        return first, self.end.date() - timedelta(days=stops_short)
