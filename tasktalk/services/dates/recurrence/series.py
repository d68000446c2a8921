"""Expands a rule into wall-clock times, from any point and at a bounded cost."""

from calendar import isleap, monthrange
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time

from tasktalk.services.dates.recurrence.rule import Rule
from tasktalk.services.dates.values import LAST_YEAR

_PATIENCE_DAYS = 3_000
"""How many days in a row may be tried in vain: enough to get from one leap day to the next."""
_LAST_ORDINAL = date(LAST_YEAR, 12, 31).toordinal()


def occurrences(rule: Rule, anchor: datetime, since: datetime) -> Iterator[datetime]:
    """The naive times from `since` on of the series begun at `anchor`, ignoring COUNT and UNTIL."""
    rule = _with_defaults(rule, anchor)
    since = max(since, anchor)
    tried_in_vain = 0
    for days in _periods(rule, anchor.date(), since.date()):
        matching = [day for day in days if _falls_on(rule, day)]
        hours = ((day, hour) for day in matching for hour in _hours(rule, anchor, day))
        slots = [(day, hour, minute) for day, hour in hours for minute in rule.minutes]
        if rule.positions:
            chosen = {n - 1 if n > 0 else len(slots) + n for n in rule.positions}
            slots = [slot for index, slot in enumerate(slots) if index in chosen]
        for day, hour, minute in slots:
            moment = datetime.combine(day, time(hour, minute, rule.second or 0))
            if moment >= since:
                yield moment
        tried_in_vain = 0 if slots else tried_in_vain + max(len(days), 1)
        if tried_in_vain > _PATIENCE_DAYS:
            return


def _with_defaults(rule: Rule, anchor: datetime) -> Rule:
    """What a rule leaves unsaid comes from its first occurrence."""
    rule = replace(
        rule,
        minutes=rule.minutes or (anchor.minute,),
        second=anchor.second if rule.second is None else rule.second,
        hours=rule.hours or (() if rule.frequency == "HOURLY" else (anchor.hour,)),
    )
    if rule.weekdays or rule.month_days or rule.year_days:
        return rule
    if rule.frequency == "WEEKLY" or rule.week_numbers:
        return replace(rule, weekdays=((0, anchor.weekday()),))
    if rule.frequency == "MONTHLY":
        return replace(rule, month_days=(anchor.day,))
    if rule.frequency == "YEARLY":
        return replace(rule, month_days=(anchor.day,), months=rule.months or (anchor.month,))
    return rule


def _periods(rule: Rule, anchor: date, since: date) -> Iterator[list[date]]:
    """The days of each day, week, month or year of the series, from the one that holds `since`."""
    if rule.frequency in ("MONTHLY", "YEARLY"):
        size = 1 if rule.frequency == "MONTHLY" else 12
        origin = (anchor.year * 12 + anchor.month - 1) // size * size
        target, step = since.year * 12 + since.month - 1, size * rule.interval
        for first in range(target - (target - origin) % step, (LAST_YEAR + 1) * 12, step):
            months = [(index // 12, index % 12 + 1) for index in range(first, first + size)]
            yield [
                date(year, month, day + 1)
                for year, month in months
                if not rule.months or month in rule.months
                for day in range(_month_length(year, month))
            ]
    else:
        size = 7 if rule.frequency == "WEEKLY" else 1
        origin = anchor.toordinal() - (anchor.weekday() - rule.week_start) % size
        target = since.toordinal()
        step = 1 if rule.frequency == "HOURLY" else size * rule.interval
        for first in range(target - (target - origin) % step, _LAST_ORDINAL + 1, step):
            ordinals = range(first, min(first + size, _LAST_ORDINAL + 1))
            yield [date.fromordinal(ordinal) for ordinal in ordinals]


def _hours(rule: Rule, anchor: datetime, day: date) -> list[int]:
    if rule.frequency != "HOURLY":
        return list(rule.hours)
    first = (anchor.hour - (day - anchor.date()).days * 24) % rule.interval
    return [
        hour for hour in range(first, 24, rule.interval) if not rule.hours or hour in rule.hours
    ]


def _falls_on(rule: Rule, day: date) -> bool:
    return (
        (not rule.months or day.month in rule.months)
        and (not rule.month_days or _is_month_day(rule, day))
        and (not rule.weekdays or _is_weekday(rule, day))
        and (not rule.year_days or _is_among(rule.year_days, *_place_in_year(day)))
        and (not rule.week_numbers or _is_in_week(rule, day))
    )


def _is_month_day(rule: Rule, day: date) -> bool:
    length = _month_length(day.year, day.month)
    # Unlike RFC 5545, a short month's last day stands in for the days that it lacks.
    stands_in = (
        day.day == length
        and max(rule.month_days) > length
        and rule.frequency in ("MONTHLY", "YEARLY")
        and not rule.weekdays
    )
    return stands_in or _is_among(rule.month_days, day.day, length)


def _is_weekday(rule: Rule, day: date) -> bool:
    wanted = tuple(n for n, weekday in rule.weekdays if weekday == day.weekday())
    if not wanted or 0 in wanted:
        return bool(wanted)
    if rule.frequency == "MONTHLY" or rule.months:
        place, length = day.day, _month_length(day.year, day.month)
    else:
        place, length = _place_in_year(day)
    return (place + 6) // 7 in wanted or -((length - place) // 7 + 1) in wanted


def _is_in_week(rule: Rule, day: date) -> bool:
    year, week, _ = day.isocalendar()
    return _is_among(rule.week_numbers, week, date(year, 12, 28).isocalendar().week)


def _is_among(wanted: tuple[int, ...], place: int, length: int) -> bool:
    """Negative numbers count from the end."""
    return place in wanted or place - length - 1 in wanted


def _place_in_year(day: date) -> tuple[int, int]:
    return (day - date(day.year, 1, 1)).days + 1, 365 + isleap(day.year)


def _month_length(year: int, month: int) -> int:
    return monthrange(year, month)[1]
