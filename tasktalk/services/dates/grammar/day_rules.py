"""Rules for days and for amounts of time. The first that matches wins."""

import re
from dataclasses import replace
from functools import cache

from tasktalk.services.dates.grammar.parts import DayWords, Frame, Offset, Sense
from tasktalk.services.dates.grammar.patterns import (
    MONTH,
    MONTH_NUMBERS,
    NOT_COUNTING,
    ORDINAL,
    UNIT,
    WEEKDAY,
    WEEKDAY_NUMBERS,
    Match,
    Rule,
    list_of,
)
from tasktalk.services.dates.values import UnreadableDate

WORKING_DAYS = (0, 1, 2, 3, 4)
WEEKEND_DAYS = (5, 6)

_STEPS = {"last": -1, "this": 0, "upcoming": 0, "next": 1, "after-next": 2}
_DAYS_AHEAD = {"yesterday": -1, "today": 0, "tomorrow": 1}
_SECONDS_IN = {"seconds": 1, "minute": 60, "hour": 3600}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}

_NUMBER = r"\d{1,6}(?:\.\d+)?"
_AMOUNT = rf"(?P<amount>{list_of(f'{_NUMBER} {UNIT}')}|{UNIT})"
_COUNTED = rf"(?P<amount>{list_of(f'{_NUMBER} {UNIT}')})"
_FRAME = "(?:week|weekend|month|quarter|year)"
_YEAR = rf"(?:19|20|21)\d\d{NOT_COUNTING}"
_DAY_NUMBER = rf"\d\d?{NOT_COUNTING}"
_STARTS_A_DAY = rf"(?:today|tomorrow|yesterday|this|next|easter|end|{WEEKDAY}|{MONTH}|\d\S*)"


def offset_of(amount: str) -> Offset:
    """Reads "1 hour and 30 minute", or a lone unit for one of it."""
    months = days = working_days = seconds = 0.0
    for number, unit in re.findall(rf"(?:({_NUMBER}) )?({UNIT})\b", amount):
        count = float(number or 1)
        seconds += count * _SECONDS_IN.get(unit, 0)
        days += count * _DAYS_IN.get(unit, 0)
        months += count * _MONTHS_IN.get(unit, 0)
        working_days += count * (unit == "workday")
    days += round(months % 1 * 30)
    if "week" in amount:  # A week and a half is a day, not a day and a time.
        days = int(days)
    seconds += days % 1 * 86400
    return Offset(int(months), int(days), int(working_days), round(seconds))


def _amount(pattern: str, sense: Sense, sign: int = 1) -> Rule[DayWords]:
    def meaning(match: Match) -> DayWords:
        return DayWords(offset=replace(offset_of(match["amount"]), sense=sense, sign=sign))

    return pattern, meaning


def _nearest_weekday(match: Match) -> DayWords:
    sign, weekday = (1 if match[2] == "after" else -1), WEEKDAY_NUMBERS[match[1]]
    return DayWords(offset=Offset(days=1, sense=Sense.SHIFT, sign=sign, on_to_weekday=weekday))


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(map(int, re.findall(r"-?\d+", text))))


def weekdays_in(text: str) -> tuple[int, ...]:
    """Lists and ranges: "monday and wednesday to friday"."""
    days: set[int] = set()
    for first, last in re.findall(rf"({WEEKDAY})(?: (?:to|through|\*from) ({WEEKDAY}))?", text):
        start = WEEKDAY_NUMBERS[first]
        length = (WEEKDAY_NUMBERS[last or first] - start) % 7
        days.update((start + step) % 7 for step in range(length + 1))
    return tuple(sorted(days))


def _nth_weekdays(match: Match) -> DayWords:
    pairs = re.findall(rf"({list_of(ORDINAL)}) ({WEEKDAY})", match[0])
    return DayWords(
        nth_weekdays=tuple((n, WEEKDAY_NUMBERS[day]) for nths, day in pairs for n in _numbers(nths))
    )


def _in_month(days: str, month: str) -> DayWords:
    return DayWords(month=MONTH_NUMBERS[month], month_days=_numbers(days))


def _in_figures(text: str, month_first: bool) -> DayWords:
    figures = re.split("[-/.]", text)
    if len(figures[0]) == 4 and len(figures) == 3:
        return DayWords(year=int(figures[0]), month=int(figures[1]), month_days=(int(figures[2]),))
    day, month, *years = map(int, figures)
    # Habit decides only where both orders give a date.
    if month > 12 or (month_first and day <= 12):
        day, month = month, day
    if years and len(figures[2]) not in (2, 4):
        raise UnreadableDate(f"{text} is not a date")
    year = years[0] + 2000 * (len(figures[2]) == 2) if years else None
    return DayWords(year=year, month=month, month_days=(day,))


