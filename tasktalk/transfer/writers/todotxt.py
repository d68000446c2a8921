"""todo.txt: one line for each task."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from tasktalk.services.text.list_names import TO_DO
from tasktalk.transfer.records import Item

_PRIORITIES = {"high": "A", "medium": "B", "low": "C"}
_PLAIN_REPEAT = re.compile(r"FREQ=([DWMY])[A-Z]+(?:;INTERVAL=(\d+))?")
_LIKE_A_MARK = re.compile(r"(?i)(x|\([a-z]\)|\d{4}-\d\d-\d\d)(\s|$)")


def write(items: Sequence[Item], _lists: Mapping[str, str], now: datetime) -> str:
    return "".join(" ".join(_words(item, now)) + "\n" for item in items)


def _words(item: Item, now: datetime) -> Iterator[str]:
    day = f"{(item.done_at or now).astimezone(now.tzinfo):%Y-%m-%d}"
    if item.done:
        yield from ("x", day)
    elif item.priority:
        yield f"({_PRIORITIES[item.priority]})"
    if _LIKE_A_MARK.match(item.title):
        yield day  # what follows a creation date can only be the title
    yield from item.title.split()
    yield "+" + "_".join((item.list_name or TO_DO).split())
    yield from ("@" + "_".join(label.split()) for label in item.labels or ())
    if isinstance(item.due, datetime):
        local = item.due.astimezone(now.tzinfo)
        yield f"due:{local:%Y-%m-%d} time:{local:%H:%M}"
    elif item.due:
        yield f"due:{item.due}"
    if item.repeat:
        plain = _PLAIN_REPEAT.fullmatch(item.repeat)
        strict = "" if item.repeat_from == "done" else "+"
        yield f"rec:{strict}{plain[2] or 1}{plain[1].lower()}" if plain else f"rrule:{item.repeat}"
    if item.done and item.priority:
        yield f"pri:{_PRIORITIES[item.priority]}"
