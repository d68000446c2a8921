"""Finds the table in a CSV file: its separator, its header and its rows."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from tasktalk.errors import Invalid
from tasktalk.services.tasks.models import MAX_TASKS
from tasktalk.transfer.formats.collector import Collector, Extra, brief, quoted
from tasktalk.transfer.formats.columns import TITLES, is_known, key_of

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x00"
_HEAD_CHARS = 64_000
_HEAD_ROWS = 50
_MAX_ROWS = 10 * MAX_TASKS
MAX_CELLS = 10_000_000
_SPARE_ROWS = 5_000
"""For headers, rules and totals, which are no tasks."""
_LINE = re.compile(r".*\n|.+")
_RULE = re.compile(r":?-{3,}:?")

# The module's limit on a cell is far below that on a file, and it can only be set for everyone.
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Header:
    separator: str
    line: int
    names: list[str]

    @property
    def keys(self) -> list[str]:
        return [key_of(name) for name in self.names]

    @property
    def known(self) -> int:
        return sum(map(is_known, set(self.keys)))

    @property
    def has_title(self) -> bool:
        return any(key in TITLES for key in self.keys)

    @property
    def width(self) -> int:
        return sum(map(bool, self.names))


@dataclass(slots=True)
class Row:
    line: int
    cells: dict[int, str]
    """Those that are not empty, by column."""

    def take(self, column: int | None) -> str:
        return "" if column is None else self.cells.pop(column, "").strip()

    def rest(self, header: Header) -> list[Extra]:
        names = header.names
        return [
            ((column < len(names) and brief(names[column])) or f"Column {column + 1}", cell.strip())
            for column, cell in self.cells.items()
        ]


def find_header(text: str, is_named_csv: bool) -> Header | None:
    """The row near the top that names the most columns. None if this is no table."""
    head = text[:_HEAD_CHARS]
    rows = [row for separator in _SEPARATORS for row in _candidates(head, separator)]
    if not rows:
        return None
    top = min(row.line for row in rows)
    best = max(
        rows, key=lambda row: (row.has_title, row.known, row.width > 1, -row.line, len(row.names))
    )
    if best.has_title:
        if len(best.names) == 1:
            is_sure = is_named_csv or (best.line == top and best.keys[0] in ("title", "task"))
            return Header(_NO_SEPARATOR, best.line, best.names) if is_sure else None
        # In a pasted list, "name, address" is a task like any other.
        is_sure = is_named_csv or best.known > 1 or (best.line == top and _is_even(rows, best))
        return best if is_sure else None
    if best.known > 2 or (is_named_csv and best.width > 1 and _is_even(rows, best)):
        names = ", ".join(map(quoted, best.names[:10]))
        raise Invalid("error.no_title_column", line=best.line, names=names)
    return None


def rows_of(text: str, header: Header, found: Collector, *, has_preamble: bool) -> list[Row]:
    rows: list[Row] = []
    keys = header.keys
    if text.count(header.separator) > MAX_CELLS:
        raise Invalid("error.file_too_many_cells", limit=MAX_CELLS)
    _refuse_too_many(text, header)
    for line, cells, source in _records(text, header.separator):
        found.place = f"line {line}"
        if _has_open_quote(source, header.separator):
            raise found.damaged("error.quote_never_closed")
        filled = {column: cell for column, cell in enumerate(cells) if cell.strip()}
        if line < header.line:
            if filled and not has_preamble and not cells[0].lower().startswith("sep="):
                found.remark("Left out for being above the header", " ".join(filled.values()))
        elif line > header.line and not _is_decoration(filled, keys):
            if max(filled) >= len(keys):
                found.remark("A row has more cells than the header; the rest are in its notes")
            rows.append(Row(line, filled))
        if len(rows) > _MAX_ROWS:
            raise Invalid("error.file_too_many_rows", limit=_MAX_ROWS)
    return rows


def _refuse_too_many(text: str, header: Header) -> None:
    """Counts quickly, and only as far as the limit, before any row is kept."""
    if text.count("\n") <= MAX_TASKS:
        return
    keys = header.keys
    title = next(column for column, key in enumerate(keys) if key in TITLES)
    # Todoist gives notes and sections rows of their own.
    kind = keys.index("type") if "type" in keys else title
    reader = csv.reader((line[0] for line in _LINE.finditer(text)), delimiter=header.separator)
    whole = (cells for cells in reader if len(cells) > max(title, kind))
    tasks = (one for one in whole if one[title].strip() and one[kind] not in ("note", "section"))
    if next(islice(tasks, MAX_TASKS + _SPARE_ROWS, None), None):
        raise Invalid("error.file_too_many_tasks", limit=MAX_TASKS)


def _is_decoration(cells: dict[int, str], keys: list[str]) -> bool:
    """An empty row, a Markdown table's rule, or the header again."""
    if all(_RULE.fullmatch(cell.strip()) for cell in cells.values()):
        return True
    return len(cells) > 1 and all(
        column < len(keys) and key_of(cell) == keys[column] for column, cell in cells.items()
    )


def _is_even(rows: list[Header], header: Header) -> bool:
    below = [row for row in rows if row.separator == header.separator and row.line > header.line]
    return 2 * sum(len(row.names) == len(header.names) for row in below) > len(below)


def _candidates(head: str, separator: str) -> Iterator[Header]:
    records = _records(head, separator)
    filled = ((line, cells) for line, cells, _ in records if any(map(str.strip, cells)))
    for line, cells in islice(filled, _HEAD_ROWS):
        yield Header(separator, line, [cell.strip() for cell in cells])


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each row's first line number, its cells, and the lines that they came from."""
    source: list[str] = []

    def lines() -> Iterator[str]:
        for each in _LINE.finditer(text):
            source.append(each[0])
            yield each[0]
        source.append("")  # Only an open quote makes the reader look this far for a row's end.

    line = 1
    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    for cells in reader:
        if cells:
            yield line, cells, source
        line, source = reader.line_num + 1, []


def _has_open_quote(source: list[str], separator: str) -> bool:
    """A stray quote is harmless within a line, but across lines it swallows rows."""
    if len(source) == 1:
        return False
    unpadded = (re.sub(r'" ++', '"', line) for line in source)
    try:
        list(csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False
