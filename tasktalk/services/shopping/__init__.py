"""Amounts and aisles."""
