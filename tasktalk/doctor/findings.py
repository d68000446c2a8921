"""What a check gives."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "warning", "problem"]
    subject: str
    fact: str
    """Never a secret, nor another server's words, which may repeat one."""
    cure: str = ""
