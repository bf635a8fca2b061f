"""House rules as a designer meets them: in files, in studies, in replays, and in Python."""

import json

import numpy as np
import pytest
from harness.engines import engine_for, is_near_rate, play, rules
from harness.into_the_woods import GAME, cards_in_sight, stepped

import simlab
from simlab.engine.game import PolicyFailure
from simlab.errors import SimlabError
from simlab.shipped import shipped

EFFECTS = shipped("examples") / "woods_effects.py"
QUICK = ("--policies", "adaptive", "--players", 3, "--games", 30, "--jobs", 1)
DECK = """name,type,ingredient,numbers,copies,{}
Berry,ingredient,berry,2,8,
Feather,ingredient,feather,2,8,
Herb,ingredient,herb,2,8,
Mushroom,ingredient,mushroom,2,8,
Walk,number,,1,8,
Run,number,,3,8,{}
"""


def deck(folder, heading, rule):
    (folder / "deck.csv").write_text(DECK.format(heading, rule))
    return folder / "deck.csv"


def flowing(text):
    return " ".join(text.split())


def test_check_reads_a_cell_back_in_plain_words(command, tmp_path):
    told = command("check", deck(tmp_path, "House Rule", "Played: Draw 2; always: no theft"))
    assert (
        "Run: after the owner plays this card, the owner draws 2 cards; while this card is in the "
        "owner's hand, nobody can steal from the owner"
    ) in flowing(told.stdout)
    assert "not played" not in told.stderr


def test_an_unknown_word_is_refused_with_its_cell_and_the_nearest(command, tmp_path):
    told = command("check", deck(tmp_path, "house_rule", "played: drow 2"))
    assert told.returncode == 2
    assert "cell F7: Unknown effect 'drow'. Did you mean 'draw'?" in flowing(told.stderr)


@pytest.mark.parametrize(
    ("heading", "text", "is_noticed"),
    [
        ("effect", "Draw two cards", True),
        ("Special Ability", "Haste", True),
        ("Notes", "You may steal a card", True),
        ("Notes", "Art is not final", False),
        ("effect", "-", False),
    ],
)
def test_rules_text_that_is_not_played_gets_a_notice(command, tmp_path, heading, text, is_noticed):
    told = command("check", deck(tmp_path, heading, text))
    assert told.returncode == 0
    assert (f"'{heading}' looks like rules text, but is not played" in told.stderr) == is_noticed


def test_recipes_take_rules_and_get_that_notice_too(command, tmp_path):
    (tmp_path / "recipes.csv").write_text(
        "character;first;second;power;house_rule\n"
        'Bear;berry;herb;Strong;"setup: draw 1; altar: steal"\n'
        "Deer;herb;mushroom;;\nFox;mushroom;feather;;\nOwl;feather;berry;;\n"
    )
    told = command("check", "recipes.csv")
    assert "Bear: before the first turn, the owner draws 1 card;" in flowing(told.stdout)
    assert "'power' looks like rules text" in told.stderr


def test_a_cell_and_a_setting_play_the_same_games(tmp_path):
    def rows(cell, **settings):
        given = {"components.deck": str(deck(tmp_path, "house_rule", cell)), **settings}
        return play(engine_for(GAME, 3, ["careless"], given), 20)["players"]

    by_cell = rows("played: swap")
    assert by_cell.effects.any()
    assert by_cell.equals(rows("", **{"card.run.house_rule": "played: swap 1 rival"}))
    assert rows("").equals(rows("played: swap", **{"card.run.house_rule": "none"}))


def test_a_result_lists_the_rule_and_a_replay_narrates_it(command):
    rule = "level.1.house_rule=move: back 2 rivals"
    told = flowing(command("compare", GAME, rule, *QUICK, "--full", "--out", "run").stdout)
    assert (
        "Your own house rules, in some set-ups. Level I: when the owner moves, each rival" in told
    )
    assert "Scripted policies (adaptive) cannot see house-rule effects" in told
    changed = simlab.load("run").table("players").query("effects > 0").game_id.iloc[0]
    story = flowing(command("replay", "run", changed).stdout)
    assert "House rule of Level I, for seat 2: each rival goes 2 steps back. Seat 1 is now" in story


@pytest.mark.parametrize(
    ("setting", "warning"),
    [
        ("rules.tie_break=last_home", "does nothing without rules.finish_round=true"),
        ("seat.4.level=2", "seat.4.level does nothing with 3 players"),
        ("card.potion.house_rule=move: draw", "the card has no number to move with"),
        ("level.3.house_rule=setup: draw", "nobody starts at that level"),
    ],
)
def test_a_rule_that_can_do_nothing_says_so(command, setting, warning):
    assert warning in flowing(command("run", GAME, "--set", setting, *QUICK).stdout)


