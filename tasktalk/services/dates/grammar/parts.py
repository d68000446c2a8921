"""What the rules find in a phrase."""

from dataclasses import dataclass, field, fields, replace
from enum import Enum, auto
from typing import Literal, Self
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta, weekday

from tasktalk.services.dates.values import UnreadableDate
from tasktalk.services.dates.vocabulary.day_parts import DayPart


class Role(Enum):
    """What a day or a time does in its phrase."""

    AT = auto()
    FROM = auto()
    AFTER = auto()
    BEFORE = auto()
    BY = auto()
    UNTIL = auto()
    THROUGH = auto()
    EXCEPT = auto()


class Sense(Enum):
    """What an amount of time is counted from."""

    BARE = auto()  # "30 minutes"
    LENGTH = auto()  # "for 3 weeks"
    STRETCH = auto()  # "the next 3 days"
    FROM_NOW = auto()  # "in 3 days"
    SHIFT = auto()  # "3 days later", "3 days before Christmas"


@dataclass(frozen=True)
class Offset:
    months: int = 0
    days: int = 0
    working_days: int = 0
    seconds: int = 0
    sense: Sense = Sense.BARE
    sign: int = 1
    on_to_weekday: int | None = None
    """It carries on in the same direction to this weekday: "the Monday after"."""

    @property
    def calendar_part(self) -> relativedelta:
        stop = None if self.on_to_weekday is None else weekday(self.on_to_weekday, self.sign)
        months, days = self.sign * self.months, self.sign * self.days
        return relativedelta(months=months, days=days, weekday=stop)


@dataclass(frozen=True)
class Frame:
    """A week, weekend, month, quarter or year, `steps` from this one. None is a plain "month"."""

    unit: str
    steps: int | None = None


@dataclass(frozen=True)
class DayWords:
    """Everything said about one day, or about the days of a repeat, in whatever order."""

    days_ahead: int | None = None
    is_current: bool | None = None
    is_now: bool | None = None
    is_easter: bool | None = None
    weekdays: tuple[int, ...] | None = None
    nth_weekdays: tuple[tuple[int, int], ...] | None = None
    nth_working_day: int | None = None
    nth_week: int | None = None
    month_days: tuple[int, ...] | None = None
    month: int | None = None
    year: int | None = None
    frame: Frame | None = None
    steps: int | None = None
    """The "last", "this" or "next" of a weekday or a month's name: -1, 0 or 1."""
    looks_back: bool | None = None
    """The weekday just gone, even if it is in this week."""
    edge: str | None = None
    """start, middle, end or rest."""
    offset: Offset | None = None

    @property
    def said(self) -> set[str]:
        return {name for name in _DAY_FIELDS if getattr(self, name) is not None}

    def clashes_with(self, other: Self) -> bool:
        return any(getattr(self, name) != getattr(other, name) for name in self.said & other.said)

    def merged(self, other: Self) -> Self:
        if self.clashes_with(other) or (self.offset and other.offset):
            raise UnreadableDate("that names more than one day")
        return replace(self, **{name: getattr(other, name) for name in other.said})


_DAY_FIELDS = [each.name for each in fields(DayWords)]


@dataclass(frozen=True)
class Clock:
    hour: int | None
    """None in a lone "quarter past" or "pm"."""
    minutes: int = 0
    """Negative in "ten to five"."""
    half: Literal["am", "pm", "midnight", "24h"] | None = None


@dataclass(frozen=True)
class Cadence:
    unit: str | None = None
    """None when the days imply it, as in "every Monday"."""
    interval: int = 1


@dataclass
class Phrase:
    days: list[tuple[Role, DayWords]] = field(default_factory=list)
    clocks: list[tuple[Role, Clock]] = field(default_factory=list)
    day_parts: list[tuple[Role, DayPart]] = field(default_factory=list)
    cadence: Cadence | None = None
    times_each: int | None = None
    """The two of "twice a day"."""
    count: int | None = None
    zone: ZoneInfo | None = None
    flags: set[str] = field(default_factory=set)
    """Any of same-time, from-done, overdue and upcoming."""

    def day(self, *roles: Role) -> DayWords:
        """All that is said of the day in these roles."""
        words = DayWords()
        for role, more in self.days:
            if role in roles:
                words = words.merged(more)
        return words

    @property
    def names_a_time(self) -> bool:
        return bool(self.clocks or self.day_parts)
