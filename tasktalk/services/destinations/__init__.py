"""Carries news to where a user is when no page is open, such as a locked phone."""

from tasktalk.services.destinations.store import is_reachable

__all__ = ["is_reachable"]
