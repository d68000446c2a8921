"""A pasted list: a task a line, with or without Markdown's bullets, check boxes and headings."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from tasktalk.transfer.formats import obsidian
from tasktalk.transfer.formats.collector import Collector, Extra
from tasktalk.transfer.formats.decoding import lines_of
from tasktalk.transfer.formats.outline import Outline
from tasktalk.transfer.formats.written_dates import WrittenDates
from tasktalk.transfer.records import Item

_BULLET = r"(?:[-*+–—]|\d{1,6}[.)])(?:\s+|$)|[•◦▪‣●○]\s*"
_BOX = r"\[(?P<mark>[ xX✓/-]?)\](?!\()|(?P<sign>[☐☑☒✅✓✔])\ufe0f?"
_MARKED = re.compile(rf"(?P<bullet>{_BULLET})?(?P<box>{_BOX})?")
_HEADING = re.compile(r"#{1,6}\s+(.+)")
_RULE = re.compile(r"[-=*_][-=*_ ]{2,}")
_FRONT_MATTER = re.compile(r"\s*+(---|\+\+\+)\s*+[\w-]+ ?[:=](?s:.{0,20000}?)\n\1(?=\s|$)")
_HIDDEN = re.compile(r"```+|~~~+|%%|<!--")


def is_markup(line: str) -> bool:
    line = line.strip()
    return bool(_HEADING.match(line) or _marks(line)[0])


def read(text: str, found: Collector) -> None:
    for place, item, notes, extras in _tasks(text, found):
        following, found.place = found.place, place
        item.notes = "\n".join(notes)
        found.add(item, extras)
        found.place = following


def _tasks(text: str, found: Collector) -> Iterator[tuple[str, Item, list[str], list[Extra]]]:
    """Each task is held back until the next begins, since the lines below it may be its notes."""
    held: tuple[str, Item, list[str], list[Extra]] | None = None
    list_name, outline = None, Outline()
    bullet_depth: int | None = None
    dates = WrittenDates(found, ())
    for (number, raw), (next_number, below) in pairwise(chain(_prose(text, found), [(0, "")])):
        found.place, line = f"line {number}", raw.strip()
        if _RULE.fullmatch(line):
            continue
        depth = len(raw[: len(raw) - len(raw.lstrip())].expandtabs(4))
        marks = _marks(line)
        if not marks[0] and bullet_depth is not None and depth > bullet_depth and held:
            held[2].append(line)
        elif not marks[0] and (name := _heading(line, below, next_number == number + 1)):
            list_name, outline, bullet_depth = found.add_list(name), Outline(), None
        else:
            if held:
                yield held
            title = line[marks.end() :].strip()
            is_struck = len(title) > 4 and title.startswith("~~") and title.endswith("~~")
            is_ticked = marks["mark"] in ("x", "X", "✓") or marks["sign"] not in (None, "☐")
            item = Item(title[2:-2] if is_struck else title, list_name, is_ticked or is_struck)
            state = {"/": "in progress", "-": "cancelled"}.get(marks["mark"])
            outline.enter(depth, item)
            extras = obsidian.read_fields(item, dates, found) if marks["box"] else []
            held = found.place, item, [], [("Status", state), *extras]
            bullet_depth = depth if marks[0] else None
    if held:
        yield held


def _prose(text: str, found: Collector) -> Iterator[tuple[int, str]]:
    """The lines that are not front matter, code or comments."""
    front = _FRONT_MATTER.match(text)
    hidden_until = text.count("\n", 0, front.end()) + 1 if front else 0
    is_board = bool(front and "kanban-plugin" in front[0])
    closing = None
    for number, raw in lines_of(text):
        line = raw.strip()
        if closing:
            closing = None if closing in line else closing
        elif opening := _HIDDEN.match(line):
            closing = "-->" if opening[0] == "<!--" else opening[0]
            closing = None if closing in line[opening.end() :] else closing
            found.place = f"line {number}"
            found.remark("Left out for being code or a comment")
        elif number > hidden_until and not (is_board and line == "**Complete**"):
            yield number, raw


def _marks(line: str) -> re.Match[str]:
    marks = _MARKED.match(line)
    assert marks  # Every part is optional.
    return marks


def _heading(line: str, below: str, is_adjacent: bool) -> str | None:
    if heading := _HEADING.match(line):
        return re.sub(r" #{1,6}$", "", heading[1]).strip("*: ")
    is_underlined = is_adjacent and re.fullmatch("===+|---+", below.strip())
    is_bold = line.startswith("**") and line.endswith("**") and is_markup(below)
    if is_underlined or is_bold or (line.endswith(":") and is_markup(below)):
        return line.strip("*: ")
    return None
