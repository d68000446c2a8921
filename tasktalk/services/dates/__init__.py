"""Dates, times and repeats as people say them in English, Urdu and Roman Urdu."""

from datetime import datetime, timedelta

from tasktalk.services.dates.values import Due, Period, Schedule, UnreadableDate

__all__ = [
    "Due",
    "Period",
    "Schedule",
    "UnreadableDate",
    "check_repeat",
    "lead_time",
    "next_occurrence",
    "period",
    "resolve",
]


def resolve(phrase: str, now: datetime, current: Due | None = None) -> Schedule:
    raise UnreadableDate(phrase)


def period(phrase: str, now: datetime) -> Period:
    raise UnreadableDate(phrase)


def lead_time(phrase: str) -> timedelta:
    raise UnreadableDate(phrase)


def check_repeat(rule: str, due: Due | None, now: datetime) -> str:
    return rule


def next_occurrence(rule: str, anchor: Due, due: Due, now: datetime) -> Due | None:
    return None
