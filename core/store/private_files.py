"""Files that only their owner can read and that are never seen half written."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock


def private_folder(path: Path) -> Path:
    """Any folders that are made on the way are private too."""
    if not path.is_dir():
        private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def lock(path: Path, wait: float = -1) -> FileLock:
    """The system takes it back from a process that dies."""
    return FileLock(path, timeout=wait, mode=0o600)


@contextmanager
def drafted(path: Path, *, durable: bool = False) -> Iterator[Path]:
    """An empty file to fill, which takes the place of `path` only if that succeeds."""
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    os.close(handle)
    draft = Path(name)
    try:
        yield draft
        if durable:
            with draft.open("rb+") as file:
                os.fsync(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_private(path: Path, text: str) -> None:
    private_folder(path.parent)
    with drafted(path) as draft:
        draft.write_text(text, encoding="utf-8")
