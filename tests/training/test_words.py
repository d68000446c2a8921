import pytest

from tasktalk.router.brains.embedded.tokens import fold, split_words, trim


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ali's check-up at 2:30.", ["Ali's", "check-up", "at", "2:30", "."]),
        ("1.5 kg,tea,1,000", ["1.5", "kg", ",", "tea", ",", "1,000"]),
        ('"rice" (brown)', ['"', "rice", '"', "(", "brown", ")"]),
        ("دُودھ، انڈے۔", ["دُودھ", "،", "انڈے", "۔"]),
        ("add:\ntea\n\nrice", ["add", ":", "tea", "\n", "rice"]),
        ("  ", []),
    ],
)
def test_outer_punctuation_is_split_off(text: str, words: list[str]) -> None:
    assert [text[word.start : word.end] for word in split_words(text)] == words


@pytest.mark.parametrize(
    ("typed", "seen"),
    [("Ali’s", "ali's"), ("كيك", "کیک"), ("دُودھ", "دودھ"), ("۱۲", "12"), ("\n", ",")],
)
def test_variant_spellings_fold_together(typed: str, seen: str) -> None:
    assert fold(typed) == seen


@pytest.mark.parametrize(
    ("text", "trimmed"),
    [
        ('"rice",', "rice"),
        ("(rice)", "rice"),
        ("rice (brown).", "rice (brown)"),
        ("(brown) rice", "(brown) rice"),
        ('read "Emma"', 'read "Emma"'),
        ("learn C++", "learn C++"),
        ("...", ""),
    ],
)
def test_trimming_keeps_pairs_whole(text: str, trimmed: str) -> None:
    assert trim(text, 0, len(text)) == trimmed


def test_trimming_takes_back_a_bracket_that_the_span_missed() -> None:
    assert trim("rice (brown) too", 0, len("rice (brown")) == "rice (brown)"
