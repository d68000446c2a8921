import itertools
from datetime import UTC, datetime

from telegram import Chat, Message

from tasktalk.channels.telegram.adapter import TelegramAdapter
from tasktalk.testing import AdapterConformance


class TestTelegramAdapter(AdapterConformance):
    message_ids = itertools.count(1)

    async def make_adapter(self, host, user_id):
        """Only a voice note needs the wire."""
        return TelegramAdapter(host, None, user_id, await host.conversation(user_id))

    def raw(self, text):
        return Message(next(self.message_ids), datetime.now(UTC), Chat(7, Chat.PRIVATE), text=text)

    def words(self, pieces):
        return "\n".join(piece.text for piece in pieces)
