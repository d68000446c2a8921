import pytest

from tasktalk.services.shopping import amounts, products


@pytest.mark.parametrize(
    ("title", "number"),
    [
        ("2 loaves of bread", 2),
        ("500g mince", 500),
        ("1.5 kg potatoes", 1.5),
        ("1/2 kg ginger", 0.5),
        ("buy three lemons", 3),
        ("a dozen eggs", 12),
        ("half a melon", 0.5),
        ("milk x2", 2),
        ("2x milk", 2),
        ("cheeni 5 kilo", 5),
        ("teen kilo aata", 3),
        ("do anday", 2),
        ("۳ کلو آٹا", 3),
        ("دو درجن انڈے", 2),
        ("do laundry", None),
        ("teen club forms", None),
        ("7up", None),
        ("2% milk", None),
        ("5 pm call", None),
        ("30 minute walk", None),
        ("one on one with the team", None),
        ("call 0161 496", None),
        ("size 4 nappies", None),
    ],
)
def test_the_amount_in_a_title(title, number):
    assert amounts.number_in(title) == number


@pytest.mark.parametrize(
    ("title", "said", "changed"),
    [
        ("a dozen eggs", "six", "6 eggs"),
        ("milk x2", "3", "milk x3"),
        ("buy some limes", "4", "buy 4 limes"),
        ("500g mince", "750g", "750g mince"),
        ("500g mince", "another 2 kg", None),
    ],
)
def test_changing_an_amount_keeps_the_thing(title, said, changed):
    assert amounts.changed(title, amounts.alone(said)) == changed


@pytest.mark.parametrize(
    ("thing", "aisle"),
    [
        ("ripe bananas", "produce"),
        ("chicken soup", "pantry"),
        ("milk for the cake", "dairy"),
        ("frozen cherries", "frozen"),
        ("dog biscuits", "pet"),
        ("brocoli", "produce"),
        ("dahi", "dairy"),
        ("پیاز", "produce"),
        ("zxqv", None),
    ],
)
def test_aisles(thing, aisle):
    assert products.aisle_of(thing) == aisle
