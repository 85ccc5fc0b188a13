"""Where things lie in the data folder. Only a checked profile name ever becomes part of a path."""

import re
from itertools import count
from pathlib import Path

from core.base import clock
from core.base.errors import Refusal
from core.store import private_files

CODE = Path(__file__).parents[1]  # core itself


def profile_name(given: str) -> str:
    name = given.strip().lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", name):
        raise Refusal(f"{name[:40]!r} cannot name a profile. Use up to 40 letters, digits, - and _.")
    return name


def profile_store(home: Path, profile: str) -> Path:
    return home / "profiles" / f"{profile}.sqlite"


def lab_store(home: Path, profile: str) -> Path:
    return home / "experiments" / f"{profile}.sqlite"


def new_backup(home: Path, profile: str, ending: str) -> Path:
    folder, stem = private_files.private_folder(home / "backups"), f"{profile}.{clock.now():%Y-%m-%d-%H%M%S}"
    names = (folder / f"{stem}{f'-{number}' * (number > 1)}{ending}" for number in count(1))
    return next(path for path in names if not path.exists())


def backups_of(home: Path, profile: str) -> list[Path]:
    return sorted((home / "backups").glob(f"{profile}.*.zip"), key=lambda path: -path.stat().st_mtime)
