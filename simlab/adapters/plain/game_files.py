"""Takes a snapshot of a designer's game: its file, and those that it imports or opens.

The game is tried where it lies, to see what it reads. From then on it is played among copies of
those files, which is all that a worker or a replay has.
"""

import atexit
import base64
import os
import random
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any, TypeVar

from simlab.adapters.plain.answers import GAME_ERRORS, options_of
from simlab.adapters.plain.card_lists import lists_beside, without_links
from simlab.adapters.plain.contents import contents
from simlab.adapters.plain.game_folder import GameFolder, MissingFile
from simlab.adapters.plain.game_settings import settings_for_game
from simlab.adapters.plain.running import FOLDER, running
from simlab.engine.policy_file import execute
from simlab.engine.setup import Source
from simlab.engine.turn_game import Chance, OtherFormOfGame, TurnGame
from simlab.errors import SimlabError
from simlab.inputs.snapshot import once_per_snapshot, snapshot
from simlab.inputs.text import read_bytes, read_text
from simlab.notices import notice_once

T = TypeVar("T")
Files = Mapping[str, Source]
#: Among a set-up's components, such a file is `file.PATH`.
PREFIX = "file."
_BINARY = "data:;base64,"
#: A game that picks one of several files by chance is dealt this many more times for each.
_DEALS_PER_FILE, _MOST_DEALS, _MOVES_TRIED = 12, 500, 60
#: Without these a game cannot tell where it is, so it need not be loaded again among its copies.
_WORDS_OF_PATHS = re.compile(r"\b(__file__|os|pathlib|glob)\b")
_GAMES = (TurnGame, OtherFormOfGame)
_numbers = count()
_loaded: dict[tuple[Source, frozenset[Source]], type[TurnGame]] = {}
_found_alike: set[tuple[object, ...]] = set()
_listener = threading.local()


class NoGame(SimlabError):
    """The file runs, but defines none."""


def snapshot_of(path: Path) -> tuple[Source, dict[str, Source]]:
    """The game's code, and as its components its card lists and the other files that it reads."""
    code, at_once = _read_at_once(path)
    files = {**at_once, **_read_late(code)}
    return code, {**lists_beside(rules_of(code, files), path.parent), **files}


def rules_of(code: Source, components: Files) -> type[TurnGame]:
    """The game's class, loaded among the stored files, once per process."""
    files = frozenset(file for key, file in components.items() if key.startswith(PREFIX))
    if (code, files) not in _loaded:
        _loaded.setdefault((code, files), _load(GameFolder(code, _unpacked(files))))
    return _loaded[code, files]


def with_whole_snapshot(work: Callable[[], T]) -> T:
    """A file that only rare games open is stored when one does, and `work` begins again."""
    with snapshot():
        while True:
            try:
                return work()
            except MissingFile as missing:
                if not _store_late(missing):
                    raise


def keep_unchanged(path: Path, stored: Files) -> None:
    """Takes over those of a run's files that still lie beside the game, to be opened later on."""
    code, _ = _read_at_once(path)
    for key, file in stored.items():
        if key.startswith(PREFIX) and _find(file.name, path.parent.resolve()) == {key: file}:
            _read_late(code)[key] = file


def rules_in(found: Any, label: str) -> type[TurnGame]:
    """`found` is a subclass of `TurnGame`, or a module that defines exactly one."""
    candidates = list(vars(found).values()) if isinstance(found, ModuleType) else [found]
    classes = [c for c in candidates if isinstance(c, type) and issubclass(c, _GAMES)]
    classes = [c for c in classes if c is found or not c.__module__.startswith("simlab.")]
    classes = [c for c in dict.fromkeys(classes) if not set(c.__subclasses__()) & set(classes)]
    if len(classes) != 1:
        kind = SimlabError if classes else NoGame
        raise kind(f"{label} must define exactly one subclass of simlab.TableGame or TurnGame.")
    rules = classes[0].as_turn_game() if issubclass(classes[0], OtherFormOfGame) else classes[0]
    if rules.__abstractmethods__:
        raise SimlabError(f"{label} lacks: {', '.join(sorted(rules.__abstractmethods__))}.")
    return rules


@once_per_snapshot
def _read_late(code: Source) -> dict[str, Source]:
    return {}


@once_per_snapshot
def _folders() -> dict[Source, Path]:
    """Where each game lies."""
    return {}


def _store_late(missing: MissingFile) -> bool:
    late, folder = _read_late(missing.code), _folders().get(missing.code)
    found = _find(missing.name, folder) if folder else {}
    is_new = not found.keys() <= late.keys()
    late |= found
    return is_new


@once_per_snapshot
def _read_at_once(path: Path) -> tuple[Source, Files]:
    code, folder = Source(path.name, read_text(path), "supplied"), path.parent.resolve()
    try:
        code, files = _read_in(GameFolder(code, folder), path.parent)
    except MissingFile as missing:
        if missing.name.endswith(".py") or not Path(missing.name).is_file():
            raise
        code, files = _read_in(GameFolder(code, folder, start=Path.cwd()), path.parent)
    _folders()[code] = folder
    return code, files


