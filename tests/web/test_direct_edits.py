import asyncio
import json

from tasktalk.services.tasks import lists
from tasktalk.services.tasks import writes as task_writes
from tasktalk.web import tasks as task_routes
from tests.support.api import client_for
from tests.support.scripted import UNDO

JSON = {"Content-Type": "application/json"}


async def test_a_task_is_added_patched_deleted_and_undone(any_ann):
    api = await client_for(any_ann.app)
    fields = {
        "title": "Pay rent",
        "list": "Home",
        "notes": "by transfer",
        "priority": "high",
        "repeat": "FREQ=WEEKLY;BYDAY=FR",
        "due": "2097-03-01T19:00:00-05:00",
    }
    added = await api.post("/tasks", json=fields | {"timezone": "America/New_York"})
    task = added.json()
    assert added.status_code == 201
    given = {key: task[key] for key in ("id", "uid", "version", "list_id", "position")}
    given |= {"labels": [], "rota": [], "repeat_from": "due"}
    given |= dict.fromkeys(("assignee", "parent_id", "amount", "aisle"))
    assert task == fields | {"done": False, "added_by": "ann", "lead_minutes": None} | given

    path, seen = f"/tasks/{task['id']}", {"version": task["version"]}
    patched = (await api.patch(path, json={"notes": None, **seen})).json()
    assert patched == task | {"notes": None, "version": task["version"] + 1}
    assert (await api.patch(path, json={"title": "Stale", **seen})).status_code == 409
    done = (await api.patch(path, json={"done": True})).json()
    assert (done["title"], done["done"]) == ("Pay rent", False)
    assert done["due"] == "2097-03-08T19:00:00-05:00"

    assert (await api.delete(path)).is_success
    assert (await api.get("/tasks?status=all")).json() == {"tasks": [], "next": None}
    assert (await api.delete(path)).status_code == 404
    await any_ann.means(UNDO)
    assert await any_ann.open_titles() == ["Pay rent"]


async def test_of_patches_at_once_to_one_version_one_wins(any_ann):
    api, [task] = await client_for(any_ann.app), await any_ann.has("milk")
    bodies = [{"notes": str(number), "version": task.version} for number in range(4)]
    answers = await asyncio.gather(*(api.patch(f"/tasks/{task.id}", json=one) for one in bodies))
    assert sorted(one.status_code for one in answers) == [200, 409, 409, 409]


async def test_lists_are_made_renamed_and_deleted_with_their_tasks(ann, app):
    api = await client_for(app)
    made = await api.post("/lists", json={"name": "Work"})
    to_do, work = (await api.get("/lists")).json()["lists"]
    assert (made.status_code, made.json()) == (
        201,
        {"id": work["id"], "name": "Work", "kind": "tasks"},
    )
    await ann.has("report", on="Work")
    assert (await api.patch(f"/lists/{work['id']}", json={"name": "to do"})).status_code == 409
    await api.patch(f"/lists/{work['id']}", json={"name": "Office"})
    assert (await ann.tasks())["report"].list == "Office"
    await api.delete(f"/lists/{work['id']}")
    assert (await api.delete(f"/lists/{to_do['id']}")).status_code == 422
    assert (await ann.lists(), await ann.tasks()) == (["To-do"], {})


async def test_pages_hold_every_task_once_even_if_one_goes_meanwhile(any_ann, monkeypatch):
    monkeypatch.setattr(task_routes, "PAGE_SIZE", 2)
    api, added = await client_for(any_ann.app), await any_ann.has(*"wxyz")
    await any_ann.has("finished", done=True)
    first = (await api.get("/tasks?cursor=")).json()
    await api.delete(f"/tasks/{added[0].id}")
    second = (await api.get("/tasks", params={"cursor": first["next"]})).json()
    assert [one["title"] for one in first["tasks"] + second["tasks"]] == list("wxyz")
    assert second["next"] is None
    done = (await api.get("/tasks?status=done")).json()["tasks"]
    assert [one["title"] for one in done] == ["finished"]


