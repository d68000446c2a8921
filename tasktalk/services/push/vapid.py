"""The server's key, by which push services know that a message is from it."""

from base64 import urlsafe_b64encode
from contextlib import suppress
from dataclasses import dataclass, field

import httpx2
import jwt
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    PublicFormat,
    load_pem_private_key,
)
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session
from webpush.vapid import VAPID

from tasktalk import clock
from tasktalk.storage.database import Database
from tasktalk.storage.tables import ServerKeyRow

NAME = "vapid"
TOKEN_LIFE_SECS = 12 * 3600


@dataclass(frozen=True)
class Key:
    pem: bytes = field(repr=False)

    @property
    def public_pem(self) -> bytes:
        return self._public(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)

    @property
    def for_browsers(self) -> str:
        point = self._public(Encoding.X962, PublicFormat.UncompressedPoint)
        return urlsafe_b64encode(point).decode().rstrip("=")

    def authorization(self, endpoint: str, contact: str) -> str:
        """Not the library's, which leaves the port out of the audience."""
        url = httpx2.URL(endpoint)
        claims = {
            "aud": f"{url.scheme}://{url.netloc.decode()}",
            "exp": int(clock.now()) + TOKEN_LIFE_SECS,
            "sub": contact,
        }
        return f"vapid t={jwt.encode(claims, self.pem, 'ES256')}, k={self.for_browsers}"

    def _public(self, encoding: Encoding, form: PublicFormat) -> bytes:
        return load_pem_private_key(self.pem, None).public_key().public_bytes(encoding, form)


async def server_key(database: Database) -> Key:
    """Made on first use, and read each time, since a restore may replace it."""

    def stored(session: Session) -> ServerKeyRow | None:
        return session.get(ServerKeyRow, NAME)

    def make(session: Session) -> None:
        if stored(session) is None:
            session.add(ServerKeyRow(name=NAME, pem=VAPID.generate_keys()[0].decode()))

    while (row := await database.read(stored)) is None:
        with suppress(IntegrityError):  # another worker has just made it
            await database.write(make)
    return Key(row.pem.encode())
