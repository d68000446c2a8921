"""When tasks ring, and whom. The clock starts at 10:00 on 7 June 2028."""

from datetime import datetime

import pytest

from tasktalk.app import App
from tasktalk.services.accounts import deletion
from tasktalk.services.reminders import digest
from tasktalk.services.tasks import lists, members, search, undo
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import TaskFields
from tests.support.household import housemate, share
from tests.support.person import Person
from tests.support.scripted import outcomes, titles

NOON = "2028-06-07T12:00"


async def edit(person, task, **fields):
    await person.write(
        lambda s: task_writes.update(s, search.get(s, task.id), TaskFields(**fields))
    )


async def test_it_rings_within_two_seconds_after_the_clock_jumps_either_way(any_person, clock):
    await any_person.has("bank", due=NOON)
    any_person.app.jobs.start()
    clock.set("2028-06-06T03:00")
    assert await clock.alarms(any_person) == ["06-07 12:00"]

    reply = await clock.ring("2028-06-07T11:59:59", any_person)
    assert 0 <= clock.time() - datetime.fromisoformat(f"{NOON}+01:00").timestamp() < 2
    assert reply.reply == "Reminder: **bank**."
    assert await clock.alarms(any_person) == []


@pytest.mark.parametrize(
    ("eve", "next_ring"),
    [("2028-10-28", "2028-10-29T09:00+00:00"), ("2029-03-24", "2029-03-25T09:00+01:00")],
)
async def test_an_unticked_repeat_keeps_its_time_when_the_clocks_change(
    person, clock, eve, next_ring
):
    await person.has("pills", due=f"{eve}T09:00", repeat="FREQ=DAILY")
    person.app.jobs.start()
    await clock.ring(f"{eve}T09:00", person)
    reply = await clock.ring(next_ring.replace("09:00", "08:59:59"), person)
    assert 0 <= clock.time() - datetime.fromisoformat(next_ring).timestamp() < 2
    assert outcomes(reply) == ["reminder.due"]


@pytest.mark.parametrize(
    ("fields", "alarms"),
    [
        ({"due": "2028-06-07T09:00"}, []),
        ({"due": "2028-06-08"}, []),
        ({"due": "2028-06-08", "repeat": "FREQ=DAILY"}, []),
        ({"due": NOON, "done": True}, []),
        ({"due": NOON, "lead_minutes": 60}, ["06-07 11:00"]),
        ({"due": NOON, "lead_minutes": 180}, ["06-07 12:00"]),
        ({"due": "2028-06-10", "lead_minutes": 2880}, ["06-08 09:00"]),
        ({"due": "2028-06-08", "lead_minutes": 2880}, ["06-08 09:00"]),
        ({"due": "2028-10-29T15:00", "lead_minutes": 1440}, ["10-28 15:00"]),
        ({"due": "2020-01-01T08:00", "repeat": "FREQ=DAILY", "lead_minutes": 5}, ["06-08 07:55"]),
    ],
)
async def test_when_a_new_task_rings(person, clock, fields, alarms):
    await person.has("bank", **fields)
    assert await clock.alarms(person) == alarms


async def test_the_reminder_follows_each_change_and_its_undo(person, clock):
    [task] = await person.has("bank", due=NOON)
    for change, alarms in [
        (lambda: edit(person, task, due="2028-06-08T15:00"), ["06-08 15:00"]),
        (lambda: edit(person, task, due=None), []),
        (lambda: edit(person, task, done=True), []),
        (lambda: edit(person, task, title="the bank"), ["06-07 12:00"]),
        (lambda: person.write(lambda s: task_writes.delete(s, search.get(s, task.id))), []),
    ]:
        await change()
        assert await clock.alarms(person) == alarms
        await person.write(undo.undo_last)
        assert await clock.alarms(person) == ["06-07 12:00"]
    await person.write(undo.undo_last)
    assert await clock.alarms(person) == []


async def test_what_was_missed_comes_once_and_is_marked_late(any_person, clock):
    await any_person.has("stretch", due=NOON, repeat="FREQ=HOURLY")
    await any_person.has(*(f"errand {number}" for number in range(30)), due=NOON)
    clock.set("2028-06-09T15:30")
    async with App(any_person.app.settings) as restarted:
        restarted.jobs.start()
        reply = await anext(restarted.router.news(any_person.id, "text"))
    assert [(one["outcome"], one["count"]) for one in reply.results] == [("reminder.late", 31)]
    assert await clock.alarms(any_person) == ["06-09 16:00"]


async def test_a_shared_task_rings_whoever_set_it_or_else_the_lists_owner(app, clock):
    ann, bo = await housemate(app, "Ann"), await housemate(app, "Bo")
    [task] = await ann.has("bins", on="Home", due=NOON, repeat="FREQ=DAILY")
    await share(ann, "Home", bo)
    await edit(bo, task, notes="green one")
    assert (await clock.alarms(ann), await clock.alarms(bo)) == (["06-07 12:00"], [])
    await edit(bo, task, due="2028-06-07T13:00")
    assert (await clock.alarms(ann), await clock.alarms(bo)) == ([], ["06-07 13:00"])

    await ann.write(lambda s: members.set_standing(s, lists.named_exactly(s, "Home"), "bo", "out"))
    app.jobs.start()
    assert titles(await clock.ring("2028-06-07T13:00", ann)) == ["bins"]
    assert await bo.read(lambda s: app.announcer.between(s, 0, 1000, "text")) == []
    await share(ann, "Home", bo)
    assert (await clock.alarms(ann), await clock.alarms(bo)) == ([], ["06-08 13:00"])
    await bo.write(deletion.delete_account)
    assert await clock.alarms(ann) == ["06-08 13:00"]


async def test_the_digest_names_what_is_due_and_overdue_each_day_until_turned_off(app, clock):
    person = await Person.join(app)
    for title, due in {"rent": "2028-06-08", "form": "2028-06-01", "gift": "2028-06-09"}.items():
        await person.has(title, due=due)
    await person.write(lambda scope: digest.set_time(scope, "07:30"))
    app.jobs.start()
    reply = await clock.ring("2028-06-08T07:30", person)
    assert outcomes(reply) == ["reminder.today", "reminder.overdue"]
    assert titles(reply) == ["rent", "form"]
    assert await clock.alarms(person) == ["06-09 07:30"]
    await person.write(lambda scope: digest.set_time(scope, None))
    assert await clock.alarms(person) == []


async def test_a_time_that_passed_on_the_way_in_still_rings(person, clock):
    clock.set("2028-06-07T12:00:05", person)
    await person.has("kettle", due="2028-06-07T12:00")
    await person.has("toast", due="2028-06-07T11:59")
    assert await clock.alarms(person) == ["06-07 12:00"]
