"""Gathers what a reader finds, fits it to TaskTalk's limits, and notes whatever did not fit."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from operator import attrgetter
from zoneinfo import ZoneInfo, available_timezones

from tzlocal.windows_tz import win_tz

from tasktalk.errors import Invalid
from tasktalk.services.dates.recurrence.rule import Rule
from tasktalk.services.tasks import models
from tasktalk.services.text import list_names
from tasktalk.transfer.formats import outline
from tasktalk.transfer.records import DateOrder, Item, Reading

Extra = tuple[str, str | None]
"""A label and a value that TaskTalk has no field for."""

_PLACES_NAMED = 5
_TITLES_A_REMARK = 10
_MAX_CHARS = 200_000_000
# What the models trim. `str.strip` alone would also take four control characters.
_SPACES = "".join(filter(str.isspace, map(chr, [*range(0x1C), *range(0x20, 0x3001)])))
_UID = re.compile(r"[!-~]{1,255}")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def quoted(text: str) -> str:
    """Short, and safe to print: a file's control characters could drive a terminal."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:60])
    return f"“{shown}{'…' * (len(text) > 60)}”"


def brief(text: str | None) -> str | None:
    """For what is repeated in many tasks' notes, such as a parent's title."""
    return f"{text[:200]}…" if text and len(text) > 200 else text


def as_number(text: str) -> float | None:
    return (
        float(text) if re.fullmatch(r"(?a)-?\d{1,30}(\.\d+)?(e[+-]?\d\d?)?", text.lower()) else None
    )


@cache
def _zone_names() -> dict[str, str]:
    names = {**win_tz, **{name: name for name in available_timezones()}}
    return {alias.lower(): name for alias, name in names.items()}


def zone_named(name: str) -> ZoneInfo | None:
    # Some calendars put a path of their own before the IANA name.
    parts = name.strip().lower().split("/")
    names = (_zone_names().get("/".join(parts[-length:])) for length in (3, 2, 1))
    return next((ZoneInfo(name) for name in names if name), None)


