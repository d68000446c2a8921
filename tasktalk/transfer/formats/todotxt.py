"""todo.txt, with the keys that its apps have added: due, time, rec, rrule and pri."""

import re
from datetime import datetime
from itertools import islice

from tasktalk.services.tasks.models import Priority
from tasktalk.transfer.formats.collector import Collector, Extra
from tasktalk.transfer.formats.decoding import lines_of
from tasktalk.transfer.formats.periods import rule_of
from tasktalk.transfer.formats.plain import is_markup
from tasktalk.transfer.formats.written_dates import WrittenDates, instant, iso
from tasktalk.transfer.records import Item

_SAMPLE_LINES = 500
_MAX_WORDS = 50_000
_DAY = r"\d{4}-\d\d-\d\d"
_START = re.compile(
    rf"(?:(?P<done>x|X(?=\s+{_DAY}))\s+(?:(?P<done_on>{_DAY})\s+)?)?"
    rf"(?:\((?P<priority>[A-Z])\)\s+)?(?:(?P<created>{_DAY})\s+)?"
)
_KEY = re.compile(r"(?i)(due|time|rec|rrule|pri|t):(\S+)")
_TAG = re.compile(r"@\S+|\+(?![\d-]+$)\S+")
_SURE_SIGN = re.compile(rf"^(\([A-Z]\)|[xX] {_DAY})\s|\sdue:\d")
_LIKELY_SIGN = re.compile(rf"^(x|{_DAY})\s|\s[+@][^\W\d]|\s\+\S+$")
_PRIORITIES: dict[str, Priority] = {"A": "high", "B": "medium"}


def is_todotxt(text: str, filename: str) -> bool:
    lines = _sample(text)
    sure = sum(bool(_SURE_SIGN.search(line)) for line in lines)
    likely = sum(bool(_LIKELY_SIGN.search(line)) for line in lines)
    if marked := sum(map(is_markup, lines)):
        return sure > 2 * marked
    return bool(sure) or 2 * likely >= len(lines) or filename.endswith(("todo.txt", "done.txt"))


def names_lists(text: str) -> bool:
    """As each of TaskTalk's own lines does."""
    return all(re.search(r" \+\S", line) for line in _sample(text))


def _sample(text: str) -> list[str]:
    return [line[:5000].strip() for _, line in islice(lines_of(text), _SAMPLE_LINES)]


def read(text: str, found: Collector) -> None:
    dates = WrittenDates(found, (due[1] for due in re.finditer(r"(?i)\sdue:(\S+)", text)))
    for number, line in lines_of(text):
        found.place = f"line {number}"
        _read_line(line.strip(), dates, found)


def _read_line(line: str, dates: WrittenDates, found: Collector) -> None:
    start = _START.match(line)
    assert start  # Every part is optional.
    words, keys = _without_keys(line[start.end() :].split(maxsplit=_MAX_WORDS))
    tags = [word for word in words if _TAG.fullmatch(word)]
    project = next((tag for tag in reversed(tags) if tag[0] == "+"), "")
    # A tag within the sentence is one of its words: "ask @sam about it".
    while len(words) > 1 and _TAG.fullmatch(words[-1]):
        words.pop()
    zone, letter = found.now.tzinfo, start["priority"] or keys.pop("pri", "").upper()
    item = Item(
        " ".join(words),
        project[1:].replace("_", " "),
        done=bool(start["done"]),
        done_at=instant(iso(start["done_on"] or "", zone), zone),
        priority=_PRIORITIES.get(letter, "low") if letter else None,
    )
    kept = {project, *words}
    item.labels = [tag[1:] for tag in tags if tag not in kept]
    found.add(item, [*_schedule(item, keys, dates, found), *keys.items()])


def _without_keys(words: list[str]) -> tuple[list[str], dict[str, str]]:
    """A key's last use counts, and any other stays in the title."""
    kept: list[str] = []
    keys: dict[str, str] = {}
    for word in reversed(words):
        pair = _KEY.fullmatch(word)
        if pair and pair[1].lower() not in keys:
            keys[pair[1].lower()] = pair[2]
        else:
            kept.append(word)
    return kept[::-1], keys


def _schedule(
    item: Item, keys: dict[str, str], dates: WrittenDates, found: Collector
) -> list[Extra]:
    extras: list[Extra] = [("Starts", keys.pop("t", None))]
    if written := keys.pop("due", ""):
        schedule = dates.schedule(written)
        item.due = schedule.due if schedule else None
        if item.due is None:
            extras.append(found.unread("Date", written))
    if item.due and isinstance(timed := dates.exact(f"{item.due} {keys.get('time')}"), datetime):
        item.due = timed
        del keys["time"]
    item.repeat = keys.pop("rrule", None)
    if period := keys.pop("rec", ""):
        item.repeat = rule_of(period.removeprefix("+")) or period
        item.due = item.due or (None if written or item.repeat == period else found.now.date())
        item.repeat_from = None if period.startswith("+") else "done"
    return extras
