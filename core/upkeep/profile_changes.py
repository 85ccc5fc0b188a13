"""Making, renaming and deleting profiles."""

import re
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from core.base.errors import Damaged, Refusal, RefusalCode
from core.lab.experiment_store import Notebook
from core.memory.hindsight import outbox
from core.settings import data_folder
from core.store import folders, private_files
from core.store.connection import Store, is_present, upkeep_lock
from core.store.migrations import LAB
from core.upkeep import backups, profiles, replacing
from core.upkeep.replacing import ProfileContents
from core.workspace import DEMO, Workspace

WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com[0-9]|lpt[0-9]")


@dataclass(frozen=True)
class Deleted:
    """A profile that has gone, and where what it held is kept."""

    profile: str
    kept: Path | None  # its backup, or the folder that holds its damaged files

    def __str__(self) -> str:
        return f"The {self.profile} profile is deleted. What it held is in {self.kept}."


def _free_name(home: Path, given: str) -> str:
    name = folders.profile_name(given)
    if WINDOWS_DEVICES.fullmatch(name):
        raise Refusal(f"Windows allows no file named {name}. Choose another name.")
    if name == DEMO or is_present(folders.profile_store(home, name)):
        raise Refusal(f"There is already a profile named {name}. Choose another name.", RefusalCode.EXISTS)
    return name


def _existing(home: Path, given: str, done: str) -> str:
    name = folders.profile_name(given)
    if name == DEMO:
        raise Refusal(
            f"The demo profile cannot be {done}. To start it again, choose Reset the demo in the app.",
            RefusalCode.WRONG_STATE,
        )
    if not is_present(folders.profile_store(home, name)):
        raise Refusal(
            f"There is no profile named {name} to be {done}. `trademind profile list` shows the names.",
            RefusalCode.NOT_FOUND,
        )
    return name


def new_profile(name: str, *, home: Path | None = None) -> Workspace:
    """Unlike `open_workspace`, it refuses a name that is taken."""
    home = home or data_folder()
    return profiles.open_workspace(_free_name(home, name), home=home)


def profile_contents(name: str, *, home: Path | None = None) -> ProfileContents | None:
    """What `delete_profile` would remove, or None if the profile is too damaged to say."""
    home = home or data_folder()
    name = _existing(home, name, "deleted")
    try:
        backups.check_stores(home, name)
    except Damaged:
        return None
    workspace = Workspace.open(home, name)
    with closing(workspace.store) as store, closing(Notebook(workspace).store) as lab:
        return ProfileContents.of(store, lab)


def delete_profile(name: str, *, home: Path | None = None) -> Deleted:
    """Removes a profile, its experiments and its Hindsight bank, after a backup. Its earlier backups stay."""
    home = home or data_folder()
    name = _existing(home, name, "deleted")
    with upkeep_lock(folders.profile_store(home, name)):
        _existing(home, name, "deleted")  # still, after any wait
        kept = replacing.set_aside_if_damaged(home, name)
        if kept is None:
            kept = replacing.back_up_and_replace(Workspace.open(home, name), None, None)
        folders.restore_marker(home, name).unlink(missing_ok=True)
        if profiles.remembered(home) == name:
            private_files.remove(home / profiles.LAST_PROFILE)
    return Deleted(name, kept)


def _copy(old: Workspace, new_name: str) -> None:
    with closing(Notebook(old).store) as lab, closing(Store(folders.lab_store(old.home, new_name), LAB)) as new_lab:
        new_lab.replace_with(lab)
    with closing(Store(folders.profile_store(old.home, new_name))) as store:
        store.replace_with(old.store)
        if store.meta("sent_to"):
            outbox.resend_all(store)  # a bank is named after its profile


def _rename_backups(home: Path, old: str, new: str) -> None:
    for path in list((home / "backups").glob(f"{old}.*")):
        stamp, dot, ending = path.name.removeprefix(f"{old}.").partition(".")
        with suppress(PermissionError):  # one that is open on Windows keeps its name
            path.rename(folders.unused_path(path.parent, f"{new}.{stamp}", dot + ending))


def rename_profile(name: str, new_name: str, *, home: Path | None = None) -> Workspace:
    """Its experiments and backups follow it, and its memories are queued for a Hindsight bank of the new name.

    It is copied before the old one goes, since a file that another tab or program has open cannot safely be moved.
    """
    home = home or data_folder()
    name, new_name = _existing(home, name, "renamed"), _free_name(home, new_name)
    one, other = sorted(folders.profile_store(home, profile) for profile in (name, new_name))
    with upkeep_lock(one), upkeep_lock(other):  # always in one order, so that two renamings cannot block each other
        _existing(home, name, "renamed")  # still, after any wait
        _free_name(home, new_name)
        backups.check_stores(home, name)
        old = Workspace.open(home, name)
        replacing.replace_stores(old, None, None, lambda: _copy(old, new_name))
        _rename_backups(home, name, new_name)
        renamed = Workspace.open(home, new_name)
        if profiles.remembered(home) == name:
            profiles.remember_profile(renamed)
    return renamed
