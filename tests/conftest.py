import gc
import logging
import os
import shutil

import pytest
from hypothesis import settings as hypothesis_settings

from tasktalk.app import App
from tasktalk.settings import Settings
from tasktalk.storage.database import Database
from tasktalk.storage.migrate import migrate
from tests.support.person import Person
from tests.support.postgres import Postgres, find_programs
from tests.support.scripted import ScriptedBrain, ScriptedPerson
from tests.support.server import Server

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")
hypothesis_settings.register_profile("thorough", max_examples=3_000)

for name in [name for name in os.environ if name.startswith("TASKTALK_")]:
    del os.environ[name]  # so that no test touches the developer's own data
os.environ["TASKTALK_SECOND_WHISPER_MODEL"] = "none"  # the default is a download of 1 GB


QUICK = ("expertise", "router", "services", "sessions", "stored", "released", "mcp/test_tools")
SLOW_PARTS = {"server", "postgres", "speech", "llm", "adk"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Only the core, on SQLite, in-process")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        items[:] = filter(_is_quick, items)
    # The longest files go first, so that neither core is left working alone at the end.
    items.sort(key=lambda item: not item.nodeid.startswith(("tests/web/browser", "tests/faults")))


def _is_quick(item):
    is_core = item.nodeid.removeprefix("tests/").startswith(QUICK) and "workers" not in item.nodeid
    return is_core and SLOW_PARTS.isdisjoint(item.fixturenames) and "postgresql" not in item.name


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


def pytest_collection_finish():
    gc.freeze()  # or each full collection would walk every loaded library
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _usual_log_level():
    """A command that runs in this process sets it."""
    yield
    logging.getLogger("tasktalk").setLevel(logging.NOTSET)


@pytest.fixture(scope="session")
def postgres():
    if find_programs() is None:
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """A test that asks for this, or for `any_app`, runs on both databases."""
    if request.param == "sqlite":
        return None
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    """An empty database to copy, as migrating takes longer than most tests do."""
    folder = tmp_path_factory.mktemp("migrated")
    database = Database(Settings(data_dir=folder))
    migrate(database)
    database.engine.dispose()
    return folder / "tasktalk.db"


@pytest.fixture
async def app(tmp_path, migrated_file):
    shutil.copy(migrated_file, tmp_path)
    async with App(Settings(data_dir=tmp_path, turns_per_minute=0)) as app:
        yield app


@pytest.fixture
async def any_app(tmp_path, database_url, migrated_file):
    if database_url is None:
        shutil.copy(migrated_file, tmp_path)
    settings = Settings(data_dir=tmp_path, database_url=database_url, turns_per_minute=0)
    async with App(settings) as app:
        yield app


@pytest.fixture
async def person(app):
    return await Person.join(app)


@pytest.fixture
async def any_person(any_app):
    return await Person.join(any_app)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), TASKTALK_TURNS_PER_MINUTE="0") as server:
        yield server


@pytest.fixture
def script(monkeypatch):
    """The brain of every App made after this: name it before `app` or `any_app`."""
    brain = ScriptedBrain()
    monkeypatch.setattr("tasktalk.app.make_brain", lambda *_: brain)
    return brain


@pytest.fixture
async def ann(script, app):
    return await ScriptedPerson.meet(app, script, "ann")


@pytest.fixture
async def any_ann(script, any_app):
    return await ScriptedPerson.meet(any_app, script, "ann")
