"""A profile and its experiments in one file, and back again. Keys are never in it."""

import shutil
import sqlite3
import tempfile
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from core.base import formats
from core.base.errors import Damaged, Refusal, ServiceError
from core.market import simulated
from core.settings import data_folder
from core.store import folders, private_files
from core.store.connection import Store
from core.store.faults import as_refusal
from core.store.migrations import LAB, PROFILE
from core.trading.trade import STUDY
from core.workspace import DEFAULT, DEMO, Workspace

PARTS = {"profile.sqlite": (folders.profile_store, PROFILE), "experiments.sqlite": (folders.lab_store, LAB)}
LARGEST = 20 * 10**9  # bytes, unpacked


@dataclass(frozen=True)
class Restored:
    profile: str
    trades: int
    memories: int
    kept: Path | None  # what the profile held before

    def __str__(self) -> str:
        held = f"{formats.count(self.trades, 'trade')} and {formats.count(self.memories, 'memory', 'memories')}"
        before = f" What it held before is in {self.kept}." if self.kept else ""
        return f"The {self.profile} profile is restored, with {held}.{before}"


@contextmanager
def new_zip(path: Path, *, force: bool) -> Iterator[zipfile.ZipFile]:
    if path.is_dir() or (path.exists() and not force):
        raise Refusal(f"{path} is there already. Choose another name{', or add --force' * path.is_file()}.")
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}.")
    try:
        with (
            private_files.drafted(path, durable=True) as draft,
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            yield archive
    except OSError as error:
        raise as_refusal(error, path) or Refusal(f"{path} cannot be written: {error.strerror}.") from None


def _scratch(home: Path) -> tempfile.TemporaryDirectory[str]:
    """Beside the data where possible, since the system's folder may be small."""
    try:
        return tempfile.TemporaryDirectory(prefix=".draft-", dir=private_files.private_folder(home))
    except OSError:
        return tempfile.TemporaryDirectory()


def backup(workspace: Workspace, path: Path | None = None, *, force: bool = False) -> Path:
    """Safe while the app runs. With no path, it goes to the data folder's `backups`."""
    home, profile = workspace.home, workspace.profile
    if path and path.resolve().parent in [place(home, profile).resolve().parent for place, _ in PARTS.values()]:
        raise Refusal(f"{path} is among the stores themselves. Choose another folder.")
    path = path or folders.new_backup(home, profile, ".zip")
    with new_zip(path, force=force) as archive, _scratch(home) as folder:
        for name, (place, migrations) in PARTS.items():
            if place(home, profile).exists():
                with closing(Store(place(home, profile), migrations)) as store:
                    store.check()
                    store.copy_to(Path(folder) / name)
                archive.write(Path(folder) / name, name)
    return path


def list_backups(workspace: Workspace) -> list[Path]:
    """Those in the data folder, newest first."""
    return folders.backups_of(workspace.home, workspace.profile)


def _unpack(path: Path, folder: Path) -> None:
    """A bare store, such as the copy made before a migration, is taken too."""
    with path.open("rb") as file:
        is_bare = file.read(15) == b"SQLite format 3"
    if is_bare:
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{path}{suffix}", folder / f"profile.sqlite{suffix}")
        return
    with zipfile.ZipFile(path) as archive:
        members = [each for each in archive.infolist() if each.filename in PARTS]
        if sum(each.file_size for each in members) > LARGEST:
            raise Refusal(f"{path} unpacks to more than the limit of {LARGEST // 10**9} GB.")
        archive.extractall(folder, members)


def _staged(path: Path, folder: Path, closers: ExitStack) -> dict[str, Store]:
    """Its stores, checked and migrated, before anything of the trader's is touched."""
    staged, unusable = {}, f"{path} is not a TradeMind backup, or is damaged. Nothing was changed."
    try:
        _unpack(path, folder)
        for name, (_, migrations) in PARTS.items():
            if (folder / name).exists():
                with closing(Database(folder / name)) as db:
                    if not migrations.applied(db):
                        raise Refusal(unusable)
                staged[name] = closers.enter_context(closing(Store(folder / name, migrations, shown_as=path)))
                staged[name].check()
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, sqlite3.DatabaseError, Damaged):
        raise Refusal(unusable) from None
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}. Nothing was changed.") from None
    if "profile.sqlite" not in staged:
        raise Refusal(unusable)
    return staged


def _keep_current(home: Path, profile: str) -> tuple[Workspace | None, Path | None]:
    """As a backup or, where it cannot be read, as the files themselves, moved out of the way."""
    place = folders.profile_store(home, profile)
    if not place.exists():
        return None, None
    with suppress(Damaged):
        current = Workspace.open(home, profile)
        return current, backup(current)
    kept = private_files.private_folder(folders.new_backup(home, profile, ".damaged"))
    for name, (place_of, _) in PARTS.items():
        for suffix in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                Path(f"{place_of(home, profile)}{suffix}").rename(kept / f"{name}{suffix}")
    return None, kept


def restore_backup(path: Path, profile: str = DEFAULT, *, home: Path | None = None) -> Restored:
    """Replaces a profile, after keeping what it held. It gets a new Hindsight bank, and the old one is removed."""
    home, profile = home or data_folder(), folders.profile_name(profile)
    with _scratch(home) as folder, ExitStack() as closers:
        staged = _staged(path, Path(folder), closers)
        store = staged["profile.sqlite"]
        is_demo = bool(store.value("SELECT 1 FROM contributions WHERE source = ?", simulated.SOURCE))
        if is_demo != (profile == DEMO):
            held, where = (
                ("the simulated market", "the demo profile") if is_demo else ("real prices", "another profile")
            )
            raise Refusal(f"{path} holds {held}. Restore it into {where}, with --profile.")
        store.set_meta("uid", uuid.uuid4().hex)
        store.set_meta("sent_to", None)
        before, kept = _keep_current(home, profile)
        old_bank = before.bank if before else None
        for name, (place, migrations) in PARTS.items():
            if name in staged:
                with closing(Store(place(home, profile), migrations)) as target:
                    target.replace_with(staged[name])
        if old_bank:
            with suppress(ServiceError):
                old_bank.delete(old_bank.timeout)
        trades = store.value("SELECT count(*) FROM trades WHERE book != ? AND NOT is_shadow", STUDY)
        return Restored(profile, trades, store.value("SELECT count(*) FROM memories"), kept)
