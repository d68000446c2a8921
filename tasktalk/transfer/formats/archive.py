"""TaskTalk's own JSON."""

from typing import Any, cast, get_args

from tasktalk.errors import Invalid
from tasktalk.services.dates.recurrence.exdates import MAX_EXDATES
from tasktalk.services.tasks.models import MAX_ROTA, Aisle, ListKind, Priority
from tasktalk.transfer.formats.collector import Collector, Extra, brief
from tasktalk.transfer.formats.json_records import Record
from tasktalk.transfer.formats.written_dates import instant, iso
from tasktalk.transfer.records import Item
from tasktalk.transfer.writers.archive import FORMAT, VERSION


def is_archive(value: dict[str, Any]) -> bool:
    return value.get("format") == FORMAT


def read(values: list[Any], found: Collector) -> None:
    found.is_own = True
    for value in values:
        archive = Record(value, "the top", found)
        if archive.number("version") != VERSION:
            raise Invalid("error.file_from_other_release")
        for name in archive.words("lists"):
            found.add_list(name)
        for name, kind in archive.mapping("kinds").items():
            if kind in get_args(ListKind) and (known := found.add_list(name)):
                found.kinds[known] = kind
        for number, task in enumerate(archive.array("tasks"), 1):
            _read_task(Record(task, f"task {number}", found), found)


def _read_task(task: Record, found: Collector) -> None:
    named_zone = found.zone(task.text("timezone"))
    zone = named_zone or found.now.tzinfo
    item = Item(
        task.text("title"),
        task.text("list"),
        done=task.flag("done"),
        done_at=instant(task.date("done_at", zone), zone),
        notes=task.text("notes"),
        due=task.date("due", zone),
        repeat=task.text("repeat") or None,
        repeat_anchor=task.date("repeat_anchor", zone),
        timezone=named_zone.key if named_zone else None,
        lead_minutes=task.number("lead_minutes") or None,
        labels=task.words("labels"),
        repeat_from="done" if task.text("repeat_from") == "done" else None,
        parent=task.text("parent_id") or None,
        assignee=brief(task.text("assignee")) or None,
        rota=[brief(name) or "" for name in task.words("rota")[:MAX_ROTA]] or None,
        uid=task.text("uid") or None,
        source_id=task.text("id") or None,
    )
    item.exdates = [one for one in task.words("exdates")[:MAX_EXDATES] if iso(one, zone)] or None
    extras: list[Extra] = []
    if (priority := task.text("priority")) in get_args(Priority):
        item.priority = cast(Priority, priority)
    elif priority:
        extras.append(found.unread("Priority", priority))
    if (aisle := task.text("aisle")) in get_args(Aisle):
        item.aisle = cast(Aisle, aisle)
    elif aisle:
        extras.append(found.unread("Aisle", aisle))
    found.add(item, extras + task.rest())
