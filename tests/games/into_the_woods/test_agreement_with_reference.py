"""The engine and the independent reference play the same games, decision by decision."""

import random
from collections import Counter

import pandas as pd
import pytest
from harness.engines import engine_for, play, rules
from harness.house_rules import SIX_CHARACTERS, random_house_rules
from harness.into_the_woods import GAME, traced_games
from harness.reference_play import KeyedChance, identities, play_random_games, reference_cards
from reference import into_the_woods as reference

from simlab.engine.settings import copies_key
from simlab.games.into_the_woods.house_rules.settings import LAST_ROUND, owners
from simlab.games.into_the_woods.settings import READINGS
from simlab.games.into_the_woods.tables import COUNTS, GAME_COUNTS

SEED = 7
TURN_COLUMNS = ["seat", "level", "start", "end", "steps", "blocked", "hand_size"]
OTHER_READINGS = [{s.key: value} for s in READINGS for value in s.readings]
MIXED = ["random", "careless", "blocker", "meddler", "thief", "runner"]
#: 37 cards, all of which four players' set-up takes.
SMALL_DECK = {
    copies_key(f"{kind} {number}"): 2 if number < 3 else 0
    for kind in ("berry", "feather", "herb", "mushroom")
    for number in (1, 2, 3)
} | {"copies.move-4": 0, "copies.move-2-or-3": 4, "copies.move-1-or-2": 0}
ODD_NUMBERS = {
    "small deck": SMALL_DECK,
    "many potions": {"copies.potion": 40, **rules(redeal_potions=2)},
    "two squares": rules(board_length=2),
    "long board": rules(board_length=12, cards_per_square=1, cards_per_square_two_players=1),
    "bare squares": rules(cards_per_square=0, cards_per_square_two_players=0),
    "falling limits": rules(hand_limit_1=6, hand_limit_2=4, hand_limit_3=2, hand_limit_4=1),
    "rising limits": rules(hand_limit_1=2, hand_limit_2=3, hand_limit_3=5, hand_limit_4=6),
    "small target": rules(ingredients_needed=2, opening_hand=1),
}


def reference_rules(settings):
    given = {k.removeprefix("rules."): v for k, v in settings.items() if k.startswith("rules.")}
    limits = tuple(given.pop(f"hand_limit_{level}") for level in range(1, 5))
    given["opening_hand"] = min(given["opening_hand"], limits[0])
    return reference.Rules(hand_limits=limits, **given)


def reference_house_rules(engine, characters):
    """Parsed by simlab, as the reference has no parser."""
    setup, by_kind = engine.setup, {"card": {}, "character": {}, "level": {}}
    for owner in owners(setup):
        by_kind[owner.kind][owner.place if owner.kind == "level" else owner.title] = [
            reference.Clause(
                c.when.name, c.effect.name, c.amount, c.target and c.target.name, c.is_optional
            )
            for c in owner.clauses
        ]
    seats = range(setup.players)
    return reference.HouseRules(
        by_kind["card"],
        {seat: by_kind["character"].get(characters[seat], []) for seat in seats},
        by_kind["level"],
        **{
            start: {seat: setup.settings[f"seat.{seat + 1}.{start}"] for seat in seats}
            for start in ("head_start", "extra_cards", "level")
        },
    )


def follower(decisions):
    """Makes the engine's choices for the reference, provided that both offer the same."""
    remaining = iter(decisions)

    def choose(seat, options):
        engine_seat, engine_options, choice = next(remaining)
        assert (seat, Counter(options)) == (engine_seat, Counter(engine_options))
        return choice

    return choose


