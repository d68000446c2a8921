"""An RRULE value, parsed and checked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Self

from tasktalk.errors import BadValue

FREQUENCIES = ("HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY")
MAX_COUNT = 10_000
MAX_TIMES_A_DAY = 12
"""Where they are at different minutes past the hour."""
_MAX_CHARS = 1_000
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_LONGEST_MONTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_RANGES = {
    "INTERVAL": (1, 10_000),
    "COUNT": (1, MAX_COUNT),
    "BYMONTH": (1, 12),
    "BYWEEKNO": (-53, 53),
    "BYYEARDAY": (-366, 366),
    "BYMONTHDAY": (-31, 31),
    "BYHOUR": (0, 23),
    "BYMINUTE": (0, 59),
    "BYSECOND": (0, 59),
    "BYSETPOS": (-366, 366),
}
_OTHER_PARTS = ("FREQ", "BYDAY", "UNTIL", "WKST")


@dataclass(frozen=True)
class Rule:
    frequency: str
    interval: int = 1
    months: tuple[int, ...] = ()
    week_numbers: tuple[int, ...] = ()
    year_days: tuple[int, ...] = ()
    month_days: tuple[int, ...] = ()
    weekdays: tuple[tuple[int, int], ...] = ()
    """Which one in the month or year (0 for each), and the weekday (0 for Monday)."""
    hours: tuple[int, ...] = ()
    minutes: tuple[int, ...] = ()
    second: int | None = None
    positions: tuple[int, ...] = ()
    week_start: int = 0
    count: int | None = None
    until: date | datetime | None = None
    """A naive datetime is on the user's wall clock."""

    @classmethod
    def parse(cls, text: str) -> Self:
        parts = _parts(text)
        if parts.get("FREQ") not in FREQUENCIES:
            raise BadValue("error.repeat_bad_frequency", frequencies=", ".join(FREQUENCIES))
        rule = cls(
            frequency=parts["FREQ"],
            interval=_number(parts, "INTERVAL") or 1,
            months=_numbers(parts, "BYMONTH"),
            week_numbers=_numbers(parts, "BYWEEKNO"),
            year_days=_numbers(parts, "BYYEARDAY"),
            month_days=_numbers(parts, "BYMONTHDAY"),
            weekdays=_weekdays(parts["BYDAY"]) if "BYDAY" in parts else (),
            hours=_numbers(parts, "BYHOUR"),
            minutes=_numbers(parts, "BYMINUTE"),
            second=_number(parts, "BYSECOND"),
            positions=_numbers(parts, "BYSETPOS"),
            week_start=_week_start(parts.get("WKST", "MO")),
            count=_number(parts, "COUNT"),
            until=_until(parts["UNTIL"]) if "UNTIL" in parts else None,
        )
        rule._check()
        return rule

    def _check(self) -> None:
        if self.count and self.until:
            raise BadValue("error.repeat_has_count_and_until")
        if any(n for n, _ in self.weekdays) and self.frequency not in ("MONTHLY", "YEARLY"):
            raise BadValue("error.numbered_byday_wrong_freq")
        if self.week_numbers and self.frequency != "YEARLY":
            raise BadValue("error.byweekno_needs_yearly")
        if self.positions and self.frequency == "HOURLY":
            raise BadValue("error.bysetpos_needs_daily_or_slower")
        if len(self.minutes) > 1 and not self._has_few_times():
            raise BadValue("error.repeat_too_many_minutes", limit=MAX_TIMES_A_DAY)
        if self.months and self.month_days:
            longest = max(_LONGEST_MONTHS[month - 1] for month in self.months)
            if min(map(abs, self.month_days)) > longest:
                raise BadValue("error.repeat_day_not_in_month")

    def _has_few_times(self) -> bool:
        """A rule crosses each hour with each minute, and BYSETPOS picks among those."""
        if self.frequency == "HOURLY" or not self.hours:
            return False
        crossed = len(self.hours) * len(self.minutes)
        picked = len(self.positions) / max(len(self.weekdays), 1) if self.positions else crossed
        return picked <= MAX_TIMES_A_DAY and crossed <= MAX_TIMES_A_DAY**2

    @property
    def times_of_day(self) -> list[tuple[int, int]]:
        """Each hour that it names, with its minute. That is 0 if the rule leaves it unsaid."""
        crossed = [(hour, minute) for hour in self.hours for minute in self.minutes or (0,)]
        if not (self.positions and crossed):
            return crossed
        return sorted({crossed[(n - (n > 0)) % len(crossed)] for n in self.positions})

    def __str__(self) -> str:
        parts: dict[str, Sequence[object]] = {
            "FREQ": [self.frequency],
            "INTERVAL": [self.interval] if self.interval != 1 else [],
            "BYMONTH": self.months,
            "BYWEEKNO": self.week_numbers,
            "BYYEARDAY": self.year_days,
            "BYMONTHDAY": self.month_days,
            "BYDAY": [f"{n or ''}{_WEEKDAYS[day]}" for n, day in self.weekdays],
            "BYHOUR": self.hours,
            "BYMINUTE": self.minutes,
            "BYSECOND": [] if self.second is None else [self.second],
            "BYSETPOS": self.positions,
            "WKST": [_WEEKDAYS[self.week_start]] if self.week_start else [],
            "COUNT": [] if self.count is None else [self.count],
            "UNTIL": [_until_text(self.until)] if self.until else [],
        }
        return ";".join(
            f"{name}={','.join(map(str, values))}" for name, values in parts.items() if values
        )


