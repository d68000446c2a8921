"""The stretch of time that a phrase picks existing tasks from."""

from dataclasses import replace
from datetime import date, datetime, timedelta

from tasktalk.services.dates import times
from tasktalk.services.dates.days import ONE_DAY, Calendar, Days, shifted
from tasktalk.services.dates.grammar.parts import DayWords, Offset, Phrase, Role, Sense
from tasktalk.services.dates.grammar.phrase import read
from tasktalk.services.dates.values import (
    EXACT_TIME,
    Period,
    UnreadableDate,
    require_in_range,
    within_calendar,
)

_OPENERS = (Role.FROM, Role.AFTER)
_CLOSERS = (Role.BEFORE, Role.BY, Role.UNTIL, Role.THROUGH)
_NO_TIME = timedelta(0)


def period(phrase: str, now: datetime, current: date | None = None) -> Period:
    """`current` is the day that "that day" and "the day after" count from."""
    with within_calendar():
        said = read(phrase, now, prefer_ranges=True)
        if current:
            said.days = [(role, _counted_from(current, words)) for role, words in said.days]
        found = _repeating(said) if said.cadence else _stretch(said, now)
    if "overdue" in said.flags:
        if found.start and found.start.date() >= now.date():
            found = replace(found, start=None)  # "Overdue and today" is both together.
        else:
            found = replace(found, end=min(found.end or now, now), overdue=True)
    if "upcoming" in said.flags:
        found = replace(found, start=max(found.start or now, now), upcoming=True)
    if found == Period() or said.count or any(role is Role.EXCEPT for role, _ in said.days):
        raise UnreadableDate("no one stretch of time is named")
    if bound := found.start or found.end:
        require_in_range(bound)
    return replace(found, zone=now.tzinfo)


def resumption(phrase: str, now: datetime) -> datetime:
    """When a pause is over: as May begins in "until May", and after it in "through May"."""
    with within_calendar():
        said = read(phrase, now)
        words = said.day(*Role)
        if said.cadence or not words.said:
            raise UnreadableDate("no day is named")
        if words.said == {"offset"} and words.offset:
            first = shifted(now.date(), words.offset)
        else:
            days, roles = Calendar(now.date()).locate(words), {role for role, _ in said.days}
            is_inside = roles & {Role.THROUGH, Role.AFTER} or days.first <= now.date()
            first = days.last + ONE_DAY if is_inside else days.first
    require_in_range(first)
    return times.at(first, _NO_TIME, now.tzinfo)


def _counted_from(day: date, words: DayWords) -> DayWords:
    offset = words.offset
    if offset and words.said == {"offset"} and offset.sense is Sense.SHIFT and not offset.seconds:
        day, words = shifted(day, offset), DayWords(is_current=True)
    if not words.is_current:
        return words
    return replace(words, is_current=None, year=day.year, month=day.month, month_days=(day.day,))


def _repeating(said: Phrase) -> Period:
    """Only the weekdays and the time narrow it, as the rest of a repeat is not in a due date."""
    weekdays = frozenset(day for _, words in said.days for day in words.weekdays or ())
    found = _any_day_at(said) if len(said.clocks) == 1 else Period()
    return replace(found, repeating=True, weekdays=weekdays)


def _any_day_at(said: Phrase) -> Period:
    options = times.readings(said.clocks[0][1], *times.day_parts(said)[:1])
    clock = (datetime.min + options[0] % times.DAY).time()
    return Period(clock=clock, am_or_pm=len(options) > 1)


def _stretch(said: Phrase, now: datetime) -> Period:
    if said.zone and now.astimezone(said.zone).utcoffset() != now.utcoffset():
        raise UnreadableDate("tasks are found by the user's own time zone")
    offsets = [words.offset for _, words in said.days if words.offset]
    if offsets and offsets[0].seconds:
        return _around_now(said, offsets[0], now)
    if not said.names_a_time:
        return _whole_days(said, now) if said.days else Period()
    if not said.days and [role for role, _ in said.clocks] == [Role.AT]:
        return _any_day_at(said)
    return _part_of_a_day(said, now)


def _around_now(said: Phrase, offset: Offset, now: datetime) -> Period:
    if said.names_a_time or said.day(*Role).said != {"offset"}:
        raise UnreadableDate("no one stretch of time is named")
    other = times.after(now + offset.calendar_part, timedelta(seconds=offset.sign * offset.seconds))
    return Period(min(now, other), max(now, other) + EXACT_TIME, timed=True)


