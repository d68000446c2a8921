"""Backs up and restores the whole database, in one format for SQLite and PostgreSQL."""
