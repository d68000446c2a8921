"""The times of day at which a spoken repeat falls."""

from dataclasses import replace
from datetime import datetime, timedelta

from tasktalk.services.dates import times
from tasktalk.services.dates.grammar.parts import Phrase, Role
from tasktalk.services.dates.recurrence.rule import Rule
from tasktalk.services.dates.values import Due, UnreadableDate

_USUAL_HOURS = {2: (9, 21), 3: (9, 15, 21), 4: (9, 13, 17, 21)}
"""For "twice a day" and the like, when no times are named."""


def times_of_day(said: Phrase, rule: Rule, current: Due | None) -> list[timedelta]:
    found = _as_often_as_said(said, rule, _named(said, rule, current))
    if rule.weekdays or rule.month_days:
        if any(each > times.DAY for each in found):
            raise UnreadableDate("which day is that night's?")
        # Midnight ends the named day, and a rule can only name that day.
        found = [min(each, times.LAST_MINUTE) for each in found]
    return sorted({each % times.DAY for each in found})


def at_times(rule: Rule, clocks: list[timedelta]) -> Rule:
    """The rule with several times of day."""
    wanted = [divmod(clock // timedelta(minutes=1), 60) for clock in clocks]
    hours, minutes = (tuple(sorted(set(part))) for part in zip(*wanted, strict=True))
    if rule.frequency == "HOURLY":  # "Every 5 hours from 9 to 7" starts afresh each day.
        rule = replace(rule, frequency="DAILY", interval=1)
    rule = replace(rule, hours=hours, minutes=minutes if len(minutes) > 1 else ())
    if len(wanted) == len(hours) * len(minutes):
        return rule
    # 8:00 and 20:30 are the first and last of the four times that two hours and two minutes make.
    if rule.positions:
        raise UnreadableDate("one repeat cannot hold those times")
    if (rule.frequency, rule.interval) == ("WEEKLY", 1) and rule.weekdays:
        rule = replace(rule, frequency="DAILY")
    days = 1 if rule.frequency == "DAILY" else len(rule.month_days or rule.weekdays) or 1
    crossed = rule.times_of_day
    places = [crossed.index(each) + 1 for each in wanted]
    return replace(
        rule, positions=tuple(n * len(crossed) + at for n in range(days) for at in places)
    )


def _named(said: Phrase, rule: Rule, current: Due | None) -> list[timedelta]:
    parts = times.day_parts(said)
    roles, clocks = [role for role, _ in said.clocks], [clock for _, clock in said.clocks]
    is_hourly = rule.frequency == "HOURLY"
    if len(clocks) == 2 and roles[0] is Role.FROM:
        first, last = times.range_of(clocks[0], clocks[1], parts)
        step = rule.interval * times.HOUR if is_hourly else times.DAY
        return [first + n * step for n in range((last - first) // step + 1)]
    if is_hourly and set(roles) - {Role.AT, Role.FROM}:
        raise UnreadableDate("a repeat ends on a day")
    if not clocks:
        return [part.usual_hour * times.HOUR for part in parts]
    if len(parts) > 1:
        if len(parts) != len(clocks):
            raise UnreadableDate("which time is in which part of the day?")
        return [times.readings(clock, part)[0] for clock, part in zip(clocks, parts, strict=True)]
    readings = [times.readings(clock, *parts) for clock in clocks]
    if isinstance(current, datetime):
        return [times.nearest(options, times.time_of(current)) for options in readings]
    return [options[0] for options in readings]


def _as_often_as_said(said: Phrase, rule: Rule, found: list[timedelta]) -> list[timedelta]:
    wanted = said.times_each
    if wanted is None or wanted == 1:
        return found
    if said.cadence is None or said.cadence.unit != "day":
        if wanted != len(rule.weekdays or rule.month_days):
            raise UnreadableDate("on which days?")
        return found
    found = found or [hour * times.HOUR for hour in _USUAL_HOURS.get(wanted, ())]
    if wanted == 2 and len(set(found)) == 1:
        found = [found[0], found[0] + times.HALF_DAY]
    if not found or len(found) != wanted:
        raise UnreadableDate("at which times?")
    return found
