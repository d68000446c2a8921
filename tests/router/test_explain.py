"""A turn's stages, in the terminal and in the API."""

import re

import httpx
from typer.testing import CliRunner

from tasktalk.cli import commands
from tasktalk.web.server import create_api


def test_say_explain_shows_each_stage(tmp_path):
    def say(*arguments):
        environment = {"TASKTALK_DATA_DIR": str(tmp_path)}
        return CliRunner().invoke(commands, ["say", *arguments], env=environment).stdout

    assert "brain:" not in say("add milk to my shopping list")
    say("delete milk from my shopping list")
    shown = say("--explain", "yes")

    assert "brain: embedded; model calls: 1" in shown
    stages = re.findall(r"(?m)^(\w+) +[\d.]+ ms  \S", shown)
    assert (stages[0], *stages[-2:]) == ("understood", "checked", "applied")


async def test_the_api_explains_on_request(app, person):
    await person.has("pay rent")
    headers = {"Authorization": f"Bearer {await app.accounts.issue_token(person.id)}"}
    transport = httpx.ASGITransport(create_api(app))
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:

        async def post(**body):
            return (await client.post(f"/api/{person.id}/chat", json=body, headers=headers)).json()

        assert "trace" not in await post(message="hello")
        trace = (await post(message="delete pay rent", explain=True))["trace"]

    assert (trace["brain"], trace["model_calls"]) == ("embedded", 1)
    assert [stage["name"] for stage in trace["stages"]] == ["understood", "resolved", "checked"]
    assert all(stage["reason"] and stage["ms"] >= 0 for stage in trace["stages"])
    assert trace["stages"][0]["value"]["calls"][0]["action"] == "delete"
