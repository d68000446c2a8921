"""Rewords Todoist's date phrases that mean something else to TaskTalk."""

import re
from contextlib import suppress
from datetime import date

from tasktalk.services.dates import Due, day_of
from tasktalk.services.dates.recurrence.rule import Rule

_FROM_COMPLETION = re.compile(r"^(?:ev(?:ery)? ?!|after(?= \d+ (?:hour|day|week|month|year)))")
_SHORT_WORDS = {"ev": "every", "tod": "today", "tom": "tomorrow"}
_HOURS = {"morning": "9am", "afternoon": "12pm", "evening": "7pm", "night": "10pm"}
_DAY_PART = re.compile(rf"(?:in the |at )?\b({'|'.join(_HOURS)})\b")
_HAS_CLOCK = re.compile(r"\d ?[ap]m|\d:\d\d|\bat \d")
_NTH = r"(?:[1-5](?:st|nd|rd|th)|first|second|third|fourth|fifth|last)"
_NTH_WEEKDAY = re.compile(
    rf"^every ({_NTH} (?:mon|tue|wed|thu|fri|sat|sun|work ?day|weekday)[a-z]*)"
    r"(?= at | start| from |$)"
)
_DAY_NUMBER = r"\d\d?(?:st|nd|rd|th)?"
_MONTH_DAYS = re.compile(rf"^every ({_DAY_NUMBER}(?:, ?{_DAY_NUMBER})*)(?= at | start| from |$)")
_NAMES_A_MONTH = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|\d[/.]\d")
_HALF_A_YEAR_DAYS = 183


def reworded(written: str) -> tuple[str, bool]:
    """Also gives whether the repeat counts from completion."""
    phrase, from_completion = _FROM_COMPLETION.subn("every ", written.lower())
    first, *rest = phrase.split() or [""]
    phrase = " ".join([_SHORT_WORDS.get(first, first), *rest])
    if not _HAS_CLOCK.search(phrase):
        phrase = _DAY_PART.sub(lambda part: f"at {_HOURS[part[1]]}", phrase)
    phrase = re.sub(r"^every at", "every day at", phrase.replace("every weekend", "every saturday"))
    phrase = _NTH_WEEKDAY.sub(r"every \1 of the month", re.sub("work ?day", "weekday", phrase))
    return _MONTH_DAYS.sub(_monthly, phrase), bool(from_completion)


def _monthly(days: re.Match[str]) -> str:
    endings = {"1": "st", "2": "nd", "3": "rd", "21": "st", "22": "nd", "23": "rd", "31": "st"}
    named = (number + endings.get(number, "th") for number in re.findall(r"\d+", days[1]))
    return f"every month on the {' and '.join(named)}"


def in_nearest_year(due: Due, phrase: str, today: date) -> Due:
    """Todoist leaves the year off an overdue date too."""
    is_far = (day_of(due) - today).days > _HALF_A_YEAR_DAYS
    if is_far and _NAMES_A_MONTH.search(phrase) and not re.search(r"\d{4}", phrase):
        with suppress(ValueError):  # 29 February
            return due.replace(year=due.year - 1)
    return due


def lacks_its_start(repeat: str, phrase: str) -> bool:
    """Whether the days that it falls on depend on a start, which the file does not give."""
    rule = Rule.parse(repeat)
    names_its_days = rule.weekdays or rule.month_days or rule.frequency == "DAILY"
    is_fixed = rule.interval == 1 and (names_its_days or _NAMES_A_MONTH.search(phrase))
    return not (is_fixed or re.search(r"\b(starting|from)\b", phrase))
