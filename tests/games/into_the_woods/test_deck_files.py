"""`check` and `generate` on decks and recipes."""

import re
from pathlib import Path

import pytest
from harness.workspace import DECK, checked, edit, printed_settings, written

from simlab.adapters.registry import find_game
from simlab.errors import SimlabError
from simlab.store.provenance import components
from simlab.workspace.generated_files import generate_files


def test_a_deck_too_small_for_some_player_counts(workspace, tmp_path):
    deck = re.sub(r",\d,stand-in", ",1,", (workspace / DECK).read_text())
    with pytest.raises(SimlabError) as caught:
        checked(written(tmp_path / "deck.csv", deck + "More,number,,1,15,\n"))
    assert "cannot be dealt for 4 players: it takes 37 cards, and deck.csv has 33" in str(
        caught.value
    )
    assert "3 players" not in str(caught.value)


def test_a_deck_with_which_two_characters_cannot_win(workspace, tmp_path, command):
    written(tmp_path / "deck.csv", re.sub("Herb.*\n", "", (workspace / DECK).read_text()))
    done = command("check", "deck.csv")
    assert (done.returncode, done.stdout) == (2, "")
    assert re.findall(r"(\w+) cannot win", done.stderr) == ["Bear", "Deer"]


def test_a_generated_deck_is_a_stand_in_until_it_is_edited(play, tmp_path):
    given = printed_settings(generate_files("into-the-woods", [], 7, tmp_path / "a b", {}))
    run = play("into-the-woods", set=given, policies="adaptive", games=2, players=2)
    assert {row["origin"] for row in components(run, "into-the-woods")} == {"stand-in"}
    game = find_game("into-the-woods")
    played = run.plan.arms[0].setup.components["deck"].text
    assert played != game.load_components({})["deck"].text

    paths = {key: Path(given[f"components.{key}"]) for key in ("deck", "recipes")}
    edit(paths["deck"], "Potion,potion,,,", "Potion,potion,,,1")
    paths["recipes"].write_bytes(paths["recipes"].read_text().replace(",", ";").encode("utf-16"))
    origins = {key: source.origin for key, source in game.load_components(paths).items()}
    assert origins == {"deck": "supplied", "recipes": "stand-in"}
