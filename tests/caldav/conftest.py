import pytest

from tests.support.dav import Dav
from tests.support.household import housemate


@pytest.fixture
async def ann(app):
    return await housemate(app, "Ann")


@pytest.fixture
async def dav(ann):
    async with await Dav.signed_in(ann) as client:
        yield client


@pytest.fixture
async def home(ann):
    return await ann.read(lambda scope: f"list-{scope.default_list.id}/")
