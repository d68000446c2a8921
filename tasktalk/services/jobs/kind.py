"""What a sort of job must provide."""

from abc import ABC, abstractmethod
from typing import ClassVar

from tasktalk.protocol import Json
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import JobRow

EXPIRED = "expired"
FAULT = "fault"
"""The runner's own causes. A kind names its others, and words them all."""


class GiveUp(Exception):  # noqa: N818
    """Ends a job. Its cause is stored, so it is a short name, never a server's own words."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause


class TryAgain(GiveUp):
    """Ends a job only if that was its last attempt."""

    def __init__(self, cause: str, *, after_secs: float = 0) -> None:
        super().__init__(cause)
        self.after_secs = after_secs


class JobKind(ABC):
    name: ClassVar[str]
    at_once: ClassVar[int] = 8
    """In each worker. Each kind has its own places, so slow jobs never hold up quick ones."""
    max_attempts: ClassVar[int] = 5
    first_retry_secs: ClassVar[float] = 2
    """Each further wait is twice as long."""

    async def run(self, job: JobRow) -> Json:
        """The slow part, outside any transaction. After a crash it runs again."""
        return {}

    def clock_went_back(self, scope: Scope) -> None:  # noqa: B027 - most kinds have nothing to do
        """Mends what this user's jobs of this kind did while the clock was ahead."""

    @abstractmethod
    def ended(self, scope: Scope, job: JobRow) -> None:
        """Runs once, in the transaction that records `job.state` and `job.result`.

        The result is what `run` gave, or `{"cause": ...}` if the job failed or expired.
        """
