from datetime import UTC, datetime, timedelta

from sqlmodel import select

from tasktalk.app import App
from tasktalk.settings import Settings
from tasktalk.storage.tables import JobRow
from tests.support.mcp_client import tools_for
from tests.support.person import Person


async def test_tools_carry_their_hints_and_take_no_user(app):
    async with tools_for(app) as call:
        tools = (await call.client.list_tools()).tools
    reading = {tool.name for tool in tools if tool.annotations.read_only_hint}
    assert reading == {
        "list_tasks",
        "get_task",
        "list_lists",
        "list_deleted",
        "get_agenda",
        "get_history",
    }
    destructive = {tool.name for tool in tools if tool.annotations.destructive_hint}
    assert destructive == {"update_task", "delete_task", "rename_list", "delete_list", "undo"}
    idempotent = {tool.name for tool in tools if tool.annotations.idempotent_hint}
    assert idempotent == reading | {"delete_task", "add_list", "rename_list", "delete_list"}
    for tool in tools:
        arguments = tool.input_schema["properties"]
        assert ("request_id" in arguments) == (tool.name not in reading)
        assert not any("user" in name for name in arguments)
        assert tool.description
        assert tool.output_schema


async def test_a_task_is_added_changed_finished_reopened_and_deleted(app):
    ann = await Person.join(app, "ann")
    async with tools_for(app) as call:
        task = await call.add("دودھ", list="Shopping", notes="two", priority="high")
        chosen = {"task_id": task["id"]}
        await call("update_task", **chosen, title="Milk", priority=None, clear=["notes"])
        stored = (await ann.tasks())["Milk"]
        assert (stored.list, stored.priority, stored.notes) == ("Shopping", "high", None)
        assert "changed" in await call.refusal("update_task", **chosen, done=True, version=1)
        await call("complete_task", **chosen)
        assert (await call.titles(), await call.titles(status="done")) == ([], ["Milk"])
        await call("update_task", **chosen, done=False)
        assert await ann.open_titles() == ["Milk"]
        await call("delete_task", **chosen)
    assert await ann.tasks() == {}


async def test_dates_are_iso_or_words_in_the_users_zone(app):
    await (await Person.join(app, "ann")).has("Sets her zone to London")
    async with tools_for(app) as call:
        assert (await call.add("a", due="2097-03-05"))["due"] == "2097-03-05"
        assert (await call.add("b", due="2097-07-05T16:00Z"))["due"] == "2097-07-05T17:00:00+01:00"
        task = await call.add("c", due="4 July 2097 at 5pm")
        assert task["due"] == "2097-07-04T17:00:00+01:00"
        moved = await call("update_task", task_id=task["id"], due="an hour later")
        assert moved["task"]["due"] == "2097-07-04T18:00:00+01:00"
        assert await call.titles(when="2097-07-04") == ["c"]
        assert await call.titles(when="2097-03-01 to 2097-07-04") == ["a", "c"]

        bins = await call.add("Bins", due="har roz subah 9 baje")
        assert bins["repeat"] == "FREQ=DAILY"
        following = (await call("complete_task", task_id=bins["id"]))["task"]
    days = [datetime.fromisoformat(each["due"]).date() for each in (bins, following)]
    assert (following["done"], days[1] - days[0]) == (False, timedelta(days=1))


async def test_a_time_sets_a_reminder_and_clearing_it_takes_that_away(app):
    async def ring_times():
        waiting = select(JobRow.run_at).where(JobRow.kind == "reminder")
        return await app.database.read(lambda session: list(filter(None, session.exec(waiting))))

    async with tools_for(app) as call:
        task = await call.add("Flight", due="2097-03-01T19:00Z", lead_minutes=180)
        assert await ring_times() == [datetime(2097, 3, 1, 16, tzinfo=UTC).timestamp()]
        await call("update_task", task_id=task["id"], clear=["due"])
        assert await ring_times() == []


async def test_filters_narrow_and_pages_survive_writes_between_them(any_app):
    ann = await Person.join(any_app, "ann")
    await ann.has("Call dentist", "Call plumber", "Stamps")
    await ann.has("Rent", "Tax", "Vet", due="2097-01-01", priority="high", on="Bills")
    await ann.has("Essay", due="1960-01-01", notes="x" * 301)
    async with tools_for(any_app) as call:
        assert await call.titles(query="calling dent") == ["Call dentist"]
        assert await call.titles(list="bills") == await call.titles(priority="high")
        [late] = (await call("list_tasks", when="overdue"))["tasks"]
        assert (len(late["notes"]), late["notes_are_cut"]) == (300, True)
        assert (await call("get_task", task_id=late["id"]))["notes"] == "x" * 301

        seen, page = [], {"next": None}
        for left in range(7, 0, -1):
            page = await call("list_tasks", limit=1, cursor=page["next"])
            assert (page["total"], page["next"] is None) == (left, left == 1)
            seen.append(page["tasks"][0]["title"])
            await call("complete_task", task_id=page["tasks"][0]["id"])
    assert seen == ["Essay", "Rent", "Tax", "Vet", "Call dentist", "Call plumber", "Stamps"]


