"""The fields that Obsidian's Tasks plug-in writes into a check box's line: emoji, or Dataview's."""

import re

from tasktalk.services.tasks.models import Priority
from tasktalk.transfer.formats.collector import Collector, Extra
from tasktalk.transfer.formats.written_dates import WrittenDates, instant, iso
from tasktalk.transfer.records import Item

_SIGNS = {
    **dict.fromkeys("📅📆🗓", "due"),
    **dict.fromkeys("⏳⌛", "scheduled"),
    **{"🛫": "start", "➕": "created", "✅": "completion", "❌": "cancelled"},
}
_RANKS = {"🔺": "highest", "⏫": "high", "🔼": "medium", "🔽": "low", "⏬": "lowest"}
_PRIORITIES: dict[str, Priority] = {
    **dict.fromkeys(("highest", "high"), "high"),
    "medium": "medium",
    **dict.fromkeys(("lowest", "low"), "low"),
}
_DAY = r"\d{4}-\d\d-\d\d"
_FIELD = re.compile(
    rf"(?P<sign>[{''.join(_SIGNS)}])\ufe0f? ?(?P<day>{_DAY})"
    rf"|(?P<rank>[{''.join(_RANKS)}])\ufe0f?"
    r"|🔁\ufe0f? ?(?P<repeat>every[a-zA-Z0-9, ]{1,200})"
    rf"|[\[(](?P<key>{'|'.join(_SIGNS.values())}|priority|repeat):: ?"
    r"(?P<value>[^\])]{1,200})[\])]"
    rf"|(?<!\S)@\{{(?P<card_day>{_DAY})\}}"
    r"|(?<!\S)#(?P<tag>[^\W\d][\w/-]*)(?!\S)"
    r"|[🆔⛔🏁]\ufe0f? ?[a-zA-Z0-9,_-]+(?!\S)|(?<!\S)\^[a-zA-Z0-9-]+$"
)


def read_fields(item: Item, dates: WrittenDates, found: Collector) -> list[Extra]:
    """Takes them out of the title. A tag within the sentence stays there, as one of its words."""
    line = item.title
    fields: dict[str, str] = {}
    item.labels = []
    title_end = len(line)
    for one in reversed(matches := list(_FIELD.finditer(line))):
        title_end = one.start() if not line[one.end() : title_end].strip() else title_end
    for one in matches:
        if one["tag"]:
            item.labels.append(one["tag"])
        for name, value in (
            (_SIGNS.get(one["sign"], ""), one["day"]),
            ("priority", _RANKS.get(one["rank"])),
            ("repeat", one["repeat"]),
            ("due", one["card_day"]),
            (one["key"], one["value"]),
        ):
            fields |= {name: value.strip()} if value else {}
    if matches and (title := line[:title_end]).strip():
        item.title = " ".join(_FIELD.sub(lambda one: one[0] if one["tag"] else "", title).split())
    item.priority = _PRIORITIES.get(fields.get("priority", "").lower())
    item.done_at = instant(iso(fields.get("completion", ""), None), found.now.tzinfo)
    return _read_schedule(item, fields, dates, found)


def _read_schedule(
    item: Item, fields: dict[str, str], dates: WrittenDates, found: Collector
) -> list[Extra]:
    extras: list[Extra] = [("Starts", fields.get("start"))]
    if written := fields.get("due") or fields.pop("scheduled", None):
        item.due = dates.exact(written)
        extras += [] if item.due else [found.unread("Date", written)]
    # The plug-in writes a new line for each occurrence, so a finished one no longer repeats.
    if (words := fields.get("repeat")) and not item.done:
        schedule = dates.in_words(words.removesuffix(" when done"), None)
        if schedule and schedule.repeat:
            item.due, item.repeat = item.due or schedule.due, schedule.repeat
            item.repeat_from = "done" if words.endswith(" when done") else None
        else:
            extras.append(found.unread("Repeat", words))
    return [*extras, ("Scheduled", fields.get("scheduled"))]
