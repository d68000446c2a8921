from collections.abc import Sequence

from tasktalk_plain import Lines

from tasktalk.api import Host
from tasktalk.testing import AdapterConformance


class TestLines(AdapterConformance):
    async def make_adapter(self, host: Host, user_id: str) -> Lines:
        return Lines(host, user_id)

    def raw(self, text: str) -> bytes:
        return text.encode()

    def words(self, pieces: Sequence[str]) -> str:
        return "".join(pieces)
