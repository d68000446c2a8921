"""A backup's metadata, with fingerprints of the server's secrets but not the secrets."""

from collections.abc import Iterator
from typing import Self

from pydantic import BaseModel
from sqlalchemy import Connection, inspect, text

from tasktalk import clock
from tasktalk.services.accounts.tokens import Tokens, hash_of
from tasktalk.services.vault import Unreadable, Vault
from tasktalk.settings import Settings

SAMPLE = "backup"


class Label(BaseModel):
    made_at: float
    signed: str
    sealed: str

    @classmethod
    def new(cls, settings: Settings) -> Self:
        sealed = Vault(settings).seal(SAMPLE)
        return cls(made_at=clock.now(), signed=_signed(settings), sealed=sealed)

    @classmethod
    def read(cls, file: Connection) -> Self | None:
        """Reads a backup's label. A server's own SQLite file has none."""
        if not inspect(file).has_table("backup_label"):
            return None
        return cls.model_validate_json(file.scalar(text("SELECT label FROM backup_label")))

    def write(self, file: Connection) -> None:
        file.execute(text("CREATE TABLE backup_label (label TEXT NOT NULL)"))
        file.execute(text("INSERT INTO backup_label VALUES (:it)"), {"it": self.model_dump_json()})

    def warnings(self, settings: Settings) -> Iterator[str]:
        if self.signed != _signed(settings):
            yield (
                "It was made under another signing secret, so everyone must sign in again,"
                " unless you bring over the jwt-secret file or TASKTALK_JWT_SECRET."
            )
        try:
            Vault(settings).open(self.sealed)
        except Unreadable:
            yield (
                "Agents' keys and destinations' addresses were sealed with another secret."
                " Without it, they must be entered again."
            )


def _signed(settings: Settings) -> str:
    return hash_of(Tokens(settings).code_for(SAMPLE))
