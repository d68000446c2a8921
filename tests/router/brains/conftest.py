from contextlib import AsyncExitStack

import pytest

from tasktalk.app import App
from tasktalk.settings import Settings
from tests.support.fake_llms import FakeOpenAI
from tests.support.person import Person


@pytest.fixture
def llm(request):
    with getattr(request, "param", FakeOpenAI)() as fake:
        yield fake


@pytest.fixture
async def join(llm, tmp_path):
    async with AsyncExitStack() as stack:

        async def join(**settings):
            app = App(Settings(data_dir=tmp_path, **llm.settings, **settings))
            return await Person.join(await stack.enter_async_context(app))

        yield join
