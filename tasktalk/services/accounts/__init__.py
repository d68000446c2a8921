"""Who may come in: users, their devices and tokens, and the household."""

from tasktalk.services.accounts.gate import Accounts

__all__ = ["Accounts"]
