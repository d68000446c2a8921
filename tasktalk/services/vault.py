"""Encrypts the keys and addresses that users give, so that a copy of the database holds none."""

import base64
import hmac

from cryptography.fernet import Fernet, InvalidToken

from tasktalk.errors import Conflict
from tasktalk.services.accounts.tokens import signing_secret
from tasktalk.settings import Settings


class Unreadable(Conflict):
    def __init__(self) -> None:
        super().__init__("error.secret_changed")


class Vault:
    def __init__(self, settings: Settings) -> None:
        given = settings.encryption_secret
        secret = given.get_secret_value() if given else signing_secret(settings)
        key = hmac.digest(secret.encode(), b"tasktalk vault", "sha256")
        self._fernet = Fernet(base64.urlsafe_b64encode(key))

    def seal(self, text: str) -> str:
        return self._fernet.encrypt(text.encode()).decode()

    def open(self, sealed: str) -> str:
        """Raises `Unreadable` for what was sealed with another secret."""
        try:
            return self._fernet.decrypt(sealed).decode()
        except InvalidToken:
            raise Unreadable from None
