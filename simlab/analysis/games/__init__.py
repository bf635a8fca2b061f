"""What is worth measuring in each built-in game. Any other game gets the general measures."""

from simlab.analysis.games import into_the_woods, woodlands
from simlab.analysis.games.profile import Profile

_PROFILES = {"into-the-woods": into_the_woods.PROFILE, "woodlands": woodlands.PROFILE}


def profile_of(game: str) -> Profile:
    return _PROFILES.get(game, Profile())
