"""Reads a whole phrase: its days, times and repeat, and the role of each."""

from datetime import datetime
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from tasktalk.services.dates.grammar import idioms, words
from tasktalk.services.dates.grammar.day_rules import (
    WEEKEND_DAYS,
    WORKING_DAYS,
    day_rules,
    weekdays_in,
)
from tasktalk.services.dates.grammar.parts import Cadence, DayWords, Phrase, Role, Sense
from tasktalk.services.dates.grammar.patterns import DAY_PART, MONTH, UNIT, WEEKDAY, Cursor, list_of
from tasktalk.services.dates.grammar.time_rules import (
    MINUTES_TO_THE_HOUR,
    PLAIN_CLOCK_RULES,
    SPOKEN_CLOCK_RULES,
)
from tasktalk.services.dates.values import UnreadableDate
from tasktalk.services.dates.vocabulary.countries import country_of
from tasktalk.services.dates.vocabulary.day_parts import DAY_PARTS

T = TypeVar("T")

_WEEKDAY_OR_RANGE = rf"(?:every )?{WEEKDAY}(?: (?:to|through|\*from) (?:every )?{WEEKDAY})?"
_WEEKDAYS = rf"{list_of(_WEEKDAY_OR_RANGE)}(?: \*until)?"
_DAY_GROUPS = {"weekday": WORKING_DAYS, "weekend": WEEKEND_DAYS}
_FLAGS = {"late": "overdue", "past": "overdue", "within last": "overdue", "next": "upcoming"}


def read(text: str, now: datetime | None = None, *, prefer_ranges: bool = False) -> Phrase:
    """`now` tells the country, whose habits decide "3/4" and some holidays."""
    country = country_of(now) if now else None
    plain = idioms.even_out(words.meanings(text, country))
    return _Reader(plain, month_first=country == "US", prefer_ranges=prefer_ranges).read()