_AMOUNT_RULES: list[Rule[DayWords]] = [
    (f"nearest ({WEEKDAY}) (after|before)", _nearest_weekday),
    _amount(f"within next {_AMOUNT}", Sense.STRETCH),
    _amount(f"(?:within|next|upcoming) {_COUNTED}(?: mein)?", Sense.STRETCH),
    _amount("next (?P<amount>hour|fortnight)", Sense.STRETCH),
    _amount(f"(?:within last|past) {_AMOUNT}", Sense.STRETCH, -1),
    _amount(f"last {_COUNTED}", Sense.STRETCH, -1),
    _amount(rf"now \*from {_COUNTED}(?: (?:hence|later|\*after|mein))?", Sense.FROM_NOW),
    _amount(f"(?:in|after) {_COUNTED}(?: hence)?(?! (?:before|after|from) )", Sense.FROM_NOW),
    _amount(rf"{_AMOUNT} (?:hence|\*after)", Sense.FROM_NOW),
    _amount(f"{_COUNTED} mein", Sense.FROM_NOW),
    _amount(f"{_AMOUNT} ago", Sense.FROM_NOW, -1),
    _amount(rf"\*from {_AMOUNT} (?:hence|later|\*after)", Sense.SHIFT),
    _amount(rf"(?:\*from )?{_AMOUNT} (?:earlier|before|early|\*before)", Sense.SHIFT, -1),
    _amount(f"earlier (?:by )?{_COUNTED}", Sense.SHIFT, -1),
    _amount(f"(?:later (?:by )?|by ){_COUNTED}(?! (?:earlier|from|hence) )", Sense.SHIFT),
    _amount(f"{_AMOUNT} (?:later|late|after|from(?= {_STARTS_A_DAY} ))", Sense.SHIFT),
    _amount(f"for {_COUNTED}(?! (?:earlier|before|later|after|from|hence) )", Sense.LENGTH),
    _amount(_COUNTED, Sense.BARE),
]

_CALENDAR_RULES: list[Rule[DayWords]] = [
    ("yesterday|today|tomorrow", lambda m: DayWords(days_ahead=_DAYS_AHEAD[m[0].strip()])),
    ("now", lambda _: DayWords(days_ahead=0, is_now=True)),
    ("that-day", lambda _: DayWords(is_current=True)),
    ("easter", lambda _: DayWords(is_easter=True)),
    ("upcoming (week|month|year)", lambda m: DayWords(frame=Frame(m[1], 1))),
    (
        f"(last|this|upcoming|next|after-next) ({_FRAME})",
        lambda m: DayWords(frame=Frame(m[2], _STEPS[m[1]])),
    ),
    (
        rf"(last|this|upcoming|next)(?= (?:{WEEKDAY}|{MONTH}|easter|-?\d\S*) )",
        lambda m: DayWords(steps=_STEPS[m[1]]),
    ),
    (list_of(f"(?:(?:-?[1-5]th (?:and )?)+{WEEKDAY})"), _nth_weekdays),
    ("(-?[1-5])th weekday", lambda m: DayWords(nth_working_day=int(m[1]))),
    ("(-?[1-5])th weekend", lambda m: DayWords(nth_weekdays=((int(m[1]), 5),))),
    ("(-1|[1-5])th week", lambda m: DayWords(nth_week=int(m[1]))),
    (f"past ({WEEKDAY})", lambda m: DayWords(weekdays=weekdays_in(m[1]), looks_back=True)),
    (list_of(WEEKDAY), lambda m: DayWords(weekdays=weekdays_in(m[0]))),
    (
        # In "at 5 May 6", the 5 is the hour.
        rf"({list_of(ORDINAL)}|(?!(?<=at )\S+ \S+ \d\d? )\d\d?(?: and \d\d?)*)"
        rf"(?: day)?(?: in)? ({MONTH})(?! {ORDINAL})",
        lambda m: _in_month(m[1], m[2]),
    ),
    (
        # "March ka pehla peer" is the first Monday, and not the 1st.
        rf"({MONTH}) (?!-?[1-5]th (?:{WEEKDAY}|week) )"
        rf"({list_of(ORDINAL)}|{_DAY_NUMBER}(?: and {_DAY_NUMBER})*)",
        lambda m: _in_month(m[2], m[1]),
    ),
    (MONTH, lambda m: DayWords(month=MONTH_NUMBERS[m[0].strip()])),
    (f"({list_of(ORDINAL)})(?: day)?", lambda m: DayWords(month_days=_numbers(m[1]))),
    (r"(20\d\d) ?([01]\d) ?([0-3]\d)", lambda m: _in_figures("-".join(m.groups()), False)),
    (f"(?:in |year )?({_YEAR})", lambda m: DayWords(year=int(m[1]))),
    (
        f"(?!week {_DAY_NUMBER} ){_FRAME}(?! (?:past|to) )",
        lambda m: DayWords(frame=Frame(m[0].strip())),
    ),
    ("start|middle|end|rest", lambda m: DayWords(edge=m[0].strip())),
    (
        f"(early|late)(?= (?:in )?(?:this|next|{MONTH}|{_FRAME}) )",
        lambda m: DayWords(edge="start" if m[1] == "early" else "end"),
    ),
]


@cache
def day_rules(month_first: bool) -> list[Rule[DayWords]]:
    figures = r"\d{1,4}(?:/\d{1,4}){1,2}|\d{1,4}[-.]\d\d?[-.]\d{1,4}"
    in_figures: Rule[DayWords] = (figures, lambda m: _in_figures(m[0].strip(), month_first))
    return [*_AMOUNT_RULES, *_CALENDAR_RULES, in_figures]
