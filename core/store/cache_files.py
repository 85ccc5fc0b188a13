"""Files of a cache. One that is damaged, or was made from other inputs, reads as absent."""

import hashlib
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from core.store import folders
from core.store.private_files import drafted, private_folder, write_private


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@cache
def code_version(package: str = "") -> str:
    """A digest of all of core, or of one package in it, and of LightGBM's version and settings."""
    sources = sorted((folders.CODE / package).rglob("*.py"))
    if not sources:
        # An empty digest would never change, so stale models and experiments would pass as current.
        raise FileNotFoundError(f"There is no source file under {folders.CODE / package} to tell its version by.")
    sources.append(folders.CODE / "boosting.py")
    return digest(b"".join(path.read_bytes() for path in sources) + version("lightgbm").encode())


def read(path: Path, inputs: str = "") -> str | None:
    with suppress(OSError, ValueError):
        checksum, _, body = path.read_text(encoding="utf-8").partition("\n")
        return body if checksum == digest((inputs + body).encode()) else None
    return None


def write(path: Path, body: str, inputs: str = "") -> None:
    """A cache that cannot be written is only slower."""
    with suppress(OSError):
        write_private(path, f"{digest((inputs + body).encode())}\n{body}")


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """Empty if the file is absent or damaged."""
    with suppress(OSError, ValueError, EOFError, BadZipFile), path.open("rb") as file:
        return dict(np.load(file))
    return {}


def write_arrays(path: Path, **arrays: Any) -> None:
    with suppress(OSError):
        private_folder(path.parent)
        with drafted(path) as draft, draft.open("wb") as file:
            np.savez(file, **arrays)
