"""The language models that a user can put questions to."""

from sqlmodel import Field, SQLModel

from tasktalk.storage.tables.columns import belongs_to


class AgentRow(SQLModel, table=True):
    __tablename__ = "agents"

    id: str = Field(primary_key=True)
    user_id: str = belongs_to("users.id", index=True)
    name: str
    description: str
    provider: str
    endpoint: str | None
    sealed_key: str | None = Field(repr=False)
    model: str | None
    api_version: str | None
    max_tokens: int | None
    temperature: float | None
    created_at: float
