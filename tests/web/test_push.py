"""Web Push, against a push service on loopback."""

from datetime import UTC, datetime, timedelta

import pytest

from tasktalk.backup.saving import back_up
from tasktalk.services import news
from tasktalk.services.destinations.delivery import Delivery
from tasktalk.services.tasks import additions
from tasktalk.storage.tables import ServerKeyRow
from tests.support.api import ORIGIN, client_for
from tests.support.household import housemate, share
from tests.support.lived_in import restore
from tests.support.push_service import PushService
from tests.support.waiting import until


@pytest.fixture
async def owner(app):
    return await housemate(app, "Owner")


@pytest.fixture
async def api(app, owner):
    signed_in = await app.accounts.redeem_code(await app.accounts.issue_code("owner"), "Phone")
    async with await client_for(app, "owner") as client:
        client.headers["Authorization"] = f"Bearer {signed_in.token}"
        yield client


@pytest.fixture
async def service(app, api, monkeypatch):
    monkeypatch.setattr(Delivery, "first_retry_secs", 0.01)
    with PushService((await api.get("push/key")).json()["key"]) as service:
        for _ in range(2):
            assert (await api.post("push/subscriptions", json=service.subscription)).is_success
        app.jobs.start()
        yield service


async def destinations(api):
    return (await api.get("destinations")).json()["destinations"]


async def rung(api, service, title, **fields):
    due = (datetime.now(UTC) + timedelta(seconds=1)).isoformat(timespec="seconds")
    earlier = len(service.messages)
    task = (await api.post("tasks", json={"title": title, "due": due, **fields})).json()
    return task, (await until(lambda: service.messages[earlier:]))[0]


async def press(api, push, choice):
    body = {"ticket": push["ticket"], "choice": choice}
    sent = await api.post(f"{ORIGIN}/api/push-answer", json=body, headers={"Authorization": ""})
    return sent.status_code


async def test_a_reminder_is_pushed_once_and_its_done_ticks_one_occurrence(api, service):
    task, push = await rung(api, service, "Take <b>the</b> pills", repeat="FREQ=DAILY")
    assert "Take <b>the</b> pills" in push["notification"]["body"]
    assert (push["web_push"], push["notification"]["navigate"]) == (
        8030,
        f"{ORIGIN}/#task-{task['id']}",
    )
    assert [await press(api, push, choice) for choice in ("done", "done", "snooze")] == [
        200,
        200,
        409,
    ]
    after = (await api.get(f"tasks/{task['id']}")).json()
    assert datetime.fromisoformat(after["due"]) - datetime.fromisoformat(task["due"]) == timedelta(
        1
    )
    assert await press(api, {"ticket": "forged"}, "done") == 401
    assert (len(service.messages), [one["name"] for one in await destinations(api)]) == (
        1,
        ["Phone"],
    )


async def test_a_busy_service_is_tried_again_and_a_strict_one_gets_less(api, owner, service):
    service.statuses += [429, 413]
    titles = [f"{number} {'😀' * 200}" for number in range(20)]
    tasks = [task.model_dump() for task in await owner.has(*titles)]
    answer = {"outcome": "task.given_to_you", "tasks": tasks, "giver": {"name": "Sam"}, "count": 20}
    await owner.write(lambda scope: news.tell(scope, news.News(results=[answer])))
    await until(lambda: len(service.messages) == 3)
    first, again, shorter = (one["notification"]["body"] for one in service.messages)
    assert first == again and len(shorter) < len(first)


async def test_a_dead_subscription_is_dropped(api, service):
    service.statuses.append(410)
    await rung(api, service, "pills")

    async def is_dropped():
        return not await destinations(api)

    await until(is_dropped)


async def test_a_subscription_and_its_buttons_end_with_the_device(app, api, service):
    _, push = await rung(api, service, "pills")
    [device] = (await api.get("devices")).json()["devices"]
    async with await client_for(app, "owner") as elsewhere:
        await elsewhere.delete(f"devices/{device['id']}")
        assert await destinations(elsewhere) == []
    assert await press(api, push, "done") == 401


async def test_only_the_owner_may_name_a_private_address_and_keys_are_checked(app, api, service):
    async with await client_for(app, "sam") as sam:
        refused = await sam.post("push/subscriptions", json=service.subscription)
    assert (refused.status_code, "private" in refused.text) == (422, True)
    wrong = service.subscription | {"keys": {"p256dh": "AAAA", "auth": "AAAA"}}
    assert (await api.post("push/subscriptions", json=wrong)).status_code == 422
    assert "secret-path" not in (await api.get("destinations")).text


async def test_assignments_come_at_once_and_additions_together_if_wanted(
    app, api, owner, service, monkeypatch
):
    monkeypatch.setattr(additions, "GATHER_SECS", 0)
    sam = await housemate(app, "Sam")
    await sam.has("unwanted", on="House")
    await share(sam, "House", owner)
    await sam.has("bins", on="House", assignee="owner")
    await until(lambda: [one for one in service.messages if "bins" in one["notification"]["body"]])
    await app.jobs.close()
    service.messages.clear()
    await api.patch("me", json={"hears_of_additions": True})
    for person, title in ((sam, "milk"), (owner, "own"), (sam, "tea")):
        await person.has(title, on="House")
    await sam.has("private")
    app.jobs.start()
    await until(lambda: service.messages)
    assert [one["notification"]["body"] for one in service.messages][-1:] == [
        "Sam added milk and tea to House."
    ]


async def test_the_key_is_in_a_backup(app, api, tmp_path):
    key = (await api.get("push/key")).json()
    back_up(app.settings, app.database, tmp_path / "backup.db", replace=False)
    await app.database.write(lambda session: session.delete(session.get(ServerKeyRow, "vapid")))
    await restore(app, tmp_path / "backup.db")
    assert (await api.get("push/key")).json() == key
