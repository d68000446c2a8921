"""Records what a transaction writes, so that it can be undone, and tells the feed and alarms."""

from collections.abc import Collection, Sequence
from typing import Any, NotRequired, TypedDict

from sqlmodel import Session, col, or_, select

from tasktalk import clock
from tasktalk.protocol import Json
from tasktalk.services.reminders import alarms
from tasktalk.services.text.title_index import TitleIndex
from tasktalk.services.transaction import batches, feed
from tasktalk.storage.rows import add_row
from tasktalk.storage.tables import ChangeRow, ListRow, MemberRow, OfferRow, TaskRow

Row = TaskRow | ListRow
MEMBERS = "members"
"""The table of an entry about someone's place on a list. Its id is the list's."""
BATCH = "batch"
"""The table of an entry about many new tasks at once. `batches` says what it holds."""
MEMORIES = "memories"
"""The table of an entry about what a plug-in expert keeps."""
HISTORY, ORDER, AISLES = "history", "order", "aisles"
"""Tables of entries that their own modules write and reverse, through `record`."""


class Entry(TypedDict):
    table: str
    id: int
    before: Json
    """The fields that changed, as they were. A new row was `deleted` before."""
    after: Json
    """Every field, to tell whether the row has changed since."""
    is_restoring: NotRequired[bool]
    """It brought a deleted row back, and did not make one."""


def mirrored(entry: Entry) -> Entry:
    """The entry that its reversal would make."""
    return Entry(
        table=entry["table"],
        id=entry["id"],
        before={field: entry["after"][field] for field in entry["before"]},
        after=entry["after"] | entry["before"],
        is_restoring=True,
    )


def snapshot(row: Row) -> Json:
    return row.model_dump(exclude={"id", "version"})


class Journal:
    def __init__(self, session: Session, user_id: str) -> None:
        self._session = session
        self._user_id = user_id
        self._touched: dict[tuple[str, int], tuple[Row, Json]] = {}
        self._inserted: set[tuple[str, int]] = set()
        self._standings: dict[tuple[int, str], Entry] = {}
        self._memories: dict[str, Entry] = {}
        self._recorded: list[Entry] = []
        """The latest first, which is the order to reverse them in."""
        self.wrote = False
        self.undone_ids: list[int] = []
        self.title_index: TitleIndex | None = None
        """Kept for `matching` until the next write."""

    def insert(self, *rows: Row) -> None:
        for row in rows:
            if isinstance(row, TaskRow):
                row.changed_by = self._user_id
        self._session.add_all(rows)
        self._session.flush()
        for row in rows:
            if isinstance(row, TaskRow):
                alarms.task_added(self._session, row)
            self._inserted.add((str(row.__tablename__), row.id))
            self._remember(row, {"deleted": True})
            self._publish(row, {})

    def insert_batch(self, homes: list[int], tasks: Sequence[batches.NewTask]) -> None:
        if tasks:
            kept = batches.add(self._session, self._user_id, homes, tasks)
            self.record(Entry(table=BATCH, id=0, before={"deleted": True}, after=kept))

    def record(self, entry: Entry) -> None:
        self._recorded.insert(0, entry)
        self.wrote = True

    def record_reversal(self, entry: Entry, *, undoable: bool) -> None:
        if undoable:
            self.record(mirrored(entry))
        self.wrote = True

    def reverse_batch(self, entry: Entry, list_ids: Collection[int]) -> batches.Reversed:
        """This can't itself be undone."""
        done = batches.reverse(self._session, entry["after"], list_ids)
        self.wrote |= bool(done.total)
        self.title_index = None
        return done

    def update(self, row: Row, /, *, undoable: bool = True, **fields: Any) -> bool:
        """Gives whether anything differed."""
        before = {name: getattr(row, name) for name in fields if getattr(row, name) != fields[name]}
        if not before:
            return False
        if isinstance(row, TaskRow) and "changed_by" not in fields:
            return self.update(row, undoable=undoable, changed_by=self._user_id, **fields)
        for name in before:
            setattr(row, name, fields[name])
        if isinstance(row, TaskRow):
            row.version += 1
            alarms.task_changed(self._session, row, before)
        self._publish(row, before)
        if undoable:
            self._remember(row, before)
        return True

    def standing_changed(
        self, row: ListRow, user_id: str, old: str, new: str, *, undoable: bool
    ) -> None:
        if "member" in (old, new):
            alarms.member_changed(self._session, row.id, user_id)
        self._publish(row, {})
        if undoable:
            earlier = self._standings.get((row.id, user_id))
            self._standings[row.id, user_id] = Entry(
                table=MEMBERS,
                id=row.id,
                before=earlier["before"] if earlier else {"standing": old},
                after={"standing": new, "user_id": user_id, "name": row.name, "at": clock.now()},
            )

    def memory_changed(self, expert: str, before: Json, after: Json) -> None:
        blank = Entry(table=MEMORIES, id=0, before={"kept": {}}, after={"name": expert, "kept": {}})
        entry = self._memories.setdefault(expert, blank)
        entry["before"]["kept"] = before | entry["before"]["kept"]
        entry["after"]["kept"] |= after
        self.wrote = True

    def take_entries(self) -> list[Entry]:
        """What is recorded and not yet sealed, which the journal then forgets."""
        touched, self._touched = self._touched, {}
        standings, self._standings = self._standings, {}
        memories, self._memories = self._memories, {}
        recorded, self._recorded = self._recorded, []
        return [*standings.values(), *memories.values(), *recorded] + [
            self._entry(table, row, before) for (table, _), (row, before) in touched.items()
        ]

    def _entry(self, table: str, row: Row, before: Json) -> Entry:
        entry = Entry(table=table, id=row.id, before=before, after=snapshot(row))
        if before.get("deleted") and (table, row.id) not in self._inserted:
            entry["is_restoring"] = True
        return entry

    def seal(self, request_id: str | None = None) -> int | None:
        """Stores all that was recorded as one change, and gives its id."""
        if not (entries := self.take_entries()):
            return None
        change = {"user_id": self._user_id, "entries": entries, "request_id": request_id}
        return add_row(self._session, ChangeRow, **change)

    def _remember(self, row: Row, before: Json) -> None:
        key = (str(row.__tablename__), row.id)
        _, earliest = self._touched.get(key, (row, {}))
        self._touched[key] = (row, before | earliest)

    def _awaiting_offers(self, row: ListRow) -> set[str]:
        on_it = select(MemberRow.user_id).where(MemberRow.list_id == row.id)
        concerned = or_(col(OfferRow.list_id) == row.id, col(OfferRow.user_id).in_(on_it))
        return set(self._session.exec(select(OfferRow.user_id).where(concerned)))

    def _publish(self, row: Row, before: Json) -> None:
        self.wrote = True
        self.title_index = None
        if isinstance(row, ListRow):
            feed.list_changed(self._session, row.id)
            if before.keys() & {"deleted", "kind"}:
                feed.all_tasks_changed(self._session, row.id)
            if before:  # an offer of it, or one that it is the namesake of, now reads differently
                feed.append(self._session, self._awaiting_offers(row), "account")
            return
        for list_id in {row.list_id, before.get("list_id", row.list_id)}:
            feed.tasks_changed(self._session, [row.id], list_id)
