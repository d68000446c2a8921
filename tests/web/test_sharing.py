"""Sharing lists through the API."""

import asyncio

import pytest

from tasktalk.errors import NotFound
from tasktalk.services.tasks import search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import TaskFields
from tasktalk.services.transaction import feed
from tests.support.api import client_for
from tests.support.household import housemate, share
from tests.support.moving import bring_in
from tests.support.person import Person


@pytest.fixture
async def pair(any_app):
    """Ann, who has milk on Shopping, and Bo. Each has an `api`."""
    people = [await housemate(any_app, name) for name in ("Ann", "Bo")]
    for person in people:
        person.api = await client_for(any_app, person.id)
    [people[0].milk] = await people[0].has("milk", on="Shopping")
    return *people, people[0].milk.list_id


async def news(person):
    events = await person.read(lambda scope: feed.read(scope.session, person.id, 0, 1000))
    return [event.kind for event in events]


async def undo(person):
    return (await person.api.post("undo", json={})).raise_for_status().json()


async def offers(person):
    return (await person.api.get("offers")).json()["offers"]


async def answer(person, list_id, choice):
    return await person.api.post(f"offers/{list_id}", json={"answer": choice})


async def test_a_member_sees_only_what_is_shared_and_only_while_it_is(pair):
    ann, bo, shopping = pair
    await ann.has("diary")
    people = (await ann.api.put(f"lists/{shopping}/members/bo")).json()["people"]
    assert [(one["name"], one["standing"]) for one in people] == [
        ("Ann", "owner"),
        ("Bo", "member"),
    ]
    assert (await bo.open_titles(), (await news(bo))[-1]) == (["milk"], "reset")
    await bo.has("eggs", on="Shopping")
    assert (await ann.tasks())["eggs"].added_by == "bo"

    await ann.api.delete(f"lists/{shopping}/members/bo")
    told = await news(bo)
    await ann.has("cake", on="Shopping")
    assert (await bo.tasks(), await news(bo), told[-1]) == ({}, told, "reset")
    assert (await bo.api.patch(f"tasks/{ann.milk.id}", json={"done": True})).status_code == 404
    assert (await undo(bo))["left_alone"] == ["eggs"]


async def test_refusals(any_app, pair, monkeypatch):
    ann, bo, shopping = pair
    outsider = await Person.join(any_app, "outsider")
    strangers = [
        await ann.api.put(f"lists/{shopping}/members/{one}") for one in ("outsider", "%00")
    ]
    assert {(one.status_code, one.text) for one in strangers} == {(404, strangers[0].text)}
    await outsider.has("plan", on="Plans")
    with pytest.raises(NotFound):
        await share(outsider, "Plans", ann)
    [diary] = await ann.has("diary")
    assert (await ann.api.put(f"lists/{diary.list_id}/members/bo")).status_code == 422
    assert (await bo.api.put(f"lists/{shopping}/members/bo")).status_code == 404
    assert (await answer(bo, shopping, "merge")).status_code == 404
    for limit, most in (("MAX_LISTS", 1), ("MAX_TASKS", 0)):
        with monkeypatch.context() as patch:
            patch.setattr(f"tasktalk.services.tasks.sharing.{limit}", most)
            assert (await ann.api.put(f"lists/{shopping}/members/bo")).status_code == 422

    await share(ann, "Shopping", bo)
    assert (await bo.api.delete(f"lists/{shopping}")).status_code == 403
    assert (await bo.api.delete(f"lists/{shopping}/members/ann")).status_code == 403
    assert (await ann.api.delete(f"lists/{shopping}/members/ann")).status_code == 422
    await bo.has("a", "b", "c")
    monkeypatch.setattr("tasktalk.services.tasks.writes.MAX_TASKS", 4)
    assert (await ann.api.post("tasks", json={"title": "x", "list": "Shopping"})).status_code == 422
    assert (await ann.api.post("tasks", json={"title": "x"})).status_code == 201


async def test_a_merge_waits_for_consent_loses_nothing_and_can_be_undone(pair):
    ann, bo, shopping = pair
    await bo.has("milk", on="shopping", notes="oat")
    await bo.has("razors", on="shopping", done=True)
    await share(ann, "Shopping", bo)
    [offer] = await offers(bo)
    assert (offer["owner"]["name"], offer["can_merge"]) == ("Ann", True)
    assert (list(await ann.tasks()), (await news(bo))[-1]) == (["milk"], "account")

    await answer(bo, shopping, "merge")
    merged = (await ann.api.get("tasks?status=all")).json()["tasks"]
    found = [(task["title"], task["notes"], task["done"]) for task in merged]
    assert found == [("milk", None, False), ("milk", "oat", False), ("razors", None, True)]
    assert (sorted(await bo.lists()), await offers(bo)) == (["Shopping", "To-do"], [])
    assert (await undo(ann))["left_alone"] == ["Shopping"]

    assert (await undo(bo))["left_alone"] == []
    assert (list(await ann.tasks()), await offers(bo)) == (["milk"], [offer])
    assert {task.list for task in (await bo.tasks()).values()} == {"shopping"}


