"""Any table with a column of titles, TaskTalk's own CSV among them."""

import re
from datetime import datetime, tzinfo

from tasktalk.services.dates import day_of
from tasktalk.transfer.formats import columns
from tasktalk.transfer.formats.collector import Collector, Extra, quoted
from tasktalk.transfer.formats.columns import word_of
from tasktalk.transfer.formats.reminders import ring_at
from tasktalk.transfer.formats.table import Header, Row
from tasktalk.transfer.formats.written_dates import WrittenDates, day_if_midnight, instant
from tasktalk.transfer.records import Item
from tasktalk.transfer.writers.spreadsheet import COLUMNS, LIKE_A_FORMULA

_IDS = ("id", "taskid")
_OUTLOOK_DEFAULTS = ("0", "1", "false", "normal")
_FROM_COMPLETION = re.compile(r"(?i);FROMCOMP| from completion( date)?$")


def read(header: Header, rows: list[Row], found: Collector) -> None:
    if len(rows) > 1 and _is_total(rows[-1]):
        found.place = f"line {rows.pop().line}"
        found.remark("Left out for being a row of totals")
    sheet = _Sheet(header, rows, found)
    for row in rows:
        found.place = f"line {row.line}"
        sheet.read(row)
    sheet.link_steps()
    found.place = ""
    if others := sorted({column for row in rows for column in row.cells}):
        named = (header.names[column] for column in others if column < len(header.names))
        if names := ", ".join([quoted(name) for name in named if name][:20]):
            found.remark(f"Columns kept in the notes: {names}")


