"""Connections and transactions."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database, Migrations

from core.base.errors import Damaged, Refusal
from core.store import folders, private_files
from core.store.faults import DAMAGED, as_refusal
from core.store.migrations import PROFILE, known_names

LOCK_WAIT_SECONDS = 30
Row = sqlite3.Row


class _Connection(sqlite3.Connection):
    def __del__(self) -> None:
        self.close()


class Store:
    """One SQLite file. Threads may share it: each gets a connection of its own, closed when it ends."""

    def __init__(self, path: Path, migrations: Migrations = PROFILE, shown_as: Path | None = None) -> None:
        self.path, self._shown_as = path, shown_as or path
        self._local = threading.local()
        with self._explained():
            private_files.private_folder(path.parent)
            if not path.exists():
                path.touch(mode=0o600)
            self._migrate(migrations)

    @property
    def db(self) -> Database:
        db: Database | None = getattr(self._local, "db", None)
        if db is None:
            connection = sqlite3.connect(
                self.path, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False, factory=_Connection
            )
            connection.execute("PRAGMA foreign_keys = ON")
            db = self._local.db = Database(connection, execute_plugins=False)
        return db

    def _is_current(self, migrations: Migrations) -> bool:
        applied = {migration.name for migration in migrations.applied(self.db)}
        if applied - known_names(migrations):
            raise Refusal(f"{self._shown_as} was written by a newer TradeMind. Upgrade to open it; it is unchanged.")
        return applied == known_names(migrations)

    def _migrate(self, migrations: Migrations) -> None:
        if self._is_current(migrations):
            return
        # Switching to WAL does not wait for SQLite's own lock, so first starts queue here.
        with private_files.lock(self.path.with_suffix(".lock")):
            if self._is_current(migrations):
                return
            if migrations.applied(self.db):
                if self._shown_as == self.path:  # or it is a copy already
                    ending = f".before-upgrade.{self.path.parent.name}.sqlite"
                    self.copy_to(folders.new_backup(self.path.parents[1], self.path.stem, ending))
            elif self.db.table_names():
                raise Damaged(f"{self._shown_as} is not a TradeMind store. It has been left as it is; move it away.")
            self.db.enable_wal()
            with self.write():
                migrations.apply(self.db)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.DatabaseError) as error:
            if refusal := as_refusal(error, self._shown_as):
                raise refusal from error
            raise

    @contextmanager
    def write(self) -> Iterator[None]:
        """A transaction that holds the write lock from its start, so what it reads stays true."""
        connection = self.db.conn
        if connection.in_transaction:
            yield
            return
        with self._explained():
            try:
                connection.execute("BEGIN IMMEDIATE")
                yield
                connection.execute("COMMIT")
            finally:
                connection.rollback()

    def check(self) -> None:
        """Reads every page, index and reference."""
        with self._explained():
            if self.value("PRAGMA integrity_check(1)") != "ok" or self.value("PRAGMA foreign_key_check"):
                raise Damaged(f"{self._shown_as} cannot be used: {DAMAGED}.")

    def copy_to(self, path: Path) -> None:
        """As it stood at one moment, whoever else is writing."""
        with self._explained(), private_files.drafted(path, durable=True) as draft:
            self.run("VACUUM INTO ?", str(draft))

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
        with self._explained():
            other.db.conn.backup(self.db.conn)

    def close(self) -> None:
        """Closes this thread's connection."""
        self.db.close()
        del self._local.db


def marks(values: Sequence[object]) -> str:
    """One SQL placeholder for each value."""
    return ", ".join("?" * len(values))
