"""Turns a spoken repeat into a rule and its first due date."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from tasktalk.errors import BadValue
from tasktalk.services.dates import times
from tasktalk.services.dates.days import ONE_DAY, Calendar, shifted
from tasktalk.services.dates.grammar.day_rules import WEEKEND_DAYS, WORKING_DAYS
from tasktalk.services.dates.grammar.parts import Cadence, DayWords, Frame, Phrase, Role, Sense
from tasktalk.services.dates.grammar.phrase import read
from tasktalk.services.dates.recurrence.rule import Rule
from tasktalk.services.dates.recurrence.series import occurrences
from tasktalk.services.dates.recurrence.tasks import check_repeat
from tasktalk.services.dates.repeat_times import at_times, times_of_day
from tasktalk.services.dates.values import Due, Schedule, UnreadableDate, day_of, within_calendar

_FREQUENCIES = {
    "hour": ("HOURLY", 1),
    "day": ("DAILY", 1),
    "week": ("WEEKLY", 1),
    "fortnight": ("WEEKLY", 2),
    "month": ("MONTHLY", 1),
    "quarter": ("MONTHLY", 3),
    "year": ("YEARLY", 1),
}
_EDGE_DAYS = {"start": 1, "middle": 15, "end": -1}
_ENDS = (Role.UNTIL, Role.THROUGH, Role.BEFORE)
_END_OF_DAY = times.DAY - timedelta(seconds=1)


def repeating_schedule(said: Phrase, now: datetime, current: Due | None) -> Schedule:
    if said.zone and now.astimezone(said.zone).utcoffset() != now.utcoffset():
        raise UnreadableDate("a repeat follows the user's own time zone")
    try:
        return _Repeat(said, now, current).schedule()
    except BadValue as error:
        raise UnreadableDate(str(error)) from error


def with_end(repeat: str, phrase: str, now: datetime, due: Due) -> str:
    """The repeat, ended as in "until June 1" or "for two more weeks"."""
    with within_calendar():
        said = read(phrase, now)
        ends = {Role.AT: Role.UNTIL, Role.AFTER: Role.THROUGH}  # "It stops after June 1".
        said.days = [(ends.get(role, role), day) for role, day in said.days]
        return str(_Repeat(said, now, due).ending(Rule.parse(repeat), due))


def names_an_end(phrase: str, now: datetime) -> bool:
    """Whether all that it says is "until" some day."""
    try:
        said = read(phrase, now)
    except UnreadableDate:
        return False
    roles = {role for role, _ in said.days}
    return bool(roles) and roles <= {Role.UNTIL, Role.THROUGH} and said == Phrase(days=said.days)


class _Repeat:
    def __init__(self, said: Phrase, now: datetime, current: Due | None) -> None:
        self._said, self._now, self._current = said, now, current
        self._calendar = Calendar(now.date())
        self._on = DayWords()
        """The days that it falls on."""
        self._start = self._end = DayWords()
        self._end_role = Role.UNTIL
        self._skipped: set[int] = set()
        self._sort_days()

    def schedule(self) -> Schedule:
        rule, window = self._rule()
        clocks = times_of_day(self._said, rule, self._current)
        first_day, last_day = self._bounds(window)
        if len(clocks) > 1 and rule.frequency == "HOURLY":
            rule = at_times(rule, clocks)
        due = self._first_due(rule, first_day, clocks)
        if len(clocks) > 1:
            rule = at_times(rule, clocks)
        if self._end.said:
            last_day = self._last_day(first_day if self._start.said else None, day_of(due))
        if last_day is not None:
            if last_day < day_of(due) or self._said.count:
                raise UnreadableDate("that repeat ends before it begins, or in two ways")
            rule = replace(rule, until=self._until(last_day, due))
        rule = replace(rule, count=self._said.count)
        from_done = "from-done" in self._said.flags
        return Schedule(due, check_repeat(str(rule), due, self._now), from_done)

    def ending(self, rule: Rule, due: Due) -> Rule:
        """The rule of a task that is `due` next, with the end that was said in place of its own."""
        if not self._end.said or self._on.said or self._start.said or self._said.cadence:
            raise UnreadableDate("no end is named")
        last_day = self._last_day(None, self._now.date())
        if last_day < day_of(due):
            raise UnreadableDate("that repeat ends before it begins")
        return replace(rule, until=self._until(last_day, due), count=None)

    def _sort_days(self) -> None:
        for role, words in self._said.days:
            is_length = words.offset and words.offset.sense in (Sense.LENGTH, Sense.STRETCH)
            if role is Role.EXCEPT:
                self._skipped.update(_weekdays_of(words))
            elif role in _ENDS or is_length:
                self._end, self._end_role = self._end.merged(words), role
            elif role in (Role.FROM, Role.AFTER) or words.said & {"days_ahead", "offset"}:
                self._start = self._start.merged(words)
            elif words.said == {"weekdays"} and self._on.weekdays:
                weekdays = tuple(sorted({*self._on.weekdays, *(words.weekdays or ())}))
                self._on = replace(self._on, weekdays=weekdays)
            else:
                self._on = self._on.merged(words)
        self._undo_false_bounds()

    def _undo_false_bounds(self) -> None:
        unit = (self._said.cadence or Cadence()).unit
        if self._on.said:
            return
        if self._start.weekdays and self._start.said == self._end.said == {"weekdays"}:
            first, last = self._start.weekdays[0], _weekdays_of(self._end)[-1]
            days = sorted((first + step) % 7 for step in range((last - first) % 7 + 1))
            self._on, self._start, self._end = (
                DayWords(weekdays=tuple(days)),
                DayWords(),
                DayWords(),
            )
        elif unit == "month" and self._end.said == {"month_days"}:
            # "Har mahine 5 tareekh tak" is each month's deadline.
            self._on, self._end = self._end, DayWords()

    def _rule(self) -> tuple[Rule, DayWords]:
        """The rule's days, and what is left over to say when it runs: "daily next week"."""
        cadence, on = self._said.cadence or Cadence(), self._on
        unit, interval = cadence.unit or self._implied_unit(), cadence.interval
        if unit == "minute" and interval % 60 == 0:
            unit, interval = "hour", interval // 60
        if unit not in _FREQUENCIES:
            raise UnreadableDate("a repeat is hourly or slower")
        frequency, multiple = _FREQUENCIES[unit]
        rule = Rule(frequency, interval * multiple)
        if on.frame and on.frame.steps is None and on.frame.unit != "weekend":
            on = replace(on, frame=None)
        if frequency in ("MONTHLY", "YEARLY"):
            return _by_date(rule, on)
        return self._by_weekday(rule, on)

    def _implied_unit(self) -> str:
        on = self._on
        picks_by_date = on.said & {"month_days", "nth_weekdays", "nth_working_day", "edge"}
        if on.weekdays and not (picks_by_date or on.frame == Frame("month")):
            return "week"
        if on.month:
            return "year"
        if picks_by_date:
            return "month"
        if self._said.day_parts or self._skipped:
            return "day"
        raise UnreadableDate("how often?")

    def _by_weekday(self, rule: Rule, on: DayWords) -> tuple[Rule, DayWords]:
        weekdays = set(on.weekdays or ())
        if on.frame == Frame("weekend"):
            weekdays, on = weekdays or set(_weekdays_of(on)), replace(on, frame=None)
        if self._skipped:
            weekdays = (weekdays or set(range(7))) - self._skipped
            if not weekdays:
                raise UnreadableDate("no day is left")
        if rule.frequency == "WEEKLY" and not weekdays:
            weekdays = set(self._start.weekdays or ())
        if weekdays and (rule.frequency, rule.interval) == ("DAILY", 1):
            rule = replace(rule, frequency="WEEKLY")
        if on.steps is not None and on.weekdays and not self._start.said:
            self._start, on = on, DayWords()  # "Weekly, next Friday".
        rule = replace(rule, weekdays=tuple((0, day) for day in sorted(weekdays)))
        return rule, replace(on, weekdays=None)

    def _bounds(self, window: DayWords) -> tuple[date | None, date | None]:
        first = last = None
        if window.said:
            days = self._calendar.locate(window)
            first = days.first
            is_a_start = days.first == days.last or self._is_slower_than(days.last - days.first)
            last = None if is_a_start else days.last
        if self._start.said:
            if first is not None and last is None:
                raise UnreadableDate("that names more than one start")
            days = self._calendar.locate(self._start)
            is_after = any(role is Role.AFTER for role, _ in self._said.days)
            first = days.last + ONE_DAY if is_after else days.first
        return first, last

    def _is_slower_than(self, window: timedelta) -> bool:
        """A weekly task for "next week" starts then, where a daily one lasts that long."""
        unit = (self._said.cadence or Cadence()).unit
        return unit in ("month", "quarter", "year") or (
            unit in ("week", "fortnight") and window.days < 7
        )

    def _first_due(self, rule: Rule, first_day: date | None, clocks: list[timedelta]) -> Due:
        now, current = self._now, self._current
        today = now.date()
        if not clocks and isinstance(current, datetime):
            clocks = [times.time_of(current)]
        if not clocks and rule.frequency == "HOURLY":
            if first_day in (None, today):
                begun = now.replace(second=0, microsecond=0)
                clocks = [times.time_of(begun) + rule.interval * times.HOUR]
            else:
                clocks = [9 * times.HOUR]
        offset = self._start.offset
        if offset and offset.seconds:
            if self._said.names_a_time:
                raise UnreadableDate("that names more than one time")
            clocks = [times.time_of(now) + timedelta(seconds=offset.seconds)]
        if first_day is None and current is not None:
            kept = self._dues(rule, day_of(current), clocks)
            if kept and day_of(kept[0]) == day_of(current):
                return next(filter(self._is_ahead, kept[: len(clocks)]), kept[0])
        for due in self._dues(rule, max(first_day or today, today), clocks):
            if self._is_ahead(due):
                return due
        raise UnreadableDate("that never comes round")

    def _dues(self, rule: Rule, start: date, clocks: list[timedelta]) -> list[Due]:
        """Candidates on the first two days that fit. The interval counts from the one chosen."""
        if rule.weekdays or rule.month_days:
            frequency = "DAILY" if rule.frequency == "HOURLY" else rule.frequency
            fitting = replace(rule, frequency=frequency, interval=1, hours=())
            midnight = datetime.combine(start, time.min)
            series = occurrences(fitting, midnight, midnight)
            days = [each.date() for _, each in zip(range(2), series, strict=False)]
        else:
            days = [start, start + ONE_DAY]
        if not clocks:
            return list(days)
        return [times.at(day, clock, self._now.tzinfo) for day in days for clock in clocks]

    def _is_ahead(self, due: Due) -> bool:
        return not isinstance(due, datetime) or due.timestamp() > self._now.timestamp()

    def _last_day(self, start: date | None, first_due: date) -> date:
        offset = self._end.offset
        if offset and self._end.said == {"offset"} and offset.sense is not Sense.FROM_NOW:
            if offset.seconds:
                raise UnreadableDate("a repeat ends on a day")
            from_today = offset.sense is Sense.STRETCH and start is None
            return shifted(self._now.date() if from_today else first_due, offset) - ONE_DAY
        counts_from_today = start is None or self._end.said & {"days_ahead", "frame", "offset"}
        days = (self._calendar if counts_from_today else Calendar(first_due)).locate(self._end)
        if self._end_role is Role.BEFORE:
            return days.first - ONE_DAY
        return days.last if self._end_role is Role.THROUGH else days.due

    def _until(self, last_day: date, due: Due) -> Due:
        if isinstance(due, datetime):
            return times.at(last_day, _END_OF_DAY, self._now.tzinfo).astimezone(UTC)
        return last_day


