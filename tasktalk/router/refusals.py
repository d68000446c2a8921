"""Words a refusal in the language of the message that met it."""

import asyncio
from contextlib import suppress

from sqlmodel import Session

from tasktalk.errors import Refusal, Unavailable
from tasktalk.protocol import Language, Utterance
from tasktalk.router.brains.choice import packaged_tagger
from tasktalk.router.brains.embedded.language import language_of
from tasktalk.services.transaction.scope import Scope
from tasktalk.sessions.conversations import Conversation
from tasktalk.storage.database import Database

TELLING_CHARS = 200
"""Enough to show a language, and a refusal has to stay cheap."""


async def word(database: Database, refusal: Refusal, said: Utterance, otherwise: Language) -> str:
    def of_conversation(session: Session) -> Language:
        return Conversation(Scope(session, said.user_id), said.conversation_id).state.language

    language = await asyncio.to_thread(_language_shown, said.text[:TELLING_CHARS])
    is_outage = type(refusal) is Unavailable  # in which a read would only wait and fail
    if language is None and said.conversation_id and not is_outage:
        with suppress(Refusal):
            language = await database.read(of_conversation)
    return refusal.worded(language or otherwise)


def _language_shown(text: str) -> Language | None:
    return language_of(text, packaged_tagger().read(text))
