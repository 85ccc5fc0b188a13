"""Connections and transactions."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, cast
from weakref import WeakSet

from filelock import FileLock
from sqlite_utils import Database, Migrations

from core.base.errors import Damaged, Refusal, RefusalCode
from core.store import folders, private_files
from core.store.faults import BUSY, DAMAGED, as_refusal
from core.store.migrations import PROFILE, known_names

LOCK_WAIT_SECONDS = 30
ROWS_A_STATEMENT = 500  # SQLite takes 32,766 values in one
CACHE_KILOBYTES = 32_000  # at most; a transaction that outgrows it writes its pages more than once
IN_BULK = {"synchronous": "NORMAL", "wal_autocheckpoint": 16_000}  # pages
UPGRADED = "upgraded"  # in `meta`, if an earlier release made the profile
Row = sqlite3.Row
Values = tuple[object, ...]  # of a row to insert. Plain tuples pass between processes quickest


class _Connection(sqlite3.Connection):
    """Remembers which contents it was opened on. A restore, a deletion and a migration each change the version."""

    schema_version: int
    uid: str | None

    def note_contents(self) -> None:
        self.schema_version = self.execute("PRAGMA schema_version").fetchone()[0]
        has_meta = self.execute("SELECT 1 FROM sqlite_master WHERE name = 'meta'").fetchone()
        self.uid = self.execute("SELECT max(value) FROM meta WHERE key = 'uid'").fetchone()[0] if has_meta else None

    def __del__(self) -> None:
        self.close()


class _ThisThread(threading.local):
    def __init__(self) -> None:
        self.stores: WeakSet[Store] = WeakSet()


_this_thread = _ThisThread()


def _connect(path: Path) -> _Connection:
    return sqlite3.connect(
        path, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False, factory=_Connection
    )


def _has_tables(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("SELECT 1 FROM sqlite_master").fetchone())


def is_present(path: Path) -> bool:
    """Whether a store is there, even a damaged one. The empty file that `discard` may leave behind is none."""
    if not path.exists():
        return False
    with suppress(sqlite3.DatabaseError), closing(_connect(path)) as connection:
        return _has_tables(connection)
    return True


def close_all(path: Path) -> None:
    """Closes every connection that this thread has to a file. Each opens again at its next use."""
    for store in list(_this_thread.stores):
        if store.path == path:
            store.close()


def upkeep_lock(path: Path) -> FileLock:
    """Held by whatever changes a store in several steps, or replaces it. Take it before any transaction.

    A thread that holds it may take it again. Its name is the one that earlier releases lock for an import.
    """
    return FileLock(path.with_suffix(".prices.lock"), mode=0o600, is_singleton=True)


class Store:
    """One SQLite file. Threads may share it: each gets a connection of its own, closed when it ends."""

    def __init__(self, path: Path, migrations: Migrations = PROFILE, shown_as: Path | None = None) -> None:
        self.path, self._shown_as = path, shown_as or path
        self._migrations = migrations
        self._local = threading.local()
        try:
            with self._explained():
                if not (path.exists() and self._is_current()):
                    self._migrate()
        except BaseException:
            self.close()  # Windows cannot move a file that is open
            raise

    @property
    def db(self) -> Database:
        """This thread's connection."""
        db: Database | None = getattr(self._local, "db", None)
        if db is None:
            if not self.path.exists():  # SQLite would make it anew
                raise self._gone()
            connection = _connect(self.path)
            try:
                connection.execute("PRAGMA foreign_keys = ON")
                connection.execute("PRAGMA temp_store = MEMORY")  # or each statement with a trigger writes a file
                connection.execute(f"PRAGMA cache_size = -{CACHE_KILOBYTES}")
                connection.note_contents()
            except sqlite3.Error:
                connection.close()
                raise
            db = self._local.db = Database(connection, execute_plugins=False)
            _this_thread.stores.add(self)
        return db

    @property
    def _connection(self) -> _Connection:
        return cast(_Connection, self.db.conn)

    def _gone(self) -> Refusal:
        vars(self._local).clear()  # so that a later profile of the same name is found
        return Refusal(f"The {self.path.stem} profile has been renamed or deleted. Open another.")

    def _is_current(self) -> bool:
        applied = {migration.name for migration in self._migrations.applied(self.db)}
        if applied - known_names(self._migrations):
            raise Refusal(
                f"{self._shown_as} was written by a newer TradeMind. Upgrade to open it; it is unchanged.",
                RefusalCode.WRONG_STATE,
            )
        return applied == known_names(self._migrations)

    def _migrate(self) -> None:
        private_files.private_folder(self.path.parent)
        # Switching to WAL does not wait for SQLite's own lock, so first starts queue here too.
        with upkeep_lock(self.path):
            self.close()  # the file may have been replaced during the wait
            if not self.path.exists():
                self.path.touch(mode=0o600)
            if self._is_current():
                return
            is_upgrade = bool(self._migrations.applied(self.db))
            if not is_upgrade and self.db.table_names():
                raise Damaged(f"{self._shown_as} is not a TradeMind store. It has been left as it is; move it away.")
            self.db.enable_wal()
            self._connection.note_contents()
            with self.write():
                if is_upgrade and self._shown_as == self.path:  # or it is a copy already
                    ending = f".before-upgrade.{self.path.parent.name}.sqlite"
                    self.copy_to(folders.new_backup(self.path.parents[1], self.path.stem, ending))
                self._migrations.apply(self.db)
                if is_upgrade and self._migrations is PROFILE:
                    self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, 'yes')", [UPGRADED])
            self._connection.note_contents()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.DatabaseError) as error:
            if refusal := as_refusal(error, self._shown_as):
                raise refusal from error
            raise

    def _require_same_contents(self) -> None:
        """Work that began before a restore must not end after it. What is asked for next goes ahead."""
        connection = self._connection
        if not _has_tables(connection):
            raise self._gone()
        self._is_current()
        uid_before = connection.uid
        connection.note_contents()
        if connection.uid != uid_before:
            raise Refusal(
                f"The {self.path.stem} profile was restored meanwhile, so this was not saved. Try again.",
                RefusalCode.WRONG_STATE,
            )

    @contextmanager
    def write(self) -> Iterator[None]:
        """A transaction that holds the write lock from its start, so what it reads stays true."""
        connection = self._connection
        if connection.in_transaction:
            yield
            return
        with self._explained():
            try:
                connection.execute("BEGIN IMMEDIATE")
                if connection.execute("PRAGMA schema_version").fetchone()[0] != connection.schema_version:
                    self._require_same_contents()
                yield
                connection.execute("COMMIT")
            finally:
                connection.rollback()

    @contextmanager
    def in_bulk(self) -> Iterator[None]:
        """For rows that can be worked out again. A power cut may lose the last of them, but damages nothing."""
        if self.db.conn.in_transaction:  # whose settings SQLite does not let anything change
            yield
            return
        usual = {name: self.value(f"PRAGMA {name}") for name in IN_BULK}
        self._set(IN_BULK)
        try:
            yield
        finally:
            self._set(usual)

    def _set(self, pragmas: Mapping[str, object]) -> None:
        for name, value in pragmas.items():
            self.run(f"PRAGMA {name} = {value}")

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """A transaction that is always undone, to see what some writes would do."""
        with self.write():
            self.run("SAVEPOINT rehearsal")
            try:
                yield
            finally:
                self.run("ROLLBACK TO rehearsal")

    def check(self) -> None:
        """Reads every page, index and reference."""
        with self._explained():
            if self.value("PRAGMA integrity_check(1)") != "ok" or self.value("PRAGMA foreign_key_check"):
                raise Damaged(f"{self._shown_as} cannot be used: {DAMAGED}.")

    def copy_to(self, path: Path) -> None:
        """What is committed at one moment, whoever is writing, this thread included."""
        with (
            self._explained(),
            private_files.drafted(path, durable=True) as draft,
            closing(_connect(self.path)) as reader,
        ):
            reader.execute("VACUUM INTO ?", [str(draft)])

    def run(self, sql: str, *values: object) -> sqlite3.Cursor:
        """Runs one statement. One that changes anything belongs inside `write`."""
        try:
            cursor: sqlite3.Cursor = self.db.conn.execute(sql, values)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_ERROR and not _has_tables(self.db.conn):
                raise self._gone() from None
            raise
        return cursor

    def rows(self, sql: str, *values: object) -> list[Row]:
        cursor = self.run(sql, *values)
        cursor.row_factory = sqlite3.Row
        return cursor.fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        row = self.run(sql, *values).fetchone()
        return row[0] if row else None

    def insert(self, table: str, row: Mapping[str, object]) -> int:
        """Plain SQL, because Table.insert reads the schema on each call and a study makes thousands."""
        sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks(list(row))})"
        return self.run(sql, *row.values()).lastrowid or 0

    def insert_many(self, table: str, rows: Sequence[Mapping[str, object]]) -> None:
        """Rows with the same columns."""
        if rows:
            self.insert_values(table, list(rows[0]), [row.values() for row in rows])

    def insert_values(self, table: str, columns: Sequence[str], rows: Sequence[Iterable[object]]) -> None:
        """Many rows go in one statement, since the search index is written out after each."""
        into, one_row = f"{table} ({', '.join(columns)})", f"({marks(columns)})"
        for first in range(0, len(rows), ROWS_A_STATEMENT):
            some = rows[first : first + ROWS_A_STATEMENT]
            self.run(f"INSERT INTO {into} VALUES {', '.join([one_row] * len(some))}", *chain.from_iterable(some))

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

    def _overwrite(self, source: sqlite3.Connection, first: Callable[[], object] | None) -> None:
        # SQLite takes the write lock to copy the first page, and commits after the last. So `first`, called
        # after one page, sees all that was ever committed here, and nothing more can be until the copy is done.
        def after_a_page(status: int, remaining: int, total: int) -> None:
            if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise Refusal(f"{self._shown_as} cannot be used: {BUSY}.", RefusalCode.UNAVAILABLE)
            if first and remaining == total - 1:
                first()

        with self._explained(), closing(_connect(self.path)) as target:
            source.backup(target, pages=1, progress=after_a_page)
        close_all(self.path)

    @property
    def identity(self) -> tuple[Path, str]:
        """The key of anything kept in memory for this store. A restore changes it."""
        return self.path, self.uid

    def replace_with(self, other: "Store", first: Callable[[], object] | None = None) -> None:
        """Takes on another store's contents in one step, safely for anyone who has this one open.

        `first` can read the old contents while every writer waits. If it raises, nothing is replaced.
        """
        with upkeep_lock(self.path):
            self._overwrite(other.db.conn, first)

    def discard(self, first: Callable[[], object] | None = None) -> None:
        """Empties the file, so that anyone who has it open is refused, and removes it. `first` is `replace_with`'s."""
        with upkeep_lock(self.path), closing(sqlite3.connect(":memory:")) as nothing:
            nothing.executescript("CREATE TABLE two_pages (so_that_first_is_called); DROP TABLE two_pages")
            self._overwrite(nothing, first)
            with suppress(PermissionError):  # Windows keeps a file that is open elsewhere
                for path in folders.files_of(self.path):
                    path.unlink(missing_ok=True)

    def close(self) -> None:
        """Closes this thread's connection, if it has one."""
        if db := vars(self._local).pop("db", None):
            db.close()


def marks(values: Sequence[object]) -> str:
    """One SQL placeholder for each value."""
    return ", ".join("?" * len(values))
