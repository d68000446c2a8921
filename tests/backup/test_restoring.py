import asyncio

import pytest
from sqlmodel import Session

from tasktalk.app import App
from tasktalk.backup import copying, files, restoring
from tasktalk.backup.saving import back_up
from tasktalk.errors import Invalid, Unauthenticated
from tasktalk.services.accounts import deletion, devices
from tasktalk.services.tasks import lists
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import TaskFields
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.scope import Scope
from tasktalk.settings import Settings
from tasktalk.web import events
from tests.support.lived_in import CHAT, everything, fill, restore
from tests.support.person import Person


@pytest.fixture
def save(tmp_path):
    def save(app, name="backup.db"):
        back_up(app.settings, app.database, tmp_path / name, replace=False)
        return tmp_path / name

    return save


def but_for_cursors(tables):
    return tables | {"feeds": [row | {"latest": 0} for row in tables["feeds"]]}


async def test_every_table_moves_to_postgresql_and_back(app, postgres, save, tmp_path):
    held = await fill(app)
    original = but_for_cursors(await everything(app))
    assert [name for name, rows in original.items() if not rows] == []

    async with App(Settings(data_dir=tmp_path, database_url=postgres.new_database())) as moved:
        restored = await restore(moved, save(app))
        assert restored.safety_copy is None
        assert restored.readmitted.unchecked == ["ann", "owner", "sam"]
        assert but_for_cursors(await everything(moved)) == original
        from_postgresql = save(moved, "again.db")

        assert await moved.accounts.identify(held.token) == "ann"
        ann = Person(moved, "ann")
        await ann.say("add jam to my breakfast list")
        assert (await ann.tasks())["jam"].id > max(row["id"] for row in original["tasks"])

    async with App(Settings(data_dir=tmp_path / "back")) as back:
        await restore(back, from_postgresql)
        assert but_for_cursors(await everything(back)) == original


async def test_a_backup_is_of_one_moment(any_app, any_person, save, monkeypatch):
    def write_between_tables(table):
        if getattr(table, "name", "") == "members":
            with Session(any_app.database.writing_engine) as session, session.begin():
                scope = Scope(session, any_person.id, writing=True)
                task_writes.add(scope, [(lists.create(scope, "Late"), TaskFields(title="late"))])
        return real_select(table)

    real_select = copying.select
    with monkeypatch.context() as patch:
        patch.setattr(copying, "select", write_between_tables)
        path = save(any_app)
    assert await any_person.lists() == ["To-do", "Late"]
    await restore(any_app, path)
    assert (await any_person.lists(), await any_person.tasks()) == (["To-do"], {})


async def test_a_restore_goes_back_tells_pages_and_can_be_taken_back(any_app, any_person, save):
    await any_person.has("early")
    path = save(any_app)
    [late] = await any_person.has("late")
    cursor = await any_person.read(lambda scope: feed.latest(scope.session, any_person.id))

    restored = await restore(any_app, path)
    assert await any_person.open_titles() == ["early"]
    [new] = await any_person.has("new")
    assert new.id > late.id
    _, told = await any_person.read(lambda scope: events._since(any_app.announcer, cursor, scope))
    assert told == [("reset", {})]

    await restore(any_app, restored.safety_copy)
    assert await any_person.open_titles() == ["early", "late"]


async def test_no_answered_write_is_lost_to_a_restore(any_app, any_person, save):
    path, titles = save(any_app), [f"task {number}" for number in range(12)]
    writes = [any_person.has(title) for title in titles]
    *_, restored = await asyncio.gather(*writes[:6], restore(any_app, path))
    await asyncio.gather(*writes[6:])
    after = await any_person.open_titles()
    await restore(any_app, restored.safety_copy)
    assert sorted([*await any_person.open_titles(), *after]) == sorted(titles)


async def test_a_restore_that_fails_half_way_changes_nothing(any_app, any_person, save):
    await any_person.has("early")
    path = save(any_app)
    await any_person.has("late")
    before = await everything(any_app)
    with files.read(path, path.parent) as file:
        file.exec_driver_sql("UPDATE changes SET entries = 'not JSON'")
        with pytest.raises(Invalid, match="Nothing was changed"):
            await restoring.restore(any_app.settings, any_app.database, file)
    assert await everything(any_app) == before


async def test_who_may_come_in_does_not_go_back(any_app, save):
    accounts, held = any_app.accounts, await fill(any_app)
    ended = [held.token, await accounts.issue_token("sam"), await accounts.issue_token("kim")]
    used_code = await accounts.issue_code("ann")
    path = save(any_app)

    laptop = await accounts.redeem_code(used_code)
    phone_id = accounts.tokens.device_of(held.token)
    await Person(any_app, "ann").write(lambda scope: devices.sign_out(scope, phone_id, None))
    await any_app.parts.links.unlink(*CHAT)
    await accounts.revoke_tokens("sam")
    await Person(any_app, "kim").write(deletion.delete_account)
    ended.append(await accounts.issue_token("newcomer"))
    await accounts.revoke_tokens("newcomer")

    readmitted = (await restore(any_app, path)).readmitted
    assert (readmitted.signed_out, readmitted.unchecked) == (["kim"], [])
    for token in ended:
        with pytest.raises(Unauthenticated):
            await accounts.identify(token)
    with pytest.raises(Unauthenticated):
        await accounts.redeem_code(used_code)
    assert await any_app.parts.links.user_at(*CHAT) is None
    assert await accounts.identify(laptop.token) == "ann"