class _Reader:
    def __init__(self, plain: str, *, month_first: bool, prefer_ranges: bool) -> None:
        self._cursor = Cursor(plain)
        self._day_rules = day_rules(month_first)
        self._prefer_ranges = prefer_ranges
        self._phrase = Phrase()
        self._next_role = Role.AT
        self._in_range = False
        self._latest: list[tuple[Role, Any]] | None = None
        """The list that took the last day or time: a marker that follows applies to its end."""

    def read(self) -> Phrase:
        steps = (
            self._repeat,
            self._spoken_clock,
            self._day,
            self._plain_clock,
            self._day_part,
            self._marker,
            self._replaced,
            self._lone_word,
        )
        while self._cursor.rest:
            if not any(step() for step in steps):
                raise UnreadableDate(f"cannot read {self._cursor.rest!r} as part of a date")
        if self._next_role is not Role.AT or self._phrase == Phrase():
            raise UnreadableDate("no date is named")
        return self._phrase

    def _add(self, to: list[tuple[Role, T]], value: T | None) -> bool:
        if value is None:
            return False
        role = self._next_role
        closes_range = self._in_range or role in (Role.UNTIL, Role.THROUGH)
        if closes_range and to is self._latest and to[-1][0] in (Role.AT, Role.FROM):
            to[-1] = (Role.FROM, to[-1][1])
            role = Role.UNTIL if role is Role.AT else role
        to.append((role, value))
        self._latest, self._next_role, self._in_range = to, Role.AT, False
        return True

    def _day(self) -> bool:
        """Neighbouring words describe one day, until they contradict each other."""
        day = self._cursor.read(self._day_rules)
        while day is not None:
            position = self._cursor.position
            self._cursor.take(rf"in(?= (?:{MONTH}|this|next|month) )")
            more = None if self._at_spoken_clock() else self._cursor.read(self._day_rules)
            if more is None or day.clashes_with(more) or self._is_length_of_repeat(more):
                self._cursor.position = position
                break
            day = day.merged(more)
        return self._add(self._phrase.days, day)

    def _at_spoken_clock(self) -> bool:
        return Cursor(self._cursor.rest).read(SPOKEN_CLOCK_RULES) is not None

    @staticmethod
    def _is_length_of_repeat(words: DayWords) -> bool:
        return words.offset is not None and words.offset.sense in (Sense.LENGTH, Sense.STRETCH)

    def _spoken_clock(self) -> bool:
        clock = self._cursor.read(SPOKEN_CLOCK_RULES)
        if clock is None and not self._prefer_ranges and self._next_role is not Role.FROM:
            clock = self._cursor.read([MINUTES_TO_THE_HOUR])
        return self._add(self._phrase.clocks, clock)

    def _plain_clock(self) -> bool:
        return self._add(self._phrase.clocks, self._cursor.read(PLAIN_CLOCK_RULES))

    def _day_part(self) -> bool:
        match = self._cursor.take(DAY_PART)
        if match is None:
            return False
        part = DAY_PARTS[match[0].strip()]
        if self._latest is self._phrase.clocks and self._next_role is Role.AT:
            # It only tells am from pm, so a range or a marker still belongs to the clock.
            self._phrase.day_parts.append((Role.AT, part))
            return True
        return self._add(self._phrase.day_parts, part)

    def _repeat(self) -> bool:
        take = self._cursor.take
        if match := take(rf"(\d+) times(?= every (?:\d+ )?{UNIT} )"):
            self._phrase.times_each = int(match[1])
        elif match := take(r"(?:for |until )?(\d+) times"):
            self._phrase.count = int(match[1])
        elif match := take(
            rf"every (other |\d+ |\d+th (?!day (?:in )?month |weekday ))?({UNIT}|weekend|weekday)"
        ):
            self._every(match[2], _interval(match[1]))
        elif match := take(
            rf"every (?:(other|\d+|(?:2|[5-9])th(?! \S+ (?:in )?(?:every |month|{MONTH}))) )?"
            rf"({_WEEKDAYS})"
        ):
            self._every(None, _interval(match[1]))
            self._add_repeat_days(weekdays_in(match[2].replace("every ", "")))
        elif match := take(r"(?:every (other |\d+ )?)?(weekday|weekend)s|(weekday)"):
            self._every(match[2] or match[3], _interval(match[1]))
        elif match := take(rf"every( other(?= {DAY_PART} ))?"):
            self._every(None, 2 if match[1] else 1)
        return match is not None

    def _every(self, unit: str | None, interval: int) -> None:
        if unit in _DAY_GROUPS:
            self._add_repeat_days(_DAY_GROUPS[unit])
            if unit == "weekday" and interval > 1:
                raise UnreadableDate("a repeat cannot count working days")
            unit = None
        known = self._phrase.cadence or Cadence()
        if len({unit, known.unit} - {None}) > 1 or len({interval, known.interval} - {1}) > 1:
            raise UnreadableDate("that names more than one repeat")
        if interval == 0:
            raise UnreadableDate("a repeat needs a gap")
        self._phrase.cadence = Cadence(unit or known.unit, max(interval, known.interval))
        self._latest = None

    def _add_repeat_days(self, weekdays: tuple[int, ...]) -> None:
        excepted = self._next_role is Role.EXCEPT or self._cursor.take(r"\*except")
        role = Role.EXCEPT if excepted else Role.AT
        self._phrase.days.append((role, DayWords(weekdays=weekdays)))
        self._next_role = Role.AT

    def _marker(self) -> bool:
        if match := self._cursor.take("from|after|before|by|until|through|except"):
            self._next_role = Role[match[0].strip().upper()]
        elif match := self._cursor.take(r"\*(from|after|before|until|except)"):
            self._mark_latest(Role[match[1].upper()])
        elif match := self._cursor.take("to"):
            self._in_range = True
        return match is not None

    def _mark_latest(self, role: Role) -> None:
        if self._latest:
            self._latest[-1] = (role, self._latest[-1][1])
            self._in_range = role is Role.FROM
        elif self._phrase.cadence is None:
            raise UnreadableDate("no date is named")

    def _replaced(self) -> bool:
        """Drops the old day or time in "9 pm instead of 8", and in Urdu's "8 ki bajaye 9"."""
        cursor = self._cursor
        if cursor.take(r"\*instead"):
            self._phrase, self._latest = Phrase(), None
        elif cursor.take("instead(?: at| on)?"):
            old = [*SPOKEN_CLOCK_RULES, *self._day_rules, *PLAIN_CLOCK_RULES]
            while cursor.read(old) or cursor.take(DAY_PART):
                pass
        else:
            return False
        return True

    def _lone_word(self) -> bool:
        take = self._cursor.take
        if match := take(r"zone:(\S+)"):
            self._phrase.zone = ZoneInfo(match[1])
        elif match := take(
            "same-time|from-done|overdue|upcoming|(?:late|past|within last|next)(?= $| and )"
        ):
            word = match[0].strip()
            self._phrase.flags.add(_FLAGS.get(word, word))
        else:
            # "Back" and "up" add nothing where the new date is named: "back to Friday".
            # "In 3" lacks its unit, and is no hour.
            match = take(
                r"at|on|in(?! \d\d? $)|mein|for|and|within|(?:later|earlier)(?= to | until )"
            )
        return match is not None


def _interval(said: str | None) -> int:
    word = (said or "1").strip()
    return 2 if word == "other" else int(word.removesuffix("th"))
