from datetime import timedelta

import pytest

from tasktalk.errors import Conflict, Invalid
from tasktalk.services.tasks import lists, presenting, search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import TaskFields


async def changed(person, task, **fields):
    def change(scope):
        task_writes.update(scope, row := search.get(scope, task.id), TaskFields(**fields))
        return presenting.view(scope, row)

    return await person.write(change)


async def dues_after_completing(person, due, repeat, times):
    [task] = await person.has("chore", due=due, repeat=repeat)
    seen = [await changed(person, task, done=True) for _ in range(times)]
    assert {one.id for one in seen} == {task.id}
    return ["done" if one.done else one.due for one in seen]


async def test_completing_a_repeat_moves_it_on(any_person):
    cases = [
        ("2028-06-14", "FREQ=WEEKLY;BYDAY=WE", ["2028-06-21", "2028-06-28"]),
        ("2028-05-01", "FREQ=WEEKLY;BYDAY=MO", ["2028-06-12"]),  # past both its due date and now
        ("2029-01-30", "FREQ=MONTHLY", ["2029-02-28", "2029-03-30"]),
        ("2028-06-08", "FREQ=DAILY;COUNT=2", ["2028-06-09", "done"]),
        ("2028-10-28T09:00:00+01:00", "FREQ=DAILY", ["2028-10-29T09:00:00+00:00"]),
    ]
    for due, repeat, expected in cases:
        assert await dues_after_completing(any_person, due, repeat, len(expected)) == expected


async def test_moving_a_repeat_moves_only_this_occurrence(any_person):
    [task] = await any_person.has("bins", due="2028-06-14T19:00:00+01:00", repeat="FREQ=WEEKLY")
    moved = await changed(any_person, task, due="2028-06-15T19:00:00+01:00")
    assert moved.repeat == "FREQ=WEEKLY"
    assert (await changed(any_person, task, done=True)).due == "2028-06-21T19:00:00+01:00"


async def test_a_repeat_without_a_date_starts_at_its_first_occurrence(person):
    [task] = await person.has("bins", repeat="FREQ=WEEKLY;BYDAY=FR")
    assert task.due == (person.now.date() + timedelta(days=2)).isoformat()


async def test_the_version_moves_only_when_something_differs(any_person):
    [task] = await any_person.has("milk", priority="low", notes="whole")
    assert await changed(any_person, task, priority="low") == task
    expected = task.model_copy(update={"priority": None, "version": task.version + 1})
    assert await changed(any_person, task, priority=None) == expected


async def test_tasks_are_read_by_due_date_then_as_added(any_person):
    await any_person.has("zebra", "apple")
    await any_person.has("later", due="2028-07-01")
    await any_person.has("sooner", due="2028-06-09T10:00:00+01:00")
    assert await any_person.open_titles() == ["sooner", "later", "zebra", "apple"]


async def test_to_do_stays_and_names_are_unique(any_person):
    await any_person.has(on="Work")
    with pytest.raises(Invalid, match="emptied but not deleted"):
        await any_person.write(lambda scope: lists.delete(scope, scope.default_list))
    with pytest.raises(Conflict, match="Work"):
        await any_person.write(lambda scope: lists.create(scope, "work list"))
    assert await any_person.lists() == ["To-do", "Work"]
