"""Rough a sentence up as keyboards and speech recognisers do.

Case and Arabic letter forms need no noise: `words.fold` removes them before the model looks.
"""

import re
from dataclasses import replace
from random import Random

from training.markup import Part, Sentence

_PUNCTUATION = re.compile(r"(?<!\d)[,:،]|[,:،](?!\d)|[?!;؟۔\"“”]|\.(?=\s|$)")
_ROMAN_SPELLINGS = [
    group.split()
    for group in (
        "mein me main mai mn",
        "hai he hy h hay",
        "hain hein hen hn",
        "kar kr",
        "karo kro",
        "karna krna",
        "karne krne karnay",
        "karen karein kare krein",
        "do dou dain dein",
        "nahi nahin nhi nai nahe",
        "mujhe mujhay mjhe muje mujhy",
        "yaad yad",
        "ke k kay ky",
        "liye lye liay lie",
        "kya kia kiya",
        "aur or",
        "se say sy",
        "bhi b bi",
        "daal dal",
        "baje bajay bje bajey bajy",
        "gaya gya",
        "gayi gai gyi",
        "diya dia",
        "wala vala",
        "shaam sham",
        "subah subha suba",
        "meri mery",
        "par pe pr",
        "dena dyna daina",
    )
]
_ROMAN_VARIANTS = {word: group for group in _ROMAN_SPELLINGS for word in group}
_ROMAN_SOUNDS = [("aa", "a"), ("ee", "i"), ("oo", "u"), ("e$", "ay"), ("e$", "y"), ("w", "v")]
_URDU_JOINS = [("کر د", "کرد"), ("ہو گ", "ہوگ"), ("لیے", "لئے"), ("کے لیے", "کیلئے")]


def add_noise(sentence: Sentence, random: Random) -> Sentence:
    joined = "top" in sentence.source and random.random() < 0.7
    bare, careless = random.random() < 0.35, random.random() < 0.12
    respelt = sentence.language != "en" and random.random() < 0.4
    quoted, quote = random.random() < 0.025, Part(random.choice([' " ', " ' "]))

    def rough(part: Part) -> list[Part]:
        text = rejoin(part.text) if joined else part.text
        if bare:
            text = _PUNCTUATION.sub(" ", text)
        if respelt:
            text = _respell(text, random)
        if careless:
            text = re.sub(r"[^\W\d]{4,}", lambda m: _typo(m[0], random), text.replace("'", ""))
        part = replace(part, text=text)
        return [quote, part, quote] if quoted and part.kind in ("t", "g", "r", "n") else [part]

    clauses = [
        replace(clause, parts=tuple(each for part in clause.parts for each in rough(part)))
        for clause in sentence.clauses
    ]
    if clauses[-1].text.rstrip()[-1:].isalnum() and random.random() < 0.25:
        asks = clauses[-1].action in ("read", "count", "lists", "help", "off_topic")
        stop = Part(random.choice("..??" if asks else "." * 16 + "!!🙏"))
        clauses[-1] = replace(clauses[-1], parts=(*clauses[-1].parts, stop))
    return replace(sentence, clauses=tuple(clauses))


def rejoin(text: str) -> str:
    """Undo TOP's spacing, as in "don ' t" and "9 : 30"."""
    return re.sub(r"(?<=\w) (['-]) (?=\w)|(?<=\d) ([:/]) (?=\d)|(?<=\b[ap]) (\.) ", r"\1\2\3", text)


def _respell(text: str, random: Random) -> str:
    def vary(match: re.Match[str]) -> str:
        word = match[0].lower()
        if word in _ROMAN_VARIANTS and random.random() < 0.5:
            return random.choice(_ROMAN_VARIANTS[word])
        if len(word) > 3 and random.random() < 0.3:
            return re.sub(*random.choice(_ROMAN_SOUNDS), word)
        return word

    return re.sub(r"[A-Za-z]+", vary, text).replace(*random.choice(_URDU_JOINS))


def _typo(word: str, random: Random) -> str:
    if random.random() > 0.2:
        return word
    place = random.randrange(1, len(word) - 1)
    head, letter, tail = word[:place], word[place], word[place + 1 :]
    dropped, doubled = head + tail, head + letter * 2 + tail
    swapped, mistyped = head + tail[0] + letter + tail[1:], head + random.choice(word) + tail
    return random.choice([dropped, doubled, swapped, mistyped])
