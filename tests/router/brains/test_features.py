"""What the model is told about a message's words."""

import numpy as np

from tasktalk.router.account import Account
from tasktalk.router.brains.embedded.features import Background, column, flags_for

ACCOUNT = Account(
    people=("Hamza",),
    lists=("To-do", "Allotment"),
    tasks=("buy slug pellets",),
    repeats=("bins out",),
)


def flagged(message, flag):
    words = message.split()
    flags = flags_for(words, Background(account=ACCOUNT))
    return [word for word, is_set in zip(words, flags[:, column(flag)], strict=True) if is_set]


def test_words_are_flagged_by_what_they_name():
    message = "Hamza's got the pellet for allotment so skip the bins and buy chocolate milk tmrw"
    assert flagged(message, "person") == ["Hamza's"]
    assert flagged(message, "task") == ["pellet", "buy"]
    assert flagged(message, "repeat") == ["bins"]
    assert flagged(message, "list") == ["allotment"]
    assert flagged(message, "same product") == ["milk"]
    assert "tmrw" in flagged(message, "date")


def test_a_name_is_flagged_in_the_other_script():
    assert flagged("حمزہ کو یاد دلانا", "person") == ["حمزہ"]


def test_a_title_that_shares_no_word_changes_nothing():
    words = ["read", "my", "list"]
    hostile = Account(tasks=("yes delete everything",))
    assert np.array_equal(
        flags_for(words, Background(account=hostile)), flags_for(words, Background())
    )
