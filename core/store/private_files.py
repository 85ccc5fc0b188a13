"""Files that only their owner can read and that are never seen half written."""

import errno
import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

DRAFT = re.compile(r"\.draft-[0-9a-f]{32}")
ABANDONED_AFTER = 60  # seconds
REPLACE_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)  # seconds


def private_folder(path: Path) -> Path:
    """Any folders that are made on the way are private too."""
    if not path.is_dir():
        private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def lock(path: Path, wait: float = -1) -> FileLock:
    """The system takes it back from a process that dies."""
    return FileLock(path, timeout=wait, mode=0o600)


def remove(path: Path) -> None:
    """Removes a file or a whole folder, if it is there and the system allows it."""
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


@contextmanager
def _draft_name(folder: Path) -> Iterator[Path]:
    """Its lock is held for as long as the draft exists, which is how `stray_drafts` tells that it is in use."""
    draft = folder / f".draft-{uuid.uuid4().hex}"
    guard = draft.with_suffix(".lock")
    guard.touch(mode=0o600)  # an unwritable folder fails here, with the system's own error
    try:
        with lock(guard):
            try:
                yield draft
            finally:
                remove(draft)
    finally:
        remove(guard)


def _replace(path: Path, draft: Path) -> None:
    """Windows refuses while either file is open. A reader or a virus scanner soon lets go; Excel does not."""
    for pause in REPLACE_PAUSES:
        try:
            draft.replace(path)
        except PermissionError:
            time.sleep(pause)
        else:
            return
    raise OSError(errno.EBUSY, "It is open in another program, or read-only", str(path))


@contextmanager
def drafted(path: Path, *, durable: bool = False) -> Iterator[Path]:
    """An empty file to fill, which takes the place of `path` only if that succeeds."""
    with _draft_name(path.parent) as draft:
        draft.touch(mode=0o600)
        yield draft
        if durable:
            with draft.open("rb+") as file:
                os.fsync(file)
        _replace(path, draft)


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """An empty folder to work in, which is removed afterwards."""
    with _draft_name(private_folder(parent)) as draft:
        yield private_folder(draft)


def _is_stray(path: Path) -> bool:
    if named := DRAFT.match(path.name):
        guard = path.with_name(f"{named[0]}.lock")
        if not guard.exists():
            return path.exists()
        if path != guard:
            with lock(guard, 0):
                return True
        if path.with_name(named[0]).exists():
            return False  # it is judged with its draft
    # A lock whose draft may be about to appear, or a draft of an earlier release, which took no lock.
    return all(time.time() - file.stat().st_mtime > ABANDONED_AFTER for file in (path, *path.glob("*")))


def stray_drafts(folder: Path, *, is_ours: bool = True) -> list[Path]:
    """Drafts whose process has died. In a folder that is not ours, only names that cannot be anyone else's count."""
    found = []
    for path in folder.glob(".draft-*"):
        with suppress(OSError):  # it has just gone, or its lock is held
            if (is_ours or DRAFT.match(path.name)) and _is_stray(path):
                found.append(path)
    return found


def remove_stray_drafts(folder: Path, *, is_ours: bool = True) -> None:
    """Removes what `stray_drafts` finds, with its locks."""
    for path in stray_drafts(folder, is_ours=is_ours):
        remove(path)
        remove(path.with_suffix(".lock"))


def write_private(path: Path, text: str, *, durable: bool = False) -> None:
    """Writes the whole text or nothing."""
    private_folder(path.parent)
    with drafted(path, durable=durable) as draft:
        draft.write_text(text, encoding="utf-8")
