"""Users, their tokens, and single-use sign-in codes."""

import hashlib
import os
import re
import secrets
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import jwt
from sqlalchemy import delete
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col

from tasktalk.errors import Forbidden, Invalid, Unauthenticated
from tasktalk.services.list_names import TO_DO
from tasktalk.settings import MIN_SECRET_BYTES, OWNER, Settings
from tasktalk.storage.database import Database
from tasktalk.storage.tables import FeedRow, ListRow, MemberRow, SignInCodeRow, UserRow

TOKEN_LIFE_SECS = 365 * 24 * 3600
CODE_LIFE_SECS = 15 * 60
USER_ID = re.compile(r"[^\x00-\x1f/\ud800-\udfff]{1,128}")


class Accounts:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        given = settings.jwt_secret
        self._secret = given.get_secret_value() if given else _kept_secret(settings.make_data_dir())

    async def authenticate(self, user_id: str, token: str) -> float:
        """Gives the token's expiry. A user's first valid token creates the user."""
        try:
            claims = jwt.decode(token, self._secret, ["HS256"], {"require": ["sub", "exp"]})
        except jwt.ExpiredSignatureError:
            raise Unauthenticated("The token has expired.") from None
        except (jwt.InvalidTokenError, UnicodeError):
            raise Unauthenticated("The token is not valid.") from None
        if claims["sub"] != user_id:
            raise Forbidden("The token belongs to another user.")
        user = await self.ensure_user(user_id)
        if user.tokens_revoked_at and float(claims.get("iat", 0)) <= user.tokens_revoked_at:
            raise Unauthenticated("The token has been revoked.")
        return float(claims["exp"])

    async def ensure_user(self, user_id: str) -> UserRow:
        if not USER_ID.fullmatch(user_id):
            raise Invalid("A user's id is 1 to 128 characters, with no slash or control character.")
        user = await self._database.read(lambda session: session.get(UserRow, user_id))
        return user or await self._database.write(lambda session: _create_user(session, user_id))

    async def issue_token(self, user_id: str) -> str:
        await self.ensure_user(user_id)
        now = time.time()
        claims = {"sub": user_id, "iat": now, "exp": int(now + TOKEN_LIFE_SECS)}
        return jwt.encode(claims, self._secret, "HS256")

    async def revoke_tokens(self, user_id: str) -> None:
        def revoke(session: Session) -> None:
            session.get_one(UserRow, user_id).tokens_revoked_at = time.time()
            session.exec(delete(SignInCodeRow).where(col(SignInCodeRow.user_id) == user_id))

        await self.ensure_user(user_id)
        await self._database.write(revoke)

    async def issue_code(self, user_id: str) -> str:
        await self.ensure_user(user_id)
        code = secrets.token_urlsafe(24)
        expiry = time.time() + CODE_LIFE_SECS
        row = SignInCodeRow(code_hash=_hash(code), user_id=user_id, expires_at=expiry)
        await self._database.write(lambda session: session.add(row))
        return code

    async def redeem_code(self, code: str) -> tuple[str, str]:
        """Gives the code's user and a token for them."""

        def redeem(session: Session) -> str:
            row = session.get(SignInCodeRow, _hash(code), with_for_update=True)
            if row is None or row.expires_at < time.time():
                raise Unauthenticated("This sign-in link has been used or has expired.")
            session.delete(row)
            return row.user_id

        user_id = await self._database.write(redeem)
        return user_id, await self.issue_token(user_id)


def _create_user(session: Session, user_id: str) -> UserRow:
    try:
        with session.begin_nested():
            session.add(user := UserRow(id=user_id, in_household=user_id == OWNER))
    except IntegrityError:  # another request got there first
        return session.get_one(UserRow, user_id)
    session.add(FeedRow(user_id=user_id))
    session.add(to_do := ListRow(owner_id=user_id, name=TO_DO, is_default=True))
    session.flush()
    session.add(MemberRow(user_id=user_id, list_id=to_do.id))
    return user


def _hash(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()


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
        raise Invalid(f"The secret in {path} is under {MIN_SECRET_BYTES} bytes. Delete the file.")
    return secret
