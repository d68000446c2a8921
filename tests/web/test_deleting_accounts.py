import json
import time

import jwt
import pytest

from tasktalk.errors import Unauthenticated
from tasktalk.services.accounts.tokens import signing_secret
from tasktalk.services.tasks import search, undo
from tasktalk.services.tasks import writes as task_writes
from tests.support.api import client_for
from tests.support.household import housemate, share
from tests.support.lived_in import everything, fill
from tests.support.person import Person


async def tables_holding(app, *words):
    tables = await everything(app)
    return {name for name, rows in tables.items() for word in words if word in json.dumps(rows)}


async def test_nothing_is_left_but_what_the_others_keep(any_app):
    await fill(any_app)
    ann, sam = Person(any_app, "ann"), Person(any_app, "sam")
    await ann.has("regretted", on="Shopping")
    regretted = (await ann.tasks())["regretted"]
    await ann.write(lambda scope: task_writes.delete(scope, search.get(scope, regretted.id)))
    await sam.say("what is on the shopping list", request_id="read")
    sams, tea = await client_for(any_app, "sam"), (await sam.tasks())["دودھ پتی"]
    await sams.patch(f"lists/{tea.list_id}", json={"name": "Market", "request_id": "renamed"})
    await sams.patch(f"tasks/{tea.id}", json={"title": "tea", "request_id": "edited"})
    private = (
        '"ann"',
        "/ann",
        "Ann",
        "bins",
        '"rent',
        " rent",
        '"tent',
        "regretted",
        "Sage",
        "streak",
    )
    assert len(await tables_holding(any_app, *private)) > 15

    response = await (await client_for(any_app, "ann")).delete("me?request_id=bye")
    assert response.json() == {"deleted": True}
    assert await tables_holding(any_app, *private) == set()

    market = next(
        one for one in (await sams.get("lists")).json()["lists"] if one["id"] == tea.list_id
    )
    assert (market["owner"], market["members"]) == ("sam", [{"id": "sam", "name": "Sam"}])
    assert set(await sam.tasks()) == {"stove", "eggs", "imported", "milk", "tea", "tofu"}
    assert (await sam.write(undo.undo_last)).reverted == ["دودھ پتی"]
    assert (await sam.write(undo.undo_last)).reverted == ["Shopping"]


def minted(app, user_id):
    """As by another program that knows the secret."""
    claims = {"sub": user_id, "iat": time.time(), "exp": time.time() + 60}
    return jwt.encode(claims, signing_secret(app.settings))


async def test_only_a_later_token_makes_the_user_again(any_app):
    old = await client_for(any_app, "ann")
    await old.post("tasks", json={"title": "milk"})
    assert (await old.delete("me")).status_code == 200
    assert (await old.get("tasks")).status_code == 401
    assert await tables_holding(any_app, '"ann"') == set()

    assert await any_app.accounts.identify(minted(any_app, "ann")) == "ann"
    ann = Person(any_app, "ann")
    assert (await ann.lists(), await ann.tasks()) == (["To-do"], {})
    assert (await old.get("tasks")).status_code == 401


async def test_only_the_owner_removes_a_member(app):
    owner, sam = await client_for(app, "owner"), await client_for(app, "sam")
    kim, _ = await client_for(app, "kim"), await Person.join(app, "outsider")
    assert (await sam.delete("household/kim")).status_code == 403
    assert (await owner.delete("household/outsider")).status_code == 404
    for _ in range(2):
        assert (await owner.delete("household/kim?request_id=once")).status_code == 200
    assert (await kim.get("me")).status_code == 401
    assert await tables_holding(app, "kim") == set()
    assert (await owner.delete("household/owner?request_id=twice")).status_code == 200
    assert [one["id"] for one in (await sam.get("household")).json()["members"]] == ["sam"]


async def test_an_id_that_is_also_a_word_is_left_in_the_others_words(app):
    ann, milk = await housemate(app, "Ann"), await housemate(app, "Milk")
    await ann.has("milk", on="Shopping")
    await share(ann, "Shopping", milk)
    await (await client_for(app, "milk")).delete("me")
    with pytest.raises(Unauthenticated):
        await milk.tasks()
    assert (await ann.write(undo.undo_last)).left_alone == ["Shopping"]
    assert (await ann.write(undo.undo_last)).removed == ["milk", "Shopping"]
