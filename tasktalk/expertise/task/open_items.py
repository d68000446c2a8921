"""Finds the open item that a new title is another amount of."""

from functools import cached_property

from sqlalchemy import false
from sqlmodel import col, select

from tasktalk.services.shopping import aisles, amounts, products
from tasktalk.services.tasks import search
from tasktalk.services.transaction.scope import SEES_TASK, Scope
from tasktalk.storage.tables import ListRow, TaskRow

CANDIDATES = 1_000
"""The newest open tasks, so that the cost is the same in a very large account."""
_NEWEST = (
    select(TaskRow.id, TaskRow.list_id, TaskRow.stems)
    .where(SEES_TASK, col(TaskRow.done) == false())
    .order_by(col(TaskRow.id).desc())
    .limit(CANDIDATES)
)


class OpenItems:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    @cached_property
    def _newest(self) -> list[tuple[int, int, str]]:
        return [(row.id, row.list_id, row.stems) for row in self._scope.run(_NEWEST)]

    def same_thing(self, title: str, home: ListRow | None) -> TaskRow | None:
        """Where one of the two has an amount.

        Outside a shopping list, a number may be part of a name, such as a street's. So there it
        takes a unit, the word "more" or a known product.
        """
        amount = amounts.in_title(title)
        is_stock = amount and (amount.unit or amount.is_more or products.is_named(amount.thing))
        is_stock = is_stock or (home is None and products.is_named(title))
        if not (is_stock or (home and home.kind == "shopping")):
            return None
        key = amounts.key_of(title)
        ids = (
            task_id
            for task_id, list_id, stems in self._newest
            if f" {key} " in stems and (home is None or list_id == home.id)
        )
        rows = search.by_ids(self._scope, ids)
        alike = [row for row in rows if amounts.key_of(row.title) == key]
        if not alike and amount and amount.is_more and len(rows) == 1:
            return rows[0]  # "2 more" says that it is there, under a fuller name
        return next((row for row in alike if amount or amounts.in_title(row.title)), None)


def are_counted(scope: Scope, rows: list[TaskRow]) -> bool:
    """Whether a bare number said about these tasks is an amount."""
    return all(
        aisles.is_shopping(scope, row.list_id) or amounts.in_title(row.title) for row in rows
    )
