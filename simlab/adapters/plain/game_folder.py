"""The folder in which a designer's code runs: where it lies, or among a run's copies."""

import os
import site
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from types import ModuleType

import simlab
from simlab.engine.cache_root import cache_root
from simlab.engine.setup import Source
from simlab.errors import SimlabError

_LIBRARIES = tuple(
    os.path.join(os.path.realpath(folder), "")
    for folder in (os.path.dirname(os.__file__), *site.getsitepackages(), *simlab.__path__)
)
#: A process has only one working folder, whatever its threads are playing.
_ONE_AT_A_TIME = threading.RLock()


class MissingFile(SimlabError):
    """The game wants a file that is not among its copies. A run fetches it, and goes on."""

    def __init__(self, message: str, code: Source, name: str) -> None:
        super().__init__(message, code, name)
        self.code, self.name = code, name

    def __str__(self) -> str:
        return str(self.args[0])


class GameFolder:
    def __init__(self, code: Source, path: Path, start: Path | None = None) -> None:
        """Relative paths begin at `start`, by default `path`."""
        self.code, self.path, self.start = code, path, start or path
        cache_root()  # settled now, since its path may be relative
        # Games that share code keep it one folder up.
        self._near = os.path.join(path.parent if path.parent.parents else path, "")
        self._search_path = [str(path)]
        #: Imported from here. Other runs have other versions, so they are known only inside.
        self.modules: dict[str, ModuleType] = {}
        beside = {Path(name).stem for name in os.listdir(path)}
        #: A notebook may have imported them already. The game must read them for itself.
        self._imported_before = list(
            self._own_modules([name for name in sys.modules if name.partition(".")[0] in beside])
        )

    def holds(self, file: str) -> bool:
        """Libraries open files of their own, and keep some in hidden folders."""
        if not file.startswith(self._near) or file.startswith(_LIBRARIES):
            return False
        parts = Path(file.removeprefix(self._near).removeprefix(self.path.name)).parts
        return not any(part.startswith((".", "__pycache__", "site-packages")) for part in parts)

    @contextmanager
    def entered(self) -> Iterator[None]:
        with _ONE_AT_A_TIME, chdir(self.start), self._importing():
            try:
                yield
            except Exception as error:
                if isinstance(error, MissingFile) or not (name := self._missed(error)):
                    raise
                raise MissingFile(str(error), self.code, name) from None

    @contextmanager
    def _importing(self) -> Iterator[None]:
        names = {*self._imported_before, *self.modules}
        others = {name: sys.modules.pop(name) for name in names if name in sys.modules}
        sys.modules.update(self.modules)
        count, search_path, writes_none = len(sys.modules), sys.path, sys.dont_write_bytecode
        sys.path, sys.dont_write_bytecode = [*self._search_path, *search_path], True
        try:
            yield
        finally:
            if len(sys.modules) > count:
                self.modules |= self._own_modules(list(sys.modules)[count:])
                added = [folder for folder in sys.path if folder not in search_path]
                self._search_path = list(dict.fromkeys([str(self.path), *added]))
            for name in self.modules:
                sys.modules.pop(name, None)
            sys.modules.update(others)
            sys.path, sys.dont_write_bytecode = search_path, writes_none

    def _own_modules(self, names: Collection[str]) -> dict[str, ModuleType]:
        modules = {name: sys.modules[name] for name in names if not name.startswith("simlab")}
        return {name: module for name, module in modules.items() if self.holds(place_of(module))}

    def name_of(self, file: str) -> str:
        """As the copy of that file is called."""
        name = os.path.relpath(file, self.path) if os.path.isabs(file) else os.path.normpath(file)
        return Path(name).as_posix()

    def _missed(self, error: BaseException | None) -> str:
        """The file whose absence lies behind that error, however it has been reworded."""
        while error:
            if isinstance(error, FileNotFoundError) and error.filename:
                return self.name_of(os.fsdecode(error.filename))
            if isinstance(error, ModuleNotFoundError) and error.name:
                return f"{error.name.replace('.', '/')}.py"
            error = error.__context__
        return ""


def place_of(module: ModuleType) -> str:
    """Its file, or the folder of a package that has no `__init__.py`."""
    names = getattr(module, "__dict__", {})
    place = names.get("__file__") or next(iter(names.get("__path__", ())), "")
    return os.path.abspath(place) if place else ""
