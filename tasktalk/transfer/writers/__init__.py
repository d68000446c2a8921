"""The formats that tasks are exported in. Each is pure: records in, text out."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from tasktalk.transfer.records import Item
from tasktalk.transfer.writers import archive, ical, spreadsheet, todotxt

Format = Literal["json", "ical", "todotxt", "csv"]


class Writer(NamedTuple):
    write: Callable[[Sequence[Item], Mapping[str, str], datetime], str]
    """Takes the tasks, each list's kind by its name, and the time in the user's zone."""
    filename: str
    media_type: str


WRITERS: dict[Format, Writer] = {
    "json": Writer(archive.write, "tasktalk.json", "application/json"),
    "ical": Writer(ical.write, "tasktalk.ics", "text/calendar"),
    "todotxt": Writer(todotxt.write, "todo.txt", "text/plain"),
    "csv": Writer(spreadsheet.write, "tasktalk.csv", "text/csv"),
}
