"""Settles the time of day: am or pm, and the hour of "evening"."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from tasktalk.services.dates.grammar.parts import Clock, Phrase
from tasktalk.services.dates.values import UnreadableDate
from tasktalk.services.dates.vocabulary.day_parts import DayPart

HOUR = timedelta(hours=1)
HALF_DAY = timedelta(hours=12)
DAY = timedelta(days=1)
LAST_MINUTE = timedelta(hours=23, minutes=59)

# A time of day is a timedelta from the day's start, as "tonight at 1" lies beyond its end.


def at(day: date, time_of_day: timedelta, zone: tzinfo | None) -> datetime:
    """By the wall clock. A time that a clock change skips comes an hour later."""
    wall = datetime.combine(day, time.min, zone) + time_of_day
    return wall.astimezone(UTC).astimezone(zone)


def after(instant: datetime, elapsed: timedelta) -> datetime:
    """By a stopwatch, which a clock change does not affect."""
    return (instant.astimezone(UTC) + elapsed).astimezone(instant.tzinfo)


def time_of(instant: datetime) -> timedelta:
    return timedelta(hours=instant.hour, minutes=instant.minute, seconds=instant.second)


def day_parts(phrase: Phrase) -> list[DayPart]:
    """Where two overlap, the narrower one stands: "first thing Monday morning"."""
    parts = sorted((part for _, part in phrase.day_parts), key=lambda p: p.end_hour - p.first_hour)
    kept: list[DayPart] = []
    for part in parts:
        if not any(part.covers(other.usual_hour) for other in kept):
            kept.append(part)
    return sorted(kept, key=lambda part: part.usual_hour)


def readings(clock: Clock, part: DayPart | None = None) -> list[timedelta]:
    """The times that a clock may mean, the usual one first."""
    if clock.hour is None:
        raise UnreadableDate("no hour is named")
    hour = clock.hour % 12
    if clock.half is None:
        hours = [hour, hour + 12] if hour >= 7 else [hour + 12, hour]
    else:
        hours = [{"am": hour, "pm": hour + 12, "midnight": 24, "24h": clock.hour}[clock.half]]
    if part is not None:
        if clock.half == "24h" and 0 < clock.hour < 12:  # "05:30 in the evening".
            hours.append(hour + 12)
        hours = [_nearest_to(part, [*hours, *(each + 24 for each in hours)])]
    return [timedelta(hours=each, minutes=clock.minutes) for each in hours]


def _nearest_to(part: DayPart, hours: list[int]) -> int:
    def distance(hour: int) -> int:
        return max(part.first_hour - hour, hour - part.end_hour + 1, 0)

    best = min(hours, key=distance)
    if distance(best) > 3:
        raise UnreadableDate("that time is not in that part of the day")
    return best


def nearest(options: list[timedelta], current: timedelta) -> timedelta:
    """The reading nearest a task's time. Only an early task moves to the small hours."""
    usual, best = options[0], min(options, key=lambda option: abs(option - current))
    is_small_hours = best < usual and best < 7 * HOUR
    return usual if is_small_hours and current >= 8 * HOUR else best


def range_of(first: Clock, last: Clock, parts: list[DayPart]) -> tuple[timedelta, timedelta]:
    """The shortest way to read "9 to 5" or "7 to 9 pm" forwards."""
    starts = readings(first, parts[0] if parts else None)
    ends = readings(last, parts[-1] if len(parts) > 1 else None)
    if len(ends) > 1:
        starts = starts[:1]
    ends += [end + DAY for end in ends]
    pairs = [(start, end) for start in starts for end in ends if start < end]
    if not pairs:
        raise UnreadableDate("that ends before it starts")
    return min(pairs, key=lambda pair: pair[1] - pair[0])
