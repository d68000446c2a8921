"""No reminder is lost or doubled by a move, a delete, an import or the clock."""

from functools import partial

import pytest

from tasktalk.app import App
from tasktalk.errors import Unauthenticated
from tasktalk.services.destinations import store as destination_store
from tasktalk.services.reminders import digest, imported
from tasktalk.services.tasks import edits, undo
from tasktalk.services.tasks.edits import PlacedFields
from tasktalk.services.transaction.scope import Scope
from tests.support.moving import bring_in
from tests.support.scripted import titles
from tests.support.waiting import until

NOON = "2028-06-07T12:00"


async def edit(person, task, **fields):
    await person.write(lambda scope: edits.edit_task(scope, task.id, PlacedFields(**fields)))


async def comes_to(clock, person, alarms):
    async def are_so():
        return await clock.alarms(person) == alarms

    await until(are_so)


async def test_moving_a_task_keeps_a_reminder_that_is_late(any_person, clock):
    [task] = await any_person.has("bank", due=NOON)
    clock.set("2028-06-07T12:30", any_person)
    await edit(any_person, task, list="Errands")
    assert await clock.alarms(any_person) == ["06-07 12:00"]


async def test_moving_a_task_does_not_ring_an_early_reminder_again(person, clock):
    [task] = await person.has("bank", due=NOON, lead_minutes=60)
    person.app.jobs.start()
    await clock.ring("2028-06-07T11:00", person)
    await edit(person, task, list="Errands")
    assert await clock.alarms(person) == []


async def test_a_deleted_lists_repeat_is_silent_and_rings_again_after_undo(person, clock):
    [task] = await person.has("bins", on="Home", due=NOON, repeat="FREQ=DAILY")
    await person.write(lambda scope: edits.delete_list(scope, task.list_id))
    person.app.jobs.start()
    clock.set(NOON, person)
    await comes_to(clock, person, ["06-08 12:00"])
    assert await person.read(lambda s: person.app.announcer.between(s, 0, 99, "text")) == []
    await person.write(undo.undo_last)
    assert titles(await clock.ring("2028-06-08T12:00", person)) == ["bins"]


@pytest.mark.parametrize("is_restarted", [False, True])
async def test_a_clock_that_was_ahead_for_a_moment_silences_nothing(
    any_person, clock, is_restarted
):
    await any_person.has("pills", due=NOON, repeat="FREQ=DAILY")
    await any_person.has("dentist", due="2028-06-20T15:00")
    await any_person.write(lambda scope: digest.set_time(scope, "07:30"))
    any_person.app.jobs.start()
    clock.set("2028-07-07T10:00")
    await comes_to(clock, any_person, ["07-07 12:00", "07-08 07:30"])
    async with App(any_person.app.settings) as restarted:
        if is_restarted:
            await any_person.app.jobs.close()
        clock.set("2028-06-07T10:01")
        if is_restarted:
            restarted.jobs.start()
        await comes_to(clock, any_person, ["06-07 12:00", "06-08 07:30", "06-20 15:00"])


async def test_tokens_do_not_depend_on_the_clock_going_forward(app, clock):
    earlier = await app.accounts.issue_token("ann")
    clock.set("2028-06-07T09:58")
    assert await app.accounts.identify(earlier) == "ann"
    await app.accounts.revoke_tokens("ann")
    clock.set("2028-06-07T09:56")
    assert await app.accounts.identify(await app.accounts.issue_token("ann")) == "ann"
    with pytest.raises(Unauthenticated):
        await app.accounts.identify(earlier)


@pytest.mark.parametrize(
    ("zone", "in_london"), [("Asia/Karachi", "06-08 03:30"), ("America/Toronto", "06-08 12:30")]
)
async def test_the_digest_follows_a_move(person, clock, zone, in_london):
    await person.write(lambda scope: digest.set_time(scope, "07:30"))
    await person.app.database.write(partial(Scope, user_id=person.id, writing=True, timezone=zone))
    assert await clock.alarms(person) == [in_london]


async def test_a_reminder_that_waited_leaves_out_what_was_ticked_meanwhile(person, clock):
    sent = []

    class Sender:
        async def send(self, address, reply, trusted):
            sent.append(titles(reply))

    app = person.app
    pills, _ = await person.has("pills", "bins", due=NOON, repeat="FREQ=DAILY")
    await person.write(
        lambda scope: destination_store.add(scope, "pager", "Pager", app.vault.seal("1"))
    )
    app.jobs.start()
    await clock.ring(NOON, person)  # with no courier yet, its delivery is put off
    await edit(person, pills, done=True)
    app.delivery.senders = {"pager": Sender()}
    clock.set("2028-06-07T12:30")
    assert await until(lambda: sent) == [["bins"]]
    assert titles(await anext(app.router.news(person.id, "text"))) == ["bins"]


async def test_every_reminder_of_a_large_import_is_set(any_person, clock, monkeypatch):
    monkeypatch.setattr(imported, "AT_ONCE", 2)
    rows = (f"call {hour},2028-06-07T{hour}:00" for hour in range(11, 16))
    await bring_in(any_person, "\n".join(["Title,Due", *rows]))
    tasks = await any_person.tasks()
    await edit(any_person, tasks["call 13"], due="2028-06-07T18:00")
    await edit(any_person, tasks["call 14"], title="renamed")
    any_person.app.jobs.start()
    await comes_to(clock, any_person, [f"06-07 {hour}:00" for hour in (11, 12, 14, 15, 18)])


async def test_an_import_that_was_undone_rings_nothing(person, clock):
    await bring_in(person, f"Title,Due,Repeat\nbins,{NOON},FREQ=DAILY")
    await person.write(undo.undo_last)
    person.app.jobs.start()
    clock.set(NOON)
    await comes_to(clock, person, [])
    assert await person.read(lambda s: person.app.announcer.between(s, 0, 99, "text")) == []
