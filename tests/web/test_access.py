import time

import httpx
import jwt
import pytest

from tasktalk import clock
from tasktalk.app import App
from tasktalk.settings import Settings
from tests.support.api import ORIGIN, client_for
from tests.support.server import Server

SECRET = "s" * 64


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture
async def app(tmp_path):
    async with App(Settings(data_dir=tmp_path, jwt_secret=SECRET)) as app:
        yield app


async def test_only_a_signed_unexpired_hs256_token_of_the_user_gets_in(app):
    api = await client_for(app)
    claims = {"sub": "ann", "exp": time.time() + 3600}
    refused = [
        "",
        "nonsense",
        jwt.encode(claims, "x" * 32),
        jwt.encode(claims, None, "none"),
        jwt.encode(claims, SECRET, "HS512"),
        jwt.encode(claims | {"exp": 1}, SECRET),
        jwt.encode({"sub": "ann"}, SECRET),
        jwt.encode({"exp": claims["exp"]}, SECRET),
    ]
    for token in refused:
        response = await api.get("/tasks", headers=bearer(token))
        assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert "token" in response.json()["detail"]
    bobs = bearer(jwt.encode(claims | {"sub": "bob"}, SECRET))
    assert (await api.get("/tasks", headers=bobs)).status_code == 403
    first = await api.get(f"{ORIGIN}/api/bob/lists", headers=bobs)
    assert [one["name"] for one in first.json()["lists"]] == ["To-do"]


async def test_a_token_that_has_been_used_still_expires(app):
    api, ends_at = await client_for(app), time.time() + 3600
    headers = bearer(jwt.encode({"sub": "ann", "exp": ends_at}, SECRET))
    assert (await api.get("/tasks", headers=headers)).status_code == 200
    with clock.using(lambda: ends_at):
        assert "expired" in (await api.get("/tasks", headers=headers)).json()["detail"]


async def test_every_route_of_a_user_needs_a_token(app):
    api = await client_for(app)
    del api.headers["Authorization"]
    paths = (await api.get(f"{ORIGIN}/openapi.json")).json()["paths"]
    statuses = [
        (await api.request(method, ORIGIN + path.replace("{", "").replace("}", ""))).status_code
        for path in paths
        if "{user_id}" in path
        for method in paths[path]
    ]
    assert len(statuses) >= 9
    assert set(statuses) == {401}


async def test_revoking_ends_only_that_users_earlier_tokens(app):
    earlier, bob = await client_for(app), await client_for(app, "bob")
    await app.accounts.revoke_tokens("ann")
    clients = (earlier, bob, await client_for(app))
    assert [(await one.get("/tasks")).status_code for one in clients] == [401, 200, 200]


async def test_what_is_anothers_does_not_exist(script, any_app):
    ann, bob = await client_for(any_app), await client_for(any_app, "bob")
    task = (await ann.post("/tasks", json={"title": "diary", "list": "Private"})).json()
    talk = (await ann.post("/chat", json={"message": "milk"})).json()["conversation_id"]
    for method, path, body in [
        ("PATCH", f"/tasks/{task['id']}", {"done": True}),
        ("DELETE", f"/tasks/{task['id']}", None),
        ("PATCH", f"/lists/{task['list_id']}", {"name": "Mine"}),
        ("DELETE", f"/lists/{task['list_id']}", None),
        ("POST", "/tasks", {"title": "x", "list_id": task["list_id"]}),
        ("POST", "/chat", {"message": "x", "conversation_id": talk}),
        ("DELETE", f"/tasks/{10**30}", None),
    ]:
        assert (await bob.request(method, path, json=body)).status_code == 404, path
    assert (await bob.get("/tasks?status=all")).json()["tasks"] == []
    assert (await ann.get("/tasks")).json()["tasks"][0] == task


def test_a_newcomer_signs_in_once_and_types_though_no_model_can_be_had(tmp_path):
    caches = dict.fromkeys(["HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME"], str(tmp_path / "cache"))
    with (
        Server(tmp_path, HF_HUB_OFFLINE="1", **caches) as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as web,
    ):
        code = server.log.read_text().partition(f"{server.url}/#code=")[2].split()[0]
        first, again = (web.post("/api/sign-in", json={"code": code}) for _ in range(2))
        assert (first.json()["user_id"], again.status_code) == ("owner", 401)
        web.headers.update(bearer(first.json()["token"]))
        web.post("/api/owner/chat", json={"message": "add milk to my shopping list"})
        [task] = web.get("/api/owner/tasks").json()["tasks"]
        assert (task["title"], task["list"]) == ("milk", "Shopping")
        while "loading" in (ready := web.get("/readyz")).text:
            time.sleep(0.05)
        assert ready.status_code == 503
        assert "could not be downloaded" in ready.json()["detail"]
