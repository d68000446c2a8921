import asyncio
import time

import pytest
from sqlalchemy import func, select, update
from sqlmodel import SQLModel

from tasktalk.app import App
from tasktalk.services.tasks import lists, search, undo
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.transaction import retention
from tasktalk.sessions.conversations import standing_conversation
from tasktalk.settings import Settings
from tasktalk.storage.tables import ListRow, TaskRow
from tests.support.person import Person

MOMENTS = ("created_at", "updated_at", "expires_at", "ended_at", "at")


async def age(app, days):
    """Makes all that is stored so much older."""

    def shift(session):
        for table in SQLModel.metadata.tables.values():
            secs = days * retention.DAY_SECS
            if moved := {one: one - secs for one in table.columns if one.name in MOMENTS}:
                session.exec(update(table).values(moved))

    await app.database.write(shift)


async def counts(app, *names):
    queries = [select(func.count()).select_from(SQLModel.metadata.tables[name]) for name in names]
    return await app.database.read(lambda session: [session.scalar(one) for one in queries])


async def stored(app, column):
    return await app.database.read(lambda session: sorted(session.scalars(select(column))))


def delete_task(key):
    return lambda scope: task_writes.delete(scope, search.by_ids(scope, [key])[0])


async def test_undo_works_for_30_days_and_then_only_what_is_live_remains(any_app, any_person):
    await any_person.say("add milk", request_id="first")
    await any_person.has("taxes", done=True)
    await any_person.has("report", "slides", on="Work")
    [gone] = await any_person.has("old idea")
    await age(any_app, 400)  # what counts is when a thing was deleted, not made
    await any_person.say("add eggs", request_id="second")
    await any_person.write(delete_task(gone.id))
    await any_person.write(lambda scope: lists.delete(scope, lists.named_exactly(scope, "Work")))

    await age(any_app, 29.9)
    await retention.sweep(any_app.database, history_days=0)
    assert await counts(any_app, "changes", "receipts", "tasks") == [3, 1, 6]
    undone = await any_person.write(undo.undo_last)
    assert sorted(undone.restored) == ["Work", "report", "slides"]
    await any_person.write(lambda scope: lists.delete(scope, lists.named_exactly(scope, "Work")))
    live = await any_person.tasks()

    await age(any_app, 1)
    await retention.sweep(any_app.database, history_days=0)
    assert await stored(any_app, TaskRow.title) == ["eggs", "milk", "report", "slides", "taxes"]

    await age(any_app, 30)
    await retention.sweep(any_app.database, history_days=0)
    assert await counts(any_app, "changes", "receipts", "events", "exchanges") == [0, 0, 0, 2]
    assert await stored(any_app, TaskRow.title) == ["eggs", "milk", "taxes"]
    assert await stored(any_app, ListRow.name) == ["To-do"]
    assert await any_person.tasks() == live
    assert not (await any_person.say("undo")).wrote


async def test_a_deleted_list_keeps_its_tasks_for_as_long_as_it_can_be_restored(app, person):
    await person.has("report", on="Work")
    await person.write(lambda scope: lists.delete(scope, lists.named_exactly(scope, "Work")))
    await age(app, 29)
    await retention.sweep(app.database, history_days=1)
    assert await stored(app, TaskRow.title) == ["report"]


async def test_old_words_go_and_a_standing_conversation_goes_on(any_app, any_person):
    await any_person.say("add something old")
    standing = await standing_conversation(any_app.database, any_person.id, "terminal")
    await any_person.say("add something private", conversation_id=standing)
    await age(any_app, 8)
    await any_person.say("add something new", conversation_id=None)

    await retention.sweep(any_app.database, history_days=7)
    tables = SQLModel.metadata.tables
    assert await stored(any_app, tables["exchanges"].c.message) == ["add something new"]
    rows = await any_app.database.read(lambda s: s.exec(select(tables["conversations"])).all())
    assert len(rows) == 2
    assert "private" not in str(rows)
    assert (await any_person.say("add bread", conversation_id=standing)).wrote


async def test_only_expired_codes_and_counts_go(tmp_path):
    async with App(Settings(data_dir=tmp_path)) as app:
        await (await Person.join(app)).say("hello")
        await app.accounts.issue_code("owner")
        await retention.sweep(app.database, history_days=0)
        assert await counts(app, "sign_in_codes", "usage") == [1, 1]
        await age(app, 2)
        await retention.sweep(app.database, history_days=0)
        assert await counts(app, "sign_in_codes", "usage") == [0, 0]


async def test_sweeps_at_once_work_through_a_backlog(any_app, any_person, monkeypatch):
    monkeypatch.setattr(retention, "BATCH_ROWS", 3)
    monkeypatch.setattr(retention, "PAUSE_SECS", 0)
    kept, *others = await any_person.has(*(f"task {number}" for number in range(12)))
    for task in others:
        await any_person.write(delete_task(task.id))
    await age(any_app, 31)
    await asyncio.gather(*(retention.sweep(any_app.database, 0) for _ in range(3)))
    assert await stored(any_app, TaskRow.title) == [kept.title]
    assert await counts(any_app, "changes", "events") == [0, 0]


async def test_a_row_that_a_turn_holds_is_passed_over(tmp_path, postgres):
    async with App(Settings(data_dir=tmp_path, database_url=postgres.new_database())) as app:
        person = await Person.join(app)
        [task] = await person.has("report")
        await person.write(delete_task(task.id))
        await age(app, 31)
        with app.database.engine.begin() as turn:
            turn.execute(update(TaskRow).values(deleted=False))
            await retention.sweep(app.database, 0)
        assert await person.open_titles() == ["report"]


@pytest.mark.parametrize(("settings", "days"), [({}, 366), ({"history_days": 1}, 2)])
async def test_the_job_runner_sweeps_by_the_setting(tmp_path, settings, days):
    async with App(Settings(data_dir=tmp_path, **settings)) as app:
        await (await Person.join(app)).say("hello")
        await age(app, days)
        app.jobs.start()
        deadline = time.monotonic() + 60
        while await counts(app, "exchanges", "conversations") != [0, 0]:
            assert time.monotonic() < deadline
            await asyncio.sleep(0.01)
