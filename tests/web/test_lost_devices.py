"""Sign-ins whose answers are lost, and what ends with a device."""

import pytest

from tests.support.api import ORIGIN, client_for


@pytest.fixture
async def api(app):
    async with await client_for(app, "owner") as api:
        yield api


async def sign_in(api, code, **more):
    return await api.post(f"{ORIGIN}/api/sign-in", json={"code": code, **more})


def bearer(answer):
    return {"Authorization": f"Bearer {answer.json()['token']}"}


async def test_only_the_same_request_can_use_a_link_again_and_not_once_signed_out(api, app):
    code = await app.accounts.issue_code("owner")
    first, again = [await sign_in(api, code, request_id="secret") for _ in range(2)]
    assert first.json()["device_id"] == again.json()["device_id"]
    assert (await sign_in(api, code, request_id="other")).status_code == 401

    await api.post(f"{ORIGIN}/api/sign-out", json={"device_id": first.json()["device_id"]})
    assert (await api.get("me", headers=bearer(again))).status_code == 401
    assert (await sign_in(api, code, request_id="secret")).status_code == 401


async def test_an_invitation_ends_with_the_lost_device_that_made_it(api, app):
    phone = await sign_in(api, await app.accounts.issue_code("owner"))
    await api.post("invitations", headers=bearer(phone))
    kept = (await api.post("invitations")).json()["id"]
    await api.delete(f"devices/{phone.json()['device_id']}")
    assert [one["id"] for one in (await api.get("invitations")).json()["invitations"]] == [kept]
