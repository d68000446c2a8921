"""Rewrites that settle a word by its neighbours, so that the rules meet one way to say a thing."""

import re
from collections.abc import Callable
from functools import lru_cache

from tasktalk.services.dates.grammar.patterns import (
    CLOCK_MARK,
    DAY_PART,
    MONTH,
    NOT_COUNTING,
    UNIT,
    WEEKDAY,
    Match,
)

Rewrite = tuple[str, str | Callable[[Match], str]]


def _scaled(factor: int) -> Callable[[Match], str]:
    return lambda match: f"#{int(match[1]) * factor + int(match[2] or 0)}"


_HOUR = r"(?:1[0-2]|[1-9])(?:[:.]\d\d)?"

_NUMBERS: list[Rewrite] = [
    (r"the (\d\d?)(?= $| at | on )", r"\1th"),
    (r"the (day|week) (?!after next )(after|before)", r"1 \1 \2"),
    (rf"the ({WEEKDAY} (?:after|before))(?= $| at )", r"nearest \1 that-day"),
    (rf"the ({WEEKDAY} (?:after|before))(?= (?:the )?(?:easter|{MONTH}|#?\d+th) )", r"nearest \1"),
    (r"the", ""),
    # Alone, this is the unit of time and not the 2nd of each month.
    (r"every #2th(?= $)", "every seconds"),
    (r"#([2-9])0 #([1-9](?:th)?)(?! oclock)", r"#\1\2"),
    (r"(#?1|a) #2th(?= $)", "1 seconds"),
    (r"a (hundred|thousand)", r"#1 \1"),
    (r"#?(\d+) hundred(?: (?:and )?#(\d+))?", _scaled(100)),
    (r"#?(\d+) thousand(?: (?:and )?#(\d+))?", _scaled(1000)),
    (r"#0 #(\d)", r"0\1"),
    (rf"({MONTH}(?: #?\d+(?:th)?)?) #(19|20) #([2-9]\d)", r"\1 \2\3"),
    (r"#(\S+)", r"\1"),
    (r"(\d\d?) tareekh|tareekh (\d\d?)", r"\1\2th"),
    (r"tareekh", ""),
    (r"(?<=^ )(2[5-9]|3[01])(?= $)", r"\1th"),
    (r"(?<=^ )hour (?=\d)(\d+)", r"every \1"),  # "Hr" is also how "har" is texted.
    (r"(?<=^ )(\d\d?) ko", r"\1th on"),
    (r"ko", "on"),
    (r"(?<=^ )(1[3-9]|2\d|3[01]) \*until(?= $)", r"\1th *until"),
    (rf"(?<=^ )(2[5-9]|3[01]) ({DAY_PART})", r"\1th \2"),
    (r"(\d\d?) and (1[3-9]|[2-5]\d) (am|pm)", r"\1:\2 \3"),
]

_WEEK_OR_SATURDAY: list[Rewrite] = [
    # After a month, "pehle" is "first" and not "earlier".
    (rf"((?:every|this|next) month|{MONTH}) (?:earlier|\*before) ({WEEKDAY}|hafta)", r"\1 1th \2"),
    (r"(\d+|past|to|half|this|next|last|upcoming|every|other|rest|-?\d+th) hafta", r"\1 week"),
    (r"hafta (mein|end|start|hence|earlier|later)", r"week \1"),
    (r"hafta", "saturday"),
]

_AMOUNTS: list[Rewrite] = [
    (rf"(\d+ times) (?:a |in a |every )?({UNIT})", r"\1 every \2"),
    (rf"(?:1 )?({UNIT}) mein (\d+ times)", r"\2 every \1"),
    (rf"(?:a )?half (?:a )?({UNIT})", r"0.5 \1"),
    (r"3 quarter (?:a )?hour", "45 minute"),
    (r"(?:a |1 )?quarter (?:a )?hour", "15 minute"),
    (rf"a (later )?({UNIT})(?<!quarter)", r"1 \1\2"),
    (r"in a quarter(?= $)", "in 3 month"),
    (rf"(\d+) and (?:a half|0\.5) ({UNIT})", r"\1.5 \2"),
    (rf"(\d+) ({UNIT}) and (?:a )?half", r"\1.5 \2"),
    (r"(\d+(?:[:.]\d\d)?) a(?! quarter)", r"\1 am"),
    (r"a", ""),
    # Urdu's "sawa", "saadhe" and "paune" count hours on the clock and amounts alike.
    (rf"(quarter past|quarter to) (oclock|{UNIT})", r"\1 1 \2"),
    (rf"half past (\d+) ({UNIT})", r"\1.5 \2"),
    (rf"quarter past (\d+) ({UNIT})", r"\1.25 \2"),
    (rf"quarter to (\d+) ({UNIT})", lambda match: f"{int(match[1]) - 0.25} {match[2]}"),
    (rf"(?<=^ )later ({UNIT})(?= $)", r"1 \1 later"),
    (rf"(\d+) later ({UNIT})", r"\1 \2 later"),
    (rf"({UNIT}) and (later|earlier)(?= $)", r"\1 \2"),
    (rf"(every (?:\d+ |other )?{UNIT}) (?:hence|\*after)", r"\1"),
    # "In ten" and "another 15" leave out the minutes.
    (r"(?<=^ )(in|later) (5|[1-5][05]|60|90)(?= $)", r"\1 \2 minute"),
    (r"(?<=^ )for (15|[2-5][05])(?= $)", r"for \1 minute"),
    # Only these count working days: in "at 6 weekdays" the 6 is an hour.
    (r"(in|within|next|later) (\d+) weekdays?", r"\1 \2 workday"),
    (r"(?<!at )(\d+) weekdays? (later|earlier|hence|from|after|before)", r"\1 workday \2"),
    (r"(\d+) every day(?= (?:hence|\*after|mein|earlier) )", r"\1 day"),
]