async def test_every_write_happens_once_for_its_request_id(any_ann):
    api, [task] = await client_for(any_ann.app), await any_ann.has("report", on="Work")
    writes = [
        ("POST", "/chat", {"message": "milk"}),
        ("POST", "/tasks", {"title": "eggs"}),
        ("PATCH", f"/tasks/{task.id}", {"done": True, "version": task.version}),
        ("DELETE", f"/tasks/{task.id}", {}),
        ("POST", "/lists", {"name": "Home"}),
        ("PATCH", f"/lists/{task.list_id}", {"name": "Office"}),
        ("DELETE", f"/lists/{task.list_id}", {}),
    ]
    for number, (method, path, fields) in enumerate(writes):
        body = fields | {"request_id": f"id {number}"}
        answers = await asyncio.gather(*(api.request(method, path, json=body) for _ in range(3)))
        answers.append(await api.request(method, path, json=body))
        assert answers[0].is_success, path
        assert len({(one.status_code, one.text) for one in answers}) == 1, path
        reused = await api.post("/tasks", json={"title": "jam", "request_id": f"id {number}"})
        assert reused.status_code == 409
    other = await api.post("/chat", json={"message": "jam", "request_id": "id 0"})
    assert other.status_code == 409
    kept = (await api.get("/tasks?status=all")).json()["tasks"]
    assert [one["title"] for one in kept] == ["milk", "eggs"]


async def test_a_request_id_is_the_users_own_and_may_be_in_a_deletes_query(app):
    for user in ("ann", "bob"):
        api = await client_for(app, user)
        task = (await api.post("/tasks", json={"title": user, "request_id": "a"})).json()
        deletes = [await api.delete(f"/tasks/{task['id']}?request_id=b") for _ in range(2)]
        assert [one.json()["title"] for one in deletes] == [user, user]


async def test_fields_may_be_as_long_as_their_limits_and_no_longer(ann, app):
    api = await client_for(app)
    for path, field, limit in [
        ("/chat", "message", 4000),
        ("/tasks", "title", 4000),
        ("/tasks", "notes", 50_000),
        ("/tasks", "list", 200),
        ("/tasks", "request_id", 128),
        ("/lists", "name", 200),
    ]:
        assert (await api.post(path, json={"title": "x", field: "y" * limit})).is_success, field
        for bad in ("y" * (limit + 1), "a\0b", "a\ud800b"):
            body = json.dumps({"title": "x", field: bad})
            response = await api.post(path, content=body, headers=JSON)
            assert (response.status_code, field in response.json()["detail"]) == (422, True)


async def test_bad_values_are_422_name_their_field_and_write_nothing(ann, app):
    api = await client_for(app)
    for path, field, values in [
        ("/tasks", "title", [" ", None, 7]),
        ("/tasks", "due", ["2027-02-30", "tomorrow", "0001-01-01T00:00:00+14:00"]),
        ("/tasks", "priority", ["urgent"]),
        ("/tasks", "repeat", ["FREQ=MINUTELY", "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "often"]),
        ("/chat", "timezone", ["Mars/Base", "America", ""]),
        ("/chat", "sent_at", ["2028-06-07T10:00:00", "1999-12-31T10:00:00Z"]),
        ("/chat", "message", [" ", None]),
    ]:
        for value in values:
            body = {"title": "x", "list": "New", "message": "x", field: value}
            response = await api.post(path, json=body)
            assert (response.status_code, field in response.text) == (422, True), value
    for query in ("status=some", "cursor=abc"):
        assert (await api.get(f"/tasks?{query}")).status_code == 422
    assert (await ann.tasks(), await ann.lists()) == ({}, ["To-do"])


async def test_a_body_that_is_not_json_is_422(app):
    api = await client_for(app)
    for body in (b"{", b"[]", b'{"title": "\xff"}', b"[" * 100_000):
        assert (await api.post("/tasks", content=body, headers=JSON)).status_code == 422, body[:20]


async def test_a_body_is_counted_while_it_is_read(app):
    api, sent = await client_for(app), []

    async def chunks():
        for _ in range(64):
            sent.append(2**16)
            yield b" " * 2**16

    assert (await api.post("/tasks", content=chunks(), headers=JSON)).status_code == 413
    assert sum(sent) == 2**20 + 2**16
    whole = b'{"title": "x"}'.ljust(2**20)
    assert (await api.post("/tasks", content=whole, headers=JSON)).status_code == 201


async def test_a_user_has_only_so_many_tasks_and_lists(ann, app, monkeypatch):
    monkeypatch.setattr(task_writes, "MAX_TASKS", 1)
    monkeypatch.setattr(lists, "MAX_LISTS", 2)
    api = await client_for(app)
    for path, field in (("/tasks", "title"), ("/lists", "name")):
        answers = [await api.post(path, json={field: name}) for name in ("one", "two")]
        assert [one.status_code for one in answers] == [201, 422]