def test_effects_without_end_are_stopped_and_named(command):
    rule = "character.fox.house_rule=taken: swap"
    told = command("run", GAME, "--set", rule, *QUICK, "--out", "run")
    assert told.returncode == 0
    assert "without end" in told.stdout and "'taken: swap 1' of Fox" in flowing(told.stdout)
    stopped = simlab.load("run").table("games").dropna(subset="stopped_chain").game_id.iloc[0]
    assert "is stopped: effects keep setting it off" in command("replay", "run", stopped).stdout


def test_a_card_study_tries_a_card_without_its_rule(command):
    rule = "card.move-4.house_rule=played: draw 1"
    command("cards", GAME, "--set", rule, "--only", "Move 4", *QUICK, "--out", "run")
    seats = simlab.load("run").table("players")
    used = seats.groupby(seats.game_id // 10**9).effects.any()
    assert used.tolist() == [True, True, False]


def test_list_shows_the_vocabulary_with_a_designers_own_effects(command):
    told = command("list", GAME, "--set", f"components.effects={EFFECTS}", "--json")
    words = json.loads(told.stdout)["games"][0]["house_rules"]
    assert {"draw", "no_theft", "forage"} <= {effect["name"] for effect in words["effects"]}


def with_own(rule, file=EFFECTS, **changes):
    settings = {"components.effects": str(file), "level.1.house_rule": rule, **rules(**changes)}
    return engine_for(GAME, 3, ["human"], settings)


def test_an_effect_in_python_rolls_fair_dice_and_loses_no_card():
    engine = with_own("setup: gamble; move: forage all", max_rounds=3)
    assert engine.compiled
    cards = play(engine, 300, detail=True)["cards"]
    assert is_near_rate(len(cards.query("turn == 0 and event == 'drew'")) / 900, 0.5, 900)
    assert len(cards.query("event == 'received'")) > 100
    batch, steps = stepped(engine, 1, 0, games=3)
    game = batch.session.state
    for _ in steps:
        assert np.array_equal(cards_in_sight(game), game.box.cards[: game.box.card_count])


def test_effects_that_cannot_be_compiled_play_the_same_games(tmp_path, caplog):
    slow = tmp_path / "slow.py"
    slow.write_text(EFFECTS.read_text().replace("    if roll(", "    dir(act)\n    if roll("))
    engines = [with_own("move: gamble; catch_up 2; forage", file) for file in (EFFECTS, slow)]
    assert [engine.compiled for engine in engines] == [True, False]
    assert play(engines[0], 5)["players"].equals(play(engines[1], 5)["players"])


def test_a_failing_effect_is_named_with_its_line(tmp_path):
    (tmp_path / "bad.py").write_text(
        "from simlab.games.into_the_woods.act import Effect, do\n"
        "def next_draws(view, act):\n"
        "    do(act, Effect.DRAW, act.owner + 1, 1)\n"
    )
    with pytest.raises(PolicyFailure, match=r"'next_draws' failed in bad.py, line 3.*no such seat"):
        play(with_own("move: next_draws", tmp_path / "bad.py"), 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def draw(view, act): pass", "line 1: the name 'draw' is taken"),
        ("def helper(view): pass", "must define 1 to 20 effects"),
        ("import random", "cannot draw its own random numbers"),
        ("def (", "line 1"),
    ],
)
def test_a_mistaken_file_of_effects_is_refused(tmp_path, text, cause):
    (tmp_path / "bad.py").write_text(text)
    with pytest.raises(SimlabError, match=cause):
        with_own("", tmp_path / "bad.py")


def test_effects_are_stored_with_the_run_and_replayed_only_on_trust(command, tmp_path):
    (tmp_path / "mine.py").write_text(EFFECTS.read_text())
    assert "gamble N: on a die's 4 to 6" in command("check", "mine.py").stdout
    given = ("--set", "components.effects=mine.py", "--set", "level.1.house_rule=setup: gamble")
    command("run", GAME, *given, *QUICK, "--out", "run")
    (tmp_path / "mine.py").unlink()
    refused = command("replay", "run", 0)
    assert refused.returncode == 2 and "mine.py" in refused.stderr and "--trust" in refused.stderr
    assert "(gamble)" in command("replay", "run", 0, "--trust").stdout
