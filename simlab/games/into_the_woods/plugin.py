"""What Into the Woods adds to simlab's commands. Hooks import late, as most load slowly."""

from __future__ import annotations

from typing import TYPE_CHECKING

from simlab.games.into_the_woods.game import IntoTheWoods

if TYPE_CHECKING:
    from simlab.playtests.beside_bots.yardstick import HasYardstick, Yardstick
    from simlab.playtests.reader import HasReader, Reader
    from simlab.stats.profile import HasProfile, Profile
    from simlab.studies.review.hooks import HasReview, ReviewHooks
    from simlab.workspace.game_files import GameFiles, HasFiles
    from simlab.workspace.starter_files import HasStarter, Starter


class Plugin(IntoTheWoods):
    def profile(self) -> Profile:
        from simlab.games.into_the_woods.analysis.measures import PROFILE

        return PROFILE

    def review(self) -> ReviewHooks:
        from simlab.games.into_the_woods.analysis.review import HOOKS

        return HOOKS

    def starter(self) -> Starter:
        from simlab.games.into_the_woods.workspace.starter import STARTER

        return STARTER

    def files(self) -> GameFiles:
        from simlab.games.into_the_woods.workspace.files import FILES

        return FILES

    def yardstick(self) -> Yardstick:
        from simlab.games.into_the_woods.playtests.yardstick import YARDSTICK

        return YARDSTICK

    def playtest_reader(self) -> type[Reader]:
        from simlab.games.into_the_woods.playtests.reader import LogReader

        return LogReader


GAME = Plugin()

if TYPE_CHECKING:
    _STUDIES: tuple[HasProfile, HasReview] = (GAME, GAME)
    _OTHERS: tuple[HasStarter, HasFiles, HasYardstick, HasReader] = (GAME, GAME, GAME, GAME)
