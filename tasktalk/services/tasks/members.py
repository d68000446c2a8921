"""Who is on a list, who has been offered it, and who else there is in the household."""

from collections.abc import Iterable
from typing import Literal

from sqlalchemy import bindparam
from sqlmodel import col, select

from tasktalk.services import news
from tasktalk.services.accounts import household
from tasktalk.services.tasks import assigning
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow, MemberRow, OfferRow, UserRow

Standing = Literal["member", "offered", "out"]

_OLDEST_FIRST = (col(UserRow.created_at), col(UserRow.id))
_OTHERS = select(MemberRow.user_id, MemberRow.list_id).where(
    col(MemberRow.user_id) != bindparam("user"), col(MemberRow.list_id).in_(bindparam("on"))
)


def housemates(scope: Scope) -> list[UserRow]:
    return [user for user in household.members(scope) if user.id != scope.user.id]


def others_on(scope: Scope, row: ListRow) -> list[UserRow]:
    query = select(UserRow).join(MemberRow).where(MemberRow.list_id == row.id)
    query = query.where(UserRow.id != scope.user.id)
    return list(scope.session.exec(query.order_by(*_OLDEST_FIRST)))


def offered(scope: Scope, row: ListRow) -> list[UserRow]:
    query = select(UserRow).join(OfferRow).where(OfferRow.list_id == row.id)
    return list(scope.session.exec(query.order_by(*_OLDEST_FIRST)))


def audience(scope: Scope, row: ListRow) -> list[UserRow]:
    """Everyone else who can see the list, or will if they accept its offer."""
    return [*others_on(scope, row), *offered(scope, row)]


def others_with(scope: Scope, list_ids: Iterable[int]) -> list[tuple[str, int]]:
    """Each other member of these lists, with the list."""
    return list(scope.session.exec(_OTHERS, params={"user": scope.user.id, "on": list(list_ids)}))


def standing(scope: Scope, row: ListRow, user_id: str) -> Standing:
    if scope.session.get(MemberRow, (user_id, row.id)):
        return "member"
    return "offered" if scope.session.get(OfferRow, (user_id, row.id)) else "out"


def set_standing(
    scope: Scope, row: ListRow, user_id: str, new: Standing, *, undoable: bool = True
) -> None:
    """Puts the user on or off the list. The caller has checked that this is allowed."""
    session = scope.session
    scope.lock_user(user_id)  # or a write that they have begun would still take the list for theirs
    old = standing(scope, row, user_id)
    if old == new:
        return
    tables: dict[Standing, type[MemberRow | OfferRow]] = {"member": MemberRow, "offered": OfferRow}
    if old in tables:
        session.delete(session.get_one(tables[old], (user_id, row.id)))
    if new in tables:
        session.add(tables[new](user_id=user_id, list_id=row.id))
    session.flush()
    if "member" in (old, new):
        feed.append(session, [user_id], "reset")
    if "offered" in (old, new):
        feed.append(session, [user_id, row.owner_id], "account")
    scope.journal.standing_changed(row, user_id, old, new, undoable=undoable)
    scope.lists_changed()
    if old == "member":
        assigning.release(scope, row.id, undoable=undoable)


def tell(scope: Scope, user_ids: Iterable[str], outcome: str, row: ListRow) -> None:
    """Tells others what the user has done to a list of theirs."""
    doer = {"id": scope.user.id, "name": scope.user.called}
    result = {"outcome": f"sharing.{outcome}", "list_name": row.name, "giver": doer}
    for theirs in (Scope(scope.session, user_id) for user_id in user_ids):
        if theirs.user.signs_in:
            news.tell(theirs, news.News(results=[result]))
