"""Who may come in."""

import time

from sqlmodel import Field, SQLModel

from tasktalk.storage.tables.columns import belongs_to


class UserRow(SQLModel, table=True):
    __tablename__ = "users"

    id: str = Field(primary_key=True)
    name: str | None = None
    in_household: bool = False
    """Only those in the household can see each other and share lists."""
    timezone: str | None = None
    confirm_deletes: bool = True
    tokens_revoked_at: float | None = None
    created_at: float = Field(default_factory=time.time)

    @property
    def called(self) -> str:
        return self.name or self.id


class SignInCodeRow(SQLModel, table=True):
    __tablename__ = "sign_in_codes"

    code_hash: str = Field(primary_key=True)
    user_id: str = belongs_to("users.id")
    expires_at: float
