"""Files that the trader asks for. One takes the place of an older file only when it is whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.base.errors import Refusal, RefusalCode
from core.store import private_files
from core.store.faults import as_refusal


def _check_place(path: Path, *, force: bool) -> None:
    if path.is_dir():
        raise Refusal(f"{path} is there already. Choose another name.", RefusalCode.EXISTS)
    if path.exists() and not force:
        raise Refusal(f"{path} is there already. Choose another name, or add --force.", RefusalCode.EXISTS)
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}.", RefusalCode.NOT_FOUND)
    if path.exists() and not os.access(path, os.W_OK):
        raise Refusal(f"{path} is read-only. Choose another name.")


@contextmanager
def new_file(path: Path, *, force: bool) -> Iterator[Path]:
    """A draft to fill. Refused if `path` exists, unless `force`, and if it cannot be written."""
    try:
        _check_place(path, force=force)
        if path.exists() and not path.is_file():  # a pipe or a device, which must not be replaced
            yield path
            return
        place = path.resolve()  # so that a link stays one
        private_files.remove_stray_drafts(place.parent, is_ours=False)
        with private_files.drafted(place, durable=True) as draft:
            yield draft
    except PermissionError:
        way_out = "If it is open in Excel or another program, close it. Otherwise choose another place."
        raise Refusal(f"{path} cannot be written: permission denied. {way_out}") from None
    except OSError as error:
        raise as_refusal(error, path) or Refusal(f"{path} cannot be written: {error.strerror}.") from None


def write_export(path: Path, content: bytes, *, force: bool = False) -> None:
    """Writes all of it, or leaves the old file as it was. Whoever could read the old file can read the new one."""
    with new_file(path, force=force) as draft:
        draft.write_bytes(content)
        with suppress(OSError):  # there is no old file, or its disk keeps no permissions
            shutil.copymode(path, draft)
