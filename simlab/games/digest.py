"""A digest of the code that plays a game."""

import hashlib
from pathlib import Path

_GAMES = Path(__file__).parent


def code_digest(*packages: str) -> str:
    """Covers the modules that all games are played with, and the named packages below them."""
    digest = hashlib.sha256()
    files = [file for package in packages for file in (_GAMES / package).rglob("*.py")]
    files += [file for file in _GAMES.glob("*.py") if file.name != "conformance.py"]
    for name in sorted(file.relative_to(_GAMES).as_posix() for file in files):
        # Line ends are evened out, so that Windows and Linux workers agree.
        digest.update(name.encode() + (_GAMES / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]
