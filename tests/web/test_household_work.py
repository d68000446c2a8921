"""The routes for the agenda, history, people, steps, order and shopping."""

import pytest

from tests.support.api import client_for
from tests.support.waiting import until

NOW = {"sent_at": "2028-06-07T10:00:00+01:00", "timezone": "Europe/London"}


@pytest.fixture
async def api(any_app):
    return await client_for(any_app, "owner")


@pytest.fixture
async def sam(any_app, api):
    """He shares the list Home."""
    sam = await client_for(any_app, "sam")
    home = (await api.post("lists", json={"name": "Home"})).json()
    (await api.put(f"lists/{home['id']}/members/sam")).raise_for_status()
    return sam


async def made(api, title, **fields):
    return (
        (await api.post("tasks", json={"title": title, **NOW, **fields})).raise_for_status().json()
    )


async def edited(api, task, **fields):
    return await api.patch(f"tasks/{task['id']}", json=NOW | fields)


async def titles(api):
    return [task["title"] for task in (await api.get("tasks")).json()["tasks"]]


async def entries(api, **query):
    found = (await api.get("history", params=query)).raise_for_status().json()["entries"]
    return [(one["title"], one["by"], one["what"]) for one in found]


async def test_the_agenda_has_each_occurrence_and_what_is_overdue(api):
    await made(api, "tablet", due="2028-06-06T20:00", repeat="FREQ=DAILY")
    await made(api, "vet", due="2028-06-08")
    await made(api, "some day")
    found = (
        await api.get("agenda", params={"from": "2028-06-07", "to": "2028-06-08", **NOW})
    ).json()
    assert [task["title"] for task in found["overdue"]] == ["tablet"]
    assert [(one["at"], one["task"]["title"]) for one in found["occurrences"]] == [
        ("2028-06-07T20:00:00+01:00", "tablet"),
        ("2028-06-08", "vet"),
        ("2028-06-08T20:00:00+01:00", "tablet"),
    ]
    for last, status in (("2029-06-07", 200), ("2029-06-08", 422), ("2028-06-06", 422), ("x", 422)):
        assert (
            await api.get("agenda", params={"from": "2028-06-07", "to": last})
        ).status_code == status


async def test_the_history_follows_undo_reopening_membership_and_deletion(api, sam):
    bins = await made(api, "bins", list="Home", due="2028-06-07", repeat="FREQ=WEEKLY")
    tap, secret = await made(api, "tap", list="Home"), await made(api, "secret")
    await edited(api, secret, done=True)
    await edited(sam, tap, done=True)
    assert (await sam.post(f"tasks/{bins['id']}/skip", json=NOW)).json()["due"] == "2028-06-14"
    assert (await sam.post(f"tasks/{tap['id']}/skip")).status_code == 409
    assert await entries(sam) == [("bins", "sam", "skipped"), ("tap", "sam", "done")]
    assert await entries(api, by="owner") == [("secret", "owner", "done")]
    assert await entries(api, **{"from": "2028-06-08"}) == []

    await sam.post("undo", json={})
    await edited(api, secret, done=False)
    assert await entries(api) == [("tap", "sam", "done")]
    await sam.delete("me")
    assert await entries(api) == [("tap", "", "done")]


@pytest.mark.parametrize("how", ["leaves", "is removed", "deletes his account"])
async def test_someone_who_goes_is_taken_off_tasks_and_rotas(api, sam, how):
    turns = await made(api, "dishes", list="Home", repeat="FREQ=DAILY", rota=["sam", "owner"])
    own = await made(api, "shed", list="Home", assignee="sam")
    assert turns["assignee"] == "sam"
    going = sam if how != "is removed" else api
    await going.delete("me" if "account" in how else f"lists/{own['list_id']}/members/sam")
    turns, own = (await api.get("tasks")).json()["tasks"]
    assert (turns["assignee"], turns["rota"], own["assignee"]) == ("owner", ["owner"], None)


