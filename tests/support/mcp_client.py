"""The official MCP client, over HTTP."""

from contextlib import asynccontextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tasktalk.web.server import create_api
from tests.support.api import ORIGIN


class Tools:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content

    async def refusal(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result.content
        return result.content[0].text

    async def add(self, title, **fields):
        return (await self("add_task", title=title, **fields))["task"]

    async def titles(self, **filters):
        return [task["title"] for task in (await self("list_tasks", **filters))["tasks"]]


@asynccontextmanager
async def connected(origin, token, transport=None, mode="auto"):
    headers = {"Authorization": f"Bearer {token}"}
    http = httpx2.AsyncClient(transport=transport, headers=headers, timeout=60, trust_env=False)
    async with (
        http,
        Client(streamable_http_client(f"{origin}/mcp", http_client=http), mode=mode) as client,
    ):
        yield Tools(client)


@asynccontextmanager
async def tools_for(app, user_id="ann", mode="auto"):
    """In this process."""
    token = await app.accounts.issue_token(user_id)
    async with connected(ORIGIN, token, httpx2.ASGITransport(create_api(app)), mode) as tools:
        yield tools
