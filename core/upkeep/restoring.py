"""Bringing a backup back."""

import sqlite3
import uuid
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from core.base import formats
from core.base.errors import Damaged, Refusal
from core.market import series, simulated
from core.settings import data_folder
from core.store import folders, private_files
from core.store.connection import Store, is_present, upkeep_lock
from core.upkeep import replacing, restore_checks
from core.upkeep.replacing import ProfileContents
from core.upkeep.restore_checks import Unpacked
from core.workspace import DEFAULT, DEMO, Workspace

# A restore changes only the second half of a uid, so the first tells a profile's own backups under any name.
LASTING_DIGITS = 16


@dataclass(frozen=True)
class BackupContents:
    """What a restore would bring. `warning` is set if it seems to be a backup of another profile."""

    holdings: ProfileContents
    warning: str | None


@dataclass(frozen=True)
class Restored:
    """What a profile holds after a restore."""

    profile: str
    trades: int
    memories: int
    kept: Path | None  # what the profile held before

    def __str__(self) -> str:
        held = f"{formats.count(self.trades, 'trade')} and {formats.count(self.memories, 'memory', 'memories')}"
        before = f" What it held before is in {self.kept}." if self.kept else ""
        return f"The {self.profile} profile is restored, with {held}.{before}"


def _lasting_id(home: Path, profile: str) -> str | None:
    """None for a profile that is not there, or is too damaged to say."""
    if is_present(path := folders.profile_store(home, profile)):
        with suppress(Damaged, sqlite3.DatabaseError), closing(Store(path)) as store:
            return store.uid[:LASTING_DIGITS]
    return None


def _contents(backup: Unpacked, home: Path, profile: str, shown_as: Path) -> BackupContents:
    is_demo = bool(backup.store.value("SELECT 1 FROM contributions WHERE source = ?", simulated.SOURCE))
    if is_demo and profile != DEMO:
        raise Refusal(f"{shown_as} holds the simulated market. Restore it into the demo profile, with --profile.")
    if profile == DEMO and not is_demo:
        raise Refusal(f"{shown_as} holds real prices. Restore it into another profile, with --profile.")
    lasting_id = _lasting_id(home, profile)
    if is_demo or backup.profile == profile or lasting_id == backup.store.uid[:LASTING_DIGITS]:
        warning = None
    elif backup.profile:
        warning = f"{shown_as} is a backup of the {backup.profile} profile, not of {profile}."
    else:
        warning = f"{shown_as} seems to be a backup of another profile than {profile}." if lasting_id else None
    return BackupContents(ProfileContents.of(backup.store, backup.lab), warning)


def backup_contents(workspace: Workspace, path: Path, shown_as: Path) -> BackupContents:
    """Changes nothing, and refuses a file that `restore_backup` would."""
    with restore_checks.unpacked(path, workspace.home, shown_as) as backup:
        return _contents(backup, workspace.home, workspace.profile, shown_as)


def _put_in_place(backup: Unpacked, home: Path, profile: str) -> Path | None:
    """Returns where what the profile held is kept, if it held anything."""
    place, marker = folders.profile_store(home, profile), folders.restore_marker(home, profile)
    private_files.private_folder(place.parent)
    with upkeep_lock(place):
        fresh = uuid.uuid4().hex
        backup.store.set_meta("uid", (_lasting_id(home, profile) or fresh[:LASTING_DIGITS]) + fresh[LASTING_DIGITS:])
        backup.store.set_meta("sent_to", None)
        damaged = replacing.set_aside_if_damaged(home, profile)
        is_new = not is_present(place)
        workspace = Workspace.open(home, profile)
        private_files.write_private(marker, backup.store.uid)
        kept = replacing.back_up_and_replace(workspace, backup.store, backup.lab, unless_unused=is_new)
        marker.unlink()
    return damaged or kept


def restore_backup(
    path: Path,
    profile: str = DEFAULT,
    *,
    home: Path | None = None,
    shown_as: Path | None = None,
    confirm: Callable[[BackupContents], None] | None = None,
) -> Restored:
    """Replaces a profile and its experiments, after keeping what they held. Imports and writes wait meanwhile.

    The profile gets a new Hindsight bank, and the old one is removed. `confirm` is called before anything changes,
    and may raise. Messages call the file `shown_as`, if that is given.
    """
    home, profile = home or data_folder(), folders.profile_name(profile)
    with restore_checks.unpacked(path, home, shown_as or path) as backup:
        contents = _contents(backup, home, profile, shown_as or path)
        if confirm:
            confirm(contents)
        with series.changing(backup.store):
            pass  # which drops what an import had staged when the backup was made
        kept = _put_in_place(backup, home, profile)
    return Restored(profile, contents.holdings.trades, contents.holdings.memories, kept)