def _weekdays_of(words: DayWords) -> tuple[int, ...]:
    if words == DayWords(frame=Frame("weekend")):
        return WEEKEND_DAYS
    if words.weekdays is None or words.said != {"weekdays"}:
        raise UnreadableDate("a repeat can only skip days of the week")
    return words.weekdays


def _by_date(rule: Rule, on: DayWords) -> tuple[Rule, DayWords]:
    month_days = on.month_days or ()
    if on.edge in _EDGE_DAYS:
        month_days += (_EDGE_DAYS[on.edge],)
    weekdays = on.nth_weekdays or tuple((0, day) for day in on.weekdays or ())
    if on.is_easter or on.nth_week or (on.weekdays and not month_days):
        raise UnreadableDate("which day of the month?")
    if on.nth_working_day:
        weekdays = tuple((0, day) for day in WORKING_DAYS)
        rule = replace(rule, positions=(on.nth_working_day,))
    rule = replace(rule, month_days=month_days, weekdays=weekdays)
    window = DayWords(month=on.month, year=on.year, frame=on.frame)
    if rule.frequency == "MONTHLY":
        return rule, window
    month = on.month or {"start": 1, "end": 12}.get(on.edge or "")
    if month is None:
        if month_days or weekdays:
            raise UnreadableDate("in which month?")
        return rule, window
    rule = replace(rule, months=(month,), month_days=month_days or (() if weekdays else (1,)))
    return rule, replace(window, month=None)