async def test_an_offer_can_be_declined_withdrawn_or_kept_beside_ones_own(any_app, pair):
    ann, bo, shopping = pair
    await bo.has("razors", on="Shopping")
    await share(ann, "Shopping", bo)
    await answer(bo, shopping, "decline")
    assert (await offers(bo), await bo.open_titles()) == ([], ["razors"])
    await share(ann, "Shopping", bo)
    await ann.api.delete(f"lists/{shopping}/members/bo")
    assert (await answer(bo, shopping, "merge")).status_code == 404

    await share(bo, "Shopping", await housemate(any_app, "Cy"))
    await share(ann, "Shopping", bo)
    assert (await answer(bo, shopping, "merge")).status_code == 409
    await answer(bo, shopping, "keep_both")
    homes = {title: task.list for title, task in (await bo.tasks()).items()}
    assert homes == {"milk": "Shopping", "razors": "Shopping (Bo)"}
    assert await ann.open_titles() == ["milk"]


async def test_no_rename_or_undo_gives_a_member_two_lists_of_one_name(pair):
    ann, bo, shopping = pair
    await share(ann, "Shopping", bo)
    await ann.api.patch(f"lists/{shopping}", json={"name": "Food"})
    await bo.has("razors", on="Shopping")
    refused = await ann.api.patch(f"lists/{shopping}", json={"name": "Shopping"})
    assert (refused.status_code, "Bo" in refused.json()["detail"]) == (409, True)
    assert (await undo(ann))["left_alone"] == ["Food"]
    await ann.api.delete(f"lists/{shopping}")
    await bo.has("rice", on="Food")
    assert (await undo(ann))["restored"] == ["Food (restored)", "milk"]
    assert sorted(await bo.lists()) == ["Food", "Food (restored)", "Shopping", "To-do"]


async def test_undo_leaves_another_members_change_even_one_that_ended_where_it_began(pair):
    ann, bo, _ = pair
    await share(ann, "Shopping", bo)
    for person, priority in ((ann, "high"), (bo, "low"), (bo, "high")):
        await person.api.patch(f"tasks/{ann.milk.id}", json={"priority": priority})
    assert (await undo(ann))["left_alone"] == ["milk"]
    assert (await ann.tasks())["milk"].priority == "high"


async def test_leaving_can_be_undone_only_at_once(pair, monkeypatch):
    ann, bo, shopping = pair
    await share(ann, "Shopping", bo)
    for grace_secs, standing, titles in ((3600, "member", ["milk"]), (-1, "out", [])):
        monkeypatch.setattr("tasktalk.services.tasks.sharing.REJOIN_SECS", grace_secs)
        await bo.api.delete(f"lists/{shopping}/members/bo")
        assert (await undo(bo))["members"][0]["standing"] == standing
        assert await bo.open_titles() == titles


async def test_undo_tells_nothing_of_what_became_of_a_list_since_leaving(pair, monkeypatch):
    ann, bo, shopping = pair
    await share(ann, "Shopping", bo)
    await bo.api.delete(f"lists/{shopping}/members/bo")
    await ann.api.patch(f"lists/{shopping}", json={"name": "Presents for Bo"})
    monkeypatch.setattr("tasktalk.services.tasks.sharing.REJOIN_SECS", -1)
    assert (await undo(bo))["members"][0]["list_name"] == "Shopping"


async def test_undoing_an_import_names_no_task_that_has_gone_out_of_sight(pair):
    ann, bo, _ = pair
    await share(ann, "Shopping", bo)
    await bring_in(bo, "Title,List\ncake,Shopping\njam,Shopping\n")
    cake = (await ann.tasks())["cake"]
    await ann.api.patch(f"tasks/{cake.id}", json={"title": "surprise cake", "list": "To-do"})
    undone = await undo(bo)
    assert (undone["removed"], undone["left_alone"]) == (["jam"], [])
    assert await ann.open_titles() == ["milk", "surprise cake"]


async def test_members_who_write_at_once_lose_nothing(pair):
    ann, bo, _ = pair
    await share(ann, "Shopping", bo)

    def append(scope):
        row = search.get(scope, ann.milk.id)
        task_writes.update(scope, row, TaskFields(notes=f"{row.notes or ''}{scope.user.id[0]}"))

    await asyncio.gather(*(person.write(append) for person in (ann, bo) * 8))
    assert sorted((await bo.tasks())["milk"].notes) == ["a"] * 8 + ["b"] * 8


async def test_a_name_taken_while_it_is_being_shared_or_given_is_not_doubled(pair):
    ann, bo, shopping = pair
    for name, change in (
        ("Shopping", ann.api.put(f"lists/{shopping}/members/bo")),
        ("Food", ann.api.patch(f"lists/{shopping}", json={"name": "Food"})),
    ):
        answers = await asyncio.gather(change, bo.api.post("lists", json={"name": name}))
        assert {one.status_code for one in answers} <= {200, 201, 409}
        assert (await bo.lists()).count(name) == 1
