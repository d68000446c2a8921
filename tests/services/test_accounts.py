import asyncio

import pytest

from tasktalk.errors import Invalid, Unauthenticated
from tasktalk.services.accounts import Accounts, devices
from tests.support.person import Person


async def test_the_secret_is_made_once_and_only_its_owner_can_read_it(app, tmp_path):
    token = await app.accounts.issue_token("ann")
    assert await Accounts(app.settings, app.database).authenticate("ann", token) > 0
    assert (tmp_path / "jwt-secret").stat().st_mode & 0o777 == 0o600


async def test_a_short_kept_secret_is_refused(app, tmp_path):
    (tmp_path / "jwt-secret").write_text("short")
    with pytest.raises(Invalid, match="under 32 bytes"):
        Accounts(app.settings, app.database)


async def test_first_requests_at_once_make_one_user_with_one_list(any_app):
    people = await asyncio.gather(*(Person.join(any_app, "ann") for _ in range(4)))
    assert await people[0].lists() == ["To-do"]


async def test_a_code_redeemed_at_once_by_several_works_for_one(any_app):
    code = await any_app.accounts.issue_code("ann")
    tries = (any_app.accounts.redeem_code(code) for _ in range(4))
    answers = await asyncio.gather(*tries, return_exceptions=True)
    assert sorted(type(one).__name__ for one in answers) == ["SignedIn", *["Unauthenticated"] * 3]


async def test_a_code_ends_with_revocation_or_with_its_time(app, monkeypatch):
    revoked = await app.accounts.issue_code("ann")
    await app.accounts.revoke_tokens("ann")
    monkeypatch.setattr(devices, "CODE_LIFE_SECS", -1)
    for code in (revoked, await app.accounts.issue_code("ann")):
        with pytest.raises(Unauthenticated):
            await app.accounts.redeem_code(code)


async def test_an_invitation_accepted_at_once_by_several_works_for_one(any_app):
    code = (await any_app.accounts.invite()).code
    tries = (any_app.accounts.join(code, f"Guest {number}") for number in range(4))
    answers = await asyncio.gather(*tries, return_exceptions=True)
    assert sorted(type(one).__name__ for one in answers) == ["SignedIn", *["Unauthenticated"] * 3]


async def test_a_name_chosen_at_once_by_several_goes_to_one(any_app):
    links = [await any_app.accounts.invite() for _ in range(4)]
    tries = (any_app.accounts.join(link.code, "Sara") for link in links)
    answers = await asyncio.gather(*tries, return_exceptions=True)
    assert sorted(type(one).__name__ for one in answers) == [*["Conflict"] * 3, "SignedIn"]
    joined = next(one for one in answers if not isinstance(one, Exception))
    assert await any_app.accounts.authenticate(joined.user_id, joined.token) > 0
