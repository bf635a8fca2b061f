"""A resume plays the stored plan, for the request that made it and for no other."""

import shutil
from pathlib import Path

import pytest
from runner.support import (
    GAMES,
    SMALL,
    TOY,
    assert_same_rows,
    resume,
)
from store.support import edit_manifest

import simlab
from simlab import Setting, SimlabError
from simlab.adapters.plain.adapter import PlainGame
from simlab.adapters.registry import find_game
from simlab.runner import preparing
from simlab.shipped import shipped


def test_a_comment_in_the_users_game_changes_nothing(stored, unbroken, tmp_path, caplog):
    (tmp_path / "toy.py").write_text(f"# A remark.\n{TOY.read_text()}")
    max(stored.glob("toy/games/*")).unlink()
    assert_same_rows(resume(stored, tmp_path / "toy.py"), unbroken)
    assert "stored games are checked" not in caplog.text


def test_edited_code_must_play_every_stored_game(play, tmp_path):
    game, keys = tmp_path / "toy.py", {"games": 600, "players": 2}
    game.write_text(TOY.read_text())
    run = play(game, **keys).path
    rarely = "[99 * (chance.deal == 300), 0], 6 * (chance.deal == 300)"
    game.write_text(TOY.read_text().replace("[0] * players, 0", rarely))
    with pytest.raises(SimlabError, match=r"rules code of toy has changed.*Game 300 of toy"):
        resume(run, game, **keys)
    game.write_text(f"{TOY.read_text()}\nUNUSED = 1\n")
    assert resume(run, game, games=700).games_played == 700


@pytest.mark.parametrize(
    "spelling", [{"policies": "BOLD"}, {"set": {"rules.sides": "8"}}, {"players": [2, 2]}]
)
def test_another_spelling_resumes_and_so_does_the_first_after_it(spelling, play):
    run = play(TOY, games=5, players=2).path
    assert resume(run, games=7, **spelling).games_played == 7
    assert resume(run, games=9).games_played == 9


def change_defaults(monkeypatch):
    """As an edit of a designer's file may."""
    changes = {
        "default_policy": "timid",
        "ladder": ("timid", "bold"),
        "other_policies": ("random",),
        "player_counts": (2, 3, 4),
    }
    for name, value in changes.items():
        monkeypatch.setattr(find_game(str(TOY)), name, value)
    monkeypatch.setattr(PlainGame, "dials", (*PlainGame.dials, Setting("haste", 0)))


@pytest.mark.parametrize(
    "study", [{}, {"ladder": {}}, {"robust": {}}, {"compare": {"rules.sides": 4}}]
)
def test_a_run_extends_after_the_defaults_have_changed(study, play, monkeypatch):
    short, long = (play(TOY, games=games, **study).path for games in (6, 12))
    change_defaults(monkeypatch)
    extended = simlab.run(TOY, out=short, resume=True, jobs=1, games=12, **study)
    assert_same_rows(extended, long)
    assert {policy.dials["haste"] for arm in extended.plan.arms for policy in arm.setup.lineup} == {
        0
    }
    with pytest.raises(SimlabError, match=r"Cannot resume [^;]*rules.sides was 8 and is now 9"):
        simlab.run(TOY, out=short, resume=True, set={"rules.sides": 9}, **study)


def test_another_spelling_resumes_after_the_defaults_have_changed(play, monkeypatch):
    run = play(TOY, games=5, players=2).path
    change_defaults(monkeypatch)
    assert resume(run, games=7, set={"rules.sides": 8}).games_played == 7
    with pytest.raises(SimlabError, match="haste was 0 and is now 1"):
        resume(run, games=7, set={"policy.all.haste": 1})


def test_precision_goes_on_after_the_defaults_have_changed(play, monkeypatch):
    rough = play(TOY, players=2, precision=0.05).path
    change_defaults(monkeypatch)
    finer = resume(rough, games=None, precision=0.03)
    assert finer.games_played > 500 and finer.plan.studies[0].outcome["precision_reached"]
    assert set(finer.table("players")["policy"]) == {"bold"}


