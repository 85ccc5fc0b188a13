"""Unpacks a backup and checks it, before a restore touches anything."""

import re
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from core.base.errors import Damaged, Refusal
from core.store import folders
from core.store.connection import Store
from core.upkeep.backups import STORES, working_folder

LARGEST_UNPACKED = 20 * 10**9  # bytes
# An earlier release's backup names its profile only in the file's name, which is swing.2026-08-21-101500.zip in the
# data folder and trademind-swing-backup-2026-08-21.zip as a download.
PROFILE_IN_FILE_NAME = re.compile(r"(?:trademind-(?=.*-backup-\d{4}))?([a-z0-9_-]{1,40})(?:\.|-backup-)\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Unpacked:
    """A backup's stores, as copies in the current format."""

    store: Store
    lab: Store | None
    profile: str | None  # the one that was backed up, or None if the backup does not say


def _extract(path: Path, folder: Path, shown_as: Path) -> str:
    """Unpacks a backup into `folder`, and returns the zip's comment, which names its profile.

    A plain SQLite file, such as the copy made before an upgrade, is accepted too.
    """
    with path.open("rb") as file:
        is_sqlite = file.read(15) == b"SQLite format 3"
    if is_sqlite:
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{path}{suffix}", folder / f"profile.sqlite{suffix}")
        return ""
    with zipfile.ZipFile(path) as archive:
        members = [entry for entry in archive.infolist() if entry.filename in STORES]
        if sum(entry.file_size for entry in members) > LARGEST_UNPACKED:
            raise Refusal(f"{shown_as} unpacks to more than the limit of {LARGEST_UNPACKED // 10**9} GB.")
        archive.extractall(folder, members)
        return archive.comment.decode(errors="replace")


def _profile_of(comment: str, shown_as: Path) -> str | None:
    with suppress(Refusal):
        return folders.profile_name(comment)
    named = PROFILE_IN_FILE_NAME.match(shown_as.name)
    return named[1] if named else None


@contextmanager
def unpacked(path: Path, home: Path, shown_as: Path) -> Iterator[Unpacked]:
    """Checks and migrates a backup before anything of the trader's is touched. Refusals call it `shown_as`."""
    unusable = f"{shown_as} is not a TradeMind backup, or is damaged. Nothing was changed."
    stores = {}
    with working_folder(home) as folder, ExitStack() as closers:
        try:
            comment = _extract(path, folder, shown_as)
            for name, (_, migrations) in STORES.items():
                if (folder / name).exists():
                    with closing(Database(folder / name)) as db:
                        if not migrations.applied(db):
                            raise Refusal(unusable)
                    stores[name] = closers.enter_context(closing(Store(folder / name, migrations, shown_as)))
                    stores[name].check()
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, sqlite3.DatabaseError, Damaged):
            raise Refusal(unusable) from None
        except OSError as error:
            raise Refusal(f"{shown_as} cannot be read: {error.strerror}. Nothing was changed.") from None
        if "profile.sqlite" not in stores:
            raise Refusal(unusable)
        yield Unpacked(stores["profile.sqlite"], stores.get("experiments.sqlite"), _profile_of(comment, shown_as))
