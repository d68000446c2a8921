"""What becomes of a task that a client writes."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from tasktalk.services.tasks import edits, history, search
from tests.support.dav import Dav, edited, path_of, todo
from tests.support.household import housemate, share

WEEKLY = {"due": "2090-01-02", "repeat": "FREQ=WEEKLY"}
NOW = datetime(2089, 12, 1, tzinfo=UTC)


def alarm(trigger):
    return "BEGIN:VALARM", "ACTION:DISPLAY", f"TRIGGER{trigger}", "END:VALARM"


async def ticks(person):
    page = await person.read(lambda scope: history.page(scope, history.Filter()))
    return [entry.what for entry in page.entries]


async def test_every_field_maps_and_the_rest_comes_back_unchanged(ann, dav, home):
    lines = (
        "SUMMARY:Boiler\\, yearly",
        "DESCRIPTION:کوڈ <b>&\\n12",
        "PRIORITY:2",
        "CATEGORIES:house,money",
        "DTSTART;TZID=Europe/Paris:20900301T090000",
        "DUE;TZID=Europe/Paris:20900303T090000",
        "RRULE:FREQ=YEARLY",
        'LOCATION;ALTREP="geo:1,2":Cellar',
        "X-MOZ-GENERATION:4",
        *alarm(";RELATED=END:-PT30M"),
        *alarm(";RELATED=END:-P1D"),
    )
    answer = await dav.put(f"{home}a.ics", todo("boiler", *lines), if_none_match="*")
    task = (await ann.tasks())["Boiler, yearly"]
    assert (task.uid, task.notes, task.priority) == ("boiler", "کوڈ <b>&\n12", "high")
    assert (task.labels, task.repeat, task.lead_minutes) == (["house", "money"], "FREQ=YEARLY", 30)
    assert task.due == "2090-03-03T09:00:00+01:00"
    assert answer.headers["ETag"] == (await dav.get(f"{home}a.ics")).headers["ETag"]

    later = edits.PlacedFields(due="2090-03-10T09:00:00+01:00")
    await ann.write(lambda scope: edits.edit_task(scope, task.id, later))
    entry = await dav.entry(f"{home}a.ics")
    assert (entry["LOCATION"].params["ALTREP"], entry["X-MOZ-GENERATION"]) == ("geo:1,2", "4")
    assert entry["DUE"].dt == datetime(2090, 3, 10, 9, tzinfo=ZoneInfo("Europe/Paris"))
    assert entry["STATUS"] == "NEEDS-ACTION"
    leads = [one["TRIGGER"].dt for one in entry.walk("VALARM")]
    assert leads == [timedelta(minutes=-30), timedelta(days=-1)]


async def test_sending_back_what_was_read_changes_nothing(ann, dav):
    tasks = [
        *await ann.has("rent", due="2090-01-31", repeat="FREQ=MONTHLY;COUNT=5", lead_minutes=1440),
        *await ann.has("pills", due="2090-01-02T08:00", repeat="FREQ=DAILY", repeat_from="done"),
        *await ann.has("done", done=True, labels=["b", "a"], notes=" two\r\nlines "),
    ]
    for task in tasks:
        await dav.change(path_of(task))
    assert await ann.tasks() == {task.title: task for task in tasks}
    [alarm] = (await dav.entry(path_of(tasks[0]))).walk("VALARM")
    assert alarm["TRIGGER"].dt == timedelta(hours=-15)


async def test_a_client_keeps_what_it_cannot_express_and_removes_what_it_can(app, ann, dav):
    sam = await housemate(app, "Sam")
    await ann.has("x", on="House")
    await share(ann, "House", sam)
    more = {"labels": ["out"], "priority": "low", "lead_minutes": 60, "rota": ["ann", "sam"]}
    [task] = await ann.has("bins", on="House", notes="green", **WEEKLY, **more)
    await dav.change(path_of(task), location="Gate")
    async with await Dav.signed_in(ann, "a plain app") as plain:
        await plain.put(path_of(task), todo(task.uid, "SUMMARY:Bins!", "DUE;VALUE=DATE:20900102"))
    after = (await ann.tasks())["Bins!"]
    kept = {"repeat", "due", *more, "assignee"}
    assert (after.model_dump(include=kept), after.notes) == (task.model_dump(include=kept), None)
    assert (await dav.entry(path_of(task)))["LOCATION"] == "Gate"

    await dav.change(path_of(task), categories=None, rrule=None, location=None)
    after = (await ann.tasks())["Bins!"]
    assert (after.labels, after.repeat, after.assignee) == ([], None, "ann")
    assert "LOCATION" not in await dav.entry(path_of(task))


async def test_a_repeat_ticked_as_completed_moves_on_once(ann, dav):
    [task] = await ann.has("bins", **WEEKLY)
    ticked = edited((await dav.get(path_of(task))).text, status="COMPLETED", completed=NOW)
    for _ in range(3):
        assert "ETag" not in (await dav.put(path_of(task), ticked)).headers
    after = (await ann.tasks())["bins"]
    assert (after.due, after.done, await ticks(ann)) == ("2090-01-09", False, ["done"])


async def test_a_repeat_that_the_client_moves_on_is_ticked_and_one_put_off_is_not(ann, dav):
    [task] = await ann.has("bins", **WEEKLY)
    await dav.change(path_of(task), due=date(2090, 1, 9), dtstart=date(2090, 1, 9))
    await dav.change(path_of(task), due=date(2090, 1, 10), dtstart=date(2090, 1, 10))
    assert ((await ann.tasks())["bins"].due, await ticks(ann)) == ("2090-01-10", ["done"])
    await dav.change(path_of(task), status="COMPLETED")
    assert (await ann.tasks())["bins"].due == "2090-01-16"


async def test_single_occurrences_are_ticked_and_skipped_once(ann, dav, home):
    main = ("SUMMARY:bins", "DTSTART;VALUE=DATE:20900102", "RRULE:FREQ=WEEKLY")
    ticked = ("BEGIN:VTODO", "UID:b", "RECURRENCE-ID;VALUE=DATE:20900102", "STATUS:COMPLETED")
    await dav.put(f"{home}b.ics", todo("b", *main))
    for _ in range(2):
        text = todo("b", *main, "EXDATE;VALUE=DATE:20900109", more=[*ticked, "END:VTODO"])
        await dav.put(f"{home}b.ics", text)
    assert (await ann.tasks())["bins"].due == "2090-01-16"
    assert await ticks(ann) == ["done"]
    assert "RECURRENCE-ID" not in (await dav.get(f"{home}b.ics")).text


async def test_a_write_to_a_tasks_old_list_makes_no_double(ann, dav):
    [task] = await ann.has("tent")
    old = await dav.get(path_of(task))
    await ann.write(lambda scope: edits.edit_task(scope, task.id, edits.PlacedFields(list="Trip")))
    text = edited(old.text, summary="big tent")
    assert (await dav.put(path_of(task), text, if_match=old.headers["ETag"])).status_code == 412
    await dav.put(path_of(task), text)
    assert [(one.id, one.title, one.list) for one in (await ann.tasks()).values()] == [
        (task.id, "big tent", "Trip")
    ]


async def test_a_task_and_its_step_move_in_any_order_and_stay_the_same_tasks(ann, dav):
    [other] = await ann.has("x", on="Trip")
    for name, order in {"a": "PpDd", "b": "pPdD", "c": "DdpP", "d": "dDPp"}.items():
        [parent] = await ann.has(name)
        [step] = await ann.has(f"{name} step", parent_id=parent.id)
        texts = {one.id: (await dav.get(path_of(one))).text for one in (parent, step)}
        for letter in order:
            task = parent if letter.isupper() else step
            if letter in "Dd":
                await dav.delete(path_of(task))
            else:
                place = f"list-{other.list_id}/{task.uid}.ics"
                assert (await dav.put(place, texts[task.id], if_none_match="*")).is_success
        tasks = await ann.tasks()
        moved = tasks[f"{name} step"]
        assert (moved.id, moved.list, moved.parent_id) == (step.id, "Trip", parent.id), order
        assert (tasks[name].id, tasks[name].list) == (parent.id, "Trip")

    [task] = await ann.has("by MOVE")
    target = {"Destination": f"{dav.base_url}list-{other.list_id}/{task.uid}.ics"}
    assert (await dav.request("MOVE", path_of(task), headers=target)).status_code == 201
    assert (await ann.tasks())["by MOVE"].list == "Trip"


async def test_a_step_may_come_before_its_parent_and_order_is_shared(ann, dav, home):
    order = "X-APPLE-SORT-ORDER:70000000{}".format
    await dav.put(f"{home}s.ics", todo("s", "SUMMARY:step", "RELATED-TO:p", order(2)))
    assert (await dav.entry(f"{home}s.ics"))["RELATED-TO"] == "p"
    await dav.put(f"{home}p.ics", todo("p", "SUMMARY:parent", order(1)))
    await ann.has("newest")
    tasks = await ann.tasks()
    assert tasks["step"].parent_id == tasks["parent"].id
    assert sorted(tasks, key=lambda title: tasks[title].position) == ["parent", "step", "newest"]
    assert (await dav.entry(f"{home}p.ics"))["X-APPLE-SORT-ORDER"] == "700000001"


async def test_any_character_may_be_in_a_uid(ann, dav, home):
    name = "50%25%20off%2F%C3%A9%3F.ics"
    assert (await dav.put(home + name, todo("50% off/é?", "SUMMARY:sale"))).status_code == 201
    assert (await dav.sync(home))[1] == {name: True}
    assert (await dav.entry(home + name))["UID"] == "50% off/é?"
    assert (await dav.put(f"{home}twin.ics", todo("50% off/é?"))).status_code == 409


async def test_two_tasks_that_came_with_one_uid_are_both_shown(ann, dav, home):
    first, second = await ann.has("first", "second")
    await ann.write(lambda scope: setattr(search.get(scope, second.id), "uid", first.uid))
    names = (await dav.sync(home))[1]
    await dav.change(home + list(names)[1], summary="changed")
    assert list(await ann.tasks()) == ["first", "changed"]


async def test_a_write_can_be_undone(ann, dav):
    [task] = await ann.has("milk")
    await dav.change(path_of(task), summary="oat milk")
    await dav.delete(path_of(task))
    for titles in (["oat milk"], ["milk"]):
        await ann.write(lambda scope: edits.reverse(scope, None))
        assert await ann.open_titles() == titles
