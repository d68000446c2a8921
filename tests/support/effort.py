"""How many cases a property or fuzz test tries."""

from hypothesis import settings

USUAL_EXAMPLES = 100


def cases(usual):
    """Thirty times as many with `--hypothesis-profile thorough`."""
    return usual * settings().max_examples // USUAL_EXAMPLES