_DAYS: list[Rewrite] = [
    (rf"(-?[1-5]th)(?<!until \dth) plural ({WEEKDAY})", r"\1 \2 every"),
    (r"plural", "every"),
    (r"(?<=^ )hence (until|to|through)", r"from now \1"),
    (rf"({MONTH} \d\d?(?:th)?) (?:to|until|through|-) (\d\d?){NOT_COUNTING}", r"\1 until \2th"),
    (r"12(?:[:.]00)? 12 (pm|midnight)", r"12 \1"),
    (rf"(?<=^ )(?:later|earlier)(?: -)?(?= (?:at )?\d\S* {CLOCK_MARK} | at \d)", ""),
    (r"(?<=^ )(?:in |to )(am|pm)(?= $)", r"\1"),
    (rf"this ({DAY_PART})", r"today \1"),
    (rf"next ({DAY_PART})", r"1 day later \1"),
    (r"(?<!within )(?<!every )next day", "1 day later"),
    (rf"(?<!every )({DAY_PART}) before(?= $| {MONTH}| easter)", r"\1 1 day before"),
    (r"(week|weekend|month|year) after next(?= $| at | on )", r"after-next \1"),
    (rf"({WEEKDAY}) after next(?= $| at )", r"after-next week \1"),
    (r"next (?:to|\*from) next", "after-next"),
    (rf"(?<!in )(?<!every )(\d week) on ({WEEKDAY})", r"\1 after \2"),
    (rf"({WEEKDAY}) week(?= $| at )", r"1 week after \1"),
    (rf"since ({WEEKDAY})", r"from past \1"),
    (r"since", "from"),
    (rf"({WEEKDAY}) (1[3-9]|2\d|3[01]){NOT_COUNTING}(?! \d\d )", r"\1 \2th"),
    (rf"(1[3-9]|2\d|3[01])(?<!\d \d\d) on(?= $| {DAY_PART} )", r"\1th on"),
    (rf"(on|month) (\d\d?){NOT_COUNTING}(?= $| on | at | every | \*until )", r"\1 \2th"),
    (rf"(\d\d?(?:[:.]\d\d)?) - (\d\d?(?:[:.]\d\d)? {CLOCK_MARK}|\d\d?:\d\d)", r"\1 until \2"),
    (rf"({_HOUR}) - ({_HOUR})(?= $| (?:on|today|tomorrow|{WEEKDAY}|{DAY_PART}) )", r"\1 until \2"),
    (rf"(am|pm|{WEEKDAY}) -", r"\1 to"),
    (r"all (weekdays|weekends|every)", r"\1"),
    (r"all (this|next)", r"\1"),
    (r"all week(?= $)", "this week"),
    (r"all day", ""),
    (rf"(tomorrow|{WEEKDAY}) am(?= $)", r"\1 morning"),
    (rf"(tomorrow|{WEEKDAY}) pm(?= $)", r"\1 afternoon"),
    (rf"(?<=^ )hour ({WEEKDAY}|month|week|year)", r"every \1"),
    (r"(\*from(?: \S+){1,4}) between", r"\1 *until"),
    (r"month between", "month middle"),
    (r"middle week ((?:this|next) week)", r"middle \1"),
    (r"this upcoming", "upcoming"),
    (r"for day(?= $)", "today"),
    (r"this day", "today"),
    (r"week mein 7 day", "every day"),
    (rf"(?<=^ )(\d+ {UNIT})(?: hence)? from-done", r"every \1 from-done"),
    (rf"(?<=^ )(from-done)(?: every)? (\d+ {UNIT})(?: hence| \*after)?", r"every \2 \1"),
    (rf"month ({MONTH})(?= $| at | on )|({MONTH}) month", r"\1\2"),
    (rf"this \*from (\S+ {UNIT})", r"\1"),
    (r"(?<=^ )day (\d\d?(?:[:.]\d\d)? oclock)", r"afternoon \1"),
    (rf"(today|tomorrow|on|{WEEKDAY}) day(?: mein)? (\d\S* oclock)", r"\1 afternoon \2"),
    (r"(?<=^ )(?:by )?close(?= $)", "today close"),
    (r"start (tomorrow|today)", r"from \1"),
    (r"rest (?:this )?day|rest today", "today"),
]

# With a month or a repeat in sight, "last Friday" is the final one and not the one just gone.
_SPEAKS_OF_MONTHS = re.compile(rf" (?:month|every|{MONTH}) ")
_FINAL = re.compile(
    rf"(?<= )last(?= (?:{WEEKDAY}|day|weekday|weekend|week) (?!\d+th |\d+ {MONTH}|{MONTH} \d\d?\D))"
)

_REWRITES = [
    (re.compile(f"(?<= )(?:{pattern})(?= )"), replacement)
    for pattern, replacement in (*_NUMBERS, *_WEEK_OR_SATURDAY, *_AMOUNTS, *_DAYS)
]


@lru_cache(maxsize=1024)
def even_out(words: str) -> str:
    text = f" {words} "
    for pattern, replacement in _REWRITES:
        text, changes = pattern.subn(replacement, text)
        if changes:
            text = f" {' '.join(text.split())} "
    if _SPEAKS_OF_MONTHS.search(text):
        text = _FINAL.sub("-1th", text)
    if " between " in text and " and " in text:
        text = text.replace(" between ", " ").replace(" and ", " until ")
    return text.strip()
