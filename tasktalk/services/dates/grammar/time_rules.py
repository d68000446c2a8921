"""Rules for times on the clock. The first that matches wins."""

from typing import Literal

from tasktalk.services.dates.grammar.parts import Clock
from tasktalk.services.dates.grammar.patterns import MONTH, UNIT, Match, Rule
from tasktalk.services.dates.values import UnreadableDate

_HALVES: dict[str, Literal["am", "pm", "midnight"]] = {
    "am": "am",
    "pm": "pm",
    "midnight": "midnight",
}
_FRACTIONS = {"quarter": 15, "half": 30}

_HOUR = r"(?P<hour>\d\d?)"
_ENDING = rf"(?: oclock)?(?: (?P<half>am|pm|midnight))?(?: oclock)?(?! (?:{UNIT}|times) )"
_NOT_A_DAY = rf"(?! {MONTH} (?!\d))"


def _clock(match: Match, sign: int = 1) -> Clock:
    said = match.groupdict()
    hour = int(said["hour"])
    minutes = _FRACTIONS.get(said.get("minutes") or "") or int(said.get("minutes") or 0)
    half = _HALVES.get(said.get("half") or "")
    on_24_hour_clock = hour > 12 or hour == 0
    contradicts_itself = (half == "am" and hour > 12) or (half == "pm" and hour == 0)
    if hour > 24 or minutes > 59 or contradicts_itself or (hour == 24 and minutes):
        raise UnreadableDate("there is no such time")
    if on_24_hour_clock or (said["hour"].startswith("0") and not half):
        return Clock(hour, sign * minutes, "24h")
    return Clock(hour, sign * minutes, half)


def _clock_before(match: Match) -> Clock:
    return _clock(match, sign=-1)


def _in_this_hour(match: Match) -> Clock:
    return Clock(None, _FRACTIONS[match[1]] * (-1 if match[2] == "to" else 1))


MINUTES_TO_THE_HOUR: Rule[Clock] = (
    rf"(?P<minutes>5|10|20|25) to {_HOUR}{_ENDING}{_NOT_A_DAY}",
    _clock_before,
)
"""Kept apart, since "10 to 12" is a range where one is expected."""

SPOKEN_CLOCK_RULES: list[Rule[Clock]] = [
    (rf"(?P<minutes>quarter|half|\d\d?)(?: minute)? past {_HOUR}{_ENDING}", _clock),
    (rf"(?P<minutes>quarter|5|10|20|25) after {_HOUR}{_ENDING}{_NOT_A_DAY}", _clock),
    (rf"(?P<minutes>half) {_HOUR}{_ENDING}", _clock),
    (rf"(?P<minutes>quarter) (?:to|until|before) {_HOUR}{_ENDING}", _clock_before),
    (rf"(?P<minutes>\d\d?) minute (?:to|until) {_HOUR}{_ENDING}", _clock_before),
    (rf"{_HOUR} (?:oclock|struck) mein (?P<minutes>\d\d?) minute", _clock_before),
    (rf"{_HOUR} struck (?P<minutes>\d\d?)(?: minute)?{_ENDING}", _clock),
    (r"(quarter|half) (past|to)(?! \d)", _in_this_hour),
    (r"^(am|pm)(?= $)", lambda match: Clock(None, half=_HALVES[match[1]])),
    (r"(?P<hour>[01]\d|2[0-3]):?(?P<minutes>[0-5]\d) hour", _clock),
    (r"(?<=at )(?P<hour>19|20|21)(?P<minutes>[0-5]\d)", _clock),
]

PLAIN_CLOCK_RULES: list[Rule[Clock]] = [
    (rf"{_HOUR}[:.](?P<minutes>\d\d)(?::[0-5]\d)?{_ENDING}", _clock),
    (rf"{_HOUR} (?P<minutes>[0-5]\d){_NOT_A_DAY}(?: minute)?{_ENDING}", _clock),
    (rf"{_HOUR}(?P<minutes>[0-5]\d){_ENDING}", _clock),
    (rf"{_HOUR}{_ENDING}", _clock),
]
