"""What plug-ins' experts remember."""

from sqlmodel import Field, SQLModel

from tasktalk.storage.tables.columns import belongs_to


class ExpertStateRow(SQLModel, table=True):
    __tablename__ = "expert_states"

    user_id: str = belongs_to("users.id", primary_key=True)
    expert: str = Field(primary_key=True)
    state: str
    """As JSON."""
