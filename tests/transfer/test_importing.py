from datetime import timedelta

import pytest
from sqlmodel import select

from tasktalk.errors import Invalid
from tasktalk.services.tasks import lists, search, undo
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import TaskFields
from tasktalk.storage.tables import JobRow
from tests.support.moving import bring_in, take_out, titles_of
from tests.support.scripted import UNDO

SHEET = "Title,List\nmilk,Shopping\nmilk,Shopping\ntax,\n"


def calendar(*todos):
    parts = "".join(f"BEGIN:VTODO\n{todo}\nEND:VTODO\n" for todo in todos)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{parts}END:VCALENDAR\n"


async def edit(person, title, /, **fields):
    task = (await person.tasks())[title]
    await person.write(
        lambda s: task_writes.update(s, search.get(s, task.id), TaskFields(**fields))
    )


async def ringing(person):
    jobs = await person.read(lambda scope: scope.session.exec(select(JobRow.payload)).all())
    titles = {task.id: title for title, task in (await person.tasks()).items()}
    return sorted(titles[job["task_id"]] for job in jobs if job["task_id"] in titles)


async def test_twins_stay_two_and_a_second_import_adds_nothing_even_after_edits(any_person):
    first = await bring_in(any_person, SHEET)
    assert (first.added.first, first.new_lists.first) == (["milk", "milk", "tax"], ["Shopping"])
    await edit(any_person, "tax", title="tax return", done=True)
    home = (await any_person.tasks())["milk"].list_id
    await any_person.write(lambda scope: lists.rename(scope, lists.get(scope, home), "Food"))

    second = await bring_in(any_person, SHEET)
    assert (second.added.count, second.skipped.first) == (0, ["milk", "milk", "tax"])
    assert await titles_of(any_person) == ["milk", "milk", "tax return"]
    assert await any_person.lists() == ["To-do", "Food"]


async def test_a_file_that_has_grown_adds_only_what_is_new(person):
    await bring_in(person, "Title,Due\nrent,2030-01-05\n")
    report = await bring_in(person, "Title,Due\nrent,2030-02-05\nrent,2030-01-05\nrent,2030-01-05")
    assert (report.added.count, report.skipped.count) == (2, 1)
    assert (await bring_in(person, "Title,Due,Priority\nrent,2030-01-05,high")).added.count == 1


@pytest.mark.parametrize("to", ["json", "ical", "todotxt", "csv"])
async def test_ones_own_export_adds_nothing(person, to):
    await person.has("weed", on="Back garden", notes="by the shed", due="2030-01-05T09:00")
    report = await bring_in(person, await take_out(person, to))
    assert (report.added.count, report.new_lists.count, report.skipped.count) == (0, 0, 1)


async def test_a_dry_run_reports_the_same_and_stores_nothing(any_person):
    preview = await bring_in(any_person, SHEET, dry_run=True)
    assert (await titles_of(any_person), await any_person.lists()) == ([], ["To-do"])
    assert preview == (await bring_in(any_person, SHEET)).model_copy(update={"dry_run": True})


async def test_a_chosen_list_takes_everything(person):
    await bring_in(person, SHEET, list="Old app")
    assert {task.list for task in (await person.tasks()).values()} == {"Old app"}
    assert await person.lists() == ["To-do", "Old app"]


async def test_one_undo_takes_back_all_but_what_has_changed_since(any_person):
    await bring_in(any_person, SHEET)
    await edit(any_person, "milk", priority="high")
    await any_person.write(undo.undo_last)  # so that milk is as it came
    tax = (await any_person.tasks())["tax"].id

    def finish_unsealed(scope):
        task_writes.complete(scope, search.get(scope, tax))
        scope.journal.take_entries()

    await any_person.write(finish_unsealed)
    undone = await any_person.write(undo.undo_last)
    assert (undone.removed, undone.left_alone) == (["milk", "milk", "Shopping"], ["tax"])
    assert (await bring_in(any_person, SHEET)).added.first == ["milk", "milk"]


async def test_saying_undo_after_a_large_import_gets_a_short_answer(ann):
    report = await bring_in(ann, "\n".join(f"- item {number}" for number in range(700)))
    assert (report.added.count, len(report.added.first)) == (700, 20)
    reply = await ann.means(UNDO)
    [result] = reply.results
    assert (len(result["words"]), result["unlisted"]) == (100, 600)
    assert "more" in reply.reply
    assert len(reply.reply) < 1_000
    assert await titles_of(ann) == []


async def test_only_times_ahead_ring_and_undo_and_redo_follow(any_person):
    await bring_in(
        any_person,
        calendar(
            "SUMMARY:past\nDUE:20200105T090000Z",
            "SUMMARY:ahead\nDUE:20900105T090000Z",
            "SUMMARY:done\nDUE:20900105T090000Z\nSTATUS:COMPLETED",
            "SUMMARY:daily\nDUE:20200105T090000Z\nRRULE:FREQ=DAILY",
        ),
    )
    assert await ringing(any_person) == ["ahead", "daily"]
    [change] = await any_person.write(lambda s: undo.undo_last(s) and s.journal.undone_ids)
    assert await ringing(any_person) == []
    await any_person.write(lambda scope: undo.redo(scope, change))
    assert await ringing(any_person) == ["ahead", "daily"]


async def test_a_repeat_that_has_ended_goes_into_the_notes_and_the_report(person):
    until = f"{person.now - timedelta(days=9):%Y%m%d}"
    todo = f"SUMMARY:gym\nDUE;VALUE=DATE:20200105\nRRULE:FREQ=DAILY;UNTIL={until}\nDESCRIPTION:bag"
    report = await bring_in(person, calendar(todo))
    task = (await person.tasks())["gym"]
    assert (task.repeat, task.notes) == (None, f"bag\nRepeat: FREQ=DAILY;UNTIL={until}")
    assert "“gym” won't repeat" in report.left_out.first[0]


@pytest.mark.parametrize("dry_run", [True, False])
@pytest.mark.parametrize(
    ("limit", "cause"),
    [("services.tasks.writes.MAX_TASKS", "tasks"), ("transfer.importing.MAX_LISTS", "lists")],
)
async def test_past_a_users_limit_nothing_is_stored(person, monkeypatch, limit, cause, dry_run):
    await person.has("old", on="Work")
    monkeypatch.setattr(f"tasktalk.{limit}", 2)
    with pytest.raises(Invalid, match=f"at most .* {cause}"):
        await bring_in(person, SHEET, dry_run=dry_run)
    assert (await titles_of(person), await person.lists()) == (["old"], ["To-do", "Work"])
