"""Dates as files write them: in figures, with a month's name, or in words."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo

from tasktalk.services import dates
from tasktalk.services.dates import Due, Schedule
from tasktalk.transfer.formats.collector import Collector, quoted
from tasktalk.transfer.records import AmbiguousDates, DateOrder

_LONGEST = 200
_YEARS = range(1900, 3000)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|(?<=[-/])\d\d|\d\d$)(?![\d:])"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_WHOLE_DAYS = [
    re.compile(_WEEKDAY + pattern)
    for pattern in (
        r"(?P<year>\d{4})[-/.] ?(?P<month>\d\d?)[-/.] ?(?P<day>\d\d?)(?!\d)",
        rf"{_DAY}[-/ ]?{_MONTH},?[-/ ]?{_YEAR}",
        rf"{_MONTH}[-/ ]{_DAY},?[-/ ]{_YEAR}",
    )
]
_CLOCK = re.compile(
    r"(?:t|,? (?:at )?)(\d\d?)(?:[:.](\d\d)(?::(\d\d)(?:\.\d+)?)?)? ?(?:([ap])\.?m\.?)?"
    r" ?(?:utc|gmt)?(z|(?<=utc)|(?<=gmt)|[+-]\d\d(?::?\d\d)?)?"
)
_FIGURES = re.compile(
    r"(?<![\d/.:+-])(\d\d?)(?:/|[-.](?= ?\d\d?(?:[-.]|$))) ?(\d\d?)"
    r"(?:[-/.] ?(\d{4}|\d\d)(?![\d:])|\.)?(?![\d/:-])"
)


def iso(text: str, zone: tzinfo | None) -> Due | None:
    """A day or an instant in ISO 8601, long or short. Without an offset it is in `zone`."""
    with suppress(ValueError, OverflowError):
        due = date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text)
        if isinstance(due, datetime):
            due = due.astimezone(zone) if due.tzinfo else due.replace(tzinfo=zone)
        return due if due.year in _YEARS else None
    return None


def instant(due: Due | None, zone: tzinfo | None) -> datetime | None:
    if due is None or isinstance(due, datetime):
        return due
    return datetime.combine(due, time(), zone)


def day_if_midnight(due: Due | None) -> Due | None:
    """For formats that have no other way to write a whole day."""
    return due.date() if isinstance(due, datetime) and due.time() == time.min else due


class WrittenDates:
    """Reads one file's dates. `cells` are all of them, since one 25/03 settles every 03/04."""

    def __init__(self, found: Collector, cells: Iterable[str]) -> None:
        self._found = found
        shown = {_order_shown(each) for cell in cells for each in _FIGURES.finditer(_tidy(cell))}
        shown.discard(None)
        self._order = found.date_order or (shown.pop() if len(shown) == 1 else None)
        self._known: dict[tuple[str, tzinfo | None], Schedule | None] = {}

    def exact(self, text: str, zone: tzinfo | None = None) -> Due | None:
        """A date that names its year."""
        zone = zone or self._found.now.tzinfo
        if len(text) > _LONGEST:
            return None
        if due := iso(text, zone):
            return due
        with suppress(ValueError, OverflowError):
            text = self._unambiguous(text)
            return _serial(text, zone) or _spelled(text, zone)
        return None

    def schedule(self, text: str, zone: tzinfo | None = None) -> Schedule | None:
        if due := self.exact(text, zone):
            return Schedule(due)
        # A bare number is no date, and one with a year that `exact` refused is no real one.
        if re.fullmatch(r"[\d.,]{1,2}|\d+|\d{4}[-/.][\d/.-]+", text):
            return None
        schedule = self.in_words(text, zone)
        if schedule and not schedule.repeat and not re.search(r"\d{4}", text):
            self._found.remark("A date that names no year was counted from today", text)
        return schedule

    def in_words(self, text: str, zone: tzinfo | None) -> Schedule | None:
        if len(text) <= _LONGEST and (text, zone) not in self._known:
            now = self._found.now.astimezone(zone or self._found.now.tzinfo)
            self._known[text, zone] = None
            with suppress(ValueError):
                self._known[text, zone] = dates.resolve(self._unambiguous(text), now)
        return self._known.get((text, zone))

    def _unambiguous(self, text: str) -> str:
        return _FIGURES.sub(self._with_month_named, _tidy(text))

    def _with_month_named(self, figures: re.Match[str]) -> str:
        day, month = int(figures[1]), int(figures[2])
        if not 1 <= min(day, month) <= 12 or max(day, month) > 31:
            raise ValueError("there is no such date")
        order = _order_shown(figures) or self._order
        if order is None and day != month:
            raise AmbiguousDates(
                "error.ambiguous_date_order", figures=quoted(figures[0]), place=self._found.place
            )
        if order == "mdy":
            day, month = month, day
        return f"{day} {_MONTHS[month - 1]} {_full_year(figures[3]) if figures[3] else ''}".strip()


def _tidy(text: str) -> str:
    return " ".join(text[:_LONGEST].casefold().split())


def _order_shown(figures: re.Match[str]) -> DateOrder | None:
    first, second = int(figures[1]), int(figures[2])
    if second <= 12 < first <= 31:
        return "dmy"
    return "mdy" if first <= 12 < second <= 31 else None


def _full_year(text: str) -> int:
    year = int(text)
    return year if len(text) == 4 else year + (2000 if year < 70 else 1900)


def _serial(text: str, zone: tzinfo | None) -> Due | None:
    """A cell that has lost its date format holds a count of days."""
    if not re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", text):
        return None
    minutes = round(float(text.replace(",", ".")) * 24 * 60)
    return day_if_midnight(_SPREADSHEET_EPOCH.replace(tzinfo=zone) + timedelta(minutes=minutes))


def _spelled(text: str, zone: tzinfo | None) -> Due | None:
    parts = next(filter(None, (pattern.match(text) for pattern in _WHOLE_DAYS)), None)
    if parts is None:
        return None
    month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.index(parts["month"]) + 1
    day = date(_full_year(parts["year"]), month, int(parts["day"]))
    if parts.end() == len(text):
        return iso(day.isoformat(), zone)
    clock = _CLOCK.fullmatch(text, parts.end())
    if clock is None or not (clock[2] or clock[4]):
        return None
    hour = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
    offset = "" if clock[5] is None else clock[5].upper() or "Z"
    return iso(f"{day}T{hour:02}:{clock[2] or '00'}:{clock[3] or '00'}{offset}", zone)
