"""Lists that wait for someone who already has one of the same name to say what they want."""

from typing import Literal

from pydantic import BaseModel
from sqlalchemy import false
from sqlmodel import col, select

from tasktalk.errors import Conflict, NotFound
from tasktalk.services.tasks import lists, members, search, sharing
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import Member, TaskList
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow, OfferRow

Answer = Literal["merge", "keep_both", "decline"]


class Offer(BaseModel):
    list: TaskList
    owner: Member
    namesake: TaskList | None
    """The user's list of that name, if they still have one."""
    can_merge: bool


def pending(scope: Scope) -> list[Offer]:
    return [_view(scope, row) for row in _offered(scope)]


def answer(scope: Scope, list_id: int, choice: Answer) -> TaskList:
    row = scope.lock_list(list_id) if list_id in {one.id for one in _offered(scope)} else None
    if row is None:
        raise NotFound("error.no_such_offer")
    if choice == "decline":
        members.set_standing(scope, row, scope.user.id, "out")
        return lists.view(row)
    namesake = lists.named_exactly(scope, row.name)
    sharing.check_room(scope, row, more_lists=0 if namesake and choice == "merge" else 1)
    if namesake and choice == "merge":
        _merge(scope, namesake, row)
        members.tell(scope, (user.id for user in members.others_on(scope, row)), "they_merged", row)
    elif namesake:
        whose = lists.owner(scope, namesake).called
        lists.rename(scope, namesake, lists.free_name(scope, namesake, whose))
    members.set_standing(scope, row, scope.user.id, "member")
    return lists.view(row)


def _offered(scope: Scope) -> list[ListRow]:
    query = select(ListRow).join(OfferRow).where(OfferRow.user_id == scope.user.id)
    found = scope.session.exec(
        query.where(col(ListRow.deleted) == false()).order_by(col(ListRow.id))
    )
    housemates = {user.id for user in members.housemates(scope)}
    return [row for row in found if row.owner_id in housemates]


def _view(scope: Scope, row: ListRow) -> Offer:
    owner, namesake = lists.owner(scope, row), lists.named_exactly(scope, row.name)
    return Offer(
        list=lists.view(row),
        owner=Member(id=owner.id, name=owner.called),
        namesake=lists.view(namesake) if namesake else None,
        can_merge=namesake is not None and not members.others_on(scope, namesake),
    )


def _merge(scope: Scope, own: ListRow, shared: ListRow) -> None:
    """Every task moves, finished ones and doubles too, so that no note or date is lost."""
    if members.others_on(scope, own):
        raise Conflict("error.shared_list_cannot_merge", name=own.name)
    moving = search.find_rows(scope, search.Filter(list_id=own.id, done=None))
    task_writes.check_others_room(scope, [shared.id] * len(moving))
    for task in moving:
        scope.journal.update(task, list_id=shared.id)
    scope.journal.update(own, merged_into=shared.id)
    lists.delete(scope, own)