class _Sheet:
    def __init__(self, header: Header, rows: list[Row], found: Collector) -> None:
        self._header, self._found = header, found
        self._columns = columns.columns_of(header.keys)
        found.is_own = tuple(header.names) in (COLUMNS, COLUMNS[:-1])  # 0.1 wrote no labels
        dated = (cell for row in rows for cell in row.cells.values())
        self._dates = WrittenDates(found, filter(_is_only_a_date, dated))
        ranks = {word_of(row.cells.get(self._columns.get("priority", -1), "")) for row in rows}
        # A scale that goes past 4 may run either way.
        self._ranks_are_clear = all(r in columns.PRIORITIES for r in ranks if r.isdecimal())
        self._is_toodledo = columns.is_toodledo(header.keys)
        self._is_outlook = columns.is_outlook(header.keys)
        self._id_column = next((n for n, key in enumerate(header.keys) if key in _IDS), -1)
        self._items: list[tuple[str, Item]] = []
        """Each with its cell in a column of ids."""

    def link_steps(self) -> None:
        """A parent is named by its id, or by its title on the same list."""
        by_title = {(item.list_name, item.title): item for _, item in reversed(self._items)}
        by_id = dict(self._items)
        for _, item in self._items:
            if isinstance(name := item.parent, str):
                item.parent = by_id.get(name) or by_title.get((item.list_name, name), name)

    def read(self, row: Row) -> None:
        item = Item(self._take(row, "title"), self._take(row, "list"))
        item.notes = self._take(row, "notes")
        separator = "[,;]" if self._is_outlook else ","
        labels = re.split(separator, self._value(row, "labels"))
        item.labels = [*filter(None, [*labels, self._value(row, "context")])]
        item.parent = self._value(row, "parent") or None
        self._items.append((row.cells.get(self._id_column, "").strip(), item))
        zone = self._found.zone(self._take(row, "timezone"))
        item.timezone = zone.key if zone else None
        extras = [
            *self._state(row, item),
            *self._priority(row, item),
            *self._due(row, item, zone),
            *self._repeat(row, item, zone),
            *self._reminder(row, item, zone),
        ]
        if self._is_outlook:  # which writes a default into each of its many columns
            cells = row.cells.items()
            row.cells = {n: cell for n, cell in cells if word_of(cell) not in _OUTLOOK_DEFAULTS}
        self._found.add(item, extras + row.rest(self._header))

    def _take(self, row: Row, field: str) -> str:
        cell = row.cells.pop(self._columns.get(field, -1), "")
        cell = cell if self._found.is_own else cell.strip()
        return cell[1:] if cell.startswith("'") and LIKE_A_FORMULA.match(cell, 1) else cell

    def _value(self, row: Row, field: str) -> str:
        cell = self._take(row, field).strip()
        return "" if word_of(cell) in columns.NOTHING else cell

    def _state(self, row: Row, item: Item) -> list[Extra]:
        extras: list[Extra] = []
        state, done_on = self._take(row, "done").strip(), self._value(row, "done_at")
        done_at = self._dates.exact(done_on or state)
        if done_on and not done_at:
            extras.append(self._found.unread("Date done", done_on))
        word = word_of(state)
        item.done_at = instant(done_at, self._found.now.tzinfo)
        if word in columns.DONE or (not word and done_on) or self._dates.exact(state):
            item.done = True
        elif word in columns.UNDER_WAY:
            extras.append(("Status", state))
        elif word and word not in columns.OPEN + columns.NOTHING:
            extras.append(self._found.unread("Status", state))
        return extras

    def _priority(self, row: Row, item: Item) -> list[Extra]:
        written = self._value(row, "priority")
        word = word_of(written)
        if self._is_toodledo and word in columns.TOODLEDO_PRIORITIES:
            item.priority = columns.TOODLEDO_PRIORITIES[word]
            return []
        if self._is_outlook and word in _OUTLOOK_DEFAULTS:
            return []
        if word not in columns.PRIORITIES or (word.isdecimal() and not self._ranks_are_clear):
            return [self._found.unread("Priority", written)] if written else []
        if word.isdecimal():
            self._found.remark("Priority 1 was read as high, 2 as medium and 3 as low")
        item.priority = columns.PRIORITIES[word]
        return []

    def _due(self, row: Row, item: Item, zone: tzinfo | None) -> list[Extra]:
        written = self._value(row, "due")
        if not written:
            return []
        schedule = self._dates.schedule(written, zone)
        if schedule is None:
            return [self._found.unread("Date", written)]
        item.due, item.repeat = schedule.due, schedule.repeat
        item.repeat_from = "done" if schedule.from_done else None
        if not self._found.is_own:  # A spreadsheet shows a whole day as its midnight.
            item.due = day_if_midnight(item.due)
        if not isinstance(item.due, datetime) and (clock := self._value(row, "time")):
            timed = self._dates.exact(f"{item.due} {clock}", zone)
            if timed is None:
                return [self._found.unread("Time", clock)]
            item.due = timed
        return []

    def _repeat(self, row: Row, item: Item, zone: tzinfo | None) -> list[Extra]:
        written, from_done = _FROM_COMPLETION.subn("", self._value(row, "repeat"))
        item.repeat_from = "done" if from_done else item.repeat_from
        if "FREQ=" in written.upper():
            item.repeat = written
        elif written:
            schedule = self._dates.in_words(written, zone)
            if schedule is None or schedule.repeat is None:
                return [self._found.unread("Repeat", written)]
            item.due, item.repeat = item.due or schedule.due, schedule.repeat
            item.repeat_from = "done" if schedule.from_done else item.repeat_from
        return []

    def _reminder(self, row: Row, item: Item, zone: tzinfo | None) -> list[Extra]:
        is_off = word_of(self._take(row, "has_reminder")) in (*columns.OPEN, "off")
        day, clock = self._value(row, "reminder"), self._value(row, "reminder_time")
        if is_off or not day:
            return []
        day_alone = self._dates.exact(day, zone)
        rings = (
            self._dates.exact(f"{day_of(day_alone)} {clock}", zone)
            if day_alone and clock
            else day_alone
        )
        if not isinstance(rings, datetime):
            return [self._found.unread("Reminder", f"{day} {clock}".strip())]
        return ring_at(item, rings, self._found)


def _is_total(row: Row) -> bool:
    label, *sums = map(word_of, row.cells.values())
    is_summed = bool(sums) and all(re.fullmatch(r"\W*\d[\d.,]*", each) for each in sums)
    return is_summed and label.removesuffix(":") in ("total", "totals", "grandtotal", "sum")


def _is_only_a_date(cell: str) -> bool:
    """Any column of dates can settle their order, but a title such as "open 24/7" can't."""
    return bool(re.match(r"\d\d?([-/.] ?\d\d?[-/.] ?\d\d|/\d\d?$)", cell.strip()))
