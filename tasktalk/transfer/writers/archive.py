"""TaskTalk's own JSON. People keep these files, so every later release must read this version."""

import json
from collections.abc import Mapping, Sequence
from datetime import date, datetime

from tasktalk.protocol import Json
from tasktalk.services.tasks.models import details_of
from tasktalk.transfer.records import Item

NAME = "TaskTalk JSON"
FORMAT = "tasktalk"
VERSION = 1


def write(items: Sequence[Item], lists: Mapping[str, str], now: datetime) -> str:
    archive = {
        "format": FORMAT,
        "version": VERSION,
        "exported_at": now.isoformat(timespec="seconds"),
        "lists": list(lists),
        "kinds": dict(lists),
        "tasks": [_task(item) for item in items],
    }
    return json.dumps(archive, ensure_ascii=False, indent=1) + "\n"


def _task(item: Item) -> Json:
    return {
        "id": item.source_id,
        "title": item.title,
        "list": item.list_name,
        "done": item.done,
        "done_at": _iso(item.done_at),
        "due": _iso(item.due),
        "repeat": item.repeat,
        "repeat_anchor": _iso(item.repeat_anchor),
        "timezone": item.timezone,
        **details_of(item),
        "uid": item.uid,
        "parent_id": item.parent,
        "assignee": item.assignee,
        "rota": item.rota,
        "aisle": item.aisle,
        **({"exdates": item.exdates} if item.exdates else {}),
    }


def _iso(moment: date | None) -> str | None:
    return moment.isoformat() if moment else None
