"""Whatever is said of a date, it is read into something that can be stored, or refused."""

import random
from contextlib import suppress
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tasktalk.errors import BadValue
from tasktalk.services import dates
from tasktalk.services.tasks.models import MAX_LEAD_MINUTES, YEARS
from tests.support import noise
from tests.support.effort import cases

NOWS = [
    datetime(2028, 6, 7, 10, tzinfo=ZoneInfo("Asia/Karachi")),
    datetime(2028, 2, 29, 23, 59, 59, tzinfo=ZoneInfo("Pacific/Kiritimati")),
    datetime(2027, 3, 14, 1, 45, tzinfo=ZoneInfo("America/New_York")),  # the clocks change
    datetime(2027, 10, 31, 1, 30, fold=1, tzinfo=ZoneInfo("Europe/London")),
    datetime(2100, 12, 31, 12, tzinfo=ZoneInfo("Australia/Lord_Howe")),
]
DUES = [None, None, date(1900, 1, 1), date(2028, 1, 31), date(2999, 12, 31), *NOWS]


def check_phrase(phrase, now, current):
    with suppress(dates.UnreadableDate):
        schedule = dates.resolve(phrase, now, current)
        assert schedule.due.year in YEARS
        if schedule.repeat:
            assert dates.check_repeat(schedule.repeat, schedule.due, now) == schedule.repeat
    with suppress(dates.UnreadableDate):
        assert dates.period(phrase, now).holds(current) in (True, False)
    with suppress(dates.UnreadableDate):
        assert timedelta(0) <= dates.lead_time(phrase) <= timedelta(minutes=MAX_LEAD_MINUTES)


def check_rule(text, now, due):
    with suppress(BadValue):
        rule = dates.check_repeat(text, due, now)
        assert dates.check_repeat(rule, due, now) == rule
        due = due or dates.first_day(rule, now)
        following = dates.next_occurrence(rule, due, due, now)
        assert following is None or following.toordinal() >= now.toordinal()


def test_any_phrase():
    chance = random.Random(1)
    for _ in range(cases(2_000)):
        check_phrase(noise.date_phrase(chance), chance.choice(NOWS), chance.choice(DUES))


def test_any_repeat_rule():
    chance = random.Random(1)
    for _ in range(cases(200)):
        check_rule(noise.repeat_rule(chance), chance.choice(NOWS), chance.choice(DUES))


@pytest.mark.parametrize("phrase", ["every day until yesterday", "every day 2 times"])
def test_a_repeat_that_would_be_over_already_is_asked_about(phrase):
    with pytest.raises(dates.UnreadableDate):
        dates.resolve(phrase, NOWS[0], current=date(2028, 1, 31))
