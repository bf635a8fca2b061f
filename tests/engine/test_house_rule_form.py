"""The form WHEN: EFFECT AMOUNT TARGET, on a made-up vocabulary."""

import pytest

from simlab.engine.house_rules import Effect, HouseRuleSetting, Vocabulary, Word, read_back
from simlab.errors import SimlabError
from simlab.experiment.values import values_of

WORDS = Vocabulary(
    (Word("dawn", "at dawn"), Word("turn_start", "as a turn starts")),
    (
        Effect("gain_gold", "{target} gains {amount} coin{s}", (-2, 5), ("me", "next_seat")),
        Effect("hide", "the owner hides", triggers=("dawn",)),
    ),
    (Word("me", "the owner"), Word("next_seat", "the next seat")),
    has_optional_effects=True,
)
RULE = HouseRuleSetting("card.lamp.house_rule", "", vocabulary=WORDS)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("dawn: gain_gold 2", "dawn: gain_gold 2"),
        (" Turn start :Gain Gold +2 me. ", "turn_start: gain_gold 2"),
        ("DAWN: gain-gold next seat \N{MINUS SIGN}2;", "dawn: gain_gold -2 next_seat"),
        ("dawn: may gain_gold\r\nhide", "dawn: may gain_gold 1; dawn: hide"),
        ("none", ""),
        ("-", ""),
    ],
)
def test_spellings_of_a_rule_are_stored_alike(typed, stored):
    assert RULE.parse(typed) == stored == RULE.parse(stored)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("dwan: hide", "Unknown trigger 'dwan'. Did you mean 'dawn'?"),
        ("dawn: gain_glod 2", "Unknown effect 'gain_glod'. Did you mean 'gain_gold'?"),
        ("dawn: gain_gold 2 nextseat", "Did you mean 'next_seat'?"),
        ("dawn: gain_gold two", "whole number in digits"),
        ("dawn: gain_gold 6", "from -2 to 5"),
        ("dawn: gain_gold 1 2", "one amount"),
        ("dawn: hide 2", "takes no amount"),
        ("dawn: hide me", "'me' cannot follow hide"),
        ("turn_start: hide", "does not go with 'turn_start', but with: dawn"),
        ("Gain two coins", "does not say when"),
        ("dawn: hide, dawn: hide", "two colons"),
        ("dawn:", "names no effect"),
        ("dawn: hide;" * 7, "the limit is 6"),
    ],
)
def test_a_mistake_is_named_with_its_setting(typed, cause):
    with pytest.raises(SimlabError) as error:
        RULE.parse(typed)
    assert str(error.value).startswith(RULE.key) and cause in str(error.value)


def test_a_rule_is_read_back_in_plain_words():
    clauses = WORDS.parse("dawn: gain_gold; turn_start: may gain_gold 3 next_seat")
    assert read_back("Lamp", clauses) == (
        "Lamp: at dawn, the owner gains 1 coin; "
        "as a turn starts, the next seat gains 3 coins, if the owner wishes."
    )


def test_a_sweep_takes_a_range_in_place_of_an_amount():
    assert values_of(RULE, "none,dawn: gain_gold 1..2; hide") == [
        "",
        "dawn: gain_gold 1; dawn: hide",
        "dawn: gain_gold 2; dawn: hide",
    ]
