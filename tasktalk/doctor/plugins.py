"""Loads the plug-ins as a start would, in an application with a throwaway database."""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from tasktalk.doctor.findings import Finding
from tasktalk.plugins.discovery import Fault, cause_of
from tasktalk.settings import Settings


def check(settings: Settings) -> Iterator[Finding]:
    try:
        faults = asyncio.run(_faults(settings))
    except Exception as error:
        fact = f"A trial start failed: {cause_of(error)}"
        yield Finding("problem", "Plug-ins", fact, "Mend what is above, or install TaskTalk again.")
        return
    for fault in faults:
        yield Finding("problem", "Plug-ins", str(fault), "Upgrade or uninstall its package.")
    if not faults:
        yield Finding("ok", "Plug-ins", "None is broken.")


async def _faults(settings: Settings) -> list[Fault]:
    from tasktalk.app import App

    with TemporaryDirectory() as folder:
        aside = settings.model_copy(update={"data_dir": Path(folder), "database_url": None})
        async with App(aside) as app:
            return app.plugins.faults
