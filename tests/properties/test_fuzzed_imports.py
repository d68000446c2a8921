"""A damaged file is refused, or gives tasks that work like any others."""

import random

import pytest

from tasktalk.errors import Invalid
from tasktalk.services.tasks import search, undo
from tasktalk.services.tasks import writes as task_writes
from tasktalk.transfer.writers import WRITERS
from tests.support.effort import cases
from tests.support.files import SAMPLES
from tests.support.moving import bring_in, take_out
from tests.support.noise import mangled


def complete_all_and_think_again(scope):
    for row in search.find_rows(scope, search.Filter()):
        task_writes.complete(scope, row)
    if scope.journal.wrote:
        undo.undo_last(scope)


async def check_file(person, data):
    try:
        report = await bring_in(person, data)
    except Invalid:
        pass
    else:
        assert len(await person.tasks()) <= report.added.count
        for to in WRITERS:
            await take_out(person, to)
        await person.write(complete_all_and_think_again)
        await person.write(undo.undo_last)
    assert (await person.tasks(), await person.lists()) == ({}, ["To-do"])


@pytest.mark.parametrize("name", SAMPLES)
async def test_a_mangled_file_is_refused_or_can_be_used_exported_and_undone(person, name):
    chance = random.Random(name)
    for _ in range(cases(10)):
        await check_file(person, mangled(chance, SAMPLES[name]))
