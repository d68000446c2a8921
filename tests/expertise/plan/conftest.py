import pytest

from tasktalk.settings import OWNER
from tests.support.planning import CHOICE, DATES, NAME, Camper, FakePlanner


@pytest.fixture
def llm():
    with FakePlanner() as fake:
        yield fake


@pytest.fixture
async def camper(app, llm):
    camper = await Camper.join(app, OWNER)
    await camper.sets_up(llm.agent)
    return camper


@pytest.fixture
async def asked(camper, llm):
    """The camping plan is the open question."""
    llm.answers(NAME, CHOICE, DATES)
    await camper.plans()
    return camper
