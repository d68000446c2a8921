from datetime import UTC, date, datetime
from itertools import islice
from time import process_time
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr

from tasktalk.services.dates import Due, check_repeat, next_occurrence

ZONE = ZoneInfo("America/New_York")
NOW = datetime(2027, 1, 1, 10, 0, tzinfo=ZONE)


def following(rule: str, anchor: Due, at_most: int) -> list[Due]:
    found = [anchor]
    while len(found) <= at_most and (due := next_occurrence(rule, anchor, found[-1], NOW)):
        found.append(due)
    return found[1:]


@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=HOURLY;INTERVAL=7",
        "FREQ=DAILY;INTERVAL=3;BYHOUR=9,21",
        "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,SU;WKST=SU",
        "FREQ=MONTHLY;INTERVAL=5;BYDAY=2TU,-1FR",
        "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1",
        "FREQ=MONTHLY;BYMONTHDAY=13;BYDAY=FR",
        "FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO",
        "FREQ=YEARLY;BYYEARDAY=100,-1",
        "FREQ=YEARLY;BYDAY=20MO",
    ],
)
def test_agrees_with_dateutil(rule: str) -> None:
    anchor = datetime(2027, 1, 6, 9, 30, tzinfo=ZONE)
    later = (moment for moment in rrulestr(rule, dtstart=anchor) if moment > anchor)
    assert following(rule, anchor, 20) == list(islice(later, 20))


@pytest.mark.parametrize("rule", ["FREQ=MONTHLY", "FREQ=MONTHLY;BYMONTHDAY=30"])
def test_a_short_month_is_not_skipped(rule: str) -> None:
    assert following(rule, date(2027, 1, 30), 2) == [date(2027, 2, 28), date(2027, 3, 30)]


def test_a_leap_day_returns() -> None:
    assert [due.day for due in following("FREQ=YEARLY", date(2028, 2, 29), 4)] == [28, 28, 28, 29]


def test_keeps_the_wall_clock_of_the_users_zone() -> None:
    anchor = datetime(2027, 3, 13, 2, 30, tzinfo=ZONE).astimezone(UTC)
    times = [f"{due:%H:%M}" for due in following("FREQ=DAILY", anchor, 2)]
    assert times == ["03:30", "02:30"]  # The 14th has no 02:30.


def test_only_the_moved_occurrence_moves() -> None:
    monday, moved = date(2027, 1, 4), date(2027, 1, 6)
    assert next_occurrence("FREQ=WEEKLY", monday, moved, NOW) == date(2027, 1, 11)


def test_missed_occurrences_are_passed_over() -> None:
    day, instant = date(2000, 1, 1), datetime(2000, 1, 1, 11, 0, tzinfo=ZONE)
    assert next_occurrence("FREQ=DAILY", day, day, NOW) == date(2027, 1, 2)
    assert next_occurrence("FREQ=HOURLY", instant, instant, NOW) == NOW.replace(hour=11)


@pytest.mark.parametrize("end", ["COUNT=3", "UNTIL=20270106", "UNTIL=20270106T140000Z"])
def test_a_series_ends(end: str) -> None:
    anchor = datetime(2027, 1, 4, 9, 0, tzinfo=ZONE)
    assert [due.day for due in following(f"FREQ=DAILY;{end}", anchor, 9)] == [5, 6]


def test_check_normalises() -> None:
    rule = " rrule:byday=we;interval=1;freq=weekly; "
    assert check_repeat(rule, None, NOW) == "FREQ=WEEKLY;BYDAY=WE"


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("weekly", "not a part"),
        ("FREQ=MINUTELY", "hourly or slower"),
        ("FREQ=HOURLY;BYMINUTE=0,30", "need BYHOUR"),
        ("FREQ=DAILY\nFREQ=WEEKLY", "one short RRULE"),
        ("FREQ=DAILY;INTERVAL=0", "INTERVAL"),
        ("FREQ=DAILY;COUNT=2;UNTIL=20300101", "not both"),
        ("FREQ=DAILY;UNTIL=20200101", "no next occurrence"),
        ("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "never occurs"),
        ("FREQ=DAILY;BYSETPOS=9", "never occurs"),
        ("FREQ=MONTHLY;BYDAY=6MO", "never occurs"),
        ("FREQ=HOURLY;INTERVAL=2;BYHOUR=3", "never occurs"),
    ],
)
def test_check_names_the_cause_at_once(rule: str, cause: str) -> None:
    began = process_time()
    with pytest.raises(ValueError, match=cause):
        check_repeat(rule, NOW, NOW)
    assert process_time() - began < 0.5


@pytest.mark.parametrize("rule", ["HOURLY;INTERVAL=7", "WEEKLY", "DAILY;BYHOUR=8,20", "MONTHLY"])
def test_a_counted_series_ends_after_exactly_that_many(rule):
    anchor = due = datetime(2027, 1, 4, 8, tzinfo=UTC)
    seen = 0
    while due:
        seen += 1
        due = next_occurrence(f"FREQ={rule};COUNT=40", anchor, due, due)
    assert seen == 40
