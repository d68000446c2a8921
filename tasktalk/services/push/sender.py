"""Hands a push to the browser's push service."""

import asyncio
from dataclasses import dataclass

import httpx2
from webpush import WebPush
from webpush.types import WebPushSubscription

from tasktalk.errors import Invalid
from tasktalk.protocol import Reply
from tasktalk.services.destinations.store import LIFE_SECS
from tasktalk.services.jobs.kind import GiveUp, TryAgain
from tasktalk.services.outbound.outbound_guard import PrivateAddress, http_client
from tasktalk.services.push import messages, vapid
from tasktalk.services.push.subscriptions import Address
from tasktalk.services.vault import Vault
from tasktalk.storage.database import Database

TIMEOUT_SECS = 20
MAX_CHARS, SHORT_CHARS = 1_000, 100
MAX_RETRY_AFTER_SECS = 3600


@dataclass(frozen=True)
class PushSender:
    database: Database
    vault: Vault
    contact: str

    async def check(self, address: str, trusted: bool) -> str:
        raise Invalid("error.push_needs_browser")

    async def send(self, address: str, reply: Reply, trusted: bool) -> None:
        to = Address.model_validate_json(address)
        answer = await self._post(to, messages.payload(reply, to, self.vault, MAX_CHARS), trusted)
        if answer.status_code == 413:
            shorter = messages.payload(reply, to, self.vault, SHORT_CHARS)
            answer = await self._post(to, shorter, trusted)
        if answer.status_code in (404, 410):
            raise GiveUp("gone")
        if answer.status_code == 429 or answer.is_server_error:
            wait = answer.headers.get("retry-after", "")
            secs = min(float(wait), MAX_RETRY_AFTER_SECS) if wait.isdecimal() else 0
            raise TryAgain("refused", after_secs=secs)
        if not answer.is_success:
            raise GiveUp("refused")

    async def _post(self, to: Address, payload: bytes, trusted: bool) -> httpx2.Response:
        """The answer's body is never read, so it can't be large."""
        key = await vapid.server_key(self.database)
        subscription = WebPushSubscription.model_validate(to.model_dump())
        body = WebPush(key.pem, key.public_pem, self.contact).get(payload, subscription).encrypted
        headers = {
            "Authorization": key.authorization(to.endpoint, self.contact),
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            "TTL": str(LIFE_SECS),
            "Urgency": "high",
        }
        try:
            async with (
                asyncio.timeout(TIMEOUT_SECS),
                http_client(allow_private=trusted) as client,
                client.stream("POST", to.endpoint, content=body, headers=headers) as answer,
            ):
                return answer
        except PrivateAddress:
            raise GiveUp("private") from None
        except (TimeoutError, httpx2.TimeoutException):
            raise TryAgain("slow") from None
        except httpx2.HTTPError:
            raise TryAgain("refused") from None
