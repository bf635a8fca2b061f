"""A file's text, whatever its encoding and line ends."""

import json
import re
import unicodedata
from pathlib import Path

from charset_normalizer import from_bytes

from simlab.errors import SimlabError
from simlab.inputs.snapshot import once_per_snapshot
from simlab.links.aliases import is_alias
from simlab.notices import notice_once

MAX_FILE_BYTES = 20_000_000
_WINDOWS = "cp1252"
#: Western text has lone accents. A run of them is what Korean or Russian looks like if misread.
_RUN_OF_ACCENTS = re.compile(r"[^\x00-\x7f]{4}")


@once_per_snapshot
def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        why = " It stands for a link, and only a card list can be one." if is_alias(path) else ""
        raise SimlabError(f"There is no file {path}.{why}") from None
    except (OSError, ValueError) as error:
        raise SimlabError(f"Cannot read {path}: {reason(error)}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise SimlabError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
    return data


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


@once_per_snapshot
def visible_files(folder: Path) -> list[Path]:
    """In it or below it, without hidden ones and the lock files of office programs."""
    return sorted(
        file
        for file in folder.rglob("*")
        if not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        and file.is_file()
    )


def decode(data: bytes, name: str) -> str:
    # With nothing to sample, the first that fits is taken. Samples misjudge short files.
    allowed = [json.detect_encoding(data).removesuffix("-sig"), _WINDOWS]
    match = from_bytes(
        data, cp_isolation=allowed, steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    text, is_windows = str(match), match is not None and match.encoding == _WINDOWS
    if match is None or "\0" in text or (is_windows and _RUN_OF_ACCENTS.search(text)):
        raise SimlabError(
            f"{name} is not text in an encoding that simlab can be sure of. "
            'Save it as UTF-8 (in a spreadsheet: "CSV UTF-8" or .xlsx).'
        )
    if is_windows:  # the bytes cannot tell Western accents from Polish ones, but their author can
        words = [word for word in re.split(r"[\t\r\n ,;|\"]", text) if not word.isascii()]
        shown = ", ".join(f"'{word[:30]}'" for word in list(dict.fromkeys(words))[:3])
        notice_once(
            f"{name} is not UTF-8, so it was read as Windows-1252, which gives {shown}. "
            "If that is not what you wrote, save it as UTF-8."
        )
    text = text.lstrip("\ufeff").rstrip("\x1a")
    return unicodedata.normalize("NFC", re.sub(r"\r+\n|\r", "\n", text))


def reason(error: Exception) -> str:
    """An operating system's complaint without its number and path."""
    return str(getattr(error, "strerror", None) or error).lower()


def tidy(text: str) -> str:
    """Text without stray, doubled or invisible spaces."""
    return " ".join(re.sub("[\u200b\ufeff\u2060]", "", text).split())


def fold(name: str) -> str:
    """A name as it is compared: letter case, and space against hyphen or underscore, ignored."""
    return re.sub(r"[\s_-]+", "_", tidy(name).casefold())
