"""The clipped, texted and idiomatic ways that people say dates."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tasktalk.services.dates import Due, Schedule, UnreadableDate, lead_time, period, resolve

ZONE = ZoneInfo("Asia/Karachi")
NOW = datetime(2027, 3, 3, 10, 0, tzinfo=ZONE)  # A Wednesday.


def due(text: str) -> Due:
    if " " in text:
        return datetime.fromisoformat(f"2027-{text}").replace(tzinfo=ZONE)
    return date.fromisoformat(f"2027-{text}")


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("in ten", "03-03 10:10"),
        ("sixish", "03-03 18:00"),
        ("sat b4 11", "03-06 11:00"),
        ("tmrw am", "03-04 09:00"),
        ("Friday pm", "03-05 15:00"),
        ("Friday itself", "03-05"),
        ("midweek next week", "03-10"),
        ("one day next week", "03-08"),
        ("towards the end of April", "04-30"),
        ("the Tuesday after Easter", "03-30"),
        ("the Friday before Christmas", "12-24"),
        ("the Monday after the 15th", "03-22"),
        ("new year ' s eve", "12-31"),
        ("9 / 12", "12-09"),
        ("4 ko", "03-04"),
        ("دو کو", "04-02"),
        ("20 ko 9 am", "03-20 09:00"),
        ("shaam 5 ko", "03-03 17:00"),
        ("17 tak", "03-17"),
        ("27 ki raat", "03-27 20:00"),
        ("mahine ke beech me", "03-15"),
        ("مئی کے دوسرے ہفتے میں", "05-08"),
        ("دس مارچ کو دن گیارہ بجے", "03-10 11:00"),
        ("peer wale din", "03-08"),
        ("itwar ko kabhi bhi", "03-07"),
        ("2 ghnty bd", "03-03 12:00"),
        ("veerwar 4 wajay", "03-04 16:00"),
        ("sukrawar tadke 5 baje", "03-05 05:00"),
        ("سنڈے کو", "03-07"),
    ],
)
def test_one_date(phrase: str, expected: str) -> None:
    assert resolve(phrase, NOW) == Schedule(due(expected))


def test_a_weekday_after_a_holiday_just_gone_is_still_this_year() -> None:
    assert resolve("the Friday after Easter", NOW.replace(day=30)).due == due("04-02")


@pytest.mark.parametrize(
    ("phrase", "first", "rule"),
    [
        ("tue thu sat at 6", "03-04 18:00", "WEEKLY;BYDAY=TU,TH,SA"),
        ("every day but Sunday", "03-03", "WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA"),
        ("har 3 mahine baad", "03-03", "MONTHLY;INTERVAL=3"),
        ("ہر سہ ماہی", "03-03", "MONTHLY;INTERVAL=3"),
        ("hr jumma", "03-05", "WEEKLY;BYDAY=FR"),
        ("saptahik somvar", "03-08", "WEEKLY;BYDAY=MO"),
        ("har mahine ke pehle itwar ko", "03-07", "MONTHLY;BYDAY=1SU"),
    ],
)
def test_repeat(phrase: str, first: str, rule: str) -> None:
    assert resolve(phrase, NOW) == Schedule(due(first), f"FREQ={rule}")


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("pm", "03-12 19:30"),
        ("another ten", "03-12 07:40"),
        ("for twenty", "03-12 07:50"),
        ("1 ghanta aur aage", "03-12 08:30"),
        ("تین دن لیٹ", "03-15 07:30"),
        ("the Friday after", "03-19 07:30"),
        ("the Monday before", "03-08 07:30"),
    ],
)
def test_changing_a_due_date(phrase: str, expected: str) -> None:
    assert resolve(phrase, NOW, due("03-12 07:30")).due == due(expected)


@pytest.mark.parametrize(
    "phrase",
    [
        *("pm", "in 3", "the Friday after", "for the next ten days at 7", "any day but Sunday"),
        *("in a bit", "thori der baad", "kisi din", "some day", "eid ke baad", "عید کے بعد"),
    ],
)
def test_asks_rather_than_guesses(phrase: str) -> None:
    with pytest.raises(UnreadableDate):
        resolve(phrase, NOW)


@pytest.mark.parametrize(
    ("phrase", "minutes"),
    [("two hours' notice", 120), ("a day's warning", 1440), ("20 min phele", 20)],
)
def test_lead_time(phrase: str, minutes: int) -> None:
    assert lead_time(phrase) == timedelta(minutes=minutes)


@pytest.mark.parametrize(
    ("phrase", "same_as"),
    [
        ("all next week", "next week"),
        ("kal 2 se 5 ke beech", "tomorrow between 2 and 5"),
        ("past its deadline", "overdue"),
        ("guzre hue", "overdue"),
        ("اوور ڈیو", "overdue"),
        ("soonest", "upcoming"),
    ],
)
def test_period(phrase: str, same_as: str) -> None:
    assert period(phrase, NOW) == period(same_as, NOW)


def test_no_date_is_not_the_urdu_nine() -> None:
    with pytest.raises(UnreadableDate):
        period("no date", NOW)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("tn", "03-03 20:00"),
        ("Friday 14h30", "03-05 14:30"),
        ("kal asar k baad", "03-04 17:00"),
        ("agly jumy ko", "03-12"),
        ("June 4 at 12:00 noon", "06-04 12:00"),
    ],
)
def test_short_forms_prayers_and_other_spellings(phrase: str, expected: str) -> None:
    assert resolve(phrase, NOW).due == due(expected)


@pytest.mark.parametrize(
    "phrase",
    [
        "every 6 weeks from whenever he last had it",
        "every 6 weeks counting from the last service",
        "6 weeks after last time",
        "har 6 hafte baad jab pichli dafa badla ho",
    ],
)
def test_any_wording_of_a_repeat_from_completion(phrase: str) -> None:
    found = resolve(phrase, NOW)
    assert (found.repeat, found.from_done) == ("FREQ=WEEKLY;INTERVAL=6", True)
