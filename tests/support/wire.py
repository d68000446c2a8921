"""A client of a server on a real socket."""

import json
from contextlib import asynccontextmanager

import httpx
from websockets.asyncio.client import connect

from tests.support.waiting import PATIENCE_SECS


class Client(httpx.AsyncClient):
    """Its paths are relative to the user's."""

    def __init__(self, url, user_id, token):
        super().__init__(
            base_url=f"{url}/api/{user_id}",
            headers={"Authorization": f"Bearer {token}"},
            timeout=PATIENCE_SECS,
            trust_env=False,
        )
        self._token = token

    async def say(self, message, **fields):
        return await self.post("chat", json={"message": message, **fields})

    async def titles(self):
        page = (await self.get("tasks")).raise_for_status().json()
        return sorted(task["title"] for task in page["tasks"])

    def following(self):
        return self._events("GET", "events")

    def streaming(self, message, **fields):
        return self._events("POST", "chat", json={"message": message, **fields})

    @asynccontextmanager
    async def calling(self):
        url = self.base_url.copy_with(scheme="ws").join("voice")
        async with connect(str(url), proxy=None, open_timeout=PATIENCE_SECS) as socket:
            await socket.send(
                json.dumps({"type": "start", "token": self._token, "sample_rate": 16_000})
            )
            yield Call(socket)

    @asynccontextmanager
    async def _events(self, method, path, **request):
        accept = {"Accept": "text/event-stream"}
        async with self.stream(method, path, headers=accept, **request) as response:
            yield Events(response.raise_for_status())


class Events:
    def __init__(self, response):
        self._lines = response.aiter_lines()

    async def next(self, name):
        """The data of the next event of that name."""
        async for line in self._lines:
            if line == f"event: {name}":
                return json.loads((await anext(self._lines)).removeprefix("data: "))
        raise AssertionError(f"the stream ended before {name}")


class Call:
    def __init__(self, socket):
        self.socket = socket

    async def type(self, message):
        await self.socket.send(json.dumps({"type": "text", "message": message}))

    async def next(self, kind):
        async for frame in self.socket:
            if (event := json.loads(frame))["type"] == kind:
                return event
        raise AssertionError(f"the call ended before {kind}")
