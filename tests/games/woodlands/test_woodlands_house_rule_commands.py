"""House rules of Woodlands as a designer meets them: files, messages, studies and replays."""

import pytest

from simlab.experiment.model import Part
from simlab.experiment.setups import Setups

DECK = """Name,Effect,Qty,House rule
Ruby storm,,12,Drawn: Red gem 2; drawn: upside_down 1 leader
Blue gem,blue_gem,4,
"""
SMALL = ("--players", 2, "--games", 20, "--jobs", 1, "--set", "story=red", "--out", "run")
OWN_DECK = ("--set", "components.treasure=mine.csv")


@pytest.fixture(autouse=True)
def own_deck(tmp_path):
    (tmp_path / "mine.csv").write_text(DECK)


def told(settings, policies=("family",)):
    setups = Setups(Part(game="woodlands", policies=list(policies), set=settings))
    setup = setups.make({"players": 2})
    return setups.game.house_rules(setup), " ".join(setups.game.warnings(setup))


def test_the_printed_game_has_neither_house_rules_nor_warnings():
    assert told({}) == ([], "")


def test_every_kind_of_house_rule_is_read_back():
    listed, _ = told(
        {
            "rules.catch_up": "leading: seconds -20",
            "rules.timer_reward": "none",
            "rules.house_rule": "end: gem",
            "seat.2.points": -1,
            "policy.family.handicap_keys": 2,
            "card.immunity.house_rule": "timer: points 2",
        }
    )
    assert listed == [
        "Catch-up rule: on leading before a chapter, the player starts building 20 seconds late.",
        "For all: at the final count, the player gains 1 gem of the colour most lacking.",
        "Seat 2: at the start of the game, the player loses 1 point.",
        "Policy family: at the start of the game, the player gains 2 keys.",
        "Card Immunity, for its holder: on grabbing the timer, the player gains 2 points.",
        "The leader does not owe the chalice.",
        "The timer brings no white gem.",
    ]


@pytest.mark.parametrize(
    ("settings", "policy", "words"),
    [
        ({"rules.timer_reward": "immunity"}, "family", "cannot see: timer: immunity 1"),
        ({"rules.catch_up": "trailing: keys"}, "family", "stays behind on purpose"),
        ({"rules.catch_up": "leading: tile_backs"}, "trailer", "cannot see: leading: tile_backs"),
        ({"card.gem-tax.house_rule": "drawn: points 9"}, "family", "every treasure card alike"),
        ({"seat.1.seconds": 9}, "optimal", "has no clock"),
        ({"seat.1.keys": 1, "rules.treasure_cards": False}, "family", "worth nothing"),
    ],
)
def test_what_players_cannot_see_or_use_is_said(settings, policy, words):
    assert words in told(settings, [policy])[1]


def test_a_policy_file_that_ignores_the_timers_reward_is_named(tmp_path):
    (tmp_path / "mine.py").write_text("def value(view, option):\n    return option.points\n")
    _, warnings = told({"rules.timer_reward": "points 2"}, [str(tmp_path / "mine.py")])
    assert "'mine' never reads `for_timer`" in warnings


def test_an_assumption_that_only_a_house_rule_brings_into_play_is_not_idle():
    setups = Setups(Part(game="woodlands", set={"rules.treasure_cards": False}))
    plain, changed = (
        setups.game.idle_assumptions(setups.make({"players": 2}, changes))
        for changes in ({}, {"rules.catch_up": "leading: weaker_hand"})
    )
    assert "model.weaker_hand.seconds_per_tile" in plain - changed


def test_check_reads_a_list_back(command):
    assert "gains 2 red gems; on drawing the card, whoever leads builds upside down" in (
        command("check", "mine.csv").stdout
    )


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("A,,1,drawn: red_gme 2", ("D4", "Did you mean 'red_gem'")),
        ("A,,1,drawn: points 2 leeder", ("D4", "Did you mean 'leader'")),
        ("A,,1,start: points 2", ("D4", "would never happen")),
        ("A,,1,end: seconds 5", ("D4", "does not go with 'end'")),
        ("A,drawn: points 2,1,", ("B4", "column 'house_rule'")),
        ("A,,1,", ("B4", "effect is missing")),
    ],
)
def test_a_mistake_in_a_list_is_refused_by_its_cell(row, words, command, tmp_path):
    (tmp_path / "mine.csv").write_text(f"{DECK}{row}\n")
    done = command("check", "mine.csv")
    assert done.returncode == 2 and all(word in done.stderr for word in words)


def test_a_cards_trigger_is_refused_elsewhere(command):
    done = command("compare", "woodlands", "rules.catch_up=drawn: points 1")
    assert done.returncode == 2 and "rules.catch_up: 'drawn' would never happen" in done.stderr


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (("compare", "rules.catch_up=trailing: keys 1"), "the player gains 1 key"),
        (("sweep", "rules.timer_reward=none,points 1..2"), "timer: points 2"),
        (("tune", "--move", "seat.1.seconds=-9..9:9", "--goal", "margin=0..99"), "margin"),
        (("robust", "seat.1.points=30", "--only", "rules.chalice_ties"), "gains 30 points"),
        (("cards", "--only", "Ruby storm", *OWN_DECK), "Card Ruby storm, for its holder"),
    ],
    ids=lambda words: words[0],
)
def test_each_study_takes_house_rules(words, shown, command):
    done = command(words[0], "woodlands", *words[1:], *SMALL)
    assert done.returncode == 0 and shown in " ".join(done.stdout.split()), done.stderr


def test_a_replay_narrates_them(command):
    rules = ("rules.catch_up=trailing: cards 1", "rules.timer_reward=keys 1", "seat.2.points=30")
    command("run", "woodlands", *SMALL, *OWN_DECK, *(w for r in rules for w in ("--set", r)))
    replay = command("replay", "run", 0).stdout
    for words in (
        "House rule. Seat 2, at the start: seat 2 gains 30 points.",
        "Catch-up rule, as seat 1 is last: seat 1 draws 1 treasure card (Ruby storm).",
        "Card Ruby storm, drawn by seat 1: seat 2 builds upside down for 1 chapter.",
        "has the timer: seat 1 gains 1 key.",
        "(+30 by house rules;",
    ):
        assert words in replay
    assert "owes the chalice" not in replay
