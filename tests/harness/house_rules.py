"""Random house rules for Into the Woods, drawn from the whole vocabulary."""

from contextlib import suppress

from simlab.errors import SimlabError
from simlab.games.into_the_woods.house_rules.settings import LAST_ROUND, effect_settings
from simlab.games.into_the_woods.plugin import GAME
from simlab.shipped import shipped

SIX_CHARACTERS = {"components.recipes": str(shipped("experiments") / "six-characters.csv")}
_COMPONENTS = GAME.load_components({})
_WORDS = GAME.vocabulary(_COMPONENTS)


def _random_clause(rng):
    while True:
        effect = rng.choice(_WORDS.effects)
        words = [f"{rng.choice(_WORDS.triggers).name}:", rng.choice(["", "", "may"]), effect.name]
        if effect.amounts:
            low, high = effect.amounts
            words.append(str(rng.choice([1, 1, rng.randint(max(low, -3), min(high, 5))])))
        words += rng.sample(effect.targets, min(1, len(effect.targets)))
        with suppress(SimlabError):
            return str(*_WORDS.parse(" ".join(words)))


def random_house_rules(rng, players):
    owners = rng.sample(effect_settings(_COMPONENTS), rng.randint(1, 12))
    settings = {
        owner.key: "; ".join(_random_clause(rng) for _ in range(rng.randint(1, 3)))
        for owner in owners
    }
    for start, most in (("head_start", 3), ("extra_cards", 2), ("level", 4)):
        settings[f"seat.{rng.randint(1, players)}.{start}"] = rng.randint(1, most)
    finish_round, tie_break = LAST_ROUND
    return settings | {
        finish_round.key: rng.random() < 0.5,
        tie_break.key: rng.choice(tie_break.choices),
    }
