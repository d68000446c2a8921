"""The people who can see each other and share lists. No two have the same name."""

import secrets
import unicodedata
from itertools import count

from sqlmodel import Session, col, select

from tasktalk.errors import Conflict, Forbidden, Invalid, NotFound
from tasktalk.services.accounts import users
from tasktalk.services.transaction import feed, locks
from tasktalk.services.transaction.scope import Scope
from tasktalk.settings import OWNER
from tasktalk.storage.tables import UserRow

MAX_WITHOUT_SIGN_IN = 50

_EVERYONE = select(UserRow).where(col(UserRow.in_household)).order_by(col(UserRow.created_at))


def members(scope: Scope) -> list[UserRow]:
    """In the order that they came, with the user. None for a user outside the household."""
    return _everyone(scope.session) if scope.user.in_household else []


def member(scope: Scope, user_id: str) -> UserRow:
    found = next((one for one in members(scope) if one.id == user_id), None)
    if found is None:
        raise NotFound("error.no_such_member")
    return found


def check_not_a_name(session: Session, user_id: str) -> None:
    """A name is never taken for its member's id, as members choose their own names."""
    if session.get(UserRow, user_id) or user_id == OWNER:
        return
    for one in _everyone(session):
        if _key(one.called) == _key(user_id):
            raise Invalid("error.member_name_not_id", person=one.called, id=one.id)


def require_owner(user: UserRow, deed: str) -> None:
    if user.id != OWNER:
        raise Forbidden(f"error.only_the_owner_{deed}")


def admit(session: Session, user_id: str, name: str | None = None) -> None:
    """With no `name`, they keep theirs, numbered if a member has it."""
    user = session.get_one(UserRow, user_id)
    taken = _lock_names(session, user)
    if name:
        user.name = _if_free(name, taken)
    elif _key(user.called) in taken:
        numbered = (f"{user.called} {number}" for number in count(2))
        user.name = next(one for one in numbered if _key(one) not in taken)
    _tell_everyone(session)
    user.in_household = True
    if not user.is_local:  # they may have a page open already
        feed.append(session, [user_id], "account")


def add_without_sign_in(scope: Scope, name: str) -> UserRow:
    """Someone, such as a child, whom tasks can be assigned to."""
    require_owner(scope.user, "adds")
    if sum(not one.signs_in for one in _everyone(scope.session)) >= MAX_WITHOUT_SIGN_IN:
        raise Invalid("error.too_many_without_sign_in", limit=MAX_WITHOUT_SIGN_IN)
    user = users.ensure(scope.session, f"member-{secrets.token_hex(6)}")
    user.signs_in = False
    admit(scope.session, user.id, name)
    return user


def rename(scope: Scope, name: str) -> None:
    session, user = scope.session, scope.user
    if not user.in_household:
        user.name = name
        return
    user.name = _if_free(name, _lock_names(session, user))
    _tell_everyone(session)
    for list_id in scope.lists:  # they name their members
        feed.list_changed(session, list_id)


def _everyone(session: Session) -> list[UserRow]:
    return list(session.exec(_EVERYONE))


def _tell_everyone(session: Session) -> None:
    feed.append(session, [one.id for one in _everyone(session)], "account")


def _lock_names(session: Session, user: UserRow) -> set[str]:
    """The other members' names. The owner's row is the lock that keeps them as they are."""
    users.ensure(session, OWNER)
    locks.user(session, OWNER)
    return {_key(one.called) for one in _everyone(session) if one.id != user.id}


def _if_free(name: str, taken: set[str]) -> str:
    if _key(name) in taken:
        raise Conflict("error.member_name_taken", name=name)
    return name


def _key(name: str) -> str:
    plain = unicodedata.normalize("NFKC", name).casefold()
    return "".join(one for one in plain if unicodedata.category(one) not in ("Cf", "Zs"))
