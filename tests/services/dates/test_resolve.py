from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tasktalk.services.dates import Due, Schedule, UnreadableDate, lead_time, resolve

ZONE = ZoneInfo("America/New_York")
NOW = datetime(2027, 3, 3, 10, 0, tzinfo=ZONE)  # A Wednesday. The clocks go forward on the 14th.


def due(text: str) -> Due:
    """A day or a time in 2027, from "03-05" or "03-05 14:00"."""
    if " " in text:
        return datetime.fromisoformat(f"2027-{text}").replace(tzinfo=ZONE)
    return date.fromisoformat(f"2027-{text}")


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("Wednesday", "03-10"),
        ("by Friday", "03-05"),
        ("next Friday", "03-12"),
        ("the day after tomorrow", "03-05"),
        ("a week on Friday", "03-12"),
        ("in 2 weeks on Friday", "03-19"),
        ("in three business days", "03-08"),
        ("this weekend", "03-06"),
        ("next week", "03-08"),
        ("next month", "04-01"),
        ("end of the month", "03-31"),
        ("mid April", "04-15"),
        ("the 2nd", "04-02"),
        ("the 15", "03-15"),
        ("June twenty-first", "06-21"),
        ("last Friday of the month", "03-26"),
        ("second Tuesday of next month", "04-13"),
        ("two days before Christmas", "12-23"),
        ("Good Friday", "03-26"),
        ("Thanksgiving", "11-25"),
        ("wensday", "03-10"),
        ("tomorow", "03-04"),
        ("do din baad", "03-05"),
        ("hafte ko", "03-06"),
        ("agle hafte mangal ko", "03-09"),
        ("agle mahine ki 5 tareekh", "04-05"),
        ("مارچ کی پندرہ تاریخ", "03-15"),
        ("at 4", "03-03 16:00"),
        ("at 9", "03-03 21:00"),
        ("9am", "03-04 09:00"),
        ("12", "03-03 12:00"),
        ("Friday at 9", "03-05 09:00"),
        ("today at 8", "03-03 20:00"),
        ("at 5 May 6", "05-06 17:00"),
        ("at 5 the day after tomorrow", "03-05 17:00"),
        ("at 5 the day before Easter", "03-27 17:00"),
        ("5.30", "03-03 17:30"),
        ("5 30 p.m.", "03-03 17:30"),
        ("seven oh five pm", "03-03 19:05"),
        ("a quarter to six", "03-03 17:45"),
        ("ten to five", "03-03 16:50"),
        ("from 2 to 4", "03-03 14:00"),
        ("at 2pm PST", "03-03 17:00"),
        ("tonight", "03-03 20:00"),
        ("tonight at 1", "03-04 01:00"),
        ("this morning", "03-03 11:00"),
        ("Friday at midnight", "03-06 00:00"),
        ("first thing tomorrow morning", "03-04 09:00"),
        ("after work", "03-03 18:00"),
        ("in an hour and a half", "03-03 11:30"),
        ("30 minutes", "03-03 10:30"),
        ("20 minutes before 5pm tomorrow", "03-04 16:40"),
        ("same time tomorrow", "03-04 10:00"),
        ("2027-04-05T09:30", "04-05 09:30"),
        ("March 14 at 2:30am", "03-14 03:30"),
        ("kal shaam 5 baje", "03-04 17:00"),
        ("dopahar dedh bje", "03-03 13:30"),
        ("paune 5 baje", "03-03 16:45"),
        ("dhai ghante mein", "03-03 12:30"),
        ("پرسوں صبح ساڑھے نو بجے", "03-05 09:30"),
        ("كل ۵ بجي", "03-04 17:00"),
        ("شام ساڑھےسات بجے", "03-03 19:30"),
    ],
)
def test_one_date(phrase: str, expected: str) -> None:
    assert resolve(phrase, NOW) == Schedule(due(expected), None)


