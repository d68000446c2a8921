"""A user of a running server, who costs next to no processor time."""

import asyncio
import json
import secrets
import time
from collections.abc import AsyncIterator
from typing import Any

import jwt

from benchmarks import script

JWT_SECRET = secrets.token_hex(32)
SETTINGS = {
    "TASKTALK_JWT_SECRET": JWT_SECRET,
    "TASKTALK_BRAIN": "embedded",
    "TASKTALK_TURNS_PER_MINUTE": "100000",  # out of reach, but still counted
}
TOKEN_LIFE_SECS = 24 * 3600


class Client:
    def __init__(self, port: int) -> None:
        self.port = port
        self.user_id = f"u{secrets.token_hex(6)}"
        claims = {"sub": self.user_id, "exp": int(time.time()) + TOKEN_LIFE_SECS}
        self.token = jwt.encode(claims, JWT_SECRET)

    async def turns(self) -> AsyncIterator[float]:
        """Talks for ever, and gives the seconds that each turn took."""
        while True:
            conversation_id = None
            for line in script.conversation():
                began = time.perf_counter()
                reply = await self._chat(line.body(conversation_id))
                line.check(reply)
                conversation_id = reply["conversation_id"]
                yield time.perf_counter() - began

    async def _chat(self, fields: dict[str, Any]) -> dict[str, Any]:
        """On a connection of its own, as from a proxy, so that any worker may take it."""
        body = json.dumps(fields)
        head = (
            f"POST /api/{self.user_id}/chat HTTP/1.0",
            f"Host: 127.0.0.1:{self.port}",
            f"Authorization: Bearer {self.token}",
            "Content-Type: application/json",
            f"Content-Length: {len(body)}",
        )
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        try:
            writer.write("\r\n".join([*head, "", body]).encode())
            return json.loads((await reader.read()).partition(b"\r\n\r\n")[2])
        finally:
            writer.close()
