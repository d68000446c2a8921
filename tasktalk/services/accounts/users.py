"""Makes users, and describes them to themselves."""

import re

from sqlalchemy.exc import IntegrityError
from sqlmodel import Session

from tasktalk import clock
from tasktalk.errors import Invalid
from tasktalk.services.accounts.models import Profile
from tasktalk.services.accounts.tokens import hash_of
from tasktalk.services.text.list_names import TO_DO
from tasktalk.services.transaction.scope import Scope
from tasktalk.settings import OWNER
from tasktalk.storage.tables import FeedRow, ListRow, MemberRow, TombstoneRow, UserRow

USER_ID = re.compile(r"[^\x00-\x1f/\ud800-\udfff]{1,128}")


def check_id(user_id: str) -> None:
    if not USER_ID.fullmatch(user_id):
        raise Invalid("error.bad_user_id")


def id_hash(user_id: str) -> str:
    return hash_of(f"user/{user_id}")


def deleted_at(session: Session, user_id: str) -> float | None:
    """When an account with this id was last deleted."""
    tombstone = session.get(TombstoneRow, id_hash(user_id))
    return tombstone.deleted_at if tombstone else None


def next_revocation(user: UserRow) -> float:
    """The time now, but always later than their last revocation."""
    return max(clock.now(), (user.tokens_revoked_at or 0) + 0.001)


def ensure(session: Session, user_id: str, *, is_local: bool = True) -> UserRow:
    if user := session.get(UserRow, user_id):
        return user
    user = UserRow(id=user_id, is_local=is_local, in_household=user_id == OWNER)
    user.tokens_revoked_at = deleted_at(session, user_id)
    try:
        with session.begin_nested():
            session.add(user)
    except IntegrityError:  # another request got there first
        return session.get_one(UserRow, user_id)
    session.add(FeedRow(user_id=user_id))
    session.add(to_do := ListRow(owner_id=user_id, name=TO_DO, is_default=True))
    session.flush()
    session.add(MemberRow(user_id=user_id, list_id=to_do.id))
    return user


def profile(scope: Scope) -> Profile:
    user = scope.user
    return Profile(
        id=user.id,
        name=user.called,
        is_owner=user.id == OWNER,
        in_household=user.in_household,
        timezone=scope.zone.key,
        confirm_deletes=user.confirm_deletes,
        hears_of_additions=user.hears_of_additions,
        digest_at=user.digest_at,
    )
