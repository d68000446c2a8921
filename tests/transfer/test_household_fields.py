"""Export and import keep assignees, steps, labels, order, uids, kinds and aisles."""

import pytest

from tasktalk.services.tasks import edits, undo
from tasktalk.services.tasks.edits import PlacedFields
from tests.support.household import housemate, share
from tests.support.moving import bring_in, take_out
from tests.support.person import Person


@pytest.fixture
async def ann(any_app):
    ann = await housemate(any_app, "Ann")
    weekly = {"due": "2028-06-09T09:00", "repeat": "FREQ=WEEKLY", "repeat_from": "done"}
    [fern] = await ann.has("fern", on="Home", labels=["plants", "گھر"], assignee="ann", **weekly)
    [can] = await ann.has("fill the can", on="Home", parent_id=fern.id)
    await ann.write(lambda scope: edits.edit_task(scope, can.id, PlacedFields(after_id=None)))
    await ann.write(lambda scope: edits.add_list(scope, "Market", "shopping"))
    await ann.has("2 pears", on="Market", aisle="snacks")
    return ann


async def facts(person, *names):
    tasks = sorted((await person.tasks()).values(), key=lambda task: task.position)
    titles = {task.id: task.title for task in tasks}
    return [
        (
            task.title,
            titles.get(task.parent_id) if "parent" in names else None,
            task.model_dump(include=set(names)),
        )
        for task in tasks
    ]


@pytest.mark.parametrize(
    ("to", "kept"),
    [
        ("json", "labels repeat_from parent uid aisle amount"),
        ("ical", "labels repeat_from parent uid"),
        ("todotxt", "labels repeat_from"),
        ("csv", "labels"),
    ],
)
async def test_a_round_trip_keeps_what_the_format_can_hold(ann, to, kept):
    other, names = await Person.join(ann.app), kept.split()
    for _ in range(2):
        await bring_in(other, await take_out(ann, to))
        assert await facts(other, *names) == await facts(ann, *names)
    await other.write(undo.undo_last)
    assert await other.tasks() == {}


async def test_people_are_found_by_name_among_the_lists_members(ann):
    sam, stranger = await housemate(ann.app, "Sam"), await Person.join(ann.app)
    await share(ann, "Home", sam)
    [bins] = await ann.has("bins", on="Home", rota=["sam", "ann"], repeat="FREQ=WEEKLY")
    saved = await take_out(ann)

    await ann.write(lambda scope: edits.delete_task(scope, bins.id))
    await bring_in(ann, saved)
    bins = (await ann.tasks())["bins"]
    assert (bins.assignee, bins.rota) == ("sam", ["sam", "ann"])

    await bring_in(stranger, saved)
    tasks = await stranger.tasks()
    assert (tasks["fern"].assignee, tasks["bins"].assignee) == (stranger.id, None)
    assert tasks["bins"].notes == "Assigned to: Sam, me"


async def test_no_two_of_a_users_tasks_share_a_uid(ann):
    await bring_in(ann, await take_out(ann), list="Again")
    uids = await take_out(ann, "ical")
    assert len({line for line in uids.splitlines() if line.startswith(b"UID")}) == 6


async def test_a_step_that_is_too_deep_or_in_a_circle_names_its_parent(person):
    await bring_in(person, "".join(f"{'  ' * level}- level {level}\n" for level in range(5)))
    todo = "BEGIN:VTODO\nUID:{0}\nSUMMARY:{0}\nRELATED-TO:{1}\nEND:VTODO\n".format
    await bring_in(
        person, f"BEGIN:VCALENDAR\n{todo('hen', 'egg')}{todo('egg', 'hen')}END:VCALENDAR\n"
    )
    tasks = await person.tasks()
    assert tasks["level 3"].parent_id == tasks["level 2"].id
    assert (tasks["level 4"].parent_id, tasks["level 4"].notes) == (None, "Parent task: level 3")
    assert (tasks["hen"].notes, tasks["egg"].parent_id) == ("Parent task: egg", tasks["hen"].id)
