from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given, settings
from hypothesis import strategies as st

from tasktalk.services.dates import (
    Due,
    UnreadableDate,
    check_repeat,
    lead_time,
    next_occurrence,
    period,
    resolve,
)
from tasktalk.services.dates.vocabulary import english, entries, roman_urdu, urdu

quick = settings(max_examples=200, derandomize=True, database=None, deadline=None)

SPELLINGS = [spelling for spelling, _ in entries(*english.TABLES, *roman_urdu.TABLES, *urdu.TABLES)]
COMMON = "every at in until from to 0 5 12 31 2nd 5:30 3/4 99999 pm day week month friday may night"
RULES = ["HOURLY;INTERVAL=5", "DAILY", "WEEKLY;BYDAY=MO,SU", "MONTHLY", "YEARLY", "DAILY;COUNT=9"]

words = st.sampled_from(SPELLINGS) | st.sampled_from(COMMON.split())
phrases = st.lists(words, max_size=5).map(" ".join) | st.text(max_size=20)
zones = st.sampled_from(["America/New_York", "Asia/Karachi", "Australia/Lord_Howe"]).map(ZoneInfo)
instants = st.datetimes(datetime(2000, 1, 2), datetime(2100, 12, 30), timezones=zones)
dues = instants | instants.map(datetime.date)


@quick
@given(phrases, instants, st.none() | dues)
def test_any_phrase_is_read_or_refused(phrase: str, now: datetime, current: Due | None) -> None:
    with suppress(UnreadableDate):
        due = resolve(phrase, now, current).due
        assert due is not None
        assert 2000 <= due.year <= 2100
    with suppress(UnreadableDate):
        period(phrase, now).holds(current)
    with suppress(UnreadableDate):
        assert lead_time(phrase) >= timedelta(0)


@quick
@given(st.lists(words, max_size=3).map(" ".join), instants)
def test_a_spoken_repeat_is_a_valid_rule(phrase: str, now: datetime) -> None:
    with suppress(UnreadableDate):
        schedule = resolve(f"every {phrase}", now)
        assert schedule.repeat is not None
        assert check_repeat(schedule.repeat, schedule.due, now) == schedule.repeat


@quick
@given(st.sampled_from(RULES), dues, dues, instants)
def test_the_next_occurrence_is_later(rule: str, anchor: Due, due: Due, now: datetime) -> None:
    found = next_occurrence(f"FREQ={rule}", anchor, due, now)
    for passed in (due, now) if found else ():
        if isinstance(found, datetime) and isinstance(passed, datetime):
            assert found.timestamp() > passed.timestamp()
        elif found:
            local = passed.astimezone(now.tzinfo) if isinstance(passed, datetime) else passed
            assert found.toordinal() > local.toordinal()


def test_no_spelling_has_two_meanings() -> None:
    meanings = set(entries(*english.TABLES, *roman_urdu.TABLES, *urdu.TABLES))
    counts = Counter(spelling for spelling, _ in meanings)
    assert [spelling for spelling, count in counts.items() if count > 1] == []
