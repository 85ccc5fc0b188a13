"""Connections and transactions."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from sqlite_utils import Database, Migrations

from core.errors import Refusal
from core.store.migrations import PROFILE, known_names

LOCK_WAIT_SECONDS = 30
Row = sqlite3.Row


class _Connection(sqlite3.Connection):
    def __del__(self) -> None:
        self.close()


class Store:
    """A profile's file. Threads may share it: each gets a connection of its own, closed when it ends."""

    def __init__(self, path: Path, migrations: Migrations = PROFILE) -> None:
        self.path = path
        self._local = threading.local()
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
            self._migrate(migrations)
        except (OSError, sqlite3.DatabaseError) as error:
            raise self._unusable(error) from None

    @property
    def db(self) -> Database:
        db: Database | None = getattr(self._local, "db", None)
        if db is None:
            connection = sqlite3.connect(
                self.path, LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False, factory=_Connection
            )
            connection.execute("PRAGMA foreign_keys = ON")
            db = self._local.db = Database(connection, execute_plugins=False)
        return db

    def _migrate(self, migrations: Migrations) -> None:
        applied = {migration.name for migration in migrations.applied(self.db)}
        if applied - known_names(migrations):
            raise Refusal(f"{self.path} was written by a newer TradeMind. Upgrade to open it.")
        if applied != known_names(migrations):
            # Switching to WAL does not wait for SQLite's own lock, so first starts queue here.
            with FileLock(self.path.with_suffix(".lock")):
                self.db.enable_wal()
                with self.write():
                    migrations.apply(self.db)

    def _unusable(self, error: Exception) -> Refusal:
        return Refusal(f"The store {self.path} cannot be used: {error}. Nothing was changed.")

    @contextmanager
    def write(self) -> Iterator[None]:
        """A transaction that holds the write lock from its start, so what it reads stays true."""
        connection = self.db.conn
        if connection.in_transaction:
            yield
            return
        try:
            connection.execute("BEGIN IMMEDIATE")
            yield
            connection.execute("COMMIT")
        except sqlite3.OperationalError as error:
            raise self._unusable(error) from error
        finally:
            connection.rollback()

    def run(self, sql: str, *values: object) -> sqlite3.Cursor:
        cursor: sqlite3.Cursor = self.db.conn.execute(sql, values)
        return cursor

    def rows(self, sql: str, *values: object) -> list[Row]:
        cursor = self.run(sql, *values)
        cursor.row_factory = sqlite3.Row
        return cursor.fetchall()

    def columns(self, sql: str, kinds: Mapping[str, str], *values: object) -> dict[str, NDArray[Any]]:
        """Many rows as arrays, of the NumPy types in `kinds`. A null float is NaN."""
        table = np.fromiter(self.run(sql, *values), np.dtype(list(kinds.items())))
        return {name: np.ascontiguousarray(table[name]) for name in kinds}

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        row = self.run(sql, *values).fetchone()
        return row[0] if row else None

    def insert(self, table: str, row: Mapping[str, object]) -> int:
        """Plain SQL, because Table.insert reads the schema on each call and a study makes thousands."""
        sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks(list(row))})"
        return self.run(sql, *row.values()).lastrowid or 0

    def meta(self, key: str) -> str | None:
        value: str | None = self.value("SELECT value FROM meta WHERE key = ?", key)
        return value

    def set_meta(self, key: str, value: str | None) -> None:
        with self.write():
            if value is None:
                self.run("DELETE FROM meta WHERE key = ?", key)
            else:
                self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)

    @property
    def uid(self) -> str:
        """Unique to this file's contents: it names the Hindsight bank and keys the caches."""
        return str(self.meta("uid"))

    def replace_with(self, other: "Store") -> None:
        """Takes on another store's contents in one step, safely for anyone who has this one open."""
        other.db.conn.backup(self.db.conn)

    def close(self) -> None:
        """Closes this thread's connection."""
        self.db.close()
        del self._local.db


def marks(values: Sequence[object]) -> str:
    """One SQL placeholder for each value."""
    return ", ".join("?" * len(values))
