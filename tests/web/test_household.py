import asyncio
import time

import httpx
import jwt
import pytest
from sqlalchemy import event
from sqlmodel import SQLModel, select

from tasktalk.adapters.voice.call import credential
from tasktalk.adapters.voice.call.transport import Hangup
from tasktalk.services.accounts import auth, devices, invitations
from tasktalk.services.transaction import feed
from tasktalk.web.server import create_api
from tests.support.api import ORIGIN

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Version/18.0 Mobile Safari/604.1"


class Door:
    """The routes that need no token, and clients for those who come in by them."""

    def __init__(self, app):
        self._app = app
        self._transport = httpx.ASGITransport(create_api(app))
        self.post = httpx.AsyncClient(transport=self._transport, base_url=f"{ORIGIN}/api").post

    def client(self, user_id, token, device_id=None, account=None):
        client = httpx.AsyncClient(
            transport=self._transport,
            base_url=f"{ORIGIN}/api/{user_id}",
            headers={"Authorization": f"Bearer {token}"},
        )
        client.user_id, client.device_id = user_id, device_id
        return client

    async def enter(self, route, headers=None, **body):
        response = await self.post(route, json=body, headers=headers)
        return self.client(**response.raise_for_status().json())

    async def sign_in(self, user_id, **body):
        return await self.enter(
            "sign-in", code=await self._app.accounts.issue_code(user_id), **body
        )

    async def join(self, name):
        return await self.enter("join", code=(await self._app.accounts.invite()).code, name=name)


@pytest.fixture
def door(app):
    return Door(app)


@pytest.fixture
async def owner(door):
    return await door.sign_in("owner")


async def made(client, route, **body):
    return (await client.post(route, json=body)).raise_for_status().json()


async def listed(client, route, field="name"):
    (rows,) = (await client.get(route)).raise_for_status().json().values()
    return [row[field] for row in rows]


async def news(app, user_id):
    events = await app.database.read(lambda session: feed.read(session, user_id, 0, 100))
    return [one.kind for one in events]


async def test_an_invitation_makes_one_member_with_lists_of_their_own(app, door, owner):
    await owner.patch("me", json={"name": "Ali"})
    await made(owner, "tasks", title="Private")
    link = await made(owner, "invitations")
    code = {"code": link["code"]}
    assert link["path"] == f"/#invite={link['code']}"
    assert (await door.post("invitation", json=code)).json() == {"invited_by": "Ali"}
    earlier = await news(app, "owner")

    sara = await door.enter("join", **code, name="  سارہ   خان ")
    assert await listed(sara, "household") == ["Ali", "سارہ خان"]
    assert await listed(sara, "lists") == ["To-do"]
    assert (await sara.get("tasks")).json()["tasks"] == []
    assert await news(app, "owner") == [*earlier, "account"]
    assert await listed(owner, "invitations", "id") == []
    assert (await door.post("join", json=code | {"name": "Again"})).status_code == 401


async def test_withdrawn_expired_and_sign_in_codes_invite_nobody(door, owner, monkeypatch):
    withdrawn = await made(owner, "invitations")
    assert await listed(owner, "invitations", "id") == [withdrawn["id"]]
    assert (await door.post("sign-in", json={"code": withdrawn["code"]})).status_code == 401
    assert (await owner.delete(f"invitations/{withdrawn['id']}")).status_code == 200
    monkeypatch.setattr(invitations, "LIFE_SECS", -1)
    for link in (withdrawn, await made(owner, "invitations"), await made(owner, "sign-in-links")):
        refused = await door.post("join", json={"code": link["code"], "name": "Sara"})
        assert refused.status_code == 401
    assert await listed(owner, "household") == ["owner"]


async def test_only_the_owner_invites_and_only_so_many(door, owner, monkeypatch):
    monkeypatch.setattr(invitations, "MAX_OPEN", 1)
    sara = await door.join("Sara")
    link = await made(owner, "invitations")
    assert (await owner.post("invitations")).status_code == 422
    for method, route in (("POST", ""), ("GET", ""), ("DELETE", f"/{link['id']}")):
        assert (await sara.request(method, f"invitations{route}")).status_code == 403


async def test_a_refused_name_leaves_the_invitation_good(door, owner):
    await door.join("Sara")
    code = (await made(owner, "invitations"))["code"]
    taken = dict.fromkeys(("SARA", "Sa\u200cra", "Owner"), 409)
    unfit = dict.fromkeys((" ", "x" * 61, "a\u202eb", "a\x00", "..."), 422)
    for name, status in (taken | unfit).items():
        assert (await door.post("join", json={"code": code, "name": name})).status_code == status
    await door.enter("join", code=code, name="Sara K")
    await door.sign_in("sara")
    assert await listed(owner, "household") == ["owner", "Sara", "Sara K", "sara 2"]


async def test_a_profile_changes_whole_or_not_at_all(app, door, owner):
    sara = await door.join("Sara")
    change = {"timezone": "Asia/Karachi", "confirm_deletes": False}
    before = (await sara.get("me")).json()
    assert (await sara.patch("me", json=change | {"name": "OWNER"})).status_code == 409
    assert (await sara.get("me")).json() == before
    earlier = await news(app, "owner")
    await sara.patch("me", json=change | {"name": "SARA"})
    fixed = {"id": sara.user_id, "is_owner": False, "in_household": True, "digest_at": None}
    fixed["hears_of_additions"] = False
    assert (await sara.get("me")).json() == fixed | change | {"name": "SARA"}
    assert await news(app, "owner") == [*earlier, "account"]


