import pytest

from tasktalk.services.accounts import household
from tests.support.household import housemate
from tests.support.scripted import ScriptedPerson


@pytest.fixture
async def couple(script, any_app):
    """Ann, who is the owner, and Sam. Their household also has Zara, who has no sign-in."""
    await any_app.accounts.ensure_user("owner")
    await housemate(any_app, "Sam")
    ann, sam = [await ScriptedPerson.meet(any_app, script, key) for key in ("owner", "sam")]
    await ann.write(lambda scope: household.rename(scope, "Ann"))
    await ann.write(lambda scope: household.add_without_sign_in(scope, "Zara"))
    return ann, sam
