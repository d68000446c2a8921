"""Deletes an account. Its rows go with it by their foreign keys; this sees to what is shared."""

import time

from sqlalchemy import delete
from sqlmodel import col

from tasktalk.services import feed, members
from tasktalk.services.accounts import household, traces, users
from tasktalk.services.scope import Scope
from tasktalk.storage.database import ring_on_commit
from tasktalk.storage.tables import TombstoneRow, UserRow


def delete_account(scope: Scope) -> None:
    """The scope is of no use afterwards."""
    session, user_id = scope.session, scope.user.id
    others = sorted(user.id for user in members.housemates(scope))
    for other in others:
        scope.lock_user(other)
    _pass_on_shared_lists(scope)
    session.merge(TombstoneRow(id_hash=users.id_hash(user_id), deleted_at=time.time()))
    session.flush()
    session.exec(delete(UserRow).where(col(UserRow.id) == user_id))
    traces.erase(session, user_id, others)
    feed.append(session, others, "reset")
    ring_on_commit(session, feed.topic(user_id))  # so that their open pages are refused at once


def remove_member(scope: Scope, member_id: str) -> None:
    household.require_owner(scope.user, "remove a member")
    member = household.member(scope, member_id)
    delete_account(Scope(scope.session, member.id, writing=True))


def _pass_on_shared_lists(scope: Scope) -> None:
    """Each goes to whichever of its members has been in the household longest."""
    for row in scope.lists.values():
        if row.owner_id == scope.user.id and (heirs := members.others_on(scope, row)):
            row.owner_id = heirs[0].id
