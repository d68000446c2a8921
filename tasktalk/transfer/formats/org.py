"""Emacs Org files. A heading with a keyword such as TODO is a task, and a top heading is a list."""

import re
from dataclasses import dataclass, field

from tasktalk.services.dates import Due
from tasktalk.services.tasks.models import Priority
from tasktalk.transfer.formats.collector import Collector, Extra
from tasktalk.transfer.formats.decoding import lines_of
from tasktalk.transfer.formats.outline import Outline
from tasktalk.transfer.formats.periods import rule_of
from tasktalk.transfer.formats.written_dates import instant, iso
from tasktalk.transfer.records import Item

_SIGN = re.compile(r"(?m)^(#\+\w+:|\*{2,9} (TODO|DONE) | *(SCHEDULED|DEADLINE): <)")
_HEADING = re.compile(r"(\*+) +(.*)")
_TAGS = re.compile(r":[\w@#%:]+:")
_PRIORITY = re.compile(r"\[#([A-Z])\] ?")
_PROGRESS = re.compile(r"\[\d*(/\d*|%)\]")
_STAMP = re.compile(
    r"(SCHEDULED|DEADLINE|CLOSED): *[<\[](\d{4}-\d\d-\d\d)(?: [^\s\d>\]+.][^\s>\]]{0,9})?"
    r"(?: (\d\d?:\d\d)(?:-[\d:]{4,5})?)?(?: ([.+]?\+)(\d{1,3}[hdwmy]))?[^>\]]{0,20}[>\]]"
)
_BOX = re.compile(r"(?:[-+*]|\d+[.)]) \[([ xX-])\] (.*)")
_KEYWORDS = re.compile(r"(?im)^#\+(?:SEQ_|TYP_)?TODO:(.*)")
_PRIORITIES: dict[str, Priority] = {"A": "high", "B": "medium"}
_CANCELLED = {"CANCELLED", "CANCELED"}
_BELOW_ANY_HEADING = 1_000


def is_org(head: str, filename: str) -> bool:
    return filename.endswith(".org") or bool(_SIGN.search(head))


@dataclass
class _Task:
    place: str
    item: Item
    notes: list[str] = field(default_factory=list)
    extras: list[Extra] = field(default_factory=list)


def read(text: str, found: Collector) -> None:
    reader = _Reader(_keywords(text), found)
    in_drawer = False
    for number, line in lines_of(text):
        found.place, bare = f"line {number}", line.strip()
        if heading := _HEADING.match(line):
            in_drawer = False
            reader.heading(len(heading[1]), heading[2].split())
        elif in_drawer or bare in (":PROPERTIES:", ":LOGBOOK:"):
            in_drawer = bare != ":END:"
        elif not bare.startswith("#"):
            reader.body(bare, len(line) - len(line.lstrip()))
    for task in reader.tasks:
        found.place, task.item.notes = task.place, "\n".join(task.notes)
        found.add(task.item, task.extras)


def _keywords(text: str) -> dict[str, bool]:
    """Whether each means done. A file may name its own, with the done ones after a bar or last."""
    keywords = dict.fromkeys(("TODO", "NEXT", "WAITING", "STARTED"), False)
    keywords |= dict.fromkeys(("DONE", *_CANCELLED), True)
    for line in _KEYWORDS.findall(text):
        words = [word.partition("(")[0] for word in line.split()]
        first_done = words.index("|") if "|" in words else len(words) - 1
        keywords |= {word: at >= first_done for at, word in enumerate(words) if word != "|"}
    return keywords


class _Reader:
    def __init__(self, keywords: dict[str, bool], found: Collector) -> None:
        self.tasks: list[_Task] = []
        self._keywords, self._found = keywords, found
        self._list: str | None = None
        self._outline = Outline()
        self._current: _Task | None = None

    def heading(self, level: int, words: list[str]) -> None:
        tags = words.pop().split(":") if words and _TAGS.fullmatch(words[-1]) else []
        keyword = words.pop(0) if words and words[0] in self._keywords else None
        text = " ".join(word for word in words if not _PROGRESS.fullmatch(word))
        self._current = None
        if keyword is None or keyword in _CANCELLED:
            self._outline.leave(level)
            if keyword:
                self._found.remark("Left out for being cancelled", text)
            elif level == 1:
                self._list = text
            else:
                self._found.remark("Left out for being a heading with no TODO", text)
            return
        self._list = None if level == 1 else self._list
        item = Item(_PRIORITY.sub("", text), self._list, self._keywords[keyword], labels=tags)
        if rank := _PRIORITY.match(text):
            item.priority = _PRIORITIES.get(rank[1], "low")
        self._current = self._add(level, item)
        self._current.extras += [("Status", keyword)] if keyword not in ("TODO", "DONE") else []

    def body(self, line: str, indent: int) -> None:
        if box := _BOX.fullmatch(line):
            self._add(_BELOW_ANY_HEADING + indent, Item(box[2], self._list, box[1] in "xX"))
        elif self._current is None:
            self._found.remark("Left out for being under no task", line)
        elif _STAMP.match(line):
            # A deadline comes last, so that it is the due date where there are both.
            for stamp in sorted(_STAMP.finditer(line), key=lambda one: one[1], reverse=True):
                self._read_stamp(self._current, stamp)
        else:
            self._current.notes.append(line)

    def _add(self, depth: int, item: Item) -> _Task:
        self._outline.enter(depth, item)
        self.tasks.append(task := _Task(self._found.place, item))
        return task

    def _read_stamp(self, task: _Task, stamp: re.Match[str]) -> None:
        kind, day, clock, repeater, period = stamp.groups()
        item, zone = task.item, self._found.now.tzinfo
        when: Due | None = iso(f"{day}T{clock:0>5}" if clock else day, zone)
        if when is None:
            task.extras.append(self._found.unread("Date", stamp[0]))
        elif kind == "CLOSED":
            item.done_at = instant(when, zone)
        else:
            task.extras += [("Starts", str(item.due))] if item.due else []
            item.due, item.repeat = when, (period and rule_of(period)) or item.repeat
            item.repeat_from = "done" if repeater == ".+" else item.repeat_from