async def test_a_first_token_makes_a_user_outside_the_household(app, door, owner, tmp_path):
    claims = {"sub": "guest", "exp": time.time() + 600}
    guest = door.client("guest", jwt.encode(claims, (tmp_path / "jwt-secret").read_text()))
    assert await listed(guest, "household") == []
    assert await listed(owner, "household") == ["owner"]
    assert (await guest.post("sign-in-links")).status_code == 403
    assert (await owner.post("sign-in-links", json={"member_id": "guest"})).status_code == 404
    await app.accounts.issue_token("guest")
    assert await listed(guest, "household") == ["owner", "guest"]


async def test_a_lost_device_is_shut_out_with_the_links_that_it_made(door, owner):
    code = (await made(owner, "sign-in-links"))["code"]
    phone = await door.enter("sign-in", {"User-Agent": IPHONE}, code=code)
    assert await listed(phone, "devices") == ["Safari on iPhone", "Unnamed device"]
    assert await listed(phone, "devices", "is_current") == [True, False]
    its_link, other_link = await made(phone, "sign-in-links"), await made(owner, "sign-in-links")

    assert (await owner.delete(f"devices/{phone.device_id}")).status_code == 200
    refused = await phone.get("tasks")
    assert (refused.status_code, refused.json()["detail"]) == (
        401,
        "This device has been signed out.",
    )
    assert await listed(owner, "devices", "id") == [owner.device_id]
    assert (await door.post("sign-in", json={"code": its_link["code"]})).status_code == 401
    assert (await door.post("sign-in", json={"code": other_link["code"]})).status_code == 200


async def test_signing_a_device_out_ends_its_stream_and_its_call(app, door, owner, monkeypatch):
    monkeypatch.setattr(credential, "RECHECK_SECS", 0.01)
    phone = await door.sign_in("owner")
    call = credential.Credential("owner", app.accounts.authenticate)
    await call.present(phone.headers["Authorization"].split()[1])
    async with asyncio.timeout(60):
        stream = asyncio.create_task(phone.get("events"))
        while not app.feed_watcher.count("owner"):
            await phone.get("me")
        await owner.delete(f"devices/{phone.device_id}")
        assert (await stream).text.count("event: reset") == 1
        with pytest.raises(Hangup):
            await call.expired()


async def test_only_the_owner_lets_another_in_and_nobody_signs_another_out(door, owner):
    sara = await door.join("Sara")
    assert (await sara.post("sign-in-links", json={"member_id": "owner"})).status_code == 403
    assert (await owner.delete(f"devices/{sara.device_id}")).status_code == 404
    link = await made(owner, "sign-in-links", member_id=sara.user_id)
    tablet = await door.enter("sign-in", code=link["code"], device_name="Tablet")
    assert tablet.user_id == sara.user_id
    assert await listed(sara, "devices") == ["Unnamed device", "Tablet"]


async def test_devices_end_with_revocation_or_to_make_room(app, door, monkeypatch):
    monkeypatch.setattr(devices, "MAX_DEVICES", 2)
    oldest, _, newest = [await door.sign_in("ann", device_name=name) for name in "abc"]
    assert await listed(newest, "devices") == ["c", "b"]
    assert (await oldest.get("me")).status_code == 401
    await app.accounts.revoke_tokens("ann")
    assert await listed(await door.sign_in("ann", device_name="d"), "devices") == ["d"]


async def test_a_token_costs_one_query_and_its_use_is_noted_now_and_then(app, owner, monkeypatch):
    token = owner.headers["Authorization"].split()[1]
    (before,) = await listed(owner, "devices", "last_used_at")
    verbs = []
    event.listen(app.database.engine, "before_cursor_execute", lambda *call: verbs.append(call[2]))
    await app.accounts.authenticate("owner", token)
    assert [statement.split()[0] for statement in verbs] == ["SELECT"]

    monkeypatch.setattr(auth, "NOTE_USE_EVERY_SECS", 0)
    await owner.patch("me", json={})  # it queues behind the note
    await owner.patch("me", json={})
    assert (await listed(owner, "devices", "last_used_at"))[0] > before


@pytest.mark.parametrize("route", ["invitations", "sign-in-links"])
async def test_a_repeat_gets_the_same_link_though_no_code_is_stored(app, owner, route):
    link = await made(owner, route, request_id="once")
    assert await made(owner, route, request_id="once") == link

    def everything(session):
        tables = SQLModel.metadata.tables.values()
        return repr([session.connection().execute(select(table)).all() for table in tables])

    stored = await app.database.read(everything)
    assert link["id"] in stored
    assert link["code"] not in stored


async def test_a_link_is_laid_out_as_a_qr_code_with_its_margin(owner):
    rows = (await made(owner, "qr", url="https://home.test/#code=abc"))["rows"]
    assert {len(row) for row in rows} == {len(rows)}
    assert rows[4].startswith("0000" + "1111111" + "0")
    assert (await owner.post("qr", json={"url": "x" * 401})).status_code == 422
