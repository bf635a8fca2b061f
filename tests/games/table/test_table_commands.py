"""Table games through the commands, and the mistakes that those catch."""

import io
from pathlib import Path
from textwrap import dedent

import pytest
from harness.table_games import EXAMPLES, load_game
from runner.support import assert_same_rows

import simlab

DOMINION, LOVE_LETTER = EXAMPLES / "dominion.py", EXAMPLES / "love_letter.py"
DUEL = """
from simlab import Grid, Pile, TableGame

class Duel(TableGame):
    name = "duel"
    card_lists = {"deck": "duel.csv"}
    def set_up(self):
        self.deck = Pile(self.cards("deck"), seen_by="nobody")
        self.deck.shuffle()
        self.board = Grid(2, 2)
        for player in self.players:
            player.faction = player.pick("faction", ["Owls", "Foxes", "Giants"])
            player.hand, player.laid = Pile(seen_by="owner"), Pile()
            self.deck.deal(player.hand, 3)
    def play(self):
        for player in self.turns(rounds=2):
            self.take_turn(player)
    def take_turn(self, player):
        player.hand.move(player.choose("lay", player.hand), player.laid)
    def score(self, player):
        return player.laid.total("power") + 9 * (player.faction == "Giants")

class Game(Duel):
"""


@pytest.fixture
def duel(tmp_path):
    def write(members="pass", more=""):
        rows = [f"name,copies,power{more and ',' + more}"]
        rows += (f"{name},2,{power}{more and ',1'}" for power, name in enumerate("ABCDEF"))
        (tmp_path / "duel.csv").write_text("\n".join(rows))
        lines = dedent(members).strip().splitlines()
        (tmp_path / "duel.py").write_text(DUEL + "".join(f"    {line}\n" for line in lines))
        return tmp_path / "duel.py"

    return write


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("player.hand = Pile(seen_by='owner')", "a pile vanished at duel.py, line 25"),
        ("self.deck.deal(Pile())", "a pile vanished at duel.py, line 25"),
        ("player.laid.add(player.hand.top)", "is doubled at duel.py, line 25"),
        ("self.spare = Pile(player.hand)", "still lie in another pile"),
        ("player.laid.append(self.deck.pop())", "a card would be lost or doubled"),
        ("player.hand.move('Z', player.laid)", "Z is not in that pile"),
        ("player.choose('lay', player.laid)", "seat 1 must choose 'lay', but has no options"),
        ("player.choose_some('lay', player.hand, 4, 4)", "4 of only 3 options"),
        ("list(self.rounds())", "10,000 times without a choice"),
    ],
)
def test_a_mistake_is_told_with_its_line_and_deal(line, complaint, duel, command):
    file = duel(f"def take_turn(self, player):\n    {line}\n    player.agrees('go on')")
    done = command("run", file, "--jobs", 1)
    assert done.returncode == 2 and complaint in done.stderr
    assert "deal 0" in done.stderr and f"line 25 (`{line}`)" in done.stderr


def test_a_pile_may_be_made_anew_from_its_cards(duel, command):
    members = """
    def take_turn(self, player):
        card = player.choose("lay", player.hand)
        player.laid.add(self.cards("deck").where(name=card.name)[0])
        player.laid = Pile(list(player.laid))
    """
    assert command("check", duel(members)).returncode == 0


def test_a_column_that_the_rules_never_read_is_named(duel, command):
    assert "never read the column 'armour'" in command("check", duel(more="armour")).stdout
    assert "Warning" not in command("check", duel(more="notes")).stdout


def test_picks_are_stored_judged_and_can_be_fixed(duel, play):
    run = play(duel(), games=300)
    picks, seats = run.table("picks"), run.table("players")
    assert picks.item.tolist() == seats.character.tolist()
    assert (picks.groupby("game_id").item.nunique() == 2).all()
    rates = simlab.win_rates(run).query("by == 'character'").set_index("group").estimate
    assert rates["Giants"] > 0.95
    fixed = play(duel(), games=20, set={"pick.faction": "giants"}).table("players")
    assert set(fixed.query("seat == 1").character) == {"Giants"}


@pytest.mark.slow
def test_kingdoms_vary_around_the_cards_that_are_asked_for(play):
    asked = {"pick.kingdom": "Chapel,Throne Room"}
    run = play(DOMINION, games=12, players=2, policies="random", set=asked)
    counts = run.table("picks").item.value_counts()
    assert (
        counts["Chapel"] == counts["Throne Room"] == 12 and counts.sum() == 120 and len(counts) > 20
    )