@pytest.mark.parametrize(
    ("phrase", "first", "rule"),
    [
        ("weekly", "03-03", "WEEKLY"),
        ("every other week", "03-03", "WEEKLY;INTERVAL=2"),
        ("weekly starting Saturday at 8:00 am", "03-06 08:00", "WEEKLY;BYDAY=SA"),
        ("Wednesdays at 9", "03-10 09:00", "WEEKLY;BYDAY=WE"),
        ("Wednesdays at 11", "03-03 11:00", "WEEKLY;BYDAY=WE"),
        ("Mon-Fri at 7am", "03-04 07:00", "WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("at 8 weekdays", "03-04 08:00", "WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("daily except weekends", "03-03", "WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("until the 4th every Thursday", "03-04", "WEEKLY;BYDAY=TH;UNTIL=20270304"),
        ("at 3 PM every day until the 16th", "03-03 15:00", "DAILY;UNTIL=20270317T035959Z"),
        ("daily for a week", "03-03", "DAILY;UNTIL=20270309"),
        ("every Monday in April", "04-05", "WEEKLY;BYDAY=MO;UNTIL=20270430"),
        ("every Friday 3 times", "03-05", "WEEKLY;BYDAY=FR;COUNT=3"),
        ("by the 30th of every month", "03-30", "MONTHLY;BYMONTHDAY=30"),
        ("every 2nd of the month", "04-02", "MONTHLY;BYMONTHDAY=2"),
        ("last day of each month", "03-31", "MONTHLY;BYMONTHDAY=-1"),
        ("first Monday of every month", "04-05", "MONTHLY;BYDAY=1MO"),
        ("1st and 3rd Mondays", "03-15", "MONTHLY;BYDAY=1MO,3MO"),
        ("annual on May 28th", "05-28", "YEARLY;BYMONTH=5;BYMONTHDAY=28"),
        ("every 2 hours", "03-03 12:00", "HOURLY;INTERVAL=2"),
        ("every 5 hours from 9am to 7pm", "03-03 14:00", "DAILY;BYHOUR=9,14,19"),
        ("twice a day", "03-03 21:00", "DAILY;BYHOUR=9,21"),
        ("har jumme ko", "03-05", "WEEKLY;BYDAY=FR"),
        ("roz subah shaam", "03-03 18:00", "DAILY;BYHOUR=9,18"),
        ("kal se roz 3 din tak", "03-04", "DAILY;UNTIL=20270306"),
        ("har mahine 5 tareekh tak", "03-05", "MONTHLY;BYMONTHDAY=5"),
        ("ہر ہفتے", "03-03", "WEEKLY"),
    ],
)
def test_repeat(phrase: str, first: str, rule: str) -> None:
    assert resolve(phrase, NOW) == Schedule(due(first), f"FREQ={rule}")


@pytest.mark.parametrize(
    ("current", "phrase", "expected"),
    [
        ("03-05 14:00", "Monday", "03-08 14:00"),
        ("03-05 14:00", "3", "03-05 15:00"),
        ("03-05 19:00", "8", "03-05 20:00"),
        ("03-05 06:00", "5:30", "03-05 05:30"),
        ("03-05 09:00", "4", "03-05 16:00"),
        ("03-05", "at 9", "03-05 09:00"),
        ("03-05", "by two days", "03-07"),
        ("03-05 14:00", "back 10 minutes", "03-05 14:10"),
        ("03-05 14:00", "an hour earlier", "03-05 13:00"),
        ("03-05 14:00", "forward a day", "03-06 14:00"),
        ("03-05 14:00", "bring forward a day", "03-04 14:00"),
        ("03-05 14:00", "ek ghanta aage", "03-05 15:00"),
        ("03-05 14:00", "in 10 minutes", "03-03 10:10"),
        ("03-05 14:00", "that day at 6", "03-05 18:00"),
        ("03-05 14:00", "same time next week", "03-12 14:00"),
        ("03-13 14:00", "a day later", "03-14 14:00"),
        ("03-05 14:00", "weekly", "03-05 14:00"),
        ("03-05 14:00", "every Monday", "03-08 14:00"),
    ],
)
def test_changing_a_due_date(current: str, phrase: str, expected: str) -> None:
    assert resolve(phrase, NOW, due(current)).due == due(expected)


@pytest.mark.parametrize(
    "phrase",
    [
        *("", "at", "do", "sundae", "mourning", "soon", "after the match", "tomorrow at sunset"),
        *("February 30", "25:00", "in 200 years", "in 999999 years", "1 May 1999", "-5 minutes"),
        *("Monday and Thursday", "Friday March 4", "at 2pm and 4pm", "tomorrow until"),
        *("an hour earlier", "that day", "every 5 minutes", "twice a week", "recurring"),
        *("daily except in May", "every Easter", "daily until yesterday", "5 " * 2000),
    ],
    ids=lambda phrase: phrase[:30],
)
def test_asks_rather_than_guesses(phrase: str) -> None:
    with pytest.raises(UnreadableDate):
        resolve(phrase, NOW)


@pytest.mark.parametrize(
    ("zone", "phrase", "expected"),
    [
        ("America/Chicago", "4/5", "04-05"),
        ("America/Sao_Paulo", "4/5", "05-04"),
        ("Asia/Karachi", "4/25", "04-25"),
        ("Asia/Karachi", "Independence Day", "08-14"),
        ("America/Denver", "Independence Day", "07-04"),
    ],
)
def test_local_habits(zone: str, phrase: str, expected: str) -> None:
    assert resolve(phrase, NOW.astimezone(ZoneInfo(zone))).due == due(expected)


def test_hours_elapse_across_a_clock_change() -> None:
    assert resolve("in 3 hours", NOW.replace(day=14, hour=0)).due == due("03-14 04:00")


@pytest.mark.parametrize(
    ("phrase", "minutes"),
    [
        ("half an hour before", 30),
        ("10 mins early", 10),
        ("an hour ahead", 60),
        ("the day before", 1440),
        ("2 din pehle", 2880),
        ("ڈیڑھ گھنٹہ پہلے", 90),
    ],
)
def test_lead_time(phrase: str, minutes: int) -> None:
    assert lead_time(phrase) == timedelta(minutes=minutes)


@pytest.mark.parametrize("phrase", ["tomorrow", "in an hour", "an hour after", "5 years before"])
def test_not_a_lead_time(phrase: str) -> None:
    with pytest.raises(UnreadableDate):
        lead_time(phrase)
