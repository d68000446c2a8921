"""Gives each item of a shopping list its aisle: a member's choice, the lexicon's, or a guess."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import cast

from sqlalchemy import bindparam
from sqlmodel import col, select

from tasktalk.services.jobs import queue
from tasktalk.services.shopping import amounts, products
from tasktalk.services.tasks.models import Aisle
from tasktalk.services.text.stems import title_hash
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.journal import AISLES, Entry
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import AisleRow, TaskRow

GUESSING = "aisle_guess"
GUESSING_LIFE_SECS = 3600
MAX_GUESSES = 200
"""For one write."""

_KNOWN = select(AisleRow.list_id, AisleRow.item, AisleRow.chosen, AisleRow.guessed).where(
    col(AisleRow.list_id).in_(bindparam("lists")), col(AisleRow.item).in_(bindparam("items"))
)


def item_of(title: str) -> str:
    return title_hash(amounts.key_of(title))


def is_shopping(scope: Scope, list_id: int) -> bool:
    return scope.lists[list_id].kind == "shopping"


def of(scope: Scope, rows: Sequence[TaskRow]) -> dict[int, Aisle]:
    """By task id, for those on shopping lists. A choice holds on the user's other lists too."""
    items = {row.id: item_of(row.title) for row in rows if is_shopping(scope, row.list_id)}
    if not items:
        return {}
    known = scope.run(_KNOWN, items=list(set(items.values()))).all()
    here = {(one.list_id, one.item): one.chosen for one in known}
    chosen = {one.item: one.chosen for one in known if one.chosen}
    guessed = {one.item: one.guessed for one in known if one.guessed}

    def aisle(row: TaskRow, item: str) -> Aisle:
        by_choice = here.get((row.list_id, item)) or chosen.get(item)
        found = by_choice or products.aisle_of(amounts.thing_in(row.title)) or guessed.get(item)
        return cast(Aisle, found or "other")

    return {row.id: aisle(row, items[row.id]) for row in rows if row.id in items}


def choices(scope: Scope) -> dict[int, dict[str, Aisle]]:
    """By list and item."""
    found: dict[int, dict[str, Aisle]] = {}
    for one in scope.session.exec(select(AisleRow).where(col(AisleRow.list_id).in_(scope.lists))):
        if one.chosen:
            found.setdefault(one.list_id, {})[one.item] = cast(Aisle, one.chosen)
    return found


def choose(scope: Scope, list_id: int, title: str, aisle: Aisle | None) -> bool:
    """None forgets the choice. Gives whether anything differed."""
    known = _known(scope, list_id, item_of(title))
    if known.chosen == aisle:
        return False
    after = {"chosen": aisle, "item": known.item, "title": title}
    scope.journal.record(
        Entry(table=AISLES, id=list_id, before={"chosen": known.chosen}, after=after)
    )
    known.chosen = aisle
    feed.all_tasks_changed(scope.session, list_id)
    return True


def reverse(scope: Scope, entry: Entry, *, undoable: bool) -> bool:
    if entry["id"] not in scope.lists:
        return False
    known = _known(scope, entry["id"], entry["after"]["item"])
    if known.chosen != entry["after"]["chosen"]:
        return False
    known.chosen = entry["before"]["chosen"]
    scope.journal.record_reversal(entry, undoable=undoable)
    feed.all_tasks_changed(scope.session, entry["id"])
    return True


def guess_later(scope: Scope, list_id: int, titles: Iterable[str]) -> None:
    """Has a job guess at those that the lexicon lacks, since no model may run in a transaction."""
    if not is_shopping(scope, list_id):
        return
    things = dict.fromkeys(amounts.thing_in(title) for title in islice(titles, MAX_GUESSES))
    # The encoder knows only English.
    if unknown := [one for one in things if one.isascii() and not products.aisle_of(one)]:
        payload = {"list_id": list_id, "things": unknown}
        queue.add(scope.session, scope.user.id, GUESSING, payload, life_secs=GUESSING_LIFE_SECS)


def keep_guesses(scope: Scope, list_id: int, guesses: dict[str, str]) -> None:
    if guesses and list_id in scope.lists:
        for thing, aisle in guesses.items():
            _known(scope, list_id, item_of(thing)).guessed = aisle
        feed.all_tasks_changed(scope.session, list_id)


def _known(scope: Scope, list_id: int, item: str) -> AisleRow:
    known = scope.session.get(AisleRow, (list_id, item)) or AisleRow(list_id=list_id, item=item)
    scope.session.add(known)
    return known
