"""about.json: when a run began, and its note. Kept apart, so that like runs have like manifests."""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

ABOUT = "about.json"


@dataclass(frozen=True)
class About:
    #: Unknown for a run of an earlier release.
    started: datetime | None = None
    note: str = ""

    @classmethod
    def now(cls) -> "About":
        return cls(datetime.now().astimezone())

    def as_json(self) -> str:
        started = self.started.isoformat() if self.started else None
        return json.dumps({"started": started, "note": self.note}, indent=1)


def read_about(folder: Path) -> About:
    """No result rests on this file, so a run opens without it."""
    try:
        data = json.loads((folder / ABOUT).read_bytes())
        started = data.get("started")
        moment = datetime.fromisoformat(started).astimezone() if started else None
        return About(moment, str(data.get("note") or ""))
    except (OSError, ValueError, TypeError, AttributeError, OverflowError):
        return About()
