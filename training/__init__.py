"""Trains the embedded brain's model. See docs/model.md."""
