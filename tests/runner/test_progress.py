from runner.support import TOY

import simlab
from simlab.runner import progress


def test_a_resumed_run_counts_the_games_that_it_already_has(play, monkeypatch, caplog):
    run = play(TOY, games=1100, players=2)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    simlab.run(TOY, games=3000, players=2, jobs=1, out=run.path, resume=True)
    counts = [line.split()[:3] for line in caplog.messages if "games played" in line]
    assert counts and all(total == "3,000" for _, _, total in counts)
    assert min(int(played.replace(",", "")) for played, _, _ in counts) > 1100
