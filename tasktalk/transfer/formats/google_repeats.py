"""Takeout's repeats: a list has the rules, and each occurrence is a task that names its rule.

Google doesn't document them, so a pattern with any part that is not known here is not guessed at.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

from tasktalk.services import dates
from tasktalk.services.dates import Due
from tasktalk.services.dates.recurrence.rule import Rule
from tasktalk.transfer.formats.collector import Collector, Extra
from tasktalk.transfer.formats.json_records import Record
from tasktalk.transfer.formats.written_dates import instant, iso
from tasktalk.transfer.records import Item

_PATTERNS = {"daily": None, "weekly": "day_of_week", "monthly": "day_of_month", "yearly": None}
_READ = ("first_instance_date", "interval", "end_condition", "time_zone")
_UNKNOWN = "A repeat that TaskTalk can't follow is kept in the notes"
_ENDED = "A repeat that has ended is kept in the notes"


@dataclass
class Entry:
    place: str
    item: Item
    extras: list[Extra]


class Series:
    def __init__(self, record: Record, list_name: str | None, found: Collector) -> None:
        self.id, self.place = record.text("id"), record.place
        self.entries: list[Entry] = []
        self.deleted: list[Due | None] = []
        self._found, self._list_name = found, list_name
        self._title, self._notes = record.text("title"), record.text("notes")
        self._schedule = record.mapping("schedule")
        rest = dict(record.rest())
        self._is_stopped = "true" in (str(rest.get(key)).lower() for key in ("Stopped", "Deleted"))
        self.zone = found.zone(str(self._schedule.get("time_zone") or ""))

    def settle(self) -> Entry | None:
        """The last open occurrence carries the repeat. If none is open, gives a task that does."""
        self._found.place = self.place
        entries = sorted(self.entries, key=lambda entry: self._moment(entry.item.due))
        if not entries and (self._is_stopped or self.deleted):
            self._found.remark("Left out for being a stopped or deleted repeat", self._title)
            return None
        waiting = [entry for entry in entries if not entry.item.done]
        carrier = waiting[-1] if waiting else self._successor(entries)
        added = None if waiting else carrier
        problem = _ENDED if self._is_stopped else self._repeat(carrier, is_new=not waiting)
        if problem is None:
            if added:
                self._found.remark("A repeat with no open task was given one", added.item.title)
            return added
        if added and entries:
            carrier, added = entries[-1], None
        self._found.remark(problem, carrier.item.title)
        carrier.extras.append(("Repeat", json.dumps(self._schedule, ensure_ascii=False)))
        return added

    def _successor(self, entries: list[Entry]) -> Entry:
        last = entries[-1].item if entries else Item("")
        item = Item(self._title or last.title, self._list_name, source_id=self.id or None)
        item.notes, item.priority = self._notes or last.notes, last.priority
        return Entry(self.place, item, [])

    def _repeat(self, carrier: Entry, *, is_new: bool) -> str | None:
        """Gives the reason if it can't."""
        item, rule = carrier.item, _rule(self._schedule)
        first = _day(self._schedule.get("first_instance_date"))
        if rule is None or first is None:
            return _UNKNOWN
        dues = filter(None, [*(entry.item.due for entry in self.entries), *self.deleted])
        last = max(dues, key=self._moment, default=None) if is_new else item.due
        anchor = datetime.combine(first, last.timetz()) if isinstance(last, datetime) else first
        due = item.due or anchor
        if is_new and last:
            following = dates.next_occurrence(rule, anchor, last, self._moment(last))
            if following is None:
                return _ENDED
            due = following
        item.due, item.repeat, item.repeat_anchor = due, rule, anchor
        item.timezone = self.zone.key if self.zone and isinstance(due, datetime) else None
        # A later export has another last occurrence, which must not start a second series.
        item.source_id = self.id or item.source_id
        if more := {key: value for key, value in self._schedule.items() if key not in _READ}:
            carrier.extras.append(self._found.unread("Part of a repeat", json.dumps(more)))
        return None

    def _moment(self, due: Due | None) -> datetime:
        return instant(due, self.zone or self._found.now.tzinfo) or datetime(1900, 1, 1, tzinfo=UTC)


def _rule(schedule: dict[str, Any]) -> str | None:
    with suppress(ValueError, TypeError, KeyError, OverflowError):
        interval, end = dict(schedule["interval"]), dict(schedule.get("end_condition") or {})
        parts = {"INTERVAL": interval.pop("interval_multiplier", 1)}
        [(frequency, pattern)] = interval.items()
        pattern = dict(pattern)
        if days := pattern.pop(_PATTERNS[frequency], None):
            days = [str(day) for day in (days if isinstance(days, list) else [days])]
            if frequency == "weekly":
                parts["BYDAY"] = ",".join(day[:2] for day in days)
            else:
                parts["BYMONTHDAY"] = ",".join(days)
        if "date_boundary" in end:
            parts["UNTIL"] = f"{_day(end.pop('date_boundary')):%Y%m%d}"
        if "instance_number_limit" in end:
            parts["COUNT"] = end.pop("instance_number_limit")
        if not pattern and not end:
            rest = ";".join(f"{name}={value}" for name, value in parts.items())
            return str(Rule.parse(f"FREQ={frequency};{rest}"))
    return None


def _day(written: Any) -> date | None:
    """It is written as its midnight in UTC."""
    return iso(str(written)[:10], UTC)