def _read_in(home: GameFolder, as_typed: Path) -> tuple[Source, Files]:
    with _listening(home) as at_load:
        rules = _load(home)
    code, lists = without_links(home.code, rules), lists_beside(rules, as_typed)
    with _listening(home) as in_play:
        trial = _trial(rules, lists, lambda: min(1 + _DEALS_PER_FILE * len(in_play), _MOST_DEALS))
    imported = filter(None, (vars(module).get("__file__") for module in home.modules.values()))
    files: dict[str, Source] = {}
    for path in sorted({*at_load, *in_play, *imported}):
        files |= _stored(home.name_of(path), home.start / path)
    if not files and code == home.code and not _WORDS_OF_PATHS.search(code.text):
        setattr(rules, FOLDER, GameFolder(code, _unpacked(frozenset())))
        _loaded.setdefault((code, frozenset()), rules)
    elif (compared := (code, *files.values(), *trial)) not in _found_alike:
        _compare_with_copies(rules, code, {**lists, **files}, trial)
        _found_alike.add(compared)
    return code, files


def _compare_with_copies(
    rules: type[TurnGame], code: Source, files: Files, trial: list[str]
) -> None:
    """`rules` were loaded where the game lies, and gave that trial."""
    home = getattr(rules, FOLDER)
    with _listening(home) as originals:
        is_same = _trial(rules_of(code, files), files, lambda: len(trial)) == trial
    for path in originals:
        is_data = PREFIX + home.name_of(path) in files and not path.endswith(".py")
        if is_data and os.path.isabs(path):
            raise SimlabError(
                f"{code.name} opens {path} by its full path, so a run could not play its own copy "
                f'of that file. Write "{home.name_of(path)}" instead.'
            )
    # If it does not even repeat where it lies, the checks will name the cause.
    if not is_same and _trial(rules, files, lambda: len(trial)) == trial:
        raise SimlabError(
            f"{code.name} plays otherwise when it is loaded again among copies of the files that "
            "it opens, as a run does. Draw no chance at the top of the file. If it lists a folder, "
            "or asks whether a file exists, open each file that matters there."
        )


def _load(folder: GameFolder) -> type[TurnGame]:
    module = ModuleType(f"simlab_game_{folder.code.digest}_{next(_numbers)}")
    module.__file__ = str(folder.path / folder.code.name)
    with running(folder):
        execute(folder.code, module)
    rules = rules_in(module, folder.code.name)
    setattr(rules, FOLDER, folder)
    return rules


def _trial(rules: type[TurnGame], lists: Files, deals: Callable[[], int]) -> list[str]:
    """What is seen at the beginning of some random games. A failure is left to the checks."""
    seen: list[str] = []
    cwd = Path.cwd()
    with running(rules):
        while len(seen) < deals():
            try:
                counts, deal = rules.player_counts, len(seen)
                seen.append(str([_opening(rules, lists, players, deal) for players in counts]))
            except GAME_ERRORS as error:
                if isinstance(error, FileNotFoundError) and (cwd / str(error.filename)).is_file():
                    raise
                seen.append(type(error).__name__)
    return seen


def _opening(rules: type[TurnGame], lists: Files, players: int, deal: int) -> str:
    defaults = {setting.key: setting.default for setting in rules.settings}
    game = rules(players, settings_for_game(rules, defaults, lists), Chance(0, deal))
    seen, picks = [contents(game.view(game.seat_to_move()))], random.Random(deal)
    while len(seen) < _MOVES_TRIED and game.winners() is None:
        options = options_of(game)
        seen.append(f"{game.seat_to_move()} {len(options)}")
        game.play(picks.choice(options))
    return str([seen, game.winners() or contents(game.view(0))])


@contextmanager
def _listening(home: GameFolder) -> Iterator[set[str]]:
    """Gives the paths of the designer's files that this thread reads, as they were written."""
    paths: set[str] = set()

    def hear(path: str, is_written: bool) -> None:
        if os.path.isabs(path) and not home.holds(os.path.normpath(path)):
            return
        if is_written:
            notice_once(
                f"{home.code.name} writes {os.path.basename(path)}. A run plays in a folder of "
                "its own, and keeps no such file."
            )
        elif "__pycache__" not in path:
            paths.add(path)

    _add_audit_hook()
    _listener.hear = hear
    try:
        yield paths
    finally:
        _listener.hear = None


@cache
def _add_audit_hook() -> None:
    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (hear := getattr(_listener, "hear", None)):
            path, _, flags = arguments
            if not isinstance(path, int):
                hear(os.fsdecode(path), bool(flags & os.O_WRONLY))

    sys.addaudithook(audit)


def _find(name: str, folder: Path) -> Files:
    """Beside the game, or else in the working folder."""
    return _stored(name, folder / name) or _stored(name, Path(name))


def _stored(name: str, path: Path) -> Files:
    """Empty if there is no such file."""
    if not path.is_file():
        return {}
    return {PREFIX + name: Source(name, _as_text(read_bytes(path)), "supplied")}


def _as_text(content: bytes) -> str:
    with suppress(UnicodeDecodeError):
        if not (text := content.decode()).startswith(_BINARY):
            return text
    return _BINARY + base64.b64encode(content).decode()


def _as_bytes(text: str) -> bytes:
    if text.startswith(_BINARY):
        return base64.b64decode(text.removeprefix(_BINARY))
    return text.encode()


def _unpacked(files: frozenset[Source]) -> Path:
    """A temporary folder, deep enough in another for names such as `../cards.csv`."""
    root = Path(tempfile.mkdtemp(prefix="simlab-game-")).resolve()
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    depth = max([1, *(PurePosixPath(file.name).parts.count("..") for file in files)])
    home = root.joinpath(*["game"] * depth)
    home.mkdir(parents=True)
    for file in files:
        path = (home / file.name).resolve()
        if not path.is_relative_to(root):
            raise SimlabError(f"The manifest is damaged: '{file.name}' is not beside the game.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_as_bytes(file.text))
    return home
