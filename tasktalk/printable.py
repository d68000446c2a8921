"""Removes from users' text the characters that would control a terminal or reorder a line."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Keeps tabs, line breaks, and the joiners that Urdu and emoji are spelled with."""
    return _CONTROLS.sub("", text)
