"""Cuts a reply into pieces that a voice can say one by one."""

import re
from collections.abc import Iterator

_SENTENCE = re.compile(
    r"""(?=[\W_]{0,10}\w) \S  # A piece with no word in it has no sound.
    (?: .{0,300}? (?: [.!?۔؟] (?=\s) | \Z )
      | .{0,300} [,;،] (?=\s)
      | .{0,300} (?=\s)
      | .{0,300} )""",
    re.VERBOSE | re.DOTALL,
)


def sentences(text: str) -> Iterator[re.Match[str]]:
    """One that is too long is cut at a comma, else at a space, else anywhere."""
    return _SENTENCE.finditer(text)
