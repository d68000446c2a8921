"""Signs and verifies tokens, and makes the codes of links."""

import hashlib
import hmac
import os
import re
import secrets
import tempfile
from base64 import urlsafe_b64encode
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

import jwt
from jwt.types import Options

from tasktalk import clock
from tasktalk.errors import Invalid, Unauthenticated
from tasktalk.protocol import Json
from tasktalk.services.accounts.issuer import Issuer
from tasktalk.services.accounts.models import Link, Ticket
from tasktalk.settings import MIN_SECRET_BYTES, Settings
from tasktalk.storage.tables import UserRow

TOKEN_LIFE_SECS = 365 * 24 * 3600
ALGORITHM = "HS256"
DEVICE_CLAIM = "tasktalk_device"
REVOCATION_CLAIM = "tasktalk_after"
CODE_BYTES = 24
RANDOM_ID = re.compile(r"[0-9a-f]{24}")


@dataclass(frozen=True)
class Claims:
    user_id: str
    issued_at: float
    expires_at: float
    device_id: str | None
    is_outside: bool
    follows_revocation: float | None = None
    """The user's last revocation when this server signed it, or 0."""

    def is_revoked_by(self, revoked_at: float | None) -> bool:
        """Our own tokens name what they follow, so that a change of the clock can't confuse it."""
        if self.follows_revocation is not None:
            return self.follows_revocation < (revoked_at or 0)
        return revoked_at is not None and not revoked_at < self.issued_at <= clock.now() + 60


class Tokens:
    def __init__(self, settings: Settings) -> None:
        self._secret = signing_secret(settings)
        self._issuer = Issuer.named_in(settings)

    def sign(self, user: UserRow, device_id: str | None = None) -> str:
        now = clock.now()
        claims = {"sub": user.id, "iat": now, "exp": int(now + TOKEN_LIFE_SECS)}
        claims[REVOCATION_CLAIM] = user.tokens_revoked_at or 0
        device = {DEVICE_CLAIM: device_id} if device_id else {}
        return jwt.encode(claims | device, self._secret, ALGORITHM)

    async def verify(self, token: str) -> Claims:
        """The secret checks only HS256 and the issuer's keys never do, so neither can stand in."""
        try:
            if self._issuer and jwt.get_unverified_header(token).get("alg") != ALGORITHM:
                return _read(await self._issuer.verify(token), is_outside=True)
            if (claims := _own_claims(token, self._secret)).expires_at <= clock.now():
                raise jwt.ExpiredSignatureError
            return claims
        except jwt.ExpiredSignatureError:
            raise Unauthenticated("error.token_expired") from None
        except jwt.InvalidIssuerError:
            raise Unauthenticated("error.token_wrong_issuer") from None
        except jwt.InvalidAudienceError:
            raise Unauthenticated("error.token_wrong_audience") from None
        except (jwt.PyJWTError, ValueError, TypeError, OverflowError):
            raise Unauthenticated("error.token_not_valid") from None

    def device_of(self, verified_token: str) -> str | None:
        payload = jwt.decode(verified_token, options={"verify_signature": False})
        return _device_in(payload)

    def code_for(self, ticket_id: str) -> str:
        """Derived, so that a repeated request gets the same code though none is stored."""
        digest = hmac.digest(self._secret.encode(), f"link {ticket_id}".encode(), "sha256")
        return urlsafe_b64encode(digest[:CODE_BYTES]).decode()

    def id_for(self, text: str) -> str:
        """Like `random_id`, but the same for the same text."""
        return hmac.digest(self._secret.encode(), f"id {text}".encode(), "sha256").hex()[:24]

    def password_for(self, device_id: str) -> str:
        """Short enough to type into a task app: 96 bits, in groups of four digits."""
        return "-".join(re.findall("....", self.id_for(f"password {device_id}")))

    def link(self, kind: Literal["code", "invite"], ticket: Ticket) -> Link:
        code = self.code_for(ticket.id)
        return Link(**ticket.model_dump(), code=code, path=f"/#{kind}={code}")


def random_id() -> str:
    return secrets.token_hex(12)


def hash_of(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()


@lru_cache(maxsize=1024)
def _own_claims(token: str, secret: str) -> Claims:
    """Of a token that this secret signed. It may have expired since it was first seen."""
    # A token from "the future" only shows that the clock has been put back.
    checks: Options = {"require": ["sub", "exp"], "verify_iat": False}
    return _read(jwt.decode(token, secret, [ALGORITHM], checks), is_outside=False)


def _read(payload: Json, *, is_outside: bool) -> Claims:
    follows = payload.get(REVOCATION_CLAIM)
    return Claims(
        user_id=payload["sub"],
        issued_at=float(payload.get("iat", 0)),
        expires_at=float(payload["exp"]),
        device_id=None if is_outside else _device_in(payload),
        is_outside=is_outside,
        follows_revocation=None if is_outside or follows is None else float(follows),
    )


def _device_in(payload: Json) -> str | None:
    device_id = str(payload.get(DEVICE_CLAIM))
    return device_id if RANDOM_ID.fullmatch(device_id) else None


def signing_secret(settings: Settings) -> str:
    given = settings.jwt_secret
    return given.get_secret_value() if given else _kept_secret(settings.make_data_dir())


def _kept_secret(data_dir: Path) -> str:
    path = data_dir / "jwt-secret"
    if not path.exists():
        # Linked into place whole, so that workers starting together agree on one secret.
        with tempfile.NamedTemporaryFile("w", dir=data_dir) as draft:
            draft.write(secrets.token_hex(MIN_SECRET_BYTES))
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, path)
    secret = path.read_text().strip()
    if len(secret.encode()) < MIN_SECRET_BYTES:
        raise Invalid("error.secret_too_short", path=path, min_secret_bytes=MIN_SECRET_BYTES)
    return secret