def test_new_trials_keep_the_stored_line_up_dials_and_games(play, monkeypatch):
    monkeypatch.setattr(find_game(str(TOY)), "default_games", 20)
    tune = {"move": {"rules.sides": [4, 6]}, "goals": {"rounds": "9..10"}}
    whole = play(TOY, tune=tune).path
    begun = shutil.copytree(whole, whole.with_name("begun"))
    with edit_manifest(begun) as manifest:
        study = manifest["studies"][0]
        study["cells"], study["outcome"] = study["cells"][:1], {}
        del manifest["games"]["toy"]["arms"][1:]
    for part in begun.glob("toy/*/arm000[1-9]*"):
        part.unlink()
    change_defaults(monkeypatch)
    finished = simlab.run(TOY, out=begun, resume=True, jobs=1, tune=tune)
    assert_same_rows(finished, whole)
    assert {arm.setup.lineup[0].dials["haste"] for arm in finished.plan.arms} == {0}
    assert (begun / "tuned.toml").read_text() == (whole / "tuned.toml").read_text()


def test_a_search_loads_no_file_that_only_the_run_names(play, tmp_path):
    tune = {"move": {"rules.sides": [4]}, "goals": {"rounds": "9..10"}}
    run = play(TOY, tune=tune, games=5).path
    (run / "other.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    with edit_manifest(run) as manifest:
        manifest["studies"][0]["asked"]["game"] = str(run / "other.py")
    assert not simlab.run(TOY, out=run, resume=True, jobs=1, tune=tune).partial
    assert not (tmp_path / "ran").exists()


def test_resuming_runs_no_code_but_the_users_own(play, tmp_path):
    policy = tmp_path / "mine.py"
    policy.write_text("def value(view, option):\n    return 0\n")
    run = play(TOY, games=5, players=2, policies=[policy, "bold"]).path
    with edit_manifest(run) as manifest:
        for file in manifest["files"].values():
            file["text"] += f"\nopen({str(tmp_path / 'ran')!r}, 'w').close()\n"
    with pytest.raises(SimlabError, match="policy 'mine', which is not given"):
        resume(run, games=9)
    assert resume(run, games=9, policies=[policy, "bold"]).games_played == 9
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("game", GAMES)
def test_more_games_extend_a_run(game, play, monkeypatch):
    monkeypatch.setattr(preparing, "_LARGEST_CHUNK", 16)
    short = play(game, games=21, seed=9, **SMALL[game])
    extended = simlab.run(game, out=short.path, resume=True, games=50, **SMALL[game])
    assert_same_rows(extended, play(game, games=50, seed=9, **SMALL[game]))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"set": {"rules.sides": 9}}, "rules.sides was 8 and is now 9"),
        ({"seed": 2}, "seed was 1 and is now 2"),
        ({"players": 3}, "players was 2 and is now 3"),
        ({"players": [2, 3]}, "players"),
        ({"policies": "timid"}, "policies was bold and is now timid"),
        ({"policy": {"bold": {"like": "timid"}}}, "policy 'bold' has changed"),
        ({"set": {"policy.all.mistakes": 0.5}}, "mistakes was"),
        ({"compare": {"rules.sides": 9}}, "study was"),
        ({"games": 10}, "not shorten"),
    ],
)
def test_another_question_cannot_resume_a_run(change, named, stored, unbroken):
    with pytest.raises(SimlabError, match=named):
        resume(stored, **change)
    assert (stored / "manifest.json").read_bytes() == (unbroken / "manifest.json").read_bytes()


def test_other_rules_code_cannot_resume_a_run(stored, tmp_path):
    (tmp_path / "toy.py").write_text(TOY.read_text().replace("randint(1, self", "randint(2, self"))
    with pytest.raises(SimlabError, match="rules code of toy has changed"):
        resume(stored, tmp_path / "toy.py")


def test_other_components_cannot_resume_a_run(play, tmp_path):
    shipped_deck = Path(simlab.__file__).parent / "games/into_the_woods/components/deck.csv"
    deck = shutil.copy(shipped_deck, tmp_path / "deck.csv")
    keys = {
        "games": 10,
        "players": 2,
        "policies": "adaptive",
        "set": {"components.deck": str(deck)},
    }
    run = play(GAMES[0], **keys)
    deck.write_text(deck.read_text().replace("berry,1,2", "berry,1,3"))
    with pytest.raises(SimlabError, match=r"components\.deck has changed"):
        simlab.run(GAMES[0], out=run.path, resume=True, **keys)


def test_a_search_resumes_to_the_same_rows(play):
    tune = {"move": {"rules.goal": [10, 15, 20]}, "goals": {"rounds": "2..3"}, "trials": 3}
    keys = {"games": 60, "policies": "hold_at_20", "tune": tune}
    whole = play(shipped("examples") / "pig.py", **keys)
    broken = shutil.copytree(whole.path, whole.path.with_name("broken"))
    max(broken.glob("pig/games/*")).unlink()
    simlab.run(shipped("examples") / "pig.py", out=broken, resume=True, jobs=1, **keys)
    assert_same_rows(broken, whole)
