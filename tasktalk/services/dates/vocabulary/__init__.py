"""Spellings, and the plain words that the grammar knows them by.

A table maps a meaning to its spellings, separated by commas. A meaning is zero or more of the
grammar's words, which are English where English has one. The others are:

    #5, #5th   a number that was spelled out, and so may join its neighbour ("twenty five")
    -1th       the last one
    hence      counted from now ("do din baad")
    *from      a marker that follows its date, as Urdu's do; also *until, *before and *after
    instead    the day or time that follows is the old one; Urdu's *instead comes after it
    from-done  a repeat counts from each completion
    lunar      a festival whose date is not known here, so it is asked about
    plural     the next weekday ended in "s"
    ko         Urdu's "on", which makes a day of the number before it
    hafta      Urdu's one word for "week" and "Saturday"
"""

from collections.abc import Iterator, Mapping


def numbered(spellings: str, suffix: str = "") -> dict[str, str]:
    """A table for the numbers from one up, whose spellings are separated by "|"."""
    return {f"#{n}{suffix}": each for n, each in enumerate(spellings.split("|"), start=1)}


def entries(*tables: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each spelling with its meaning."""
    for table in tables:
        for meaning, spellings in table.items():
            for spelling in spellings.split(","):
                yield spelling.strip(), meaning