async def test_lists_are_made_renamed_deleted_and_brought_back(app):
    ann = await Person.join(app, "ann")
    async with tools_for(app) as call:
        made = await call("add_list", name="Trip")
        assert (await call("add_list", name="trip"))["list"] == made["list"]
        await call.add("Tent", list="Trip")
        await call("rename_list", list="Trip", new_name="Camping")
        counts = {one["name"]: one["open_tasks"] for one in (await call("list_lists"))["lists"]}
        assert (counts["Camping"], counts["To-do"]) == (1, 0)
        assert "nearest is Camping" in await call.refusal("delete_list", list="Campnig")
        await call("delete_list", list="Camping")
        assert "Camping" not in await ann.lists()
        await call("undo")
    assert (await ann.tasks())["Tent"].list == "Camping"


async def test_a_write_is_undone_by_its_id_or_by_saying_so(app):
    ann = await Person.join(app, "ann")
    async with tools_for(app) as call:
        first = await call("add_task", title="Milk")
        await call.add("Eggs")
        assert (await call("undo", of=first["request_id"]))["removed"] == ["Milk"]
        assert await ann.open_titles() == ["Eggs"]
        await ann.say("undo")
        assert await ann.open_titles() == []
        assert await call.refusal("undo") == "There is nothing to undo."


async def test_a_retry_is_applied_once(app):
    async with tools_for(app) as call:
        assert await call.add("Milk", request_id="r") == await call.add("Milk", request_id="r")
        assert "different" in await call.refusal("add_task", title="Eggs", request_id="r")
        assert await call.titles() == ["Milk"]


async def test_bad_arguments_are_refused_by_name_and_change_nothing(app):
    ann = await Person.join(app, "ann")
    [milk] = await ann.has("Milk")
    chosen = {"task_id": milk.id}
    cases = [
        ("add_task", {}, "title"),
        ("add_task", {"title": "x" * 4001}, "title"),
        ("add_task", {"title": "a\x00"}, "title"),
        ("add_task", {"title": "a", "user_id": "bob"}, "user_id"),
        ("add_task", {"title": "a", "due": "2027-02-30"}, "due"),
        ("add_task", {"title": "a", "due": "when pigs fly"}, "due"),
        ("add_task", {"title": "a", "list": "New", "repeat": "FREQ=OFTEN"}, "repeat"),
        ("add_task", {"title": "a", "due": "every day", "repeat": "FREQ=WEEKLY"}, "repeat"),
        ("update_task", chosen | {"due": None}, "clear"),
        ("update_task", chosen | {"notes": "a", "clear": ["notes"]}, "both"),
        ("delete_task", {"task_id": True}, "task_id"),
        ("delete_task", {"task_id": 10**17}, "no such task"),
        ("delete_list", {"list": "To-do"}, "not deleted"),
        ("list_tasks", {"when": "purple"}, "when"),
        ("list_tasks", {"query": "?!"}, "query"),
        ("list_tasks", {"cursor": "next"}, "cursor"),
        ("list_tasks", {"limit": 201}, "limit"),
    ]
    async with tools_for(app) as call:
        for tool, arguments, cause in cases:
            assert cause in await call.refusal(tool, **arguments)
    assert await ann.tasks() == {"Milk": milk}
    assert "New" not in await ann.lists()


async def test_writes_count_against_the_direct_rate(tmp_path, monkeypatch):
    monkeypatch.setattr("tasktalk.services.transaction.direct.DIRECT_WRITES_PER_MINUTE", 1)
    async with App(Settings(data_dir=tmp_path)) as app, tools_for(app) as call:
        await call.add("Milk")
        assert "Try again in" in await call.refusal("add_task", title="Eggs")
        assert await call.titles() == ["Milk"]


async def test_lists_numbers_and_null_may_come_as_strings(app):
    ann = await Person.join(app, "ann")
    async with tools_for(app) as call:
        task = await call.add("12", list="null", labels='["home"]', notes="[1]")
        await call("update_task", task_id=str(task["id"]), due="2090-01-02", lead_minutes="60")
    stored = (await ann.tasks())["12"]
    assert (stored.list, stored.labels, stored.notes) == ("To-do", ["home"], "[1]")
    assert stored.lead_minutes == 60
