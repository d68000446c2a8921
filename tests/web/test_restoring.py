"""What was deleted can come back, and what was sent late arrives as it was meant."""

import pytest

from tasktalk.services.tasks import deleted, edits, offers, undo
from tests.support.api import client_for
from tests.support.household import housemate, share
from tests.support.scripted import YES, delete, task, whole_list


@pytest.fixture
async def pair(any_app):
    return await housemate(any_app, "Ann"), await housemate(any_app, "Bo")


async def test_an_addition_to_a_list_that_was_merged_reaches_the_merged_list(pair):
    ann, bo = pair
    await ann.has("rice", on="Pantry")
    [oats] = await bo.has("oats", on="Pantry")
    await share(ann, "Pantry", bo)
    [offer] = await bo.read(offers.pending)
    await bo.write(lambda scope: offers.answer(scope, offer.list.id, "merge"))
    late = {"title": "salt", "list_id": oats.list_id}
    assert (await (await client_for(ann.app, "ann")).post("tasks", json=late)).status_code == 404
    assert (await (await client_for(bo.app, "bo")).post("tasks", json=late)).status_code == 201
    assert await ann.open_titles() == ["rice", "oats", "salt"]


async def test_undo_brings_a_list_back_beside_a_new_one_of_its_name(pair):
    ann, _ = pair
    [tent] = await ann.has("tent", on="Trip")
    api = await client_for(ann.app, "ann")
    await api.delete(f"lists/{tent.list_id}")
    await api.post("lists", json={"name": "Trip"})
    assert (await api.post("undo", json={})).json()["restored"] == ["Trip (restored)", "tent"]
    assert (await ann.tasks())["tent"].list == "Trip (restored)"


async def test_undo_puts_a_task_on_to_do_if_another_member_deleted_its_list(pair):
    ann, bo = pair
    [tent, _] = await ann.has("tent", "pegs", on="Trip")
    await share(ann, "Trip", bo)
    await bo.write(lambda scope: edits.delete_task(scope, tent.id))
    await ann.write(lambda scope: edits.delete_list(scope, tent.list_id))
    assert (await bo.write(undo.undo_last)).restored == ["tent"]
    assert (await bo.tasks())["tent"].list == "To-do"


async def test_deletions_are_listed_and_restored_by_those_who_could_see_them(pair, monkeypatch):
    monkeypatch.setattr(deleted, "PAGE_SIZE", 1)
    ann, bo = pair
    tent, pegs, _ = await ann.has("tent", "pegs", "map", on="Trip")
    [diary] = await ann.has("diary")
    await share(ann, "Trip", bo)
    hers, his = await client_for(ann.app, "ann"), await client_for(bo.app, "bo")
    for path in (
        f"tasks/{tent.id}",
        f"tasks/{pegs.id}",
        f"tasks/{diary.id}",
        f"lists/{tent.list_id}",
    ):
        await hers.delete(path)

    first = (await his.get("deleted")).json()
    second = (await his.get("deleted", params={"cursor": first["next"]})).json()
    assert [(one["name"], one["task_count"]) for one in first["lists"]] == [("Trip", 1)]
    assert [one["title"] for one in first["tasks"] + second["tasks"]] == ["pegs", "tent"]
    assert second["next"] is None
    assert (await his.post(f"tasks/{diary.id}/restore")).status_code == 404
    assert (await his.post(f"lists/{tent.list_id}/restore")).status_code == 403

    await hers.post(f"lists/{tent.list_id}/restore")
    assert (await his.post(f"tasks/{tent.id}/restore")).json()["list"] == "Trip"
    assert await bo.open_titles() == ["tent", "map"]
    await hers.post("undo", json={})
    assert await bo.open_titles() == []


async def test_deleted_things_come_back_by_name(ann):
    await ann.has("renew the permit")
    await ann.has("tent", on="Trip")
    await ann.means(delete("permit"), whole_list("delete", list_name="Trip"))
    await ann.means(YES)
    assert await ann.tasks() == {}
    await ann.means(task("reopen", targets=["permit", "trip list"]))
    assert await ann.open_titles() == ["renew the permit", "tent"]


async def test_a_tick_counts_from_when_it_was_made(app):
    api = await client_for(app)
    pills = {"title": "pills", "due": "2020-03-02T08:00:00+00:00", "repeat": "FREQ=DAILY"}
    made = (await api.post("tasks", json=pills | {"timezone": "UTC"})).json()
    tick = {"done": True, "sent_at": "2020-03-02T08:05:00+00:00"}
    ticked = (await api.patch(f"tasks/{made['id']}", json=tick)).json()
    assert ticked["due"] == "2020-03-03T08:00:00+00:00"
