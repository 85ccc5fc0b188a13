"""A profile and its experiments in one file: writing it, and opening it again. Keys are never in it."""

import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from core.base.errors import Damaged, Refusal
from core.store import exported_files, folders, private_files
from core.store.connection import Store, is_present
from core.store.migrations import LAB, PROFILE
from core.workspace import Workspace

# Each store's name inside a backup, with where it lives in the data folder and how it is upgraded.
STORES = {"profile.sqlite": (folders.profile_store, PROFILE), "experiments.sqlite": (folders.lab_store, LAB)}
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


@contextmanager
def new_zip(path: Path, *, force: bool) -> Iterator[zipfile.ZipFile]:
    """An archive to fill, which appears at `path` only when it is whole."""
    with (
        exported_files.new_file(path, force=force) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        yield archive


@contextmanager
def _working_folder(home: Path) -> Iterator[Path]:
    """A temporary folder, inside the data folder if that can be written to: the system's own may be too small."""
    private_files.remove_stray_drafts(home)
    with ExitStack() as stack:
        try:
            folder = stack.enter_context(private_files.draft_folder(home))
        except OSError:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        yield folder


def _open_stores(home: Path, profile: str) -> Iterator[tuple[str, Store]]:
    for name, (place, migrations) in STORES.items():
        if is_present(place(home, profile)):
            with closing(Store(place(home, profile), migrations)) as store:
                yield name, store


def check_stores(home: Path, profile: str) -> None:
    """Raises Damaged unless the profile and its experiments can both be read whole."""
    for _, store in _open_stores(home, profile):
        with closing(store):  # at once if it is damaged, since Windows cannot move a file that is open
            store.check()


def write_backup(home: Path, profile: str, path: Path | None = None, *, force: bool = False) -> Path:
    """Writes the backup and returns its path. Call `check_stores` first, so that no damaged store is backed up."""
    path = path or folders.new_backup(home, profile, ".zip")
    with new_zip(path, force=force) as archive, _working_folder(home) as folder:
        archive.comment = profile.encode()
        for name, store in _open_stores(home, profile):
            store.copy_to(folder / name)
            archive.write(folder / name, name)
    return path


def backup(workspace: Workspace, path: Path | None = None, *, force: bool = False) -> Path:
    """Checks the profile and backs it up, by default into the data folder's `backups`. Safe while the app runs."""
    home, profile = workspace.home, workspace.profile
    store_folders = [place(home, profile).resolve().parent for place, _ in STORES.values()]
    if path and path.resolve().parent in store_folders:
        raise Refusal(f"{path} is in a folder where TradeMind keeps its own stores. Choose another folder.")
    if not is_present(workspace.store.path):
        raise Refusal(f"The {profile} profile has been renamed or deleted, so there is nothing to back up.")
    check_stores(home, profile)
    return write_backup(home, profile, path, force=force)


def list_backups(workspace: Workspace) -> list[Path]:
    """The profile's backups in the data folder, newest first."""
    return folders.backups_of(workspace.home, workspace.profile)


def backups_of_deleted_profiles(home: Path) -> list[Path]:
    """Those in the data folder whose profile is no longer there, newest first."""
    return [
        path
        for path in folders.backups_of(home, "*")
        if not is_present(folders.profile_store(home, path.name.partition(".")[0]))
    ]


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
    with _working_folder(home) as folder, ExitStack() as closers:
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
