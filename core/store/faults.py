"""Failures of the disk or of a store's file, in words that say what to do."""

import errno
import sqlite3
from pathlib import Path

from core.base.errors import Damaged, Refusal, RefusalCode

DAMAGED = "it is damaged. It has been left as it is; `trademind restore FILE` brings back a backup"
FULL = "the disk is full. Free some space and try again; nothing that was saved is lost"
BUSY = "another program has been writing to it for too long. Close that, and try again"
READ_ONLY = (
    "it is read-only, or not yours. Check its permissions, or set TRADEMIND_HOME to a folder that you can write to"
)
BY_SQLITE_CODE = {
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: "the disk is full or failing. Check it and try again; nothing that was saved is lost",
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: READ_ONLY,
    sqlite3.SQLITE_PERM: READ_ONLY,
    sqlite3.SQLITE_BUSY: BUSY,
}
BY_ERRNO = {
    errno.EBUSY: "it is open in another program, or read-only. Close it there, and try again",
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), FULL),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), READ_ONLY),
    **dict.fromkeys((errno.ENOTDIR, errno.EEXIST), "a file stands where a folder should be. Check TRADEMIND_HOME"),
}


def as_refusal(error: BaseException, place: Path | None = None) -> Refusal | None:
    """None for an error that is a bug, and so deserves its traceback."""
    if isinstance(error, Refusal):
        return error
    cause, what = None, place or "The store"
    if isinstance(error, OSError):
        cause, what = BY_ERRNO.get(error.errno or 0), place or error.filename or "The data folder"
    elif isinstance(error, sqlite3.DatabaseError):
        cause = BY_SQLITE_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    if cause is None:
        return None
    message = f"{what} cannot be used: {cause}."
    return Damaged(message) if cause is DAMAGED else Refusal(message, RefusalCode.UNAVAILABLE)
