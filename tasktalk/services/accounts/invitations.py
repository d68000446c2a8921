"""The owner's single-use invitations into the household."""

from sqlalchemy import delete
from sqlmodel import Session, col, select

from tasktalk import clock
from tasktalk.errors import Invalid, NotFound, Unauthenticated
from tasktalk.services.accounts import household, users
from tasktalk.services.accounts.models import Ticket
from tasktalk.services.accounts.tokens import Tokens, hash_of, random_id
from tasktalk.services.transaction import feed
from tasktalk.storage.tables import InvitationRow, UserRow

LIFE_SECS = 7 * 24 * 3600
MAX_OPEN = 50


def create(session: Session, tokens: Tokens, user: UserRow, made_on: str | None = None) -> Ticket:
    if len(_open(session, user)) >= MAX_OPEN:
        raise Invalid("error.too_many_invitations", limit=MAX_OPEN)
    now = clock.now()
    session.exec(delete(InvitationRow).where(col(InvitationRow.expires_at) < now))
    ticket_id = random_id()
    row = InvitationRow(
        id=ticket_id,
        code_hash=hash_of(tokens.code_for(ticket_id)),
        user_id=user.id,
        made_on=made_on,
        created_at=now,
        expires_at=now + LIFE_SECS,
    )
    session.add(row)
    feed.append(session, [user.id], "account")
    return _view(row)


def views(session: Session, user: UserRow) -> list[Ticket]:
    return [_view(row) for row in _open(session, user)]


def withdraw(session: Session, user: UserRow, invitation_id: str) -> Ticket:
    row = next((row for row in _open(session, user) if row.id == invitation_id), None)
    if row is None:
        raise NotFound("error.no_such_invitation")
    session.delete(row)
    feed.append(session, [user.id], "account")
    return _view(row)


def inviter(session: Session, code: str) -> str | None:
    """Their name, if they have chosen one."""
    return session.get_one(UserRow, _with_code(session, code).user_id).name


def accept(session: Session, code: str, name: str) -> str:
    """Gives the new member's id. If the name is refused, the invitation stays good."""
    session.delete(_with_code(session, code, lock=True))
    user = users.ensure(session, random_id())
    household.admit(session, user.id, name)
    return user.id


def _open(session: Session, user: UserRow) -> list[InvitationRow]:
    household.require_owner(user, "invites")
    query = select(InvitationRow).where(InvitationRow.expires_at >= clock.now())
    return list(session.exec(query.order_by(col(InvitationRow.created_at))))


def _with_code(session: Session, code: str, *, lock: bool = False) -> InvitationRow:
    query = select(InvitationRow).where(InvitationRow.code_hash == hash_of(code))
    row = session.exec(query.with_for_update() if lock else query).first()
    if row is None or row.expires_at < clock.now():
        raise Unauthenticated("error.invitation_not_valid")
    return row


def _view(row: InvitationRow) -> Ticket:
    return Ticket.model_validate(row, from_attributes=True)
