"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime

from tasktalk.transfer.records import Item

COLUMNS = ("Title", "List", "Done", "Due", "Priority", "Repeat", "Notes", "Done at", "Labels")
BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel takes the file for a local code page and garbles Urdu."""
LIKE_A_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]|'*[\t\r\n]")
"""Such a cell gains one apostrophe, even if it has some, so that a reader can take one off."""


def write(items: Sequence[Item], _lists: Mapping[str, str], _now: datetime) -> str:
    text = io.StringIO()
    sheet = csv.writer(text, quoting=csv.QUOTE_ALL)
    sheet.writerow(COLUMNS)
    sheet.writerows(map(_cell, _row(item)) for item in items)
    return BYTE_ORDER_MARK + text.getvalue()


def _row(item: Item) -> tuple[str | date | None, ...]:
    done = "yes" if item.done else "no"
    schedule = (item.due, item.priority, item.repeat)
    labels = ", ".join(item.labels or ())
    return (item.title, item.list_name, done, *schedule, item.notes, item.done_at, labels)


def _cell(value: str | date | None) -> str:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    text = str(value or "")
    return f"'{text}" if LIKE_A_FORMULA.match(text) else text