def test_workers_and_resuming_change_no_row(play):
    keys = {"players": 3, "detail": True}
    whole, begun = play(LOVE_LETTER, games=40, jobs=2, **keys), play(LOVE_LETTER, games=15, **keys)
    resumed = simlab.run(LOVE_LETTER, games=40, jobs=1, out=begun.path, resume=True, **keys)
    assert_same_rows(resumed, whole)
    assert set(whole.table("tags").tag) >= {"Guard", "Princess"}


@pytest.mark.parametrize("policy", ["search", "learned"])
@pytest.mark.slow
def test_simlabs_players_beat_random_play(policy, duel, play, learner_cache):
    dials = {"search": {"simulations": 20}, "learned": {"training": 0.01}}[policy]
    file = duel("def score(self, player): return player.laid.total('power')")
    turned = {f"policy.{policy}.{dial}": value for dial, value in dials.items()}
    seats = play(file, policies=[policy, "random"], games=200, set=turned).table("players")
    assert seats.query("policy == @policy").win_share.mean() > 0.62


@pytest.mark.parametrize(
    "words",
    [
        "sweep card.f.power=1,9",
        "compare pick.faction=Owls",
        "ladder",
        "restrict --only F",
        "cards --pairs --only E,F",
        "exploit --only weakest",
        "review",
    ],
)
def test_every_study_takes_a_table_game(words, duel, command, unrendered):
    study, *rest = words.split()
    members = """
    tries_skill_tiers = False
    policies = {"weakest": lambda view, option: -option.choice.power}
    policies |= {"strongest": lambda view, option: option.choice.power}
    def give(self, player, card): player.hand.add(card)
    """
    named = [] if study == "ladder" else ["--policies", "strongest"]
    done = command(study, duel(members), *rest, *named, "--games", 8, "--jobs", 1, "--out", "run")
    assert done.returncode == 0, done.stderr
    assert not simlab.load("run").partial and "Warning" not in done.stdout


@pytest.mark.slow
def test_orders_follow_the_tags_of_prompts(play):
    keys = {"players": 2, "policies": "random", "games": 6, "detail": True}
    tags = play(DOMINION, set={"policy.random.forbidden": "Silver"}, **keys).table("tags")
    taken = tags.groupby("tag", observed=True).taken.sum()
    assert taken["Silver"] == 0 and taken["Estate"] > 0 and taken["buy"] > 0


def test_a_replay_shows_every_card_and_a_person_only_its_own(duel, command, monkeypatch):
    command("run", duel(), "--games", 1, "--jobs", 1, "--seed", 5, "--out", "run")
    told = command("replay", "run", 0, "--trust").stdout
    [hand] = [line for line in told.splitlines() if "to seat 2's hand" in line]
    assert "cards" not in hand and "Seat 1 gets the faction" in told
    assert command("replay", "run", 0, "--trust", "--out", "game.html").returncode == 0
    assert "The table is not shown" not in Path("game.html").read_text()
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n1\n"))
    played = command("play", "duel.py", "--policies", "random", "--seed", 5).stdout
    assert "to seat 2's hand: 3 cards." in played and "3 x unseen" in played and hand not in played
    assert "From seat 2's hand to seat 2's laid: " in played


def test_a_person_hears_a_claim_whether_or_not_it_is_true_and_no_hidden_choice(
    duel, command, monkeypatch
):
    members = """
    def take_turn(self, player):
        player.choose_action(claim=self.cards("deck").where(name="A"), rest=not player.seat)
        player.choose("think of", list(player.hand))
    """
    for seed in range(4):
        monkeypatch.setattr("sys.stdin", io.StringIO("1\n" * 4))
        played = command("play", duel(members), "--policies", "random", "--seed", seed).stdout
        assert played.count("Seat 2 chooses claim A.") == 2 and "chooses think" not in played


def test_a_wrong_answer_in_a_designers_test_lists_the_options(duel):
    game = load_game(duel()).for_test()
    game.arrange(game.players[0].hand, "A", "B")
    with pytest.raises(AssertionError, match="lay A; lay B"), game.answering("C"):
        game.play()
    with game.answering("A") as options:
        game.play()
    assert options and game.players[0].laid.names == ["A"]
    with pytest.raises(AssertionError, match="Nobody was asked"), game.answering("B"):
        game.take_turn(game.players[0])
    with game.answering(("trade", game.players[1])):
        assert game.players[0].choose_action(rest=True, trade=game.players)[1].seat == 1
