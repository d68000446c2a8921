"""Finds, makes, renames and deletes lists."""

from collections import defaultdict
from itertools import count
from typing import cast

from sqlalchemy import false, func
from sqlmodel import col, select

from tasktalk.errors import Conflict, Forbidden, Invalid, NotFound
from tasktalk.services.shopping import aisles
from tasktalk.services.tasks import members, search
from tasktalk.services.tasks.models import (
    MAX_LIST_NAME_CHARS,
    MAX_LISTS,
    ListDetails,
    ListKind,
    Member,
    TaskList,
)
from tasktalk.services.text import list_names
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow, MemberRow, TaskRow, UserRow

MAX_NOTE_CHARS = 40


class TooManyLists(Invalid):
    def __init__(self) -> None:
        super().__init__("error.too_many_lists", limit=MAX_LISTS)


def view(row: ListRow) -> TaskList:
    return TaskList(id=row.id, name=row.name, kind=cast(ListKind, row.kind))


def details(scope: Scope) -> list[ListDetails]:
    people: defaultdict[int, list[Member]] = defaultdict(list)
    query = select(MemberRow.list_id, UserRow).join(UserRow).order_by(col(UserRow.created_at))
    for list_id, user in scope.session.exec(query.where(col(MemberRow.list_id).in_(scope.lists))):
        people[list_id].append(Member(id=user.id, name=user.called))
    return [
        ListDetails(
            **view(row).model_dump(),
            is_default=row.is_default,
            owner=row.owner_id,
            members=people[row.id],
        )
        for row in scope.lists.values()
    ]


def get(scope: Scope, list_id: int) -> ListRow:
    if list_id not in scope.lists:
        raise NotFound("error.no_such_list")
    return scope.lists[list_id]


def get_or_successor(scope: Scope, list_id: int) -> ListRow:
    """Follows merges, since a client that was offline may still name a list that has gone."""
    theirs = select(ListRow.merged_into).join(MemberRow).where(MemberRow.user_id == scope.user.id)
    while list_id not in scope.lists and 0 < list_id < 2**63:
        list_id = scope.session.exec(theirs.where(ListRow.id == list_id)).first() or 0
    return get(scope, list_id)


def owner(scope: Scope, row: ListRow) -> UserRow:
    return scope.session.get_one(UserRow, row.owner_id)


def size(scope: Scope, row: ListRow) -> int:
    """Counts its tasks, even if the user has yet to join it."""
    held = (TaskRow.list_id == row.id, col(TaskRow.deleted) == false())
    return scope.session.exec(select(func.count()).select_from(TaskRow).where(*held)).one()


def member_using(scope: Scope, row: ListRow, name: str) -> UserRow | None:
    """Another member of the list who has a different one of this name."""
    for user in members.others_on(scope, row):
        twin = named_exactly(scope.of_member(user.id), name)
        if twin and twin is not row and user.signs_in:
            return user
    return None


def named_exactly(scope: Scope, name: str) -> ListRow | None:
    """The list with this name or its alias. Outside conversation, nothing looser may match."""
    wanted = {list_names.key(name), list_names.key(list_names.alias(name) or name)}
    same = [row for row in scope.lists.values() if list_names.key(row.name) in wanted]
    return min(same, key=lambda row: row.name != name, default=None)


def named_as_spoken(scope: Scope, name: str) -> ListRow | None:
    """Also takes "my gift list" for Gifts."""
    if found := named_exactly(scope, name) or named_exactly(scope, list_names.bare(name)):
        return found
    wanted = {list_names.spoken_key(one) for one in (name, list_names.translation(name) or name)}
    alike = (row for row in scope.lists.values() if list_names.spoken_key(row.name) in wanted)
    return next(alike, None)


def is_a_guess(row: ListRow, name: str) -> bool:
    """Whether the words fit the list only loosely, so that another list may be meant."""
    if list_names.key(row.name) in (list_names.key(name), list_names.key(list_names.bare(name))):
        return False
    family = list_names.family(name)
    return family is None or family != list_names.family(row.name)


def named(scope: Scope, name: str) -> ListRow | None:
    """Also takes "grocery" for Shopping, and forgives a typo."""
    if found := named_as_spoken(scope, name):
        return found
    rows = scope.lists.values()
    if family := list_names.family(name):
        return next((row for row in rows if list_names.family(row.name) == family), None)
    if found := next((row for row in rows if list_names.is_misspelt(name, row.name)), None):
        return found
    respelt = list_names.respelt(name)
    return named(scope, respelt) if respelt != name else None


def named_loosely(scope: Scope, name: str) -> ListRow | None:
    """Also takes part of a name, where only one list has it."""
    if found := named(scope, name):
        return found
    fuller = [row for row in scope.lists.values() if list_names.is_part_of(name, row.name)]
    if len(fuller) == 1:
        return fuller[0]
    family = list_names.loose_family(name)
    return named(scope, family) if family else None


def create(scope: Scope, name: str, kind: str | None = None) -> ListRow:
    _check_unused(scope, name)
    if len(scope.lists) >= MAX_LISTS:
        raise TooManyLists
    usual_kind = "shopping" if list_names.family(name) == list_names.SHOPPING else "tasks"
    row = ListRow(owner_id=scope.user.id, name=name, kind=kind or usual_kind)
    scope.journal.insert(row)
    scope.session.add(MemberRow(user_id=scope.user.id, list_id=row.id))
    scope.lists[row.id] = row
    return row


def rename(scope: Scope, row: ListRow, name: str) -> None:
    if row.is_default:
        raise Invalid("error.list_cannot_be_renamed", name=row.name)
    _check_unused(scope, name, but=row)
    if user := member_using(scope, row, name):
        raise Conflict("error.list_name_taken_by_member", person=user.called, name=name)
    scope.journal.update(row, name=name)


def set_kind(scope: Scope, row: ListRow, kind: ListKind) -> None:
    if scope.journal.update(row, kind=kind):
        newest = search.newest(scope, search.Filter(list_id=row.id), aisles.MAX_GUESSES)
        aisles.guess_later(scope, row.id, (task.title for task in newest))


def delete(scope: Scope, row: ListRow) -> None:
    if row.is_default:
        raise Invalid("error.list_cannot_be_deleted", name=row.name)
    if row.owner_id != scope.user.id:
        raise Forbidden(
            "error.only_list_owner_deletes", person=owner(scope, row).called, name=row.name
        )
    members.tell(scope, (user.id for user in members.others_on(scope, row)), "they_deleted", row)
    scope.journal.update(row, deleted=True)
    del scope.lists[row.id]


def free_name(scope: Scope, row: ListRow, note: str) -> str:
    """A name that none of its members has in use: its own with a note, as in "Shopping (Sam)"."""
    note = note[:MAX_NOTE_CHARS]
    suffixes = (f" ({note} {number})" if number > 1 else f" ({note})" for number in count(1))
    names = (row.name[: MAX_LIST_NAME_CHARS - len(suffix)] + suffix for suffix in suffixes)
    return next(name for name in names if not is_taken(scope, row, name))


def is_taken(scope: Scope, row: ListRow, name: str) -> bool:
    """Whether any member of this list has another of that name."""
    return named_exactly(scope, name) not in (None, row) or bool(member_using(scope, row, name))


def _check_unused(scope: Scope, name: str, but: ListRow | None = None) -> None:
    if (twin := named_exactly(scope, name)) and twin is not but:
        raise Conflict("error.list_name_taken", name=twin.name)
