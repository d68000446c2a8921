"""Keeps connections that members ask for away from private networks."""