def _parts(text: str) -> dict[str, str]:
    text = text.strip().upper().removeprefix("RRULE:")
    if len(text) > _MAX_CHARS or "\n" in text or ":" in text:
        raise BadValue("error.repeat_not_one_rrule")
    parts: dict[str, str] = {}
    for part in filter(None, text.split(";")):
        name, _, value = (piece.strip() for piece in part.partition("="))
        if name not in _RANGES and name not in _OTHER_PARTS:
            raise BadValue("error.unknown_repeat_part", name=repr(name[:20]))
        if name in parts:
            raise BadValue("error.given_twice", name=name)
        parts[name] = value
    return parts


def _numbers(parts: dict[str, str], name: str) -> tuple[int, ...]:
    low, high = _RANGES[name]
    numbers: set[int] = set()
    for item in parts[name].split(",") if name in parts else ():
        number = int(item) if re.fullmatch(r"[+-]?[0-9]{1,6}", item) else None
        if number is None or not low <= number <= high or (number == 0 and low < 0):
            raise BadValue("error.rule_range" + "_but_0" * (low < 0), name=name, low=low, high=high)
        numbers.add(number)
    return tuple(sorted(numbers, key=lambda number: (number < 0, number)))


def _number(parts: dict[str, str], name: str) -> int | None:
    numbers = _numbers(parts, name)
    if len(numbers) > 1:
        raise BadValue("error.rule_one_number" + "_hourly" * name.startswith("BY"), name=name)
    return numbers[0] if numbers else None


def _weekdays(text: str) -> tuple[tuple[int, int], ...]:
    weekdays: dict[tuple[int, int], None] = {}
    for item in text.split(","):
        match = re.fullmatch(rf"([+-]?(?:[1-4]?[1-9]|[1-5]0|5[1-3]))?({'|'.join(_WEEKDAYS)})", item)
        if match is None:
            raise BadValue("error.bad_byday")
        weekdays[int(match[1] or 0), _WEEKDAYS.index(match[2])] = None
    return tuple(weekdays)


def _week_start(text: str) -> int:
    if text not in _WEEKDAYS:
        raise BadValue("error.bad_wkst")
    return _WEEKDAYS.index(text)


def _until(text: str) -> date | datetime:
    problem = BadValue("error.bad_until")
    if not re.fullmatch(r"[12][0-9]{7}(T[0-9]{6}Z?)?|9999[0-9]{4}(T[0-9]{6}Z?)?", text):
        raise problem
    try:
        return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)
    except ValueError:
        raise problem from None


def _until_text(until: date | datetime) -> str:
    if not isinstance(until, datetime):
        return f"{until:%Y%m%d}"
    if until.tzinfo is None:
        return f"{until:%Y%m%dT%H%M%S}"
    return f"{until.astimezone(UTC):%Y%m%dT%H%M%SZ}"
