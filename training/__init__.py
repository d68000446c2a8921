"""Trains the embedded brain's model. See README.md."""
