"""Reads and writes tasks and lists, shares them, and undoes changes."""