class Collector:
    def __init__(self, now: datetime, date_order: DateOrder | None) -> None:
        self.now = now
        self.date_order = date_order
        self.place = ""
        """Where the reader is, such as "line 3"."""
        self.part = ""
        """The file of an archive, or the sheet of a workbook, that the reader is in."""
        self.usual_list: str | None = None
        self.is_own = False
        """TaskTalk wrote the file, so its text needs no tidying."""
        self.kinds: dict[str, models.ListKind] = {}
        self._items: list[Item] = []
        self._chars = 0
        self._lists: dict[str, str] = {}
        self._places: dict[str, list[str]] = {}
        self._counts: Counter[str] = Counter()
        self._named: dict[str, list[str]] = {}

    def damaged(self, key: str, /, **values: object) -> Invalid:
        return Invalid("error.damaged_file", place=self.place, cause=Invalid(key, **values))

    def remark(self, what: str, value: str = "") -> None:
        """Remarks of one kind become one line, which names the first few places."""
        self._counts[what] += 1
        places = self._places.setdefault(what, [])
        if self.place and len(places) < _PLACES_NAMED:
            places.append(" ".join(filter(None, (self.part, self.place, value and quoted(value)))))

    def name_each(self, what: str, title: str) -> None:
        """A remark for tasks that the person must look at, so none is left unnamed."""
        self._named.setdefault(what, []).append(quoted(title))

    def unread(self, label: str, value: str) -> Extra:
        self.remark(f"{label} not understood, so kept in the notes", value)
        return label, value

    def zone(self, name: str) -> ZoneInfo | None:
        zone = zone_named(name[:100]) if name else None
        if name and zone is None:
            self.remark("Unknown time zone, so yours was used", name)
        return zone

    def add_list(self, name: str | None) -> str | None:
        """Gives the list's first spelling, since "HOME" and "Home" are one list."""
        name = (name or "").strip(_SPACES)
        name = self._fitted(name, models.MAX_LIST_NAME_CHARS, "List name").strip(_SPACES)
        if name:
            name = self._lists.setdefault(list_names.key(name), name)
        if len(self._lists) > models.MAX_LISTS:
            raise Invalid("error.file_too_many_lists", limit=models.MAX_LISTS)
        return name or None

    def add(self, item: Item, extras: Iterable[Extra] = ()) -> None:
        extras = [*extras, *self._fit_schedule(item), *self._fit_labels(item)]
        item.title = item.title.strip(_SPACES)
        if len(item.title) > models.MAX_TITLE_CHARS:
            extras.append(("Rest of the title", item.title[models.MAX_TITLE_CHARS :]))
        item.title = self._fitted(item.title, models.MAX_TITLE_CHARS, "Title").strip(_SPACES)
        lines = [item.notes, *(f"{label}: {value}" for label, value in extras if value)]
        notes = "\n".join(filter(None, lines))
        if not item.title:
            self.remark("Left out for having no title", notes)
            return
        item.notes = self._fitted(notes, models.MAX_NOTES_CHARS, "Notes") or None
        item.list_name = self.add_list(item.list_name or self.usual_list)
        item.source_id = _UNSTORABLE.sub("", (item.source_id or "")[:500]) or None
        item.uid = item.uid if item.uid and _UID.fullmatch(item.uid) else None
        item.done_at = item.done_at if item.done else None
        self._items.append(item)
        self._chars += len(item.notes or "")
        if self._chars > _MAX_CHARS:
            raise Invalid("error.total_notes_too_long", limit=_MAX_CHARS)
        if len(self._items) > models.MAX_TASKS:
            raise Invalid("error.file_too_many_tasks", limit=models.MAX_TASKS)

    def reading(self, format_name: str) -> Reading:
        for item, parent in outline.link(self._items):
            self.place = quoted(item.title)
            self.remark(
                "A step that TaskTalk can't put under its task names that task in its notes"
            )
            notes = "\n".join(filter(None, (item.notes, f"Parent task: {brief(parent)}")))
            item.notes = self._fitted(notes, models.MAX_NOTES_CHARS, "Notes")
        remarks = [self._worded(what, places) for what, places in self._places.items()]
        for what, titles in self._named.items():
            starts = range(0, len(titles), _TITLES_A_REMARK)
            remarks += (
                f"{what}: {', '.join(titles[at : at + _TITLES_A_REMARK])}." for at in starts
            )
        if not self._items and not self._lists:
            raise Invalid(
                "error.no_tasks_in_file",
                format=format_name,
                remarks="".join(f" {one}" for one in remarks),
            )
        items = _in_manual_order(self._items)
        return Reading(format_name, items, list(self._lists.values()), remarks, self.kinds)

    def _worded(self, what: str, places: list[str]) -> str:
        if not places:
            return f"{what}."
        more = self._counts[what] - len(places)
        return f"{what}: {', '.join(places)}{f' and {more:,} more' if more else ''}."

    def _fitted(self, text: str, limit: int, label: str) -> str:
        if len(text) > limit:
            self.remark(f"{label} cut to {limit:,} characters")
        text = text[:limit]
        if not self.is_own:
            text = _COLOUR_CODE.sub("", text).replace("\xa0", " ")
        text, replaced = _UNSTORABLE.subn("\ufffd", text)
        if replaced:
            self.remark("Characters that are not text were replaced")
        return text

    def _fit_labels(self, item: Item) -> list[Extra]:
        if not item.labels:
            return []
        given = (_UNSTORABLE.sub("\ufffd", label).strip(_SPACES) for label in item.labels)
        labels = models.without_doubles([label for label in given if label])
        item.labels = [one for one in labels if len(one) <= models.MAX_LABEL_CHARS]
        del item.labels[models.MAX_LABELS :]
        if rest := [label for label in labels if label not in item.labels]:
            self.remark("Labels that are too long or too many are kept in the notes")
        return [("Labels", ", ".join(rest))]

    def _fit_schedule(self, item: Item) -> list[Extra]:
        extras: list[Extra] = []
        if item.repeat:
            rule = _usual_spelling(item.repeat) if item.due else None
            if rule is None:
                self.remark("A repeat that TaskTalk can't follow is kept in the notes", item.repeat)
                extras.append(("Repeat", item.repeat))
            item.repeat = rule
        item.repeat_anchor = (item.repeat_anchor or item.due) if item.repeat else None
        item.exdates = item.exdates if item.repeat else None
        item.repeat_from = item.repeat_from if item.repeat else None
        if item.lead_minutes and not 0 < item.lead_minutes <= models.MAX_LEAD_MINUTES:
            extras.append(("Reminder", f"{item.lead_minutes} minutes before"))
            self.remark("A reminder that TaskTalk can't ring is kept in the notes")
            item.lead_minutes = None
        return extras


def _in_manual_order(items: list[Item]) -> list[Item]:
    """On each list, those that have an order are sorted among the places that they hold."""
    by_list: dict[str | None, list[Item]] = {}
    for item in sorted((one for one in items if one.order is not None), key=attrgetter("order")):
        by_list.setdefault(item.list_name, []).append(item)
    ordered = {name: iter(found) for name, found in by_list.items()}
    return [one if one.order is None else next(ordered[one.list_name]) for one in items]


def _usual_spelling(rule: str) -> str | None:
    try:
        usual = str(Rule.parse(rule))
    except (ValueError, OverflowError):
        return None
    return usual if len(usual) <= 500 else None
