"""What date phrases resolve to."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

Due = date | datetime
"""A day, or an aware instant."""

FIRST_YEAR = 2000
LAST_YEAR = 2100


class UnreadableDate(ValueError):  # noqa: N818
    """The phrase names no one date, so the person has to be asked."""


@dataclass(frozen=True)
class Schedule:
    due: Due | None
    repeat: str | None = None
    """An RRULE value without DTSTART."""


@dataclass(frozen=True)
class Period:
    """A stretch of time that picks out existing tasks. `start` is inside it and `end` is not."""

    start: datetime | None = None
    end: datetime | None = None
    overdue: bool = False
    clock: time | None = None
    """Only a time of day was named: that time on any day."""
    timed: bool = False
    """A part of a day, or an exact time on a named day."""
    repeating: bool = False
    """The phrase names a repeat. `holds` sees only due dates, so the caller checks this."""
    upcoming: bool = False

    def holds(self, due: Due | None) -> bool:
        if due is None:
            return False
        if isinstance(due, datetime):
            return self._holds_instant(due)
        return self._holds_day(due)

    def _holds_instant(self, due: datetime) -> bool:
        if self.clock is not None:
            local = due.astimezone(self.clock.tzinfo) if self.clock.tzinfo else due
            return (local.hour, local.minute) == (self.clock.hour, self.clock.minute)
        # Timestamps, because datetimes of one zone compare by wall clock.
        return (self.start is None or self.start.timestamp() <= due.timestamp()) and (
            self.end is None or due.timestamp() < self.end.timestamp()
        )

    def _holds_day(self, due: date) -> bool:
        if self.clock is not None or self._is_exact_time():
            return False
        if self.start is not None and due < self.start.date():
            return False
        if self.end is None:
            return True
        if self.overdue or self.end.time() == time.min:
            return due < self.end.date()
        return due <= self.end.date()

    def _is_exact_time(self) -> bool:
        if not self.timed or self.start is None or self.end is None:
            return False
        return self.end - self.start <= timedelta(minutes=1)
