"""A note of Google Keep, from Takeout. Each checklist is a list."""

from typing import Any

from tasktalk.transfer.formats.collector import Collector
from tasktalk.transfer.formats.json_records import Record
from tasktalk.transfer.records import Item


def is_keep(value: dict[str, Any]) -> bool:
    return "isTrashed" in value or "listContent" in value


def read(values: list[Any], found: Collector) -> None:
    for value in values:
        note = Record(value, "the note", found)
        title, is_binned = note.text("title"), note.flag("isTrashed")
        labels = [label.text("name") for label in note.records("labels", "label")]
        entries = note.records("listContent", "item")
        if is_binned or not entries:
            found.place = note.place
            found.remark(f"Left out for being {'deleted' if is_binned else 'no checklist'}", title)
            continue
        for entry in entries:
            if text := entry.text("text").strip():
                found.add(Item(text, title, entry.flag("isChecked"), labels=list(labels)))
