"""What channels in other apps, such as a chat bot, need remembered."""

from sqlmodel import Field, SQLModel

from tasktalk.storage.tables.columns import belongs_to, serial


class LinkCodeRow(SQLModel, table=True):
    __tablename__ = "link_codes"

    user_id: str = belongs_to("users.id", primary_key=True)
    code_hash: str = Field(unique=True)
    expires_at: float


class WrongCodeRow(SQLModel, table=True):
    __tablename__ = "wrong_codes"

    id: int = serial()
    address_hash: str = Field(index=True)
    at: float = Field(index=True)


class DutyRow(SQLModel, table=True):
    """Which worker does something that only one may do."""

    __tablename__ = "duties"

    name: str = Field(primary_key=True)
    holder: str
    expires_at: float
