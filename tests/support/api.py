"""Clients of the HTTP API."""

import json
from contextlib import asynccontextmanager

import httpx

from tasktalk.web.server import create_api

ORIGIN = "http://tasktalk.test"


async def client_for(app, user_id="ann"):
    """In this process. Its paths are relative to the user's."""
    return httpx.AsyncClient(
        transport=httpx.ASGITransport(create_api(app)),
        base_url=f"{ORIGIN}/api/{user_id}",
        headers={"Authorization": f"Bearer {await app.accounts.issue_token(user_id)}"},
    )


@asynccontextmanager
async def following(api, **params):
    async def events(response):
        async for line in response.aiter_lines():
            if line.startswith("event: "):
                name = line.removeprefix("event: ")
            if line.startswith("data: "):
                yield name, json.loads(line.removeprefix("data: "))

    async with api.stream("GET", "events", params=params) as response:
        yield events(response)
