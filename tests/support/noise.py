"""Seeded makers of odd dates, repeat rules, sentences and files. The shapes are model-written."""

import re
from collections import defaultdict

from tasktalk.services.dates.vocabulary import english, entries, roman_urdu, urdu

SPELLINGS = defaultdict(list)
for _spelling, _meaning in entries(*english.TABLES, *roman_urdu.TABLES, *urdu.TABLES):
    SPELLINGS[_meaning].append(_spelling)
ANY_WORD = [spelling for spellings in SPELLINGS.values() for spelling in spellings]

_MARKS = """
    ² ½ ۳ ٣ ① Ⅷ 🥛 İ ß ﷺ \u200d \u202e \u0301 ـ ۔ ؟ ، % _ \\ ' " { } {0} %s <b> * # ( [
    - . , : / ? ... -1 1e9 nan 0.5 00:00 24:00 9:99 0/0 31/2 +25:00 utc+99 2028-13-45
"""
ODD = [*_MARKS.split(), "\n", "\t", "\x1f", "\u2028", "9" * 30, "a" * 300]
SLOTS = {
    "N": "0 1 2 3 5 7 11 12 13 24 29 30 31 32 45 53 60 90 366 999 10001 2028 2100 1.5 half a ۵",
    "NTH": "0th 1st 2nd 5th 6th 29th 30th 31st 32nd 400th first last other",
    "UNIT": "second minute hour day week fortnight month quarter year weekday weekend",
    "DAY": "monday friday saturday sunday today tomorrow yesterday tonight kal parson eid",
    "MONTH": "january february march october december ramadan",
    "TIME": "0:00 1:30 2:30am 12am 12pm 5 5pm 23:59 24:00 noon midnight morning evening night",
    "WHICH": "this next last coming every",
}
SHAPES = """
    in N UNIT|N UNIT hence|N UNIT ago|N UNIT before|N UNIT later|N UNIT and N UNIT before|DAY
    N working days|WHICH DAY|WHICH UNIT|at TIME|DAY TIME|N baje|quarter to N|sawa N baje|N/N|N/N/N
    MONTH NTH|N MONTH N|NTH DAY of MONTH|NTH UNIT of WHICH UNIT|end of MONTH|end of WHICH UNIT
    every UNIT|every N UNIT|every DAY and DAY|every NTH|every NTH DAY|every MONTH N|N times a UNIT
    until DAY|until MONTH N|for N UNIT|N times|except DAY|except MONTH|starting DAY|same time
    from TIME to TIME|from DAY to DAY|between N and N|after DAY|before TIME|TIME utc|week N
    har DAY|har N UNIT baad|DAY se DAY tak|N UNIT pehle|ہر DAY|N بجے|N UNIT بعد|DAY تک
"""
RULE_PARTS = {
    "INTERVAL": "0 1 2 7 24 400 10000",
    "COUNT": "1 2 10000",
    "UNTIL": "00010101 00010101T000000Z 20280607 20300101T000000 99991231T235959Z x",
    "BYMONTH": "2 12 2,4",
    "BYWEEKNO": "1 53 -53",
    "BYYEARDAY": "1 60 366 -366",
    "BYMONTHDAY": "1 29 31 -31 0",
    "BYDAY": "MO SA,SU 5FR -1SU 53MO 0MO ²MO",
    "BYHOUR": "0 2 1,23",
    "BYMINUTE": "0 30 ²",
    "BYSETPOS": "1 -1 2 366",
    "WKST": "SU",
}
SPLINTERS = [
    *b'" , ; : \\ { } [ ] null true -1 1e999 99999999 00 03/04 \xff \x00 \\ud800 \\u0000'.split(
        b" "
    ),
    *(b"\n", b"\n ", b" ", b"BEGIN:VALARM\n", b"0001-01-01T00:00:00Z", b"99991231T235959Z"),
    *b"0001 1899 2999 9999 00010101T000000Z 0 HOURLY YEARLY ;COUNT=1 ;BYMONTHDAY=31".split(),
]


def garbled(chance, words, others):
    """Half are left alone; the rest lose, gain or swap a few words."""
    words = list(words)
    for _ in range(chance.choice((0, 0, 0, 1, 1, 3))):
        at = chance.randint(0, len(words))
        words[at : at + chance.randint(0, 1)] = chance.choice(
            ([], [chance.choice(others)], [chance.choice(ODD)], words[at - 1 : at + 1])
        )
    return " ".join(words)


def date_phrase(chance):
    """Shapes that the grammar knows, joined at random, with words from all three languages."""
    shapes = chance.choices(re.split(r"\||\n +", SHAPES.strip()), k=chance.choice((1, 1, 2, 2, 3)))
    filled = [chance.choice(SLOTS.get(word, word).split()) for word in " ".join(shapes).split()]
    spelt = (chance.choice([word, chance.choice(SPELLINGS.get(word, [word]))]) for word in filled)
    return garbled(chance, spelt, ANY_WORD)


def repeat_rule(chance):
    names = chance.sample(list(RULE_PARTS), chance.randint(0, 3))
    parts = [f"{name}={chance.choice(RULE_PARTS[name].split())}" for name in names]
    frequency = chance.choice(["HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"])
    return ";".join([f"FREQ={frequency}", *parts])


def mangled(chance, file):
    pieces = re.findall(rb"\w+|\W", file.encode())
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(pieces))
        pieces[at : at + chance.choice((0, 1, 1, 5))] = [chance.choice(SPLINTERS + pieces)]
    return b"".join(pieces)
