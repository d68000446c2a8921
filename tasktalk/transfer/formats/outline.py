"""Finds which task another is a step of: from indents, or from ids."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tasktalk.services.tasks.steps import MAX_LEVELS, MAX_STEPS
from tasktalk.transfer.records import Item


class Outline:
    def __init__(self) -> None:
        self._above: list[tuple[int, Item]] = []

    def enter(self, depth: int, item: Item) -> None:
        """Takes the next task, and sets its parent."""
        self.leave(depth)
        item.parent = self._above[-1][1] if self._above else None
        self._above.append((depth, item))

    def leave(self, depth: int) -> None:
        """Nothing that follows is a step of a task at this depth, or deeper."""
        while self._above and self._above[-1][0] >= depth:
            self._above.pop()


def link(items: Sequence[Item]) -> Iterator[tuple[Item, str]]:
    """Turns ids into parents. Gives each task that can't be a step, with its parent's name."""
    if not (steps := [item for item in items if item.parent]):
        return
    by_id = {item.source_id: item for item in items}
    present = set(map(id, items))
    for item in steps:
        if isinstance(item.parent, str):
            item.parent = by_id.get(item.parent, item.parent)
    for item in steps:
        parent = item.parent
        if not isinstance(parent, Item):
            yield _detached(item, str(parent))
        elif id(parent) not in present or parent.list_name != item.list_name:
            yield _detached(item, parent.title)
    counts: Counter[int] = Counter()
    for item in steps:
        if line := _above(item):
            counts[id(line[-1])] += 1
            if len(line) >= MAX_LEVELS or counts[id(line[-1])] > MAX_STEPS:
                yield _detached(item, line[0].title)


def _above(item: Item) -> list[Item]:
    """Its parent first. A circle ends it as too deep a line does."""
    line: list[Item] = []
    while isinstance(item.parent, Item) and len(line) < MAX_LEVELS:
        line.append(item := item.parent)
    return line


def _detached(item: Item, parent_name: str) -> tuple[Item, str]:
    item.parent = None
    return item, parent_name
