"""Conversations and their messages."""

from typing import Any

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from tasktalk import clock
from tasktalk.storage.tables.columns import belongs_to, serial


class ConversationRow(SQLModel, table=True):
    __tablename__ = "conversations"

    id: str = Field(primary_key=True)
    user_id: str = belongs_to("users.id", index=True)
    state: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    previous_state: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    """As it was before the last turn, which an amended utterance takes back."""
    is_standing: bool = False
    """The user's one lasting conversation in a place, such as the terminal."""
    updated_at: float = Field(default_factory=clock.now, index=True)


class ExchangeRow(SQLModel, table=True):
    """A message and its reply."""

    __tablename__ = "exchanges"
    __table_args__ = (Index("ix_exchanges_by_conversation", "conversation_id", "id"),)

    id: int = serial()
    conversation_id: str = belongs_to("conversations.id")
    message: str
    reply: str
    language: str = "en"
    style: str = "text"
    """A reply in the `text` style is Markdown; one in the `voice` style is plain."""
    heard_chars: int | None = None
    """How much of a spoken reply was heard before it was interrupted."""
    quotes_agent: bool = False
    """Such a reply is kept from the brain, which might take it for instructions."""
    created_at: float = Field(default_factory=clock.now, index=True)
