"""The assistant inside another Python program."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any

from tasktalk.app import App
from tasktalk.errors import Invalid
from tasktalk.plugins.host import Host
from tasktalk.router.formatting.base import Formatter
from tasktalk.router.formatting.plain import PlainFormatter
from tasktalk.settings import Settings, load_settings


@asynccontextmanager
async def embed(
    *,
    formatter: type[Formatter] = PlainFormatter,
    plugins: Iterable[type] = (),
    speech: bool = False,
    **settings: Any,
) -> AsyncIterator[Host]:
    """Runs all of TaskTalk but its web server, so reminders ring and channels run.

    `plugins` are classes to use beside the installed ones. Other keywords are settings, which
    outrank the environment's: `data_dir` for TASKTALK_DATA_DIR, and so on.
    """
    if unknown := settings.keys() - Settings.model_fields.keys():
        raise Invalid(f"There is no setting called {min(unknown)}.")
    chosen = load_settings(speech=speech, **settings)
    async with await asyncio.to_thread(App, chosen, plugins=plugins) as app:
        await app.start_serving()
        yield Host(app.parts, "program", formatter)
