"""Where things lie in the data folder. Only a checked profile name ever becomes part of a path."""

import re
from itertools import chain, count
from pathlib import Path

from core.base import clock
from core.base.errors import Refusal
from core.store import private_files

CODE = Path(__file__).parents[1]  # the folder of the `core` package


def profile_name(given: str) -> str:
    """The name in lower case. Refused unless it is safe to use as a file's name."""
    name = given.strip().lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", name):
        raise Refusal(f"{name[:40]!r} cannot name a profile. Use up to 40 letters, digits, - and _.")
    return name


def profile_store(home: Path, profile: str) -> Path:
    """The SQLite file of a profile's prices, books and memories."""
    return home / "profiles" / f"{profile}.sqlite"


def lab_store(home: Path, profile: str) -> Path:
    """The SQLite file of a profile's experiments."""
    return home / "experiments" / f"{profile}.sqlite"


def files_of(store: Path) -> list[Path]:
    """A store's own file first, then those that SQLite keeps beside it."""
    return [store.with_name(store.name + ending) for ending in ("", "-wal", "-shm")]


def restore_marker(home: Path, profile: str) -> Path:
    """A file that exists only while a restore runs. It holds the uid that the restored profile will have."""
    return profile_store(home, profile).with_suffix(".restoring")


def draft_folders(home: Path) -> list[Path]:
    """The folders in which a killed process may have left a draft."""
    return [home, *(home / name for name in ("backups", "profiles", "models", "hindsight", "old-banks"))]


def unused_path(folder: Path, stem: str, ending: str) -> Path:
    """A path that does not exist yet: `stem` and `ending`, with -2, -3 and so on between them if need be."""
    names = chain([f"{stem}{ending}"], (f"{stem}-{number}{ending}" for number in count(2)))
    return next(folder / name for name in names if not (folder / name).exists())


def new_backup(home: Path, profile: str, ending: str) -> Path:
    """A free name in `backups`, with the profile and the time in it."""
    folder = private_files.private_folder(home / "backups")
    return unused_path(folder, f"{profile}.{clock.now():%Y-%m-%d-%H%M%S}", ending)


def backups_of(home: Path, profile: str) -> list[Path]:
    """The profile's backups in the data folder, newest first."""
    return sorted((home / "backups").glob(f"{profile}.*.zip"), key=lambda path: path.stat().st_mtime, reverse=True)
