"""What an interrupted import, backup or restore can leave behind: finding it, and repairing it."""

import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from filelock import Timeout

from core.base import formats
from core.base.errors import ServiceError
from core.market import series
from core.market.series import PUBLISHED
from core.memory.hindsight.bank import Bank
from core.store import folders, private_files
from core.store.connection import Store, upkeep_lock
from core.upkeep import backups
from core.workspace import Workspace

OLD_BANKS = "old-banks"
# One statement, so that an import which is published meanwhile is seen whole or not at all.
MISMATCHED = f"""
WITH held AS (SELECT symbol, min(day), max(day), count(DISTINCT day) FROM candles WHERE {PUBLISHED} GROUP BY symbol),
     summarised AS (SELECT symbol, first, last, count FROM series),
     brought AS (SELECT symbol, import_id, count(*) AS count FROM candles GROUP BY symbol, import_id),
     recorded AS (SELECT symbol, import_id, count FROM contributions WHERE {PUBLISHED})
SELECT symbol FROM (SELECT * FROM held EXCEPT SELECT * FROM summarised)
UNION SELECT symbol FROM (SELECT * FROM summarised EXCEPT SELECT * FROM held)
UNION SELECT symbol FROM (SELECT * FROM recorded EXCEPT SELECT * FROM brought)
UNION SELECT symbol FROM brought WHERE (symbol, import_id) NOT IN (SELECT symbol, import_id FROM contributions)
ORDER BY 1"""
ITS_CANDLES = "FROM candles WHERE candles.symbol = contributions.symbol AND candles.import_id = contributions.import_id"


def mismatched_series(store: Store) -> list[str]:
    """The symbols whose candles are not those that their summary and their imports say. It reads every candle."""
    return [symbol for (symbol,) in store.run(MISMATCHED)]


def lacks_newest_candle(store: Store) -> bool:
    """Whether any series is said to end on a candle that no import brought, which keeps them from being listed."""
    sql = f"""SELECT 1 FROM series WHERE NOT EXISTS (SELECT 1 FROM candles JOIN contributions USING (import_id, symbol)
              WHERE symbol = series.symbol AND day = series.last AND {PUBLISHED})"""
    return bool(store.value(sql))


def staged_imports(store: Store) -> int:
    """How many imports stopped before they were published. One that is under way is not counted."""
    with suppress(Timeout), upkeep_lock(store.path).acquire(timeout=0):
        return int(store.value(f"SELECT count(DISTINCT import_id) FROM contributions WHERE NOT {PUBLISHED}"))
    return 0


def has_half_a_restore(workspace: Workspace) -> bool:
    """Whether a restore replaced the profile, and died before it had finished with the experiments."""
    marker = folders.restore_marker(workspace.home, workspace.profile)
    with suppress(Timeout, FileNotFoundError), upkeep_lock(workspace.store.path).acquire(timeout=0):
        return marker.read_text(encoding="utf-8") == workspace.store.uid
    return False


def stray_drafts(home: Path) -> list[Path]:
    """Those of processes that have died, anywhere in the data folder."""
    return [path for folder in folders.draft_folders(home) for path in private_files.stray_drafts(folder)]


def old_banks(home: Path, connected: Bank) -> list[Path]:
    """The banks on this server that no profile uses any longer. Each is a file named by its id, holding its server."""
    notes = (home / OLD_BANKS).glob("trademind-*")
    return [note for note in notes if note.read_text(encoding="utf-8") == connected.server]


def _remove_old_banks(home: Path, connected: Bank) -> int:
    """Stops at the first failure, and returns how many went."""
    removed = 0
    with suppress(ServiceError):
        for note in old_banks(home, connected):
            replace(connected, id=note.name).delete(connected.timeout)
            note.unlink(missing_ok=True)
            removed += 1
    return removed


def retire_bank(home: Path, bank: Bank) -> None:
    """Removes a bank, now if Hindsight answers. Otherwise it is noted, and tried again."""
    private_files.write_private(home / OLD_BANKS / bank.id, bank.server)
    _remove_old_banks(home, bank)


def _recount(store: Store, symbol: str) -> None:
    """Drops the candles that no import brought, and makes the records say what is left."""
    own_imports = "SELECT import_id FROM contributions WHERE symbol = ?1"
    store.run(f"DELETE FROM candles WHERE symbol = ?1 AND import_id NOT IN ({own_imports})", symbol)
    store.run(f"DELETE FROM contributions WHERE symbol = ? AND NOT EXISTS (SELECT 1 {ITS_CANDLES})", symbol)
    store.run(
        f"UPDATE contributions SET (first, count) = (SELECT min(day), count(*) {ITS_CANDLES}) WHERE symbol = ?", symbol
    )
    store.run("DELETE FROM series WHERE symbol = ?", symbol)
    store.run(
        f"""INSERT INTO series (symbol, revision, first, last, count)
            SELECT symbol, ?, min(day), max(day), count(DISTINCT day) FROM candles
            WHERE symbol = ? AND {PUBLISHED} GROUP BY symbol""",
        uuid.uuid4().hex,
        symbol,
    )


def repair(workspace: Workspace) -> list[str]:
    """Mends what this module finds, after a backup if any series changes. Returns a sentence for each thing done."""
    store, done = workspace.store, []
    if count := staged_imports(store):
        done.append(f"Removed the candles of {formats.count(count, 'unfinished import')}.")
    with series.changing(store):
        if symbols := mismatched_series(store):
            kept = backups.backup(workspace)
            with store.write():
                for symbol in symbols:
                    _recount(store, symbol)
            done.append(
                f"Repaired {', '.join(symbols)}. Check their dates on Data, and import again any days that are "
                f"missing. The profile as it was is in {kept}."
            )
    if drafts := stray_drafts(workspace.home):
        for folder in folders.draft_folders(workspace.home):
            private_files.remove_stray_drafts(folder)
        done.append(f"Removed {formats.count(len(drafts), 'draft')}.")
    if (bank := workspace.bank) and (count := _remove_old_banks(workspace.home, bank)):
        done.append(f"Removed the memories of {formats.count(count, 'earlier profile')} from Hindsight.")
    return done
