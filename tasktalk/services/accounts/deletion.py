"""Deletes an account. Its rows go with it by their foreign keys; this sees to what is shared."""

from sqlalchemy import delete
from sqlmodel import col, select

from tasktalk.services.accounts import household, traces, users
from tasktalk.services.reminders import alarms
from tasktalk.services.tasks import assigning, members
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.database import notify_on_commit
from tasktalk.storage.tables import TaskRow, TombstoneRow, UserRow


def delete_account(scope: Scope) -> None:
    """Deletes the account and its data. The scope must not be used afterwards."""
    session, user_id = scope.session, scope.user.id
    others = sorted(user.id for user in members.housemates(scope))
    for other in others:
        scope.lock_user(other)
    _pass_on_shared_lists(scope)
    deleted_at = users.next_revocation(scope.user)
    session.merge(TombstoneRow(id_hash=users.id_hash(user_id), deleted_at=deleted_at))
    session.flush()
    session.exec(delete(UserRow).where(col(UserRow.id) == user_id))
    traces.erase(session, user_id, others)
    feed.append(session, others, "reset")
    notify_on_commit(session, feed.topic(user_id))  # so that their open pages are refused at once


def remove_member(scope: Scope, member_id: str) -> None:
    household.require_owner(scope.user, "removes")
    member = household.member(scope, member_id)
    delete_account(Scope(scope.session, member.id, writing=True))


def _pass_on_shared_lists(scope: Scope) -> None:
    """Each goes, with the user's reminders on it, to its longest-standing member who signs in."""
    shared = set()
    for list_id in {list_id for _, list_id in members.others_with(scope, scope.lists)}:
        row = scope.lists[list_id]
        if heirs := [user for user in members.others_on(scope, row) if user.signs_in]:
            shared.add(row.id)
            row.owner_id = heirs[0].id if row.owner_id == scope.user.id else row.owner_id
    assigned = select(TaskRow).where(col(TaskRow.list_id).in_(shared), assigning.IS_ASSIGNED)
    staying = {key: assigning.member_ids(scope, key) - {scope.user.id} for key in shared}
    for task in scope.session.exec(assigned).all():
        # Not through the journal, or it would stand in the way of the others' undo.
        task.sqlmodel_update(assigning.kept_to(staying[task.list_id], task.assignee, task.rota))
    theirs = select(TaskRow).where(col(TaskRow.list_id).in_(shared), alarms.MAY_RING)
    rows = {row.id: row for row in scope.session.exec(theirs)}
    alarms.readdress(scope.session, rows, but=scope.user.id)
