"""Finds on the calendar the day, or the run of days, that some words name."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta

from tasktalk.services.dates.grammar.parts import DayWords, Frame, Offset, Sense
from tasktalk.services.dates.values import UnreadableDate

ONE_DAY = timedelta(days=1)
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_NAMES_A_DATE = {"month", "month_days", "nth_weekdays", "nth_working_day", "nth_week", "is_easter"}
_LONGEST_WAIT_YEARS = 9  # For a 29th of February.
_JUST_GONE = timedelta(days=45)


@dataclass(frozen=True)
class Days:
    first: date
    last: date
    due: date
    """The one that a task set for these days falls on."""

    @classmethod
    def only(cls, day: date) -> "Days":
        return cls(day, day, day)

    def each(self) -> list[date]:
        return [self.first + n * ONE_DAY for n in range((self.last - self.first).days + 1)]


def shifted(day: date, offset: Offset) -> date:
    """Moves by an offset's whole days. Its seconds are the caller's to add."""
    day += offset.calendar_part
    weeks, left = divmod(max(offset.working_days - 1, 0), 5)
    day += timedelta(weeks=offset.sign * weeks)
    for _ in range(left + 1 if offset.working_days else 0):
        day += offset.sign * ONE_DAY
        while day.weekday() > 4:
            day += offset.sign * ONE_DAY
    return day


@dataclass(frozen=True)
class Calendar:
    today: date
    current: date | None = None
    """The day of the task being changed."""
    searching: bool = False
    """Existing tasks are meant, so today's weekday and a date just gone are taken as they are."""

    def locate(self, words: DayWords) -> Days:
        offset = words.offset
        if offset is None:
            return self._named(words)
        rest = replace(words, offset=None)
        if not rest.said:
            from_today = offset.sense in (Sense.FROM_NOW, Sense.STRETCH)
            start = self.today if from_today else self.current or self.today
            return Days.only(shifted(start, offset))
        if offset.sense is Sense.FROM_NOW and rest.said == {"weekdays"}:
            return self._weekday_after(offset, self.today, rest)
        if offset.sense is Sense.SHIFT or (rest.days_ahead == 0 and not offset.seconds):
            return Days.only(self._counted_from(rest, offset))
        raise UnreadableDate("that names more than one day")

    def _counted_from(self, words: DayWords, offset: Offset) -> date:
        calendar = self
        if words.said & {"month", "is_easter"} and not words.said & {"frame", "steps"}:
            # On Thanksgiving's morrow, "the day after Thanksgiving" is today and not a year off.
            back = replace(offset, sign=-offset.sign)
            calendar = replace(self, today=self.today + back.calendar_part)
        if words.weekdays and words.days_ahead is not None:
            return self._weekday_after(offset, self.today + words.days_ahead * ONE_DAY, words).due
        return shifted(calendar._named(words).due, offset)

    def _weekday_after(self, offset: Offset, start: date, words: DayWords) -> Days:
        """Whole weeks name a week to pick from. Any other wait has to end on the weekday."""
        day = shifted(start, offset)
        in_weeks = not offset.months and offset.days % 7 == 0
        return self._weekday_in(_week_of(day) if in_weeks else Days.only(day), words)

    def _named(self, words: DayWords) -> Days:
        if any(
            len(each or ()) > 1 for each in (words.weekdays, words.month_days, words.nth_weekdays)
        ):
            raise UnreadableDate("that names more than one day")
        if words.days_ahead is not None:
            return self._checked(self.today + words.days_ahead * ONE_DAY, words)
        if words.is_current:
            if self.current is None:
                raise UnreadableDate("which day is meant?")
            return self._checked(self.current, words)
        if words.frame and words.frame.unit in ("week", "weekend"):
            return self._in_week(words, words.frame)
        if words.said & _NAMES_A_DATE or words.frame or words.year:
            return self._dated(words)
        if words.weekdays:
            return Days.only(self._weekday(words.weekdays[0], words))
        raise UnreadableDate("no day is named")

    def _checked(self, day: date, words: DayWords) -> Days:
        """Whatever else was said has to agree: "tomorrow, Friday the 5th"."""
        agrees = (
            words.weekdays in (None, (day.weekday(),))
            and words.month_days in (None, (day.day,))
            and words.month in (None, day.month)
            and words.year in (None, day.year)
            and not words.said & {"nth_weekdays", "nth_working_day", "nth_week", "is_easter"}
            and (words.frame is None or day in self._frame(words.frame).each())
        )
        if not agrees:
            raise UnreadableDate("the parts of that date disagree")
        return Days.only(day)

    def _weekday(self, weekday: int, words: DayWords) -> date:
        gap = weekday - self.today.weekday()
        if words.steps:
            return self.today + (gap + 7 * words.steps) * ONE_DAY
        if words.looks_back:
            return self.today - (-gap % 7 or 7) * ONE_DAY
        return self.today + (gap % 7 or (0 if self.searching else 7)) * ONE_DAY

    def _in_week(self, words: DayWords, frame: Frame) -> Days:
        if frame == Frame("week") and words.month_days:  # "The week of the 20th".
            return _week_of(self._dated(replace(words, frame=None)).due)
        week = self._frame(frame)
        if words.weekdays:
            return self._checked(self._weekday_in(week, words).due, words)
        if words.month_days:
            return self._checked(self._dated(replace(words, frame=None)).due, words)
        if words.said - {"frame", "edge"}:
            raise UnreadableDate("the parts of that date disagree")
        days = self._part_of(week, words.edge)
        if frame.unit == "weekend" and not words.edge and week.last >= self.today:
            return replace(days, due=max(week.first, self.today))
        if days.due < self.today and frame.steps is None:
            return self._in_week(words, replace(frame, steps=1))
        return days

    @staticmethod
    def _weekday_in(week: Days, words: DayWords) -> Days:
        matches = [day for day in week.each() if day.weekday() in (words.weekdays or ())]
        if len(matches) != 1:
            raise UnreadableDate("no one day is named")
        return Days.only(matches[0])

    def _frame(self, frame: Frame) -> Days:
        steps = frame.steps or 0
        if frame.unit in _MONTHS_IN:
            size = _MONTHS_IN[frame.unit]
            first = self.today.replace(month=(self.today.month - 1) // size * size + 1, day=1)
            return _months_from(first + relativedelta(months=steps * size), size)
        week = _week_of(self.today + timedelta(weeks=steps))
        saturday = week.last - ONE_DAY
        return Days(saturday, week.last, saturday) if frame.unit == "weekend" else week

    def _dated(self, words: DayWords) -> Days:
        """The first match from today on, unless the words fix the month or year."""
        fixed = words.year or (words.frame and words.frame.steps is not None)
        earliest = self.today - _JUST_GONE if self.searching and words.month else self.today
        for scope in self._scopes(words):
            days = self._pick(scope, words)
            if days is None:
                continue
            if words.steps == -1:
                wanted = days.last < self.today
            elif words.steps == 1:
                wanted = days.first > self.today
            else:
                wanted = days.due >= earliest
            if fixed or wanted:
                if words.weekdays:
                    return self._on_weekday(days, words)
                return days
        raise UnreadableDate("there is no such date")

    def _on_weekday(self, days: Days, words: DayWords) -> Days:
        if days.first == days.last and words.weekdays != (days.first.weekday(),):
            raise UnreadableDate("that date is not on that weekday")
        return self._weekday_in(days, words)

    def _scopes(self, words: DayWords) -> Iterator[Days]:
        """The months or years that the date may be in, nearest first."""
        frame, year = words.frame, words.year
        if frame and frame.unit == "year" and frame.steps is not None:
            year = self.today.year + frame.steps
        direction = -1 if words.steps == -1 else 1
        start = self.today.year - direction
        years = [year] if year else range(start, start + direction * _LONGEST_WAIT_YEARS, direction)
        if words.is_easter:
            yield from (Days.only(easter(each)) for each in years)
        elif words.month is not None:
            if not 1 <= words.month <= 12 or (frame and frame.unit != "year"):
                raise UnreadableDate("there is no such month")
            yield from (_months_from(date(each, words.month, 1), 1) for each in years)
        elif year:
            yield _months_from(date(year, 1, 1), 12)
        elif frame and frame.steps is not None:
            yield self._frame(frame)
        else:
            unit = frame.unit if frame else "month"
            yield from (self._frame(Frame(unit, direction * steps)) for steps in range(13))

    def _pick(self, scope: Days, words: DayWords) -> Days | None:
        days = scope.each()
        if words.month_days:
            return _nth(days, words.month_days[0])
        if words.nth_weekdays:
            n, weekday = words.nth_weekdays[0]
            return _nth([day for day in days if day.weekday() == weekday], n)
        if words.nth_working_day:
            return _nth([day for day in days if day.weekday() < 5], words.nth_working_day)
        if words.nth_week:
            week = days[-7:] if words.nth_week == -1 else days[(words.nth_week - 1) * 7 :][:7]
            return self._part_of(Days(week[0], week[-1], week[0]), None) if week else None
        return self._part_of(scope, words.edge)

    def _part_of(self, days: Days, edge: str | None) -> Days:
        length = (days.last - days.first).days + 1
        third = length // 3 * ONE_DAY
        if edge == "start":
            return Days(days.first, days.first + third, days.first)
        if edge == "end":
            return Days(days.last - third, days.last, days.last)
        if edge == "middle":
            middle = days.first + (14 if 28 <= length <= 31 else length // 2 - 1) * ONE_DAY
            return Days(days.first + third, days.last - third, middle)
        if days.first <= self.today <= days.last:  # "This month" is a deadline.
            return Days(self.today if edge == "rest" else days.first, days.last, days.last)
        return days


def _week_of(day: date) -> Days:
    monday = day - day.weekday() * ONE_DAY
    return Days(monday, monday + 6 * ONE_DAY, monday)


def _months_from(first: date, months: int) -> Days:
    return Days(first, first + relativedelta(months=months) - ONE_DAY, first)


def _nth(days: list[date], n: int) -> Days | None:
    if not 0 < abs(n) <= len(days):
        return None
    return Days.only(days[n - 1 if n > 0 else n])
