import asyncio
import json
import os
import subprocess
import sys
import uuid

import httpx
import pytest
from mcp import Client, MCPError, StdioServerParameters

from tests.support.api import ORIGIN, client_for
from tests.support.mcp_client import Tools, connected, tools_for
from tests.support.person import Person

URL = f"{ORIGIN}/mcp"
ACCEPT = {"Accept": "application/json, text/event-stream"}
ADD = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/call",
    "params": {"name": "add_task", "arguments": {"title": "Milk"}},
}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_token_decides_whose_tasks_they_are(app, mode):
    async with tools_for(app, "ann", mode) as ann, tools_for(app, "bob", mode) as bob:
        task = await ann.add("Diary")
        assert await bob.titles() == []
        for tool in ("get_task", "complete_task", "delete_task"):
            assert await bob.refusal(tool, task_id=task["id"]) == "There is no such task."
        assert await ann.titles() == ["Diary"]
        with pytest.raises(MCPError, match="No such tool"):
            await ann("sing")


async def test_a_request_needs_no_session_and_may_come_through_a_proxy(app):
    api = await client_for(app)
    proxied = {"X-Forwarded-Host": "tasks.example", "Origin": "https://tasks.example"}
    answer = await api.post(URL, json=ADD, headers=ACCEPT | proxied)
    assert answer.json()["result"]["structuredContent"]["task"]["title"] == "Milk"
    assert "mcp-session-id" not in answer.headers
    assert answer.headers["cache-control"] == "no-store"


async def test_bad_requests_are_refused_as_the_api_refuses_them(app):
    api = await client_for(app)
    api.headers.update(ACCEPT)
    for status, request in [
        (401, {"json": ADD, "headers": {"Authorization": ""}}),
        (401, {"json": ADD, "headers": {"Authorization": "Bearer nonsense"}}),
        (403, {"json": ADD, "headers": {"Origin": "https://other.example"}}),
        (403, {"json": ADD, "headers": {"Sec-Fetch-Site": "cross-site"}}),
        (413, {"json": ADD | {"padding": "x" * 2**20}}),
        (400, {"content": b"{\xff", "headers": {"Content-Type": "application/json"}}),
    ]:
        assert (await api.post(URL, **request)).status_code == status
    assert (await api.get(URL)).status_code == 405
    await app.accounts.revoke_tokens("ann")
    assert (await api.post(URL, json=ADD)).status_code == 401
    assert await Person(app, "ann").tasks() == {}


async def test_a_write_reaches_the_pages_feed(server):
    user = uuid.uuid4().hex
    token = await asyncio.to_thread(server.token, user)
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        asyncio.timeout(90),
        connected(server.url, token) as call,
        httpx.AsyncClient(headers=headers, timeout=60, trust_env=False) as page,
        page.stream("GET", f"{server.url}/api/{user}/events") as feed,
    ):
        lines = feed.aiter_lines()
        await anext(lines)
        task = await call.add("Tea")
        changed = await anext(line async for line in lines if "Tea" in line)
    assert json.loads(changed.removeprefix("data: "))["tasks"] == [task]


async def test_stdio_acts_for_the_named_user(app):
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "tasktalk", "mcp", "--user", "ann"],
        env={"TASKTALK_DATA_DIR": str(app.settings.data_dir)},
    )
    async with Client(command) as client:
        await Tools(client).add("دودھ", due="kal")
    assert await Person(app, "ann").open_titles() == ["دودھ"]


def test_stdio_writes_only_protocol_and_loads_no_brain(tmp_path):
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tasktalk", "mcp"],
        input=json.dumps(ADD | {"method": "initialize", "params": hello}) + "\n",
        env=os.environ | {"TASKTALK_DATA_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(run.stdout)["result"]["serverInfo"]["name"] == "tasktalk"
    imported = {line.rpartition(" ")[2] for line in run.stderr.splitlines()}
    assert "tasktalk.mcp.server" in imported
    assert not imported & {"tasktalk.router", "google.adk", "onnxruntime", "numpy"}
