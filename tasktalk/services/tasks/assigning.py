"""Assignees and rotas. Both hold only members of the task's list."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial

from sqlmodel import col, or_, select

from tasktalk.errors import Invalid
from tasktalk.protocol import Json
from tasktalk.services import news
from tasktalk.services.reminders import announced
from tasktalk.services.tasks import search
from tasktalk.services.tasks.models import TaskFields
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.database import before_commit
from tasktalk.storage.tables import MemberRow, TaskRow

IS_ASSIGNED = or_(col(TaskRow.assignee).is_not(None), col(TaskRow.rota).is_not(None))


def member_ids(scope: Scope, list_id: int) -> set[str]:
    return set(scope.session.exec(select(MemberRow.user_id).where(MemberRow.list_id == list_id)))


def columns(scope: Scope, fields: TaskFields, list_id: int, row: TaskRow | None = None) -> Json:
    """For a new task or an edit. A new rota begins with its first, unless one of it is assigned."""
    given = fields.model_fields_set
    assignee = fields.assignee if "assignee" in given or row is None else row.assignee
    rota = fields.rota if "rota" in given or row is None else row.rota
    if not (assignee or rota):
        return {"assignee": None, "rota": None}
    members = member_ids(scope, list_id)
    if not {*filter(None, [fields.assignee, *(fields.rota or ())])} <= members:
        raise Invalid("error.assignee_not_on_list")
    if fields.rota and not fields.assignee and assignee not in fields.rota:
        assignee = fields.rota[0]
    return kept_to(members, assignee, rota)


def kept_to(members: Collection[str], assignee: str | None, rota: Sequence[str] | None) -> Json:
    """Without anyone else. The turn of someone who has gone passes to the next."""
    if assignee and assignee not in members:
        assignee = next((one for one in _after(assignee, rota or []) if one in members), None)
    return {
        "assignee": assignee,
        "rota": [one for one in dict.fromkeys(rota or ()) if one in members] or None,
    }


def next_turn(row: TaskRow) -> Json:
    return {"assignee": next_in(row.rota, row.assignee)} if row.rota else {}


def turn_before(row: TaskRow) -> Json:
    return {"assignee": next_in(row.rota[::-1], row.assignee)} if row.rota else {}


def next_in(rota: Sequence[str], assignee: str | None) -> str:
    return _after(assignee, rota)[0]


def _after(assignee: str | None, rota: Sequence[str]) -> list[str]:
    start = rota.index(assignee) + 1 if assignee in rota else 0
    return [*rota[start:], *rota[:start]]


def release(scope: Scope, list_id: int, *, undoable: bool) -> None:
    """For a list that someone has just left."""
    theirs = select(TaskRow).where(TaskRow.list_id == list_id, ~col(TaskRow.deleted), IS_ASSIGNED)
    mend(scope, scope.session.exec(theirs).all(), undoable=undoable)


def mend(scope: Scope, rows: Iterable[TaskRow], *, undoable: bool) -> None:
    """Takes off these tasks whoever is not on their lists."""
    assigned = [row for row in rows if row.assignee or row.rota]
    members = {key: member_ids(scope, key) for key in {row.list_id for row in assigned}}
    for row in assigned:
        kept = kept_to(members[row.list_id], row.assignee, row.rota)
        scope.journal.update(row, undoable=undoable, **kept)


def tell(scope: Scope, row: TaskRow) -> None:
    """Tells its assignee, once for all that the transaction has given them."""
    if row.assignee in (None, scope.user.id):
        return
    if "assigned" not in scope.session.info:
        before_commit(scope.session, partial(_tell_all, scope))
    scope.session.info.setdefault("assigned", {}).setdefault(row.assignee, []).append(row.id)


def _tell_all(scope: Scope) -> None:
    for user_id, ids in scope.session.info.pop("assigned").items():
        theirs = Scope(scope.session, user_id)
        rows = search.find_rows(theirs, search.Filter(ids=tuple(ids), assignee=user_id))
        if rows and theirs.user.signs_in:
            result = announced.result(theirs, "task.given_to_you", rows)
            giver = {"id": scope.user.id, "name": scope.user.called}
            news.tell(theirs, news.News(results=[result | {"giver": giver}]))
