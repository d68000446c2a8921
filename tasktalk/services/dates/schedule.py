"""When a new or changed task falls due."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from tasktalk.services.dates import times
from tasktalk.services.dates.days import ONE_DAY, Calendar
from tasktalk.services.dates.grammar import idioms
from tasktalk.services.dates.grammar.parts import (
    Cadence,
    Clock,
    DayWords,
    Offset,
    Phrase,
    Role,
    Sense,
)
from tasktalk.services.dates.grammar.phrase import read
from tasktalk.services.dates.grammar.words import meanings
from tasktalk.services.dates.repeats import repeating_schedule
from tasktalk.services.dates.values import (
    Due,
    Schedule,
    UnreadableDate,
    day_of,
    require_in_range,
    within_calendar,
)

_REACH_DAYS = {"month_days": 15, "weekdays": 4}
_LONGEST_LEAD = timedelta(days=366)


def resolve(phrase: str, now: datetime, current: Due | None = None) -> Schedule:
    """The due date and repeat that a phrase names. `current` is the due date that it changes."""
    if isinstance(current, datetime):
        current = current.astimezone(now.tzinfo)
    with within_calendar():
        said = read(phrase, now)
        if said.flags - {"same-time", "from-done" if said.cadence else ""}:
            raise UnreadableDate("no one date is named")
        schedule = _schedule(said, now, current)
    if schedule.due is not None:
        require_in_range(schedule.due)
    return schedule


def resolve_near(phrase: str, now: datetime, current: date | None) -> Schedule:
    """As `resolve`, but a bare "27th" or "Sunday" is the one nearest to `current`."""
    with within_calendar():
        reach = _REACH_DAYS.get(" ".join(read(phrase, now).day(*Role).said))
    if current and reach:
        now += timedelta(max((current - now.date()).days - reach, 0))
    return resolve(phrase, now, current)


def lead_time(phrase: str) -> timedelta:
    """How long ahead to ring: "half an hour before"."""
    with within_calendar():
        # "Ahead" moves a task later, but rings a reminder earlier.
        said = read(phrase.casefold().replace("ahead", "before"))
        words = said.day(*Role)
        offset = words.offset
        if offset is None or said != Phrase(days=said.days) or words.said != {"offset"}:
            raise UnreadableDate("no length of time is named")
        lead = timedelta(days=offset.months * 30 + offset.days, seconds=offset.seconds)
    looks_ahead = offset.sign > 0 and offset.sense not in (Sense.BARE, Sense.LENGTH)
    if looks_ahead or offset.working_days or lead > _LONGEST_LEAD:
        raise UnreadableDate("that is not a time ahead of the task")
    return lead


def number(phrase: str) -> float | None:
    """A number in digits or words. The grammar knows numbers only as amounts of time."""
    with suppress(UnreadableDate), within_calendar():
        plain = idioms.even_out(meanings(f"{phrase} hours", None))
        if found := re.fullmatch(r"(\d+(?:\.\d+)?) hour", plain):
            return float(found[1])
    return None


def _schedule(said: Phrase, now: datetime, current: Due | None) -> Schedule:
    if not said.cadence and _is_daily_round(said):
        said.cadence = Cadence("day")
    if said.cadence or _is_weekly_round(said):
        return repeating_schedule(said, now, current)
    if said.count not in (None, 1) or any(role is Role.EXCEPT for role, _ in said.days):
        raise UnreadableDate("no repeat is named")
    if said.zone is None:
        return Schedule(_Once(said, now, current).due())
    due = _Once(said, now.astimezone(said.zone), current).due()
    return Schedule(due.astimezone(now.tzinfo) if isinstance(due, datetime) else due)


def _is_daily_round(said: Phrase) -> bool:
    """As a task for "8 am and 8 pm for ten days" is."""
    lasts = any(day.offset and day.offset.sense is Sense.LENGTH for _, day in said.days)
    return lasts and max(len(said.clocks), len(said.day_parts)) > 1


def _is_weekly_round(said: Phrase) -> bool:
    """A task for "Monday to Friday" or "Mon, Wed and Fri" can only be one that repeats."""
    if len(said.days) == 1 and said.days[0][0] is Role.AT and said.days[0][1].said == {"weekdays"}:
        return len(said.days[0][1].weekdays or ()) > 2
    roles = [role for role, words in said.days if words.said == {"weekdays"}]
    return len(roles) == 2 and roles[0] is Role.FROM


@dataclass(frozen=True)
class _Once:
    """A due date that does not repeat."""

    said: Phrase
    now: datetime
    current: Due | None

    def due(self) -> Due:
        words = self.said.day(*Role)
        offset = words.offset
        if offset and offset.sign < 0 and offset.sense is Sense.SHIFT:
            names_a_start = words.said != {"offset"} or (offset.seconds and self.said.names_a_time)
            if not names_a_start and self.current is None:
                raise UnreadableDate("earlier than what?")
        if offset and offset.sense is Sense.STRETCH and self.said.clocks:
            raise UnreadableDate("on one of those days, or on each?")
        if offset and offset.seconds:
            return self._by_stopwatch(words, offset)
        if words.said == {"days_ahead", "is_now"} and not self.said.names_a_time:
            return self.now.replace(microsecond=0)
        return self._timed(self._day(words) if words.said else None)

    def _day(self, words: DayWords) -> date:
        today = self.now.date()
        current = day_of(self.current) if self.current else None
        days = Calendar(today, current).locate(words)
        if "same-time" in self.said.flags and words.said == {"frame"}:
            return self._same_place_in(days.each(), current or today)
        if any(role is Role.AFTER for role, _ in self.said.days) and not words.offset:
            return days.last + ONE_DAY
        return days.due

    @staticmethod
    def _same_place_in(days: list[date], like: date) -> date:
        """The phrase "same time next week" keeps the weekday too, and "next month" the date."""
        if len(days) <= 7:
            return next((day for day in days if day.weekday() == like.weekday()), days[0])
        month = [day for day in days if day.month == like.month] or days
        return month[min(like.day, len(month)) - 1]

    def _by_stopwatch(self, words: DayWords, offset: Offset) -> datetime:
        start = self._start_of(replace(words, offset=None), offset)
        moved = start + offset.calendar_part if offset.months or offset.days else start
        return times.after(moved, timedelta(seconds=offset.sign * offset.seconds))

    def _start_of(self, words: DayWords, offset: Offset) -> datetime:
        """The instant that hours and minutes are counted from."""
        now = self.now.replace(microsecond=0)
        start: Due | None
        if self.said.names_a_time:
            if offset.sense is not Sense.SHIFT:
                raise UnreadableDate("that names more than one time")
            start = self._timed(self._day(words) if words.said else None)
        elif words.said - {"is_now"} and words != DayWords(days_ahead=0, is_now=words.is_now):
            start = self._timed(self._day(words)) if offset.sense is Sense.SHIFT else None
        elif words.said or offset.sense in (Sense.FROM_NOW, Sense.STRETCH):
            start = now
        elif offset.sense is Sense.SHIFT:
            start = self.current or now
        else:
            start = self.current if isinstance(self.current, datetime) else now
        if not isinstance(start, datetime) or offset.working_days:
            raise UnreadableDate("there is no time to count from")
        return start

    def _timed(self, day: date | None) -> Due:
        zone = self.now.tzinfo
        if not self.said.names_a_time:
            return self._keeping_time(day)
        options = self._times_of_day()
        if isinstance(self.current, datetime) and len(options) > 1:
            options = [times.nearest(options, times.time_of(self.current))]
        elif options[0] >= times.HALF_DAY:  # Nobody means 3 am by a bare "3".
            options = options[:1]
        if day is None and self.current is None:
            return self._next(options)
        day = day or day_of(self.current or self.now)
        if day == self.now.date():
            return self._today(options)
        return times.at(day, options[0], zone)

    def _keeping_time(self, day: date | None) -> Due:
        model = self.current or (self.now if "same-time" in self.said.flags else None)
        if day is None:
            if self.current is None or "same-time" not in self.said.flags:
                raise UnreadableDate("no date is named")
            return self.current
        if isinstance(model, datetime):
            return times.at(day, times.time_of(model), model.tzinfo)
        return day

    def _times_of_day(self) -> list[timedelta]:
        clocks, parts = self.said.clocks, times.day_parts(self.said)
        if [role for role, _ in clocks[:1]] == [Role.FROM] and len(clocks) == 2:
            # A task has one time, so "from 2 to 4" falls due as it begins.
            return [times.range_of(clocks[0][1], clocks[1][1], parts)[0]]
        if len(set(clocks)) > 1 or len(parts) > 1:
            raise UnreadableDate("that names more than one time")
        if not clocks:
            return [parts[0].usual_hour * times.HOUR]
        clock = clocks[0][1]
        if clock.hour is None and clock.half:  # "No, pm" corrects the task's own time.
            if not isinstance(self.current, datetime):
                raise UnreadableDate("no hour is named")
            return times.readings(Clock(self.current.hour, self.current.minute, clock.half))
        if clock.hour is None and not self.said.days:
            return [self._within_the_hour(clock.minutes % 60)]
        return times.readings(clock, parts[0] if parts else None)

    def _within_the_hour(self, minute: int) -> timedelta:
        if isinstance(self.current, datetime):
            return timedelta(hours=self.current.hour, minutes=minute)
        return timedelta(hours=self.now.hour + (minute <= self.now.minute), minutes=minute)

    def _is_ahead(self, instant: datetime) -> bool:
        return instant.timestamp() > self.now.timestamp()

    def _next(self, options: list[timedelta]) -> datetime:
        days = [self.now.date() + n * ONE_DAY for n in (-1, 0, 1, 2)]
        instants = [times.at(day, option, self.now.tzinfo) for day in days for option in options]
        return min(filter(self._is_ahead, instants))

    def _today(self, options: list[timedelta]) -> datetime:
        """Prefers a reading that is still ahead: at noon, "today at 8" is the evening."""
        if options[0] > times.DAY:  # Said after midnight, "tonight at 2" is this very night.
            return self._next(options)
        instants = [times.at(self.now.date(), option, self.now.tzinfo) for option in options]
        if ahead := [instant for instant in instants if self._is_ahead(instant)]:
            return ahead[0]
        if not self.said.clocks and times.day_parts(self.said)[0].covers(self.now.hour):
            next_hour = min((self.now.hour + 1) * times.HOUR, times.LAST_MINUTE)
            return times.at(self.now.date(), next_hour, self.now.tzinfo)
        return instants[-1]
