"""Each user's feed. An event commits with the write that it tells of."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Literal

from sqlalchemy import bindparam, false, insert, update
from sqlmodel import Session, col, select

from tasktalk import clock
from tasktalk.protocol import Json
from tasktalk.storage.database import before_commit, notify_on_commit
from tasktalk.storage.tables import EventRow, FeedRow, MemberRow, TaskRow

Kind = Literal["changed", "reset", "account", "news"]
"""Tasks or lists changed; too many did to name them; something else of the user's did; `News`."""

MAX_NAMED_TASKS = 500

# Built once, as every write runs them.
_MEMBERS = select(MemberRow.user_id, MemberRow.list_id).where(
    col(MemberRow.list_id).in_(bindparam("lists"))
)
_APPEND = insert(EventRow)
_ADVANCE = (
    update(FeedRow)
    .where(col(FeedRow.user_id) == bindparam("user"))
    .values(latest=col(FeedRow.latest) + bindparam("by"))
    .returning(col(FeedRow.latest))
    .execution_options(synchronize_session=False)
)


def append(session: Session, user_ids: Iterable[str], kind: Kind, data: Json | None = None) -> None:
    for user_id in user_ids:
        _outbox(session).events[user_id].append((kind, data or {}))


def tasks_changed(session: Session, task_ids: Iterable[int], list_id: int) -> None:
    """Takes only enough of them to know whether there are too many to name."""
    _outbox(session).task_ids[list_id].update(islice(task_ids, MAX_NAMED_TASKS + 1))


def all_tasks_changed(session: Session, list_id: int) -> None:
    on_it = select(TaskRow.id).where(TaskRow.list_id == list_id, col(TaskRow.deleted) == false())
    tasks_changed(session, session.exec(on_it.limit(MAX_NAMED_TASKS + 1)), list_id)


def list_changed(session: Session, list_id: int) -> None:
    _outbox(session).list_ids.add(list_id)


def latest(session: Session, user_id: str) -> int:
    return session.exec(select(FeedRow.latest).where(FeedRow.user_id == user_id)).first() or 0


def read(session: Session, user_id: str, after: int, limit: int) -> list[EventRow]:
    query = select(EventRow).where(EventRow.user_id == user_id, EventRow.number > after)
    return list(session.exec(query.order_by(col(EventRow.number)).limit(limit)))


def topic(user_id: str) -> str:
    return f"feed/{user_id}"


class _Outbox:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.events: defaultdict[str, list[tuple[Kind, Json]]] = defaultdict(list)
        self.task_ids: defaultdict[int, set[int]] = defaultdict(set)
        """By list."""
        self.list_ids: set[int] = set()

    def publish(self) -> None:
        """Feeds are locked last and in one order, so that they never deadlock."""
        del self._session.info["outbox"]
        self._session.flush()
        connection = self._session.connection()
        self._tell_members()
        for user_id, events in sorted(self.events.items()):
            last = connection.scalar(_ADVANCE, {"user": user_id, "by": len(events)})
            if last is None:  # the account is gone
                continue
            alike = {"user_id": user_id, "created_at": clock.now()}
            numbered = enumerate(events, last - len(events) + 1)
            rows = [
                alike | {"number": n, "kind": kind, "data": data} for n, (kind, data) in numbered
            ]
            connection.execute(_APPEND, rows)
            notify_on_commit(self._session, topic(user_id))

    def _tell_members(self) -> None:
        if not (touched := self.list_ids | self.task_ids.keys()):
            return
        lists_of: defaultdict[str, set[int]] = defaultdict(set)
        for user_id, list_id in self._session.connection().execute(
            _MEMBERS, {"lists": list(touched)}
        ):
            lists_of[user_id].add(list_id)
        for user_id, list_ids in lists_of.items():
            task_ids = sorted({key for list_id in list_ids for key in self.task_ids[list_id]})
            change = {"task_ids": task_ids, "lists": bool(list_ids & self.list_ids)}
            change["list_ids"] = sorted(list_ids)
            is_large = len(task_ids) > MAX_NAMED_TASKS
            self.events[user_id].insert(0, ("reset", {}) if is_large else ("changed", change))


def _outbox(session: Session) -> _Outbox:
    outbox: _Outbox | None = session.info.get("outbox")
    if outbox is None:
        outbox = session.info["outbox"] = _Outbox(session)
        before_commit(session, outbox.publish)
    return outbox
