"""Checks tokens, and issues them for sign-in links and invitations."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from sqlalchemy import Row, and_, bindparam
from sqlmodel import Session, col, select

from tasktalk import clock
from tasktalk.errors import Forbidden, Invalid, Unauthenticated, Unavailable
from tasktalk.services.accounts import devices, household, invitations, users
from tasktalk.services.accounts.models import Link, SignedIn
from tasktalk.services.accounts.tokens import Claims, Tokens, random_id
from tasktalk.services.transaction.scope import Scope
from tasktalk.settings import OWNER, Settings
from tasktalk.storage.database import Database
from tasktalk.storage.tables import DeviceRow, UserRow

NOTE_USE_EVERY_SECS = 5 * 60

# Built once, as every request runs it.
_IS_ITS_DEVICE = and_(
    col(DeviceRow.user_id) == UserRow.id, col(DeviceRow.id) == bindparam("device")
)
_ACCESS = (
    select(UserRow.signs_in, UserRow.is_local, UserRow.tokens_revoked_at, DeviceRow.last_used_at)
    .outerjoin(DeviceRow, _IS_ITS_DEVICE)
    .where(col(UserRow.id) == bindparam("user"))
)


class Accounts:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        self.tokens = Tokens(settings)
        self._noting_use: dict[str, asyncio.Task[None]] = {}

    async def authenticate(self, user_id: str, token: str) -> float:
        """Gives the token's expiry. A user's first valid token creates the user."""
        claims = await self.tokens.verify(token)
        if claims.user_id != user_id:
            raise Forbidden("error.token_wrong_user")
        await self._let_in(claims)
        return claims.expires_at

    async def identify(self, token: str) -> str:
        """As `authenticate`, where only the token says who is calling. Gives the user's id."""
        claims = await self.tokens.verify(token)
        await self._let_in(claims)
        return claims.user_id

    async def check_password(self, user_id: str, password: str) -> None:
        """For CalDAV, which takes an app password or any token."""
        users.check_id(user_id)
        device = await self._database.read(
            lambda session: devices.with_password(session, user_id, password)
        )
        if device is None:
            await self.authenticate(user_id, password)
        elif clock.now() - device.last_used_at > NOTE_USE_EVERY_SECS:
            self._note_use_later(device.id)

    async def _let_in(self, claims: Claims) -> None:
        user_id = claims.user_id
        users.check_id(user_id)
        claimed = {"user": user_id, "device": claims.device_id or ""}
        known = await self._database.read_row(_ACCESS, claimed)
        last_used_at = known.last_used_at if known else None
        if claims.device_id and last_used_at is None:
            raise Unauthenticated("error.device_signed_out")
        user: Row[Any] | UserRow = known or await self._create(claims)
        if not user.signs_in:
            raise Unauthenticated("error.member_has_no_sign_in")
        if claims.is_outside and user.is_local:
            raise Forbidden("error.outside_token_for_local_user")
        if claims.is_revoked_by(user.tokens_revoked_at):
            raise Unauthenticated("error.token_revoked")
        if claims.device_id and last_used_at and clock.now() - last_used_at > NOTE_USE_EVERY_SECS:
            self._note_use_later(claims.device_id)

    async def _create(self, claims: Claims) -> UserRow:
        def create(session: Session) -> UserRow:
            if claims.is_revoked_by(users.deleted_at(session, claims.user_id)):
                raise Unauthenticated("error.account_deleted")
            return users.ensure(session, claims.user_id, is_local=claims.user_id == OWNER)

        return await self._database.write(create)

    async def ensure_user(self, user_id: str) -> UserRow:
        users.check_id(user_id)
        user = await self._database.read(lambda session: session.get(UserRow, user_id))
        return user or await self._database.write(lambda session: users.ensure(session, user_id))

    async def check_not_a_name(self, user_id: str) -> None:
        """For commands, where a member's name in place of their id would start a second account."""
        users.check_id(user_id)
        await self._database.read(lambda session: household.check_not_a_name(session, user_id))

    async def issue_token(self, user_id: str) -> str:
        """For whoever runs the server: it also brings the user into the household."""
        return self.tokens.sign(await self._admit(user_id))

    async def issue_code(self, user_id: str) -> str:
        """For whoever runs the server: it also brings the user into the household."""
        await self._admit(user_id)
        ticket = await self._database.write(
            lambda session: devices.offer_sign_in(session, self.tokens, user_id)
        )
        return self.tokens.code_for(ticket.id)

    async def revoke_tokens(self, user_id: str) -> None:
        def revoke(session: Session) -> None:
            user = session.get_one(UserRow, user_id)
            user.tokens_revoked_at = users.next_revocation(user)
            devices.sign_out_all(session, user_id)

        await self.ensure_user(user_id)
        await self._database.write(revoke)

    async def user_of_code(self, code: str) -> UserRow:
        """Without using the code."""
        return await self._database.read(
            lambda session: session.get_one(UserRow, devices.code_row(session, code).user_id)
        )

    async def redeem_code(
        self, code: str, device_name: str = devices.UNNAMED, request_id: str | None = None
    ) -> SignedIn:
        return await self._sign_in(
            partial(devices.use_code, code=code), device_name, code, request_id
        )

    async def end_device(self, device_id: str) -> None:
        """Needs no token, so that a page that signs out offline need not keep one."""

        def end(session: Session) -> None:
            if row := session.get(DeviceRow, device_id):
                devices.sign_out(Scope(session, row.user_id, writing=True), device_id, device_id)

        if await self._database.read(lambda session: session.get(DeviceRow, device_id)):
            await self._database.write(end)

    async def invite(self) -> Link:
        ticket = await self._database.write(
            lambda session: invitations.create(session, self.tokens, users.ensure(session, OWNER))
        )
        return self.tokens.link("invite", ticket)

    async def inviter(self, code: str) -> str | None:
        return await self._database.read(lambda session: invitations.inviter(session, code))

    async def join(
        self,
        code: str,
        name: str,
        device_name: str = devices.UNNAMED,
        request_id: str | None = None,
    ) -> SignedIn:
        accept = partial(invitations.accept, code=code, name=name)
        return await self._sign_in(accept, device_name, code, request_id)

    async def _sign_in(
        self, use: Callable[[Session], str], device_name: str, code: str, request_id: str | None
    ) -> SignedIn:
        """A repeat of a request whose answer was lost finds the device that it made."""
        device_id = self.tokens.id_for(f"{code} {request_id}") if request_id else random_id()

        def sign_in(session: Session) -> SignedIn:
            device = session.get(DeviceRow, device_id)
            if device is None or device.signed_in_at < clock.now() - invitations.LIFE_SECS:
                device = devices.add(session, use(session), device_name, device_id)
            user = session.get_one(UserRow, device.user_id)
            token = self.tokens.sign(user, device_id)
            return SignedIn(user.id, token, device_id, account=f"{user.created_at:.3f}")

        return await self._database.write(sign_in)

    async def _admit(self, user_id: str) -> UserRow:
        if not (user := await self.ensure_user(user_id)).in_household:
            await self._database.write(lambda session: household.admit(session, user_id))
        if not user.signs_in:
            raise Invalid("error.member_has_no_sign_in")
        return user

    def _note_use_later(self, device_id: str) -> None:
        """So that no request waits for the database's writer just to be let in."""

        async def note() -> None:
            with suppress(Unavailable):
                await self._database.write(lambda session: devices.note_use(session, device_id))

        if device_id not in self._noting_use:
            self._noting_use[device_id] = task = asyncio.create_task(note())
            task.add_done_callback(lambda _: self._noting_use.pop(device_id))
