"""A profile and its experiments in one file. Keys are never in it."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from core.base.errors import Refusal
from core.store import exported_files, folders, private_files
from core.store.connection import Store, is_present
from core.store.migrations import LAB, PROFILE
from core.workspace import Workspace

# Each store's name inside a backup, with where it lives in the data folder and how it is upgraded.
STORES = {"profile.sqlite": (folders.profile_store, PROFILE), "experiments.sqlite": (folders.lab_store, LAB)}


@contextmanager
def new_zip(path: Path, *, force: bool) -> Iterator[zipfile.ZipFile]:
    """An archive to fill, which appears at `path` only when it is whole."""
    with (
        exported_files.new_file(path, force=force) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        yield archive


@contextmanager
def working_folder(home: Path) -> Iterator[Path]:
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
    with new_zip(path, force=force) as archive, working_folder(home) as folder:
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
