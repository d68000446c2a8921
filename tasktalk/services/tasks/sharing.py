"""Shares a list with people of the household, and ends that."""

from collections.abc import Collection
from typing import Literal

from pydantic import BaseModel

from tasktalk import clock
from tasktalk.errors import Forbidden, Invalid, NotFound
from tasktalk.services.tasks import lists, members, search
from tasktalk.services.tasks.members import Standing
from tasktalk.services.tasks.models import MAX_LISTS, MAX_TASKS, Member
from tasktalk.services.transaction.journal import Entry
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow, UserRow

REJOIN_SECS = 60
"""Leaving can be undone only this long, since the owner may then take the list for private."""


class NoRoom(Invalid):
    def __init__(self, person: UserRow) -> None:
        super().__init__("error.no_room", name=person.called, lists=MAX_LISTS, tasks=MAX_TASKS)


class Person(Member):
    standing: Literal["owner"] | Standing


class Reversal(BaseModel):
    """What undo made of someone's place on a list."""

    list_name: str
    person: Member
    was: Standing
    standing: Standing


def people(scope: Scope, row: ListRow) -> list[Person]:
    """The list's members. Its owner also sees everyone whom it could be shared with."""
    on_it = [scope.user, *members.others_on(scope, row)]
    found = {user.id: _person(user, "member") for user in on_it}
    if row.owner_id == scope.user.id and not row.is_default:
        found |= {user.id: _person(user, "out") for user in members.housemates(scope)} | found
        found |= {user.id: _person(user, "offered") for user in members.offered(scope, row)}
    found[row.owner_id].standing = "owner"
    return sorted(found.values(), key=lambda one: (one.standing != "owner", one.name, one.id))


def share(scope: Scope, row: ListRow, user_id: str) -> Standing:
    """Someone who has a list of that name is offered it, and chooses what becomes of theirs."""
    if row.is_default:
        raise Invalid("error.list_cannot_be_shared", name=row.name)
    _check_owner(scope, row)
    if user_id == scope.user.id:
        raise Invalid("error.list_already_yours", name=row.name)
    if not _is_housemate(scope, user_id):
        raise NotFound("error.no_such_person")
    theirs = scope.of_member(user_id)
    if members.standing(scope, row, user_id) == "member":
        return "member"
    standing = _admission(theirs, row)
    members.set_standing(scope, row, user_id, standing)
    return standing


def unshare(scope: Scope, row: ListRow, user_id: str) -> None:
    """Removes a member or withdraws an offer; for oneself, it is leaving. The tasks stay."""
    if user_id != scope.user.id:
        _check_owner(scope, row)
    if user_id == row.owner_id:
        raise Invalid("error.owner_cannot_leave", name=row.name)
    if user_id not in {person.id for person in people(scope, row)}:
        raise NotFound("error.no_such_person")
    if user_id == scope.user.id:
        members.tell(scope, [row.owner_id], "they_left", row)
    elif members.standing(scope, row, user_id) == "member":
        members.tell(scope, [user_id], "they_unshared", row)
    members.set_standing(scope, row, user_id, "out")


def check_room(theirs: Scope, row: ListRow, *, more_lists: int = 1) -> None:
    """For someone who is about to join the list."""
    is_full = len(theirs.lists) + more_lists > MAX_LISTS
    held = search.count(theirs, search.Filter(done=None))
    if is_full or held + lists.size(theirs, row) > MAX_TASKS:
        raise NoRoom(theirs.user)


def reverse(
    scope: Scope, entry: Entry, changing_lists: Collection[int], *, undoable: bool
) -> Reversal | None:
    """Undoes a journal's entry about a member, unless things have moved on."""
    row = scope.lock_list(entry["id"])
    user = scope.lock_user(entry["after"]["user_id"])
    if row is None or user is None:
        return None
    standing = members.standing(scope, row, user.id)
    if standing != entry["after"]["standing"]:
        return None
    wanted: Standing = entry["before"]["standing"]
    is_own = user.id == scope.user.id
    if standing == "out" and not _is_housemate(scope, row.owner_id if is_own else user.id):
        return None
    if standing == "out" and is_own and entry["after"]["at"] < clock.now() - REJOIN_SECS:
        wanted = "out"
    if wanted == "member":
        try:
            wanted = _admission(scope.of_member(user.id), row, changing_lists)
        except NoRoom:
            return None
    was_on_it = row.id in scope.lists  # if not, its present name may not be theirs to see
    members.set_standing(scope, row, user.id, wanted, undoable=undoable)
    return Reversal(
        list_name=row.name if was_on_it or row.id in scope.lists else entry["after"]["name"],
        person=Member(id=user.id, name=user.called),
        was=standing,
        standing=wanted,
    )


def _admission(theirs: Scope, row: ListRow, changing_lists: Collection[int] = ()) -> Standing:
    namesake = lists.named_exactly(theirs, row.name)
    if namesake and namesake.id not in changing_lists and theirs.user.signs_in:
        return "offered"
    check_room(theirs, row)
    return "member"


def _is_housemate(scope: Scope, user_id: str) -> bool:
    return user_id in {user.id for user in members.housemates(scope)}


def _check_owner(scope: Scope, row: ListRow) -> None:
    if row.owner_id != scope.user.id:
        owner = lists.owner(scope, row).called
        raise Forbidden("error.only_list_owner_shares", owner=owner, name=row.name)


def _person(user: UserRow, standing: Standing) -> Person:
    return Person(id=user.id, name=user.called, standing=standing)
