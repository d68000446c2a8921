"""Tasks that have the id and title of one imported before."""

import pytest

from tests.support.files import calendar
from tests.support.moving import archive_of, bring_in

UUID = "UID:5f0c2a52-0d0e-4c57-9d4e-0123456789ab"


def rent(identity, due):
    return calendar(f"SUMMARY:rent\n{identity}\nDUE:{due}")


def own(due):
    task = f'{{"id": "1", "title": "rent", "due": "{due}"}}'
    return f'{{"format": "tasktalk", "version": 1, "tasks": [{task}]}}'


async def dues(person):
    return [task["due"] for task in (await archive_of(person))["tasks"]]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (own("2090-01-05"), own("2090-02-05")),
        (rent("UID:1", "20900105"), rent("UID:1", "20900205")),
        tuple(rent("UID:1-0123456789abcdef@tasktalk", due) for due in ("20900105", "20900205")),
        (
            rent(f"{UUID}\nCREATED:20200101T090000Z", "20900105"),
            rent(f"{UUID}\nCREATED:20210101T090000Z", "20900205"),
        ),
    ],
)
async def test_a_different_task_is_added_once_and_named(person, first, second):
    await bring_in(person, first)
    [remark] = (await bring_in(person, second)).left_out.first
    assert remark.startswith("Added")
    assert "“rent”" in remark
    for again in (first, second, f"{second}\n"):
        report = await bring_in(person, again)
        assert (report.added.count, report.left_out.count) == (0, 0)
    assert await dues(person) == ["2090-01-05", "2090-02-05"]


@pytest.mark.parametrize("identity", [UUID, "UID:1\nCREATED:20200101T090000Z"])
async def test_the_same_task_changed_in_the_other_app_is_skipped_and_named(person, identity):
    await bring_in(person, rent(identity, "20900105"))
    [remark] = (await bring_in(person, rent(identity, "20900205"))).left_out.first
    assert remark.startswith("Changed in the other app")
    assert "“rent”" in remark
    assert await dues(person) == ["2090-01-05"]
