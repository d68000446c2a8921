"""Writes that need a row which another holds, on PostgreSQL, where writes overlap."""

import asyncio
import threading

import pytest
from sqlalchemy import text

from tasktalk.services.accounts import household
from tasktalk.services.tasks import lists, offers, sharing
from tasktalk.settings import OWNER
from tests.support.household import housemate, share
from tests.support.waiting import until


@pytest.fixture
def database_url(postgres, monkeypatch):
    monkeypatch.setattr("tasktalk.storage.database.ATTEMPTS", 1)  # so that a deadlock shows
    return postgres.new_database()


async def beside(busy, first, then, other_write):
    """The busy person does `first`, and `then` only once the other write is waiting for them."""
    begun, go_on = threading.Event(), threading.Event()

    def slow(scope):
        first(scope)
        begun.set()
        go_on.wait(60)
        return then(scope)

    def someone_waits(session):
        query = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
        return session.exec(text(f"{query} AND wait_event_type = 'Lock'")).first()

    writes = [asyncio.create_task(busy.write(slow))]
    await until(begun.is_set)
    writes.append(asyncio.create_task(other_write))
    await until(lambda: busy.app.database.read(someone_waits))
    go_on.set()
    await asyncio.gather(*writes)


def nothing(_):
    pass


def make_garden(scope):
    lists.create(scope, "Garden")


@pytest.mark.parametrize(
    ("deed", "left"),
    [
        (lambda scope, row: lists.rename(scope, row, "Larder"), ["To-do", "Larder", "Garden"]),
        (lambda scope, row: sharing.unshare(scope, row, "sam"), ["To-do", "Garden"]),
    ],
)
async def test_a_list_is_changed_beside_a_busy_member(any_app, deed, left):
    ann, sam = await housemate(any_app, "Ann"), await housemate(any_app, "Sam")
    await ann.has("rice", on="Pantry")
    await share(ann, "Pantry", sam)
    change = ann.write(lambda scope: deed(scope, lists.named_exactly(scope, "Pantry")))
    await beside(sam, nothing, make_garden, change)
    assert await sam.lists() == left


async def test_a_member_takes_a_name_while_the_owner_waits_for_them(any_app):
    owner, sam = await housemate(any_app, OWNER), await housemate(any_app, "Sam")
    await owner.has("rice", on="Pantry")
    begun, go_on = threading.Event(), threading.Event()

    def rename(scope):
        begun.set()
        go_on.wait(60)
        household.rename(scope, "Samuel")

    def share_pantry(scope):
        go_on.set()
        sharing.share(scope, lists.named_exactly(scope, "Pantry"), sam.id)

    renaming = asyncio.create_task(sam.write(rename))
    await until(begun.is_set)
    await asyncio.gather(renaming, owner.write(share_pantry))
    assert await sam.read(lambda scope: scope.user.name) == "Samuel"
    assert await sam.lists() == ["To-do", "Pantry"]


async def test_an_offer_is_taken_beside_its_busy_owner(any_app):
    ann, sam = await housemate(any_app, "Ann"), await housemate(any_app, "Sam")
    [rice] = await ann.has("rice", on="Pantry")
    await sam.has("salt", on="Pantry")
    await ann.has("taps", on="Repairs")
    await share(ann, "Pantry", sam)
    await share(ann, "Repairs", sam)

    def lock_her_first_list(scope):
        scope.session.exec(text(f"SELECT 1 FROM lists WHERE id = {rice.list_id} FOR NO KEY UPDATE"))

    merge = sam.write(lambda scope: offers.answer(scope, rice.list_id, "merge"))
    await beside(ann, lock_her_first_list, make_garden, merge)
    assert sorted(await ann.open_titles()) == ["rice", "salt", "taps"]
