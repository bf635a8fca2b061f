"""Trains the shipped learners from nothing: `make weights`, some 25 minutes on two cores."""

from dataclasses import replace
from pathlib import Path

from joblib import Parallel, delayed

from simlab.games.into_the_woods.plugin import GAME
from simlab.players.self_play import BY_POSITION, Method, train_stage
from simlab.players.weights import TRAINING_ONLY, Arrays, pack
from simlab.runner.training_groups import default_rules

_LONG_COURSE = replace(BY_POSITION, later_rate=6e-4, warm_up=0)
#: Quick games and bold bonuses, while there is everything to learn.
_FIRST_STEPS = replace(
    _LONG_COURSE,
    rounds=36,
    look=0,
    td_lambda=0.7,
    later_rate=1e-3,
    exploration=0.02,
    bonus_share=0.4,
)
#: Players, method and stages. Each course starts from the last, since most skill carries over.
_COURSES = (
    (4, _FIRST_STEPS, 10),
    (4, _LONG_COURSE, 50),
    (3, _LONG_COURSE, 18),
    (2, _FIRST_STEPS, 8),
    (2, _LONG_COURSE, 28),
)
#: This one's first games stalled, and it found its feet only with three players. It then won 31%
#: of four-player games against `adaptive`, where the others won over 60%. So it goes back to four.
_LATE_STARTER, _CATCHING_UP = 5, (4, _LONG_COURSE, 36)


def _taught(learner: Arrays | None, key: int, players: int, method: Method, stages: int) -> Arrays:
    setups = [default_rules(GAME, players)]
    for stage in range(stages):
        learner = train_stage(GAME, learner, setups, key, stage, stages, method=method)
    assert learner is not None
    return {name: array for name, array in learner.items() if not name.startswith(TRAINING_ONLY)}


def train_learner(number: int) -> dict[int, Arrays]:
    """By player count. It shares nothing with the other learners, so its luck is its own."""
    trained, learner = {}, None
    for place, (players, method, stages) in enumerate(_COURSES):
        key = number * len(_COURSES) + place
        learner = trained[players] = _taught(learner, key, players, method, stages)
    if number == _LATE_STARTER:
        trained[4] = _taught(trained[3], GAME.learners * len(_COURSES), *_CATCHING_UP)
    return trained


def main() -> None:
    jobs = (delayed(train_learner)(number) for number in range(GAME.learners))
    learners = Parallel(n_jobs=-1, verbose=10)(jobs)
    for players in GAME.player_counts:
        weights = pack([learner[players] for learner in learners])
        Path(__file__).with_name(f"{players}.npz").write_bytes(weights.data)
        print(f"{players} players: {weights.digest}")


if __name__ == "__main__":
    main()
