"""Durable jobs: `queue` stores them, a `JobKind` does one sort, and `runner` joins the two."""
