"""A digest of the code that plays a game, for the compile cache and for cluster workers."""

import hashlib
from pathlib import Path

_SIMLAB = Path(__file__).parent.parent
#: Folders of a game's package that have no part in playing it.
_NOT_PLAYED = {"analysis", "playtests", "workspace"}


def code_digest(*packages: str) -> str:
    """Covers the engine, the compiler and the named packages, such as `games/woodlands`."""
    digest = hashlib.sha256()
    folders = [_SIMLAB / package for package in ("engine", "compile", *packages)]
    files = [file.relative_to(_SIMLAB) for folder in folders for file in folder.rglob("*.py")]
    for name in sorted(file.as_posix() for file in files if _NOT_PLAYED.isdisjoint(file.parts)):
        # Line ends are evened out, so that Windows and Linux workers agree.
        digest.update(name.encode() + (_SIMLAB / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]
