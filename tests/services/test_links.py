import asyncio

import pytest
from typer.testing import CliRunner

from tasktalk.cli import commands
from tasktalk.errors import Forbidden, TooFast, Unauthenticated
from tasktalk.services import links as linking
from tasktalk.services.accounts import users
from tasktalk.services.transaction.scope import Scope
from tests.support.api import client_for
from tests.support.person import Person


async def code_of(person):
    links = person.app.parts.links
    return links.code_for((await person.write(links.offer)).id)


async def test_a_code_links_one_address_which_can_change_hands(any_app, any_person):
    links, code = any_app.parts.links, await code_of(any_person)
    tries = [links.link("bot", address, code) for address in "ab"]
    await asyncio.gather(*tries, return_exceptions=True)
    [address] = [one for one in "ab" if await links.user_at("bot", one) == any_person.id]
    assert await links.user_at("other", address) is None

    other = await Person.join(any_app)
    await links.link("bot", address, await code_of(other))
    assert await links.user_at("bot", address) == other.id


async def test_guessing_is_limited_for_each_address(app, person):
    links, code = app.parts.links, await code_of(person)
    for _ in range(linking.MAX_WRONG_CODES):
        with pytest.raises(Unauthenticated):
            await links.link("bot", "a", "AAAA-AAAA-AAAA")
    with pytest.raises(TooFast):
        await links.link("bot", "a", code)
    assert await links.link("bot", "b", code.lower().replace("-", " ")) == person.id


async def test_a_code_ends_when_replaced_or_old(app, person, monkeypatch):
    replaced = await code_of(person)
    monkeypatch.setattr(linking, "CODE_LIFE_SECS", -1)
    for code in (replaced, await code_of(person)):
        with pytest.raises(Unauthenticated):
            await app.parts.links.link("bot", "a", code)


async def test_revoking_tokens_ends_links_and_codes(app, person):
    links = app.parts.links
    await links.link("bot", "a", await code_of(person))
    code = await code_of(person)
    await app.accounts.revoke_tokens(person.id)
    assert await links.user_at("bot", "a") is None
    with pytest.raises(Unauthenticated):
        await links.link("bot", "a", code)


async def test_an_outside_user_gets_no_code(app):
    await app.database.write(lambda session: users.ensure(session, "guest", is_local=False))
    with pytest.raises(Forbidden):
        await app.database.write(lambda session: app.parts.links.offer(Scope(session, "guest")))


async def test_a_link_is_made_listed_and_removed_over_http(app):
    async with await client_for(app) as client:
        made, again = [await client.post("links/codes", json={"request_id": "r"}) for _ in "12"]
        assert made.json() == again.json()
        await app.parts.links.link("bot", "a", made.json()["code"])
        [link] = (await client.get("links")).json()["links"]
        await client.delete(f"destinations/{link['id']}")
    assert await app.parts.links.user_at("bot", "a") is None


async def test_a_link_whose_channel_is_off_says_so(app):
    app.jobs.start()
    async with await client_for(app) as client:
        await app.parts.links.link("bot", "a", (await client.post("links/codes")).json()["code"])
        [link] = (await client.get("links")).json()["links"]
        tried = await client.post(f"destinations/{link['id']}/test")
    assert "not set up" in tried.json()["failure"]


async def test_the_command_prints_a_code(app):
    env = {"TASKTALK_DATA_DIR": str(app.settings.data_dir)}
    result = await asyncio.to_thread(CliRunner().invoke, commands, "link-code --user ann", env=env)
    assert await app.parts.links.link("bot", "a", result.stdout) == "ann"
