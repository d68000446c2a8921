"""Ties an address in a channel, such as a chat, to a user. A link is also a destination."""

import hashlib
import math
import re
from base64 import b32encode
from dataclasses import dataclass

from sqlalchemy import delete
from sqlmodel import Session, col, select

from tasktalk import clock
from tasktalk.errors import Forbidden, TooFast, Unauthenticated
from tasktalk.services.accounts.models import Ticket
from tasktalk.services.accounts.tokens import Tokens, hash_of, random_id
from tasktalk.services.destinations import store as destination_store
from tasktalk.services.transaction.scope import Scope
from tasktalk.services.vault import Vault
from tasktalk.settings import Settings
from tasktalk.storage.database import Database
from tasktalk.storage.tables import DestinationRow, LinkCodeRow, WrongCodeRow

CODE_LIFE_SECS = 15 * 60
CODE_CHARS = 12
MAX_WRONG_CODES = 5
"""From one address, in a code's life."""

_LOOK_ALIKES = str.maketrans("018", "OIB")


@dataclass(frozen=True)
class Links:
    database: Database
    settings: Settings

    def offer(self, scope: Scope) -> Ticket:
        """Its code replaces the user's last."""
        if not (scope.user.is_local or scope.user.in_household):
            # The link would outlast whatever their issuer decides.
            raise Forbidden("error.only_members_link_chats")
        now, ticket_id = clock.now(), random_id()
        code_hash, expiry = _hash_of_code(self.code_for(ticket_id)), now + CODE_LIFE_SECS
        scope.session.merge(
            LinkCodeRow(user_id=scope.user.id, code_hash=code_hash, expires_at=expiry)
        )
        return Ticket.model_validate({"id": ticket_id, "created_at": now, "expires_at": expiry})

    def code_for(self, ticket_id: str) -> str:
        """Short enough to type, as ABCD-EFGH-JKLM."""
        digest = hashlib.sha256(Tokens(self.settings).code_for(ticket_id).encode()).digest()
        return "-".join(re.findall("....", b32encode(digest).decode()[:CODE_CHARS]))

    async def link(self, channel: str, address: str, code: str) -> str:
        """Gives the code's user, to whom the address now belongs, whoever had it before."""
        key, sealed = _key(channel, address), Vault(self.settings).seal(address)

        def use_code(session: Session) -> str | None:
            _check_may_try(session, key)
            query = select(LinkCodeRow).where(LinkCodeRow.code_hash == _hash_of_code(code))
            row = session.exec(query.with_for_update()).first()
            if row is None or row.expires_at < clock.now():
                session.add(WrongCodeRow(address_hash=key, at=clock.now()))
                return None  # raising here would roll the count back
            session.delete(row)
            _unlink(session, key)
            scope = Scope(session, row.user_id, writing=True)
            destination_store.add(scope, channel, channel.capitalize(), sealed, key)
            return row.user_id

        if user_id := await self.database.write(use_code):
            return user_id
        raise Unauthenticated("error.wrong_code")

    async def user_at(self, channel: str, address: str) -> str | None:
        row = await self.database.read(lambda session: _find(session, _key(channel, address)))
        return row.user_id if row else None

    async def unlink(self, channel: str, address: str) -> None:
        await self.database.write(lambda session: _unlink(session, _key(channel, address)))


def _key(channel: str, address: str) -> str:
    return hash_of(f"{channel}/{address}")


def _hash_of_code(code: str) -> str:
    return hash_of(re.sub("[^A-Z2-7]", "", code.upper().translate(_LOOK_ALIKES)))


def _find(session: Session, key: str) -> DestinationRow | None:
    return session.exec(select(DestinationRow).where(DestinationRow.address_hash == key)).first()


def _unlink(session: Session, key: str) -> None:
    if row := _find(session, key):
        destination_store.remove(Scope(session, row.user_id, writing=True), row.id)
        session.flush()


def _check_may_try(session: Session, key: str) -> None:
    since = clock.now() - CODE_LIFE_SECS
    session.exec(delete(WrongCodeRow).where(col(WrongCodeRow.at) <= since))
    tries = session.exec(select(WrongCodeRow.at).where(WrongCodeRow.address_hash == key)).all()
    if len(tries) >= MAX_WRONG_CODES:
        wait_secs = math.ceil(min(tries) - since)
        minutes = math.ceil(wait_secs / 60)
        raise TooFast("error.too_many_wrong_codes", wait_secs, minutes=minutes)