async def test_a_member_with_no_sign_in(any_app, api, sam):
    assert (await sam.post("household", json={"name": "Zara"})).status_code == 403
    zara = (await api.post("household", json={"name": "Zara"})).json()
    assert (await api.post("household", json={"name": "zara"})).status_code == 409
    task = await made(api, "homework", list="Home")
    assert (await edited(api, task, assignee=zara["id"])).status_code == 422
    await api.put(f"lists/{task['list_id']}/members/{zara['id']}")
    assert (await edited(api, task, assignee=zara["id"])).json()["assignee"] == zara["id"]

    token = any_app.accounts.tokens.sign(await any_app.accounts.ensure_user(zara["id"]))
    hers = await api.get(
        api.base_url.join(f"../{zara['id']}/tasks"), headers={"Authorization": f"Bearer {token}"}
    )
    assert hers.status_code == 401


async def test_steps_have_limits_and_come_back_with_their_parent(api):
    line = [await made(api, "level 1", list="Build")]
    for level in (2, 3, 4):
        line.append(await made(api, f"level {level}", parent_id=line[-1]["id"]))
    elsewhere = await made(api, "elsewhere")
    assert (
        await api.post("tasks", json={"title": "5", "parent_id": line[3]["id"]})
    ).status_code == 422
    assert (await edited(api, line[0], parent_id=line[2]["id"])).status_code == 422
    assert (await edited(api, elsewhere, parent_id=line[0]["id"])).status_code == 422
    await api.delete(f"tasks/{line[1]['id']}")
    assert await titles(api) == ["level 1", "elsewhere"]
    await api.post(f"tasks/{line[1]['id']}/restore")
    assert len(await titles(api)) == 5


async def test_reordering_voids_no_question_and_blocks_no_undo(api, sam):
    first, second, third = [
        await made(api, title, list="Home") for title in ("sink", "roof", "door")
    ]
    await edited(api, third, title="front door")
    asked = (await api.post("chat", json={"message": "delete roof"})).json()
    await edited(sam, third, after_id=None)
    assert (await edited(sam, second, after_id=third["id"])).json()["version"] == second["version"]
    assert await titles(api) == ["front door", "roof", "sink"]
    await api.post("chat", json={"message": "yes", "conversation_id": asked["conversation_id"]})
    assert await titles(api) == ["front door", "sink"]
    for _ in range(2):
        await api.post("undo", json={})
    assert await titles(api) == ["door", "roof", "sink"]

    for _ in range(35):  # until no number is left between two neighbours
        await edited(api, first, after_id=third["id"])
        await edited(api, second, after_id=third["id"])
    await made(api, "new", list="Home")
    assert await titles(api) == ["door", "roof", "sink", "new"]


async def test_a_shopping_list_has_amounts_and_aisles(api):
    flour = await made(api, "teen kilo aata", list="Groceries")
    assert (flour["amount"], flour["aisle"], len(flour["uid"])) == (3, "pantry", 32)
    market = await made(api, "6 pears", list="Market")
    assert (market["aisle"], (await edited(api, market, aisle="pet")).status_code) == (None, 422)
    await api.patch(f"lists/{market['list_id']}", json={"kind": "shopping"})
    assert (await edited(api, market, aisle="snacks")).json()["aisle"] == "snacks"
    assert (await made(api, "a pear", list="Groceries"))["aisle"] == "snacks"

    copy = await api.post(f"lists/{market['list_id']}/copy", json={"name": "Stall"})
    assert (copy.status_code, copy.json()["kind"]) == (201, "shopping")
    assert (
        await api.post(f"lists/{market['list_id']}/copy", json={"name": "stall"})
    ).status_code == 409


async def test_an_unknown_product_gets_an_aisle_by_its_meaning(app, person):
    app.encoder.load()
    await app.start_serving()
    [added] = await person.has("smoothiemix sodapop", on="Shopping")
    assert added.aisle == "other"

    async def is_guessed():
        return (await person.tasks())[added.title].aisle == "drinks"

    await until(is_guessed)
