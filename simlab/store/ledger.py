"""chunks.jsonl: a line per finished chunk, written once all its tables are in place.

A chunk without a line does not count, so a crash at any moment leaves a consistent run. The
line's checksums tell a part that has since been cut short, changed or lost.
"""

import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from simlab.experiment.plan import Arm, Plan
from simlab.store.parts import part_path

LEDGER = "chunks.jsonl"
ArmKey = tuple[str, int]


def key_of(arm: Arm) -> ArmKey:
    return arm.setup.game, arm.index


def checksum(data: bytes) -> list[int]:
    return [len(data), zlib.crc32(data)]


def ledger_line(arm: Arm, places: range, parts: dict[str, bytes]) -> bytes:
    """With no parts, the line withdraws the chunk."""
    entry = {"game": arm.setup.game, "arm": arm.index, "start": places.start, "stop": places.stop}
    sums = {table: checksum(data) for table, data in parts.items()}
    return json.dumps({**entry, "parts": sums}).encode() + b"\n"


@dataclass
class Contents:
    #: Each arm's sound chunks, by their first place.
    chunks: dict[ArmKey, dict[int, range]] = field(default_factory=dict)
    damage: list[str] = field(default_factory=list)


def survey(folder: Path, plan: Plan) -> Contents:
    arms = {key_of(arm): arm for arm in plan.arms}
    contents = Contents({key: {} for key in arms})
    for (key, start), (stop, sums) in sorted(_entries(folder).items()):
        if key in arms and sums:
            found = (
                _fault(part_path(folder, arms[key], t, start), sums.get(t))
                for t in arms[key].tables
            )
            if faults := [fault for fault in found if fault]:
                contents.damage += faults
            else:
                contents.chunks[key][start] = range(start, stop)
    return contents


def _entries(folder: Path) -> dict[tuple[ArmKey, int], tuple[int, dict[str, list[int]]]]:
    entries = {}
    path = folder / LEDGER
    for line in path.read_bytes().splitlines() if path.exists() else ():
        try:
            entry = json.loads(line)
            chunk = ((str(entry["game"]), int(entry["arm"])), int(entry["start"]))
            entries[chunk] = (int(entry["stop"]), dict(entry["parts"]))
        except (ValueError, KeyError, TypeError):
            continue  # a line torn by a crash
    return entries


def _fault(path: Path, expected: list[int] | None) -> str:
    try:
        found = checksum(path.read_bytes())
    except OSError:
        return f"{path} is missing"
    if found == expected:
        return ""
    return f"{path} is {'truncated' if expected and found[0] < expected[0] else 'corrupt'}"
