"""Reads a file of tasks, whose format is told from its content. Bytes in, records out."""

import re
from datetime import datetime

from tasktalk.errors import Invalid
from tasktalk.transfer.formats import (
    archive,
    google,
    ical,
    json_records,
    plain,
    spreadsheet,
    table,
    taskwarrior,
    todoist,
    todotxt,
)
from tasktalk.transfer.formats.collector import Collector
from tasktalk.transfer.formats.decoding import decode
from tasktalk.transfer.records import DateOrder, Reading

__all__ = ["read"]

_HEAD_CHARS = 4_000
_CALENDAR = re.compile(r"(?im)^[ \t]*BEGIN:V(CALENDAR|TODO)[ \t]*$")
_JSON = re.compile(r'((#|//).*\s+)*+(\[\s*)*\{\s*("|\}|$)|(\[\s*)+\]?$|\[\s*"[^"]*"\s*[,\]]')
_MARKUP = re.compile(r"(?i)<(\?xml|!doctype|html)")


def read(
    data: bytes, filename: str, *, now: datetime, date_order: DateOrder | None = None
) -> Reading:
    """`now` is in the person's zone. Raises `Invalid`, or `AmbiguousDates`, which is one."""
    found = Collector(now, date_order)
    data = ical.with_whole_letters(data)
    return found.reading(_read_as_detected(decode(data, found), filename, found))


def _read_as_detected(text: str, filename: str, found: Collector) -> str:
    """Gives the format's name."""
    head, name = text.lstrip()[:_HEAD_CHARS].rstrip(), filename.lower()
    if not head:
        raise Invalid("error.file_empty")
    if name.endswith("todo.txt") and todotxt.names_lists(text):  # whatever its titles look like
        todotxt.read(text, found)
        return "todo.txt"
    if _MARKUP.match(head):
        raise Invalid("error.file_is_markup")
    if _CALENDAR.match(head) or name.endswith(".ics"):
        ical.read(text, found)
        return "iCalendar"
    if _JSON.match(head) or name.endswith(".json"):
        return _read_json(text, found)
    if header := table.find_header(text, is_named_csv=name.endswith((".csv", ".tsv"))):
        rows = table.rows_of(text, header, found)
        if todoist.is_todoist(header):
            todoist.read(header, rows, filename, found)
            return "Todoist CSV"
        spreadsheet.read(header, rows, found)
        return "CSV"
    if todotxt.is_todotxt(text, name):
        todotxt.read(text, found)
        return "todo.txt"
    plain.read(text, found)
    return "plain list"


def _read_json(text: str, found: Collector) -> str:
    values = json_records.parse(text)
    if not values:
        return "JSON"
    first = values[0] if isinstance(values[0], dict) else {}
    if archive.is_archive(first):
        archive.read(values, found)
        return "TaskTalk JSON"
    if google.is_google(first):
        google.read(values, found)
        return "Google Tasks"
    if taskwarrior.is_taskwarrior(first):
        taskwarrior.read(values, found)
        return "Taskwarrior"
    raise Invalid("error.json_unknown_format")
