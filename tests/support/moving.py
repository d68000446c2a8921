"""Imports and exports for a Person."""

import json

from tasktalk.transfer import exporting, importing, preparing


async def bring_in(person, data, *, dry_run=False, **options):
    data = data.encode() if isinstance(data, str) else data
    prepared = preparing.prepare(data, preparing.Options(**options), person.now)
    act = person.read if dry_run else person.write
    return await act(lambda scope: importing.apply(scope, prepared))


async def take_out(person, to="json"):
    return await person.read(lambda scope: exporting.export(scope, to))


async def archive_of(person):
    return json.loads(await take_out(person))


async def titles_of(person):
    return [task["title"] for task in (await archive_of(person))["tasks"]]
