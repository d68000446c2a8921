"""Accounts: users, their devices and tokens, and the household."""

from tasktalk.services.accounts.auth import Accounts

__all__ = ["Accounts"]
