"""Reads a file of tasks, whose format is told from its content. Bytes in, records out."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial

from tasktalk.errors import Invalid
from tasktalk.transfer.formats import (
    archive,
    columns,
    google,
    ical,
    json_records,
    keep,
    org,
    plain,
    spreadsheet,
    table,
    taskwarrior,
    ticktick,
    todoist,
    todotxt,
    trello,
    vikunja,
    workbook,
    zipped,
)
from tasktalk.transfer.formats.collector import Collector, quoted
from tasktalk.transfer.formats.decoding import decode, with_plain_spaces
from tasktalk.transfer.records import AmbiguousDates, DateOrder, Reading

__all__ = ["read"]

_HEAD_CHARS = 4_000
_CALENDAR = re.compile(r"(?im)^[ \t]*BEGIN:V(CALENDAR|TODO)[ \t]*$")
_JSON = re.compile(r'((#|//).*\s+)*+(\[\s*)*\{\s*("|\}|$)|(\[\s*)+\]?$|\[\s*"[^"]*"\s*[,\]]')
_MARKUP = re.compile(r"(?i)<(\?xml|!doctype|html)")
_JSON_FORMATS = (
    ("TaskTalk JSON", archive.is_archive, archive.read),
    ("Google Tasks", google.is_google, google.read),
    ("Google Keep", keep.is_keep, keep.read),
    ("Trello", trello.is_trello, trello.read),
    ("Vikunja", vikunja.is_vikunja, vikunja.read),
    ("Taskwarrior", taskwarrior.is_taskwarrior, taskwarrior.read),
)
_HOLDS_NO_TASKS = ("error.file_empty", "error.json_unknown_format", "error.no_title_column")
_UNNAMED_SHEET = re.compile(r"(?i)(sheet|tabelle|feuil|hoja) ?\d+")


def read(
    data: bytes, filename: str, *, now: datetime, date_order: DateOrder | None = None
) -> Reading:
    """`now` is in the person's zone. Raises `Invalid`, or `AmbiguousDates`, which is one."""
    found = Collector(now, date_order)
    if not zipped.is_zip(data):
        return found.reading(_read_file(data, filename, found))
    with zipped.opened(data) as opened:
        if workbook.is_workbook(opened):
            _read_parts(_sheets(workbook.sheets(opened, data), found), found)
            return found.reading("Excel")
        files = zipped.files_of(opened, found)
        parts = ((name, partial(_read_file, content, name, found)) for name, content in files)
        return found.reading(_read_parts(parts, found) or "zip")


def _sheets(sheets: dict[str, str], found: Collector) -> Iterator[tuple[str, Callable[[], str]]]:
    """Where there are several, each one's name is its list's. Notes beside a table are no tasks."""
    if tables := {name: one for name, one in sheets.items() if _has_titles(one)}:
        for name in (name for name in sheets if name not in tables):
            found.place = quoted(name)
            found.remark("Left out for having no column of titles")
        sheets = tables
    for name, text in sheets.items():
        found.usual_list = name if len(sheets) > 1 and not _UNNAMED_SHEET.fullmatch(name) else None
        yield name, partial(_read_as_detected, text, f"{name}.csv", found)


def _has_titles(sheet: str) -> bool:
    header = table.find_header(sheet, is_named_csv=True)
    return header is not None and "title" in columns.columns_of(header.keys)


def _read_parts(parts: Iterable[tuple[str, Callable[[], str]]], found: Collector) -> str:
    """Gives their formats' names. One that holds no tasks is passed over, unless all are so."""
    formats: dict[str, None] = {}
    refusal = None
    for name, read_part in parts:
        found.part, found.place, found.is_own = quoted(name), "", False
        try:
            formats[read_part()] = None
        except AmbiguousDates:
            raise
        except Invalid as error:
            refusal = Invalid("error.in_field", field=quoted(name), cause=error)
            if error.key not in _HOLDS_NO_TASKS:
                raise refusal from None
            found.part, found.place = "", quoted(name)
            found.remark("Left out for holding no tasks that can be read")
    if refusal and not formats:
        raise refusal
    found.part = ""
    return ", ".join(formats)


def _read_file(data: bytes, filename: str, found: Collector) -> str:
    return _read_as_detected(decode(ical.with_whole_letters(data), found), filename, found)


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
    if org.is_org(with_plain_spaces(head), name):
        org.read(with_plain_spaces(text), found)
        return "Org"
    if _JSON.match(head) or name.endswith(".json"):
        return _read_json(text, found)
    if header := table.find_header(text, is_named_csv=name.endswith((".csv", ".tsv"))):
        return _read_table(text, header, filename, found)
    if todotxt.is_todotxt(text, name):
        todotxt.read(text, found)
        return "todo.txt"
    plain.read(with_plain_spaces(text), found)
    return "plain list"


def _read_table(text: str, header: table.Header, filename: str, found: Collector) -> str:
    is_ticktick = ticktick.is_ticktick(header)
    rows = table.rows_of(text, header, found, has_preamble=is_ticktick)
    if is_ticktick:
        ticktick.read(header, rows, found)
        return "TickTick CSV"
    if todoist.is_todoist(header):
        todoist.read(header, rows, filename, found)
        return "Todoist CSV"
    spreadsheet.read(header, rows, found)
    return "CSV"


def _read_json(text: str, found: Collector) -> str:
    values = json_records.parse(text)
    if not values:
        return "JSON"
    first = values[0] if isinstance(values[0], dict) else {}
    for name, is_it, read_values in _JSON_FORMATS:
        if is_it(first):
            read_values(values, found)
            return name
    raise Invalid("error.json_unknown_format")
