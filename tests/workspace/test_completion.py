import os

import pytest


@pytest.fixture
def offered(simlab_cli):
    def press_tab(line):
        bash = {"COMP_WORDS": line, "COMP_CWORD": str(len(line.split()) - 1)}
        done = simlab_cli(env={**os.environ, **bash, "_SIMLAB_COMPLETE": "complete_bash"})
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.split()

    return press_tab


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simlab run wo", ["woodlands"]),
        ("simlab run into-the-woods --policies human,ru", ["human,runner"]),
        ("simlab cards woodlands --set rules.chalice_p", ["rules.chalice_penalty"]),
    ],
)
def test_tab_offers_games_policies_and_settings(line, words, offered):
    assert offered(line) == words


def test_tab_does_not_run_a_games_file(offered, tmp_path):
    game, trace = tmp_path / "game.py", tmp_path / "ran"
    game.write_text(f"open({str(trace)!r}, 'w').close()\n")
    assert offered(f"simlab run '{game}' --set r") == []
    assert not trace.exists()
