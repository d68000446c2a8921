import pytest

from tests.support.fake_llms import FakeOpenAI


@pytest.fixture
def llm():
    with FakeOpenAI() as fake:
        yield fake
