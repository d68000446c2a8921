"""A Trello board's JSON. The board is a list, its cards are tasks, and checklists are steps."""

from collections import defaultdict
from typing import Any

from tasktalk.transfer.formats.collector import Collector, Extra, as_number, brief
from tasktalk.transfer.formats.columns import DONE, word_of
from tasktalk.transfer.formats.json_records import Record
from tasktalk.transfer.records import Item


def is_trello(value: dict[str, Any]) -> bool:
    return "cards" in value and "lists" in value


def read(values: list[Any], found: Collector) -> None:
    for value in values:
        _Board(Record(value, "the board", found), found).read()


class _Board:
    def __init__(self, board: Record, found: Collector) -> None:
        self._board, self._found = board, found
        self._name = found.add_list(board.text("name"))
        self._columns = {
            column.text("id"): (place, column.text("name"), column.flag("closed"))
            for place, column in enumerate(_by_position(board.records("lists", "list")))
        }
        self._steps: defaultdict[str, list[Record]] = defaultdict(list)
        for checklist in _by_position(board.records("checklists", "checklist")):
            steps = _by_position(checklist.records("checkItems", "item"))
            self._steps[checklist.text("idCard")] += steps
        self._comments: defaultdict[str, list[Extra]] = defaultdict(list)
        for action in reversed(board.records("actions", "action")):
            if action.text("type") == "commentCard":
                data = Record(action.mapping("data"), action.place, found)
                card = Record(data.mapping("card"), action.place, found)
                self._comments[card.text("id")].append(("Comment", data.text("text")))

    def read(self) -> None:
        cards = _by_position(self._board.records("cards", "card"))
        placed = [(self._columns.get(card.text("idList"), (0, "", False)), card) for card in cards]
        for (_, column, is_archived), card in sorted(placed, key=lambda pair: pair[0][0]):
            if card.flag("closed") or is_archived:
                self._found.remark("Left out for being archived", card.text("name"))
            else:
                self._read_card(card, column)

    def _read_card(self, card: Record, column: str) -> None:
        zone, key = self._found.now.tzinfo, card.text("id")
        item = Item(card.text("name"), self._name, notes=card.text("desc"), source_id=key or None)
        item.done = card.flag("dueComplete") or (len(column) > 3 and word_of(column) in DONE)
        item.due = card.date("due", zone)
        item.lead_minutes = max(card.number("dueReminder"), 0) or None if item.due else None
        labels = card.records("labels", "label")
        item.labels = [label.text("name") or label.text("color") for label in labels]
        links = [("Link", one.text("url")) for one in card.records("attachments", "attachment")]
        extras = [("Column", brief(column)), *self._comments.pop(key, []), *links]
        self._found.add(item, [*extras, *card.unread])
        for one in self._steps.pop(key, []):
            step = Item(one.text("name"), self._name, one.text("state") == "complete", parent=item)
            step.due, step.source_id = one.date("due", zone), one.text("id") or None
            self._found.add(step, one.unread)


def _by_position(records: list[Record]) -> list[Record]:
    return sorted(records, key=lambda record: as_number(record.text("pos")) or 0)
