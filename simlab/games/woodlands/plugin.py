"""What Woodlands adds to simlab's commands. Each hook imports late, as most are slow to load."""

from __future__ import annotations

from typing import TYPE_CHECKING

from simlab.games.woodlands.game import Woodlands

if TYPE_CHECKING:
    from collections.abc import Mapping

    from simlab.playtests.beside_bots.yardstick import HasYardstick, Yardstick
    from simlab.playtests.fit.fitter import Fitter, HasFitter
    from simlab.playtests.reader import HasReader, Reader
    from simlab.report.studies.topics import HasTopics, Topic
    from simlab.stats.profile import HasProfile, Profile
    from simlab.studies.review.hooks import HasReview, ReviewHooks
    from simlab.workspace.board_images import DrawBoards, HasBoards
    from simlab.workspace.game_files import GameFiles, HasFiles
    from simlab.workspace.generated_files import HasDifficulty, ToDifficulty
    from simlab.workspace.printouts import HasSheets, PrintSheets
    from simlab.workspace.scorer import HasScorer, Scorer
    from simlab.workspace.starter_files import HasStarter, Starter


class Plugin(Woodlands):
    def profile(self) -> Profile:
        from simlab.games.woodlands.analysis.measures import PROFILE

        return PROFILE

    def review(self) -> ReviewHooks:
        from simlab.games.woodlands.analysis.review import HOOKS

        return HOOKS

    def topics(self) -> Mapping[str, Topic]:
        from simlab.games.woodlands.analysis.review import TOPICS

        return TOPICS

    def starter(self) -> Starter:
        from simlab.games.woodlands.workspace.starter import STARTER

        return STARTER

    def files(self) -> GameFiles:
        from simlab.games.woodlands.workspace.files import FILES

        return FILES

    def yardstick(self) -> Yardstick:
        from simlab.games.woodlands.playtests.yardstick import YARDSTICK

        return YARDSTICK

    def playtest_reader(self) -> type[Reader]:
        from simlab.games.woodlands.playtests.reader import ScoreSheetReader

        return ScoreSheetReader

    def fitter(self) -> Fitter:
        from simlab.games.woodlands.playtests.fitter import FITTER

        return FITTER

    def scorer(self) -> Scorer:
        from simlab.games.woodlands.workspace.position_files import SCORER

        return SCORER

    def to_difficulty(self) -> ToDifficulty:
        from simlab.games.woodlands.workspace.difficulty import make_to_difficulty

        return make_to_difficulty

    def sheet_printer(self) -> PrintSheets:
        from simlab.games.woodlands.workspace.print_sheets import print_sheets

        return print_sheets

    def board_drawer(self) -> DrawBoards:
        from simlab.games.woodlands.analysis.boards import boards_with_key

        return boards_with_key


GAME = Plugin()

if TYPE_CHECKING:
    _STUDIES: tuple[HasProfile, HasReview, HasTopics] = (GAME, GAME, GAME)
    _PLAYTESTS: tuple[HasYardstick, HasReader, HasFitter] = (GAME, GAME, GAME)
    _WORKSPACE: tuple[HasStarter, HasFiles, HasScorer] = (GAME, GAME, GAME)
    _BOARDS: tuple[HasDifficulty, HasSheets, HasBoards] = (GAME, GAME, GAME)
