"""What a restore, a reset, a renaming and a deletion share: sole use of a profile, and keeping what it held."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import Timeout

from core.base import formats
from core.base.errors import Damaged, Refusal, RefusalCode
from core.lab import running
from core.lab.experiment_store import Notebook
from core.memory import similar_index
from core.store import folders, private_files
from core.store.connection import LOCK_WAIT_SECONDS, Store, close_all, upkeep_lock
from core.trading import books, trade_queries
from core.upkeep import backups, leftovers
from core.workspace import Workspace


@dataclass(frozen=True)
class ProfileContents:
    """How much a profile or a backup holds."""

    instruments: int
    trades: int
    memories: int
    experiments: int

    @classmethod
    def of(cls, store: Store, lab: Store | None) -> "ProfileContents":
        names = tuple(book.name for book in books.every(store))
        return cls(
            instruments=store.value("SELECT count(*) FROM series"),
            trades=trade_queries.count(store, book=names, kind=trade_queries.OWN),
            memories=store.value("SELECT count(*) FROM memories"),
            experiments=lab.value("SELECT count(*) FROM experiments") if lab else 0,
        )

    def __str__(self) -> str:
        parts = [formats.count(self.trades, "trade"), formats.count(self.memories, "memory", "memories")]
        if self.experiments:
            parts.append(formats.count(self.experiments, "experiment"))
        return f"{', '.join(parts)} and the prices of {formats.count(self.instruments, 'instrument')}"


@contextmanager
def sole_use(workspace: Workspace) -> Iterator[None]:
    """Keeps out imports, migrations and the sender to Hindsight while a profile is replaced; then removes its bank."""
    store = workspace.store
    with upkeep_lock(store.path), ExitStack() as held:
        try:
            # A sender under way would fill the old bank again after it was removed.
            held.enter_context(private_files.lock(store.path.with_suffix(".sender.lock"), LOCK_WAIT_SECONDS))
        except Timeout:
            raise Refusal("Memories are still being sent to Hindsight. Try again when that has finished.") from None
        bank = workspace.bank
        similar_index.release(store)
        yield
        if bank:
            leftovers.retire_bank(workspace.home, bank)


def _overwrite(target: Store, source: Store | None, first: Callable[[], object]) -> None:
    if source:
        target.replace_with(source, first)
    else:
        target.discard(first)


def replace_stores(workspace: Workspace, store: Store | None, lab: Store | None, first: Callable[[], object]) -> None:
    """Replaces a profile and its experiments, or discards each for which None is given.

    `first` runs while every writer to either waits, so a copy that it makes misses nothing.
    """
    with sole_use(workspace):
        notebook = Notebook(workspace)

        def when_writers_wait() -> None:
            if active := [experiment.id for experiment in notebook.every() if experiment.is_active]:
                raise Refusal(
                    f"Experiment {active[0]} is running. Cancel it on the Lab page, or let it finish.",
                    RefusalCode.WRONG_STATE,
                )
            first()

        with closing(notebook.store):
            running.sweep(workspace, notebook)
            _overwrite(notebook.store, lab, partial(_overwrite, workspace.store, store, when_writers_wait))
        notebook.remove_files()


def back_up_and_replace(
    workspace: Workspace, store: Store | None, lab: Store | None, *, unless_unused: bool = False
) -> Path | None:
    """Like `replace_stores`. Returns the backup made first, which has every write that was ever acknowledged.

    With `unless_unused`, there is none of a profile that the caller has only just made, and that is still empty.
    """
    kept = None

    def back_up() -> None:
        nonlocal kept
        if not (unless_unused and _is_unused(workspace.store)):
            kept = backups.write_backup(workspace.home, workspace.profile)

    replace_stores(workspace, store, lab, back_up)
    return kept


def _is_unused(store: Store) -> bool:
    # Without prices, which an import cannot bring meanwhile, these are all that a trader can add.
    return not any(store.value(f"SELECT 1 FROM {table}") for table in ("memories", "events", "watchlist", "exchanges"))


def set_aside_if_damaged(home: Path, profile: str) -> Path | None:
    """A profile that cannot be backed up is kept as the files themselves, moved into a folder, which is returned."""
    with suppress(Damaged):
        backups.check_stores(home, profile)
        return None
    kept = private_files.private_folder(folders.new_backup(home, profile, ".damaged"))
    with ExitStack() as undo:
        undo.callback(kept.rmdir)
        for name, (place, _) in backups.STORES.items():
            close_all(place(home, profile))  # Windows cannot move a file that is open
            for old, new in zip(folders.files_of(place(home, profile)), folders.files_of(kept / name), strict=True):
                try:
                    old.rename(new)
                except FileNotFoundError:
                    continue
                except PermissionError:
                    raise Refusal(
                        f"{old} is damaged, and cannot be moved while it is open or read-only. "
                        "Close the app, and do this on the command line. Nothing was changed."
                    ) from None
                undo.callback(new.rename, old)
        undo.pop_all()
    return kept
