"""Stores this release's format, for later releases to open: python -m tests.stored.make"""

import asyncio
import json
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from alembic.runtime.migration import MigrationContext

from tasktalk.app import App
from tasktalk.backup.saving import back_up
from tasktalk.settings import Settings
from tests.support.lived_in import SECRET, everything, fill
from tests.support.moving import take_out
from tests.support.person import Person


async def make(data_dir):
    settings = Settings(data_dir=data_dir, database_url=None, jwt_secret=SECRET, brain="embedded")
    async with App(settings) as app:
        held = await fill(app)
        rows = {name: len(found) for name, found in (await everything(app)).items()}
        assert all(rows.values()), f"every table needs a row: {rows}"
        with app.database.engine.connect() as connection:
            revision = MigrationContext.configure(connection).get_current_revision()
        folder = Path(__file__).with_name(revision)
        folder.mkdir(exist_ok=True)
        back_up(settings, app.database, folder / "backup.db", replace=True)
        (folder / "export.json").write_bytes(await take_out(Person(app, "ann")))
    facts = {"made_at": time.time(), "secret": SECRET, **asdict(held), "rows": rows}
    (folder / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(make(Path(scratch)))
