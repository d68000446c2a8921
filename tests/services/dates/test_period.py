from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import pytest

from tasktalk.services.dates import UnreadableDate, period

ZONE = ZoneInfo("Asia/Karachi")
NOW = datetime(2027, 3, 3, 10, 0, tzinfo=ZONE)  # A Wednesday.


def march(day: int, hour: int = 0, minute: int = 0) -> datetime:
    return datetime(2027, 3, day, hour, minute, tzinfo=ZONE)


@pytest.mark.parametrize(
    ("phrase", "start", "end"),
    [
        ("آج", march(3), march(4)),
        ("Wednesday", march(3), march(4)),
        ("yesterday", march(2), march(3)),
        ("is hafte", march(1), march(8)),
        ("this weekend", march(6), march(8)),
        ("today and tomorrow", march(3), march(5)),
        ("the next three days", march(3), march(7)),
        ("March 10 to 15", march(10), march(16)),
        ("from now until Friday", march(3), march(6)),
        ("since Monday", march(1), None),
        ("jumme tak", None, march(6)),
        ("before Friday", None, march(5)),
        ("overdue and today", None, march(4)),
        ("overdue this week", march(1), NOW),
        ("before noon on Friday", march(5), march(5, 12)),
        ("after 5 today", march(3, 17), march(4)),
        ("between 2 and 4", march(3, 14), march(3, 16, 1)),
        ("tomorrow morning", march(4), march(4, 12)),
    ],
)
def test_bounds(phrase: str, start: datetime | None, end: datetime | None) -> None:
    found = period(phrase, NOW)
    assert (found.start, found.end) == (start, end)


def test_a_day_without_a_time_is_overdue_only_once_it_is_over() -> None:
    overdue = period("late", NOW)
    assert overdue.holds(date(2027, 3, 2))
    assert overdue.holds(march(3, 9))
    assert not overdue.holds(date(2027, 3, 3))
    assert not overdue.holds(None)


def test_a_day_without_a_time_is_in_its_parts_but_at_no_exact_time() -> None:
    assert period("tonight", NOW).holds(date(2027, 3, 3))
    assert not period("tonight", NOW).holds(date(2027, 3, 4))
    assert not period("today at 5", NOW).holds(date(2027, 3, 3))


def test_a_lone_time_is_on_any_day_of_the_users_clock() -> None:
    five = period("5pm", NOW)
    assert (five.clock, five.start, five.end) == (time(17), None, None)
    assert five.holds(march(20, 17).astimezone(UTC))
    assert not five.holds(march(20, 5))


def test_a_bare_hour_finds_morning_and_evening() -> None:
    eight = period("tomorrow at 8", NOW)
    assert eight.holds(march(4, 8))
    assert eight.holds(march(4, 20))


def test_repeats_and_what_is_coming() -> None:
    mondays = period("every Monday", NOW)
    assert mondays.repeating
    assert mondays.holds(march(8))
    assert not mondays.holds(march(9))
    assert period("coming up", NOW).upcoming
    assert not period("next", NOW).holds(march(3, 9))


@pytest.mark.parametrize("phrase", ["", "the dentist", "Monday and Friday"])
def test_unreadable(phrase: str) -> None:
    with pytest.raises(UnreadableDate):
        period(phrase, NOW)
