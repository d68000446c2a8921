"""Where users are signed in, and the single-use codes that sign them in."""

from sqlalchemy import delete, update
from sqlmodel import Session, col, select

from tasktalk import clock
from tasktalk.errors import Forbidden, NotFound, Unauthenticated
from tasktalk.services.accounts import household
from tasktalk.services.accounts.models import Device, Ticket
from tasktalk.services.accounts.tokens import TOKEN_LIFE_SECS, Tokens, hash_of, random_id
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import (
    DestinationRow,
    DeviceRow,
    InvitationRow,
    LinkCodeRow,
    SignInCodeRow,
)
from tasktalk.storage.tables.destinations import PUSH

CODE_LIFE_SECS = 15 * 60
MAX_DEVICES = 100
UNNAMED = "Unnamed device"


def add(session: Session, user_id: str, name: str, device_id: str) -> DeviceRow:
    """Refusing could lock someone out, so the device unused for longest makes room."""
    for unused in _rows(session, user_id)[MAX_DEVICES - 1 :]:
        _remove(session, unused)
    session.add(row := DeviceRow(id=device_id, user_id=user_id, name=name))
    feed.append(session, [user_id], "account")
    return row


def add_task_app(scope: Scope, tokens: Tokens, name: str) -> Device:
    """Its password is `tokens.password_for` its id."""
    check_may_sign_in(scope, scope.user.id)
    row = add(scope.session, scope.user.id, name, random_id())
    row.password_hash = hash_of(tokens.password_for(row.id))
    return _view(row, None)


def with_password(session: Session, user_id: str, password: str) -> DeviceRow | None:
    theirs = select(DeviceRow).where(DeviceRow.user_id == user_id)
    return session.exec(theirs.where(DeviceRow.password_hash == hash_of(password))).first()


def views(scope: Scope, current_id: str | None) -> list[Device]:
    """The current one, and then the latest used."""
    found = [_view(row, current_id) for row in _rows(scope.session, scope.user.id)]
    return sorted(found, key=lambda device: not device.is_current)


def note_use(session: Session, device_id: str) -> None:
    device = update(DeviceRow).where(col(DeviceRow.id) == device_id)
    session.exec(device.values(last_used_at=clock.now()))


def sign_out(scope: Scope, device_id: str, current_id: str | None) -> Device:
    session = scope.session
    row = next((row for row in _rows(session, scope.user.id) if row.id == device_id), None)
    if row is None:
        raise NotFound("error.no_such_device")
    if device_id != current_id:  # whoever has it may have made themselves a way back in
        session.exec(delete(SignInCodeRow).where(col(SignInCodeRow.made_on) == device_id))
        session.exec(delete(InvitationRow).where(col(InvitationRow.made_on) == device_id))
        session.exec(delete(LinkCodeRow).where(col(LinkCodeRow.user_id) == scope.user.id))
    _remove(session, row)
    feed.append(session, [scope.user.id], "account")
    return _view(row, current_id)


def sign_out_all(session: Session, user_id: str) -> None:
    session.exec(delete(SignInCodeRow).where(col(SignInCodeRow.user_id) == user_id))
    session.exec(delete(InvitationRow).where(col(InvitationRow.user_id) == user_id))
    session.exec(delete(DeviceRow).where(col(DeviceRow.user_id) == user_id))
    session.exec(delete(LinkCodeRow).where(col(LinkCodeRow.user_id) == user_id))
    lets_in = col(DestinationRow.address_hash).is_not(None) | (col(DestinationRow.kind) == PUSH)
    session.exec(delete(DestinationRow).where(col(DestinationRow.user_id) == user_id, lets_in))
    feed.append(session, [user_id], "account")


def check_may_sign_in(scope: Scope, member_id: str) -> None:
    """An outside user may not: a device would outlast whatever their issuer decides."""
    if not scope.user.in_household:
        raise Forbidden("error.only_members_make_sign_in_links")
    if member_id != scope.user.id:
        household.require_owner(scope.user, "signs_in")
        household.member(scope, member_id)


def offer_sign_in(
    session: Session, tokens: Tokens, user_id: str, made_on: str | None = None
) -> Ticket:
    now = clock.now()
    session.exec(delete(SignInCodeRow).where(col(SignInCodeRow.expires_at) < now))
    ticket_id, expiry = random_id(), now + CODE_LIFE_SECS
    code_hash = hash_of(tokens.code_for(ticket_id))
    session.add(
        SignInCodeRow(code_hash=code_hash, user_id=user_id, made_on=made_on, expires_at=expiry)
    )
    return Ticket.model_validate({"id": ticket_id, "created_at": now, "expires_at": expiry})


def code_row(session: Session, code: str, *, lock: bool = False) -> SignInCodeRow:
    row = session.get(SignInCodeRow, hash_of(code), with_for_update=lock or None)
    if row is None or row.expires_at < clock.now():
        raise Unauthenticated("error.sign_in_link_not_valid")
    return row


def use_code(session: Session, code: str) -> str:
    """Gives the code's user."""
    session.delete(row := code_row(session, code, lock=True))
    return row.user_id


def _remove(session: Session, row: DeviceRow) -> None:
    session.exec(delete(DestinationRow).where(col(DestinationRow.device_id) == row.id))
    session.delete(row)


def _rows(session: Session, user_id: str) -> list[DeviceRow]:
    is_unexpired = col(DeviceRow.signed_in_at) > clock.now() - TOKEN_LIFE_SECS
    has_password = col(DeviceRow.password_hash).is_not(None)
    query = select(DeviceRow).where(DeviceRow.user_id == user_id, is_unexpired | has_password)
    return list(session.exec(query.order_by(col(DeviceRow.last_used_at).desc())))


def _view(row: DeviceRow, current_id: str | None) -> Device:
    return Device.model_validate(row.model_dump() | {"is_current": row.id == current_id})
