"""Follows indents, to tell which task another stands under."""

from tasktalk.transfer.formats.collector import brief


class Outline:
    def __init__(self) -> None:
        self._above: list[tuple[int, str]] = []

    def enter(self, depth: int, title: str) -> str | None:
        """Takes the next task, and gives its parent's title."""
        while self._above and self._above[-1][0] >= depth:
            self._above.pop()
        parent = self._above[-1][1] if self._above else None
        self._above.append((depth, title))
        return brief(parent)