def assert_agreement(players, policies, settings, games):
    engine = engine_for(GAME, players, policies, {"rules.max_rounds": 15, **settings})
    cards, same_rules = reference_cards(engine.deck), reference_rules(engine.setup.settings)
    card_identities = identities(cards)
    needs = {recipe.character: recipe.needs for recipe in engine.recipes}
    tables = play(engine, games, SEED, detail=True)
    characters = tables["players"].character.to_numpy().reshape(games, players)
    results, rows, stopped = [], [], []
    for deal, (decisions, turns) in enumerate(traced_games(engine, SEED, games)):
        chance = KeyedChance(SEED, deal, card_identities)
        recipes = [needs[character] for character in characters[deal]]
        house = reference_house_rules(engine, characters[deal])
        game = reference.Game(cards, recipes, same_rules, chance, follower(decisions), house)
        game.play()
        stopped.append(game.stopped_chains > 0)
        assert [{"hands": t["hands"], "levels": t["levels"]} for t in game.turns] == turns
        shares = [1 / len(game.winners) if seat in game.winners else 0 for seat in range(players)]
        results.append([game.rounds, game.decisions, *shares])
        rows += [[deal, n, *map(t.get, TURN_COLUMNS)] for n, t in enumerate(game.turns, start=1)]
    logged = tables["turns"].assign(seat=tables["turns"].seat - 1)
    assert logged[["deal", "turn", *TURN_COLUMNS]].astype(int).to_numpy().tolist() == rows
    shares = tables["players"].win_share.to_numpy().reshape(games, players).tolist()
    lengths = tables["games"][["rounds", "decisions"]].to_numpy().tolist()
    assert [a + b for a, b in zip(lengths, shares, strict=True)] == results
    assert tables["games"].stopped_chain.notna().tolist() == stopped
    return tables


# The other two line-ups are in `test_compared_games_meet_every_mechanism`.
@pytest.mark.parametrize(
    ("players", "policy"), [(2, "random"), (3, "random"), (3, "adaptive"), (4, "adaptive")]
)
def test_default_rules(players, policy):
    assert_agreement(players, [policy], {}, 60)


@pytest.mark.parametrize("reading", OTHER_READINGS, ids=str)
def test_each_reading(reading):
    for players in (2, 3, 4):
        assert_agreement(players, MIXED, reading, 30)


@pytest.mark.parametrize("numbers", ODD_NUMBERS)
def test_odd_numbers(numbers):
    for players in (2, 4):
        assert_agreement(players, MIXED, ODD_NUMBERS[numbers], 20)


@pytest.mark.slow
@pytest.mark.parametrize("mixture", range(40))
def test_readings_and_numbers_mixed_at_random(mixture):
    rng = random.Random(mixture)
    settings = {s.key: rng.choice([s.default, *s.readings]) for s in READINGS}
    settings |= rng.choice([{}, *ODD_NUMBERS.values()])
    assert_agreement(rng.choice([2, 3, 4]), rng.sample(MIXED, 3), settings, 12)


@pytest.mark.parametrize("mixture", range(60))
def test_random_house_rules(mixture):
    rng = random.Random(mixture)
    players = rng.randint(2, 6)
    settings = {s.key: rng.choice([s.default, *s.readings]) for s in READINGS}
    settings |= rng.choice([{}, *(ODD_NUMBERS[name] for name in list(ODD_NUMBERS)[1:])])
    settings |= {**SIX_CHARACTERS, **random_house_rules(rng, players), "rules.max_rounds": 8}
    assert_agreement(players, rng.sample(MIXED, 2), settings, 4)


@pytest.mark.parametrize("tie_break", LAST_ROUND[1].choices)
def test_each_tie_break(tie_break):
    settings = rules(finish_round=True, tie_break=tie_break, board_length=3)
    tables = assert_agreement(4, ["adaptive", "runner"], settings, 40)
    assert ("shared" in set(tables["games"].outcome)) == (tie_break != "last_home")


def test_compared_games_meet_every_mechanism():
    aimless, planned = (
        assert_agreement(n, [p], {}, 60) for n, p in ((4, "random"), (2, "adaptive"))
    )
    seats = pd.concat([aimless["players"], planned["players"]])
    assert [c.name for c in COUNTS.values() if not seats[c.name].any()] == []
    assert {*aimless["games"].outcome, *planned["games"].outcome} == {"won", "capped"}
    cramped = assert_agreement(4, ["random"], SMALL_DECK | rules(redeal_potions=3), 30)
    assert [c.name for c in GAME_COUNTS.values() if not cramped["games"][c.name].any()] == []


def test_the_benchmarks_reference_games_follow_their_seed():
    assert play_random_games(3, seed=1) == play_random_games(3, seed=1)
    assert play_random_games(3, seed=1) != play_random_games(3, seed=2)