def _whole_days(said: Phrase, now: datetime) -> Period:
    first, last = _first_and_last(said, now.date())
    if first and last and last < first:
        raise UnreadableDate("that ends before it starts")
    return Period(
        start=times.at(first, _NO_TIME, now.tzinfo) if first else None,
        end=times.at(last, times.DAY, now.tzinfo) if last else None,
    )


def _first_and_last(said: Phrase, today: date) -> tuple[date | None, date | None]:
    opening, closing = said.day(*_OPENERS), said.day(*_CLOSERS)
    roles = {role for role, _ in said.days}
    first = last = None
    if Role.AT in roles:
        named = _adjoining([words for role, words in said.days if role is Role.AT], today)
        first, last = named.first, named.last
    if opening.said:
        days = _locate(opening, today)
        first = days.last + ONE_DAY if Role.AFTER in roles else days.first
        if opening.month is None and closing.month is not None and opening.month_days:
            first = _locate(replace(opening, month=closing.month), today).first
    if closing.said:
        # The end of "Friday to Monday" is looked for from its start.
        follows_start = first and closing.said <= {"weekdays", "month_days", "month"}
        days = _locate(closing, first if first and follows_start else today)
        last = days.first - ONE_DAY if Role.BEFORE in roles else days.last
        if Role.BEFORE in roles and closing.edge == "end":
            last = days.last
    return first, last


def _locate(words: DayWords, today: date) -> Days:
    offset = words.offset
    if (
        offset
        and words.said == {"offset"}
        and offset.sense in (Sense.STRETCH, Sense.LENGTH, Sense.BARE)
    ):
        other = shifted(today, offset)
        return Days(min(today, other), max(today, other), other)
    return Calendar(today, searching=True).locate(words)


def _adjoining(named: list[DayWords], today: date) -> Days:
    """One day told in pieces, or days that touch: "today and tomorrow"."""
    whole = DayWords()
    for words in named:
        if whole.clashes_with(words):
            break
        whole = whole.merged(words)
    else:
        named = [replace(whole, weekdays=(day,)) for day in whole.weekdays or ()] or [whole]
    runs = sorted((_locate(words, today) for words in named), key=lambda days: days.first)
    last = runs[0].last
    for days in runs[1:]:
        if days.first > last + ONE_DAY:
            raise UnreadableDate("those days are not one stretch")
        last = max(last, days.last)
    return Days(runs[0].first, last, runs[0].first)


def _part_of_a_day(said: Phrase, now: datetime) -> Period:
    start, end, am_or_pm = _window(said)
    day = now.date()
    if said.days:
        days = _adjoining([words for _, words in said.days], day)
        if days.first != days.last:
            return _on_each_day(said, now)
        day = days.first
    elif not said.clocks and end <= times.time_of(now):
        day += ONE_DAY  # In the evening, "in the morning" is tomorrow's.
    found = Period(times.at(day, start, now.tzinfo), times.at(day, end, now.tzinfo), timed=True)
    roles = {role for role, _ in said.days}
    if roles & set(_CLOSERS):  # "By Friday at noon" takes in the days before it.
        return Period(end=found.end)
    if roles & set(_OPENERS) and len(said.clocks) < 2:
        return Period(start=found.start)
    return replace(found, am_or_pm=am_or_pm)


def _on_each_day(said: Phrase, now: datetime) -> Period:
    """One time over several days: "next week at 9"."""
    if [role for role, _ in said.clocks] != [Role.AT]:
        raise UnreadableDate("no one stretch of time is named")
    days = _whole_days(said, now)
    return replace(_any_day_at(said), start=days.start, end=days.end)


def _window(said: Phrase) -> tuple[timedelta, timedelta, bool]:
    """From when to when in the day, and whether the other of am and pm may be meant."""
    parts, clocks = times.day_parts(said), said.clocks
    if len(clocks) == 2 and clocks[0][0] in _OPENERS:
        start, end = times.range_of(clocks[0][1], clocks[1][1], parts)
        return start, end + EXACT_TIME, False
    if len(clocks) > 1:
        raise UnreadableDate("that names more than one time")
    if clocks:
        role, clock = clocks[0]
        options = times.readings(clock, *parts[:1])
        start, end, am_or_pm = options[0], options[0] + EXACT_TIME, len(options) > 1
        if role is Role.AT and said.day_parts:
            role = said.day_parts[0][0]
    else:
        role, am_or_pm = said.day_parts[0][0], False
        start, end = parts[0].first_hour * times.HOUR, parts[-1].end_hour * times.HOUR
    if role in _OPENERS:
        return start, max(end, times.DAY), False
    if role in _CLOSERS:
        return _NO_TIME, start if role is Role.BEFORE and start else end, False
    return start, end, am_or_pm
