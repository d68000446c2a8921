"""Every release must open what each earlier one stored. Mend the code, never the stored files."""

import json
import shutil
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import time_machine
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlmodel import SQLModel

from tasktalk.app import App
from tasktalk.services import memories
from tasktalk.services.agents import store as agent_store
from tasktalk.services.plans import store as plan_store
from tasktalk.services.plans.models import Draft
from tasktalk.services.tasks import offers, undo
from tasktalk.settings import Settings
from tests.support.lived_in import AGENT_KEY, CHAT, everything, restore
from tests.support.moving import archive_of, bring_in
from tests.support.person import ZONE, Person
from tests.support.waiting import until


@pytest.fixture(params=sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda path: path.name)
def folder(request):
    return request.param


@pytest.fixture
def facts(folder):
    return json.loads((folder / "facts.json").read_text())


@pytest.fixture
def clock(facts):
    """Tokens, questions and undo all expire, so it is a minute after the files were made."""
    with time_machine.travel(facts["made_at"] + 60) as clock:
        yield clock


@pytest.fixture
async def opened(folder, facts, clock, tmp_path, database_url):
    """SQLite opens the file as its own database; PostgreSQL restores it."""
    shutil.copy(folder / "backup.db", tmp_path / "tasktalk.db")
    settings = Settings(data_dir=tmp_path, database_url=database_url, jwt_secret=facts["secret"])
    async with App(settings) as app:
        if database_url:
            await restore(app, folder / "backup.db")
        yield app


def meet(app, user_id):
    person = Person(app, user_id)
    person.now = datetime.now(ZoneInfo(ZONE))
    return person


def assert_has_all(archive, folder, *, but=()):
    """A later release may add fields."""
    stored = json.loads((folder / "export.json").read_bytes())
    assert archive["lists"] == stored["lists"]
    for task, was in zip(archive["tasks"], stored["tasks"], strict=True):
        assert task | {name: was[name] for name in was if name not in but} == task


async def test_it_is_whole(opened, folder, facts):
    rows = {name: len(found) for name, found in (await everything(opened)).items()}
    assert rows.items() >= facts["rows"].items()
    with opened.database.engine.connect() as connection:
        changes = compare_metadata(MigrationContext.configure(connection), SQLModel.metadata)
    assert [change for change in changes if change[0] != "remove_table"] == []  # that's the label

    ann, sam = meet(opened, "ann"), meet(opened, "sam")
    assert_has_all(await archive_of(ann), folder)
    assert (await sam.tasks())["milk"].added_by == "ann"
    assert [offer.list.name for offer in await sam.read(offers.pending)] == ["Camping"]
    assert await ann.read(lambda scope: memories.load(scope, "habits")) == {"streak": 3}
    [plan] = await ann.read(plan_store.waiting)
    assert Draft(**plan.draft).items[0].title == "Bake a cake"

    assert await opened.accounts.identify(facts["token"]) == "ann"
    assert await opened.parts.links.user_at(*CHAT) == "ann"
    [agent] = await ann.read(agent_store.all_of)
    assert opened.vault.open(agent.sealed_key) == AGENT_KEY


async def test_life_goes_on(opened, facts, clock):
    ann, sam = meet(opened, "ann"), meet(opened, "sam")
    await ann.say("yes", conversation_id=facts["conversation_id"])
    assert "rent" not in await ann.tasks()
    assert (await ann.write(undo.undo_last)).restored == ["rent"]
    assert (await ann.write(undo.undo_last)).reverted == ["milk"]
    assert (await sam.write(undo.undo_last)).removed == ["imported"]
    await sam.has("jam", on="Shopping")
    assert {"milk", "jam"} <= set(await ann.open_titles())

    async def bins_has_rung():
        news = [row for row in (await everything(opened))["events"] if row["kind"] == "news"]
        return "reminder.ahead" in json.dumps(news)

    await opened.parts.links.unlink(*CHAT)  # so that nothing is sent anywhere
    clock.move_to(datetime.fromisoformat((await ann.tasks())["bins"].due).timestamp() - 30 * 60)
    opened.jobs.start()
    assert await until(bins_has_rung)


async def test_the_export_can_be_imported(folder, clock, app):
    await app.accounts.ensure_user("new")
    await bring_in(person := meet(app, "new"), (folder / "export.json").read_bytes())
    assert_has_all(await archive_of(person), folder, but=["id"])
