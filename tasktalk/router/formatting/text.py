"""Replies for the eye: Markdown, with check boxes and tables."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from tasktalk.printable import printable
from tasktalk.protocol import Json
from tasktalk.router.formatting.base import MAX_NAME_CHARS, Blanks, Formatter, shorten
from tasktalk.router.formatting.catalogue import Catalogue

_MARKUP = re.compile(r"[\\`*_\[\]<>|~]|&(?=\w+;|#)|^[#+-]|:(?=//)|(?<=www)\.")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


class TextFormatter(Formatter):
    style = "text"
    page_size = 60

    def join(self, statements: list[str], questions: list[str], words: Catalogue) -> str:
        return "\n\n".join([*statements, *questions])

    def plain(self, text: str) -> str:
        escaped = _MARKUP.sub(r"\\\g<0>", printable(" ".join(text.split())))
        return _LIST_NUMBER.sub(r"\1\\\2", escaped)

    def quote(self, answer: str) -> str:
        lines = "\n".join(map(self.plain, answer.splitlines()))
        return re.sub(r"\n{3,}", "\n\n", lines).strip()

    def name(self, text: str) -> str:
        return f"**{super().name(text)}**"

    def blocks(self, blanks: Blanks) -> Mapping[str, Callable[[], str]]:
        return {
            "checklist": lambda: self._checklist(blanks),
            "deed_list": lambda: "\n".join(
                f"- {blanks.deed(one)}" for one in blanks.result["entries"]
            ),
            "agents": lambda: self._agents(blanks.result),
            "numbered": lambda: self._numbered(blanks),
            "table": lambda: self._table(blanks),
            "list_table": lambda: self._list_table(blanks),
        }

    def _agents(self, result: Json) -> str:
        described = zip(result["words"], result["descriptions"], strict=True)
        lines = (filter(None, (self.name(name), self.plain(text))) for name, text in described)
        return "\n".join(f"- {' · '.join(parts)}" for parts in lines)

    def _title(self, task: Json) -> str:
        return self.plain(shorten(task["title"], MAX_NAME_CHARS))

    def _checklist(self, blanks: Blanks) -> str:
        if not blanks.result.get("by_aisle"):
            return self._items(blanks, blanks.tasks)
        return "\n\n".join(
            f"**{blanks.words.say(f'aisle.{aisle}')}**\n\n{self._items(blanks, tasks)}"
            for aisle, tasks in groupby(blanks.tasks, itemgetter("aisle"))
        )

    def _items(self, blanks: Blanks, tasks: Iterable[Json]) -> str:
        """A step is indented if it comes under its parent."""
        above: list[int | None] = []
        lines = []
        for task in tasks:
            parent_id = task.get("parent_id")
            depth = above.index(parent_id) + 1 if parent_id and parent_id in above else 0
            above[depth:] = [task.get("id")]
            lines.append(
                f"{'  ' * depth}- [{'x' if task['done'] else ' '}] {self._line(blanks, task)}"
            )
        return "\n".join(lines)

    def _numbered(self, blanks: Blanks) -> str:
        numbered = enumerate(blanks.tasks, start=1)
        return "\n".join(f"{place}. {self._line(blanks, task)}" for place, task in numbered)

    def _line(self, blanks: Blanks, task: Json) -> str:
        home = [] if blanks.result["list_name"] else [self.plain(task["list"])]
        return " · ".join([self._title(task), *blanks.details(task, brief=True), *home])

    def _table(self, blanks: Blanks) -> str:
        rows = [
            (
                " · ".join([self._title(task), *blanks.owner(task)]),
                blanks.schedule(task, brief=True),
                self.plain(task["list"]),
            )
            for task in blanks.tasks
        ]
        return _table(blanks.words.template("words.task_columns"), rows)

    def _list_table(self, blanks: Blanks) -> str:
        counted = zip(blanks.result["lists"], blanks.result["open_counts"], strict=True)
        rows = [(self.plain(entry["name"]), str(count)) for entry, count in counted]
        return _table(blanks.words.template("words.list_columns"), rows)


def _table(columns: str, rows: Sequence[Sequence[str]]) -> str:
    header = columns.split(", ")
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
