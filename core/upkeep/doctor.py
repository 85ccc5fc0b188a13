"""What is wrong with an installation, and what to do about it."""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from core.base import clock, formats
from core.base.errors import Refusal, ServiceError
from core.market import series
from core.market.instruments import NIFTY
from core.market.missing_days import Gap
from core.models import boosting
from core.models.forecast import LEAST_HISTORY
from core.paper import contradictions, settlement
from core.prices import missing, splits_and_dividends
from core.replay import studies
from core.settings import data_folder
from core.store import folders
from core.store.faults import as_refusal
from core.trading import books, table_limits, trade_rows
from core.upkeep import leftovers, old_banks, profiles, services
from core.workspace import DEFAULT, Workspace

LEAST_FREE = 200 * 10**6
RESTORE = "Keep a copy of the data folder, then bring back a backup with `trademind restore FILE`."
REPAIR = "Press Repair on Settings, or run `trademind doctor --repair`."
UNBALANCED = """
SELECT count(*) FROM trades WHERE realised != (SELECT total(gain - paid) FROM fills WHERE trade_id = id)
    + (SELECT total(round(json_extract(value, '$.amount') * 100)) FROM json_each(payouts))"""
UNLEARNED = """SELECT count(*) FROM trades WHERE status = 'closed'
               AND id NOT IN (SELECT trade_id FROM memories WHERE kind = 'outcome' AND trade_id NOT NULL)"""


class Health(StrEnum):
    """How serious a finding is. Optional means a service that is not connected."""

    OK = "ok"
    OPTIONAL = "optional"
    WARNING = "warning"
    FAILED = "failed"


@dataclass(frozen=True)
class Check:
    """One finding of `diagnose`, with what to do about it."""

    name: str
    status: Health
    detail: str
    remedy: str = ""

    @property
    def is_repairable(self) -> bool:
        """Whether `repair` mends it."""
        return self.remedy == REPAIR


Found = Iterator[tuple[Health, str, str]]


def _named(symbols: list[str]) -> str:
    first = ", ".join(symbols[:6])
    return f"{first} and {len(symbols) - 6} more" if symbols[6:] else first


def _left_behind(workspace: Workspace) -> Found:
    if symbols := leftovers.mismatched_series(workspace.store):
        yield Health.FAILED, f"The stored candles do not match the record of their imports: {_named(symbols)}.", REPAIR
    if leftovers.has_half_a_restore(workspace):
        detail = "A restore was cut short, so the experiments may be those from before it."
        yield Health.FAILED, detail, "Restore the same backup again."
    if count := leftovers.staged_imports(workspace.store):
        yield Health.WARNING, f"Unused candles remain from {formats.count(count, 'unfinished import')}.", REPAIR
    if drafts := leftovers.stray_drafts(workspace.home):
        yield Health.WARNING, f"Interrupted work left {formats.count(len(drafts), 'draft')} in the data folder.", REPAIR


def _store(workspace: Workspace) -> Found:
    store = workspace.store
    store.check()
    for sql, fault in ((UNBALANCED, "whose money does not match the fills"), (UNLEARNED, "closed with no lesson")):
        if count := store.value(sql):
            yield Health.FAILED, f"There is {formats.count(count, 'trade')} {fault}.", RESTORE
            return
    if not (os.access(store.path, os.W_OK) and os.access(store.path.parent, os.W_OK)):
        yield Health.FAILED, f"{store.path} is read-only.", "Give yourself permission to write to it and its folder."
    else:
        left_behind = list(_left_behind(workspace))
        if all(status is not Health.FAILED for status, _, _ in left_behind):
            yield Health.OK, f"{store.path} is whole, and its accounts reconcile.", ""
        yield from left_behind
    for path in (store.path, workspace.home / "settings.json"):
        if os.name == "posix" and path.exists() and path.stat().st_mode & 0o077:
            yield Health.WARNING, f"Others can read {path}.", "Run `chmod 600` on it."
    if (free := shutil.disk_usage(store.path).free) < LEAST_FREE:
        yield Health.WARNING, f"Only {free // 10**6} MB of the disk is free.", "Free some space."


def _backup(workspace: Workspace) -> Found:
    has_own = workspace.store.value("SELECT 1 FROM memories WHERE provenance NOT IN ('replayed', 'sample')")
    if has_own and not workspace.is_simulated and not folders.backups_of(workspace.home, workspace.profile):
        remedy = "Unless you keep one elsewhere, download one on Settings or run `trademind backup`."
        yield Health.WARNING, "The data folder holds no backup of this profile.", remedy


def _with_latest_gap(gaps: list[Gap]) -> str:
    days = formats.count(sum(len(gap.days) for gap in gaps), "day")
    return f"{gaps[0].symbol} ({days}, {'the latest gap ' if gaps[1:] else ''}from {formats.day(gaps[-1].day)})"


def _trades(workspace: Workspace) -> Found:
    if flagged := [str(trade.id) for trade in contradictions.contradicted(workspace)]:
        remedy = "Open each on Trades, or run `trademind trade resettle ID`."
        yield Health.WARNING, f"The stored candles give another result for trade {_named(flagged)}.", remedy
    for book in books.every(workspace.store):
        for trade in trade_rows.working(workspace.store, book.name):
            if obstacle := settlement.held_up_by(workspace, book, trade):
                yield Health.WARNING, f"Trade {trade.id} is waiting. {obstacle}", "Open it on Trades to go on."


def _tables(workspace: Workspace) -> Found:
    for sentence in table_limits.run_out_by(workspace.today, series.instrument(workspace.store, NIFTY)):
        yield Health.WARNING, sentence, "Update TradeMind."


def _prices(workspace: Workspace) -> Found:
    if leftovers.lacks_newest_candle(workspace.store):
        raise Refusal("The prices cannot be listed until the store is repaired.")
    stored, tradable = series.catalogue(workspace.store), series.symbols(workspace.store)
    if not tradable:
        yield Health.WARNING, "There are no prices.", "Fetch or import some on Data, or run `trademind sync`."
        return
    stale = [s.symbol for s in stored if clock.is_stale(s.last, workspace.last_close()) and not workspace.is_simulated]
    short = [each.symbol for each in stored if each.count < LEAST_HISTORY and each.symbol in tradable]
    jumpy = [symbol for symbol in tradable if splits_and_dividends.price_jumps(workspace, symbol)]
    gapped = [_with_latest_gap(gaps) for symbol in tradable if (gaps := missing.gaps_in(workspace, symbol))]
    troubles = (
        (gapped, "Days are missing", "Import them, or say that there was no trading: see `trademind data gaps`."),
        (studies.needing_study(workspace), "Candles changed since the last study", "Run `trademind study`."),
        (stale, "Out of date", "Fetch or import newer ones on Data, or run `trademind sync`."),
        (short, f"Under the {LEAST_HISTORY} candles that an analysis needs", "Import more history."),
        (jumpy, "A jump that may be a split", "Answer it on the Data page, or with `trademind adjust`."),
    )
    yield from ((Health.WARNING, f"{what}: {_named(names)}.", remedy) for names, what, remedy in troubles if names)
    if not any(names for names, _, _ in troubles):
        newest = formats.day(max(each.last for each in stored))
        yield Health.OK, f"{formats.count(len(stored), 'series', 'series')}, up to {newest}.", ""


def _models(workspace: Workspace) -> Found:
    yield Health.OK, f"LightGBM {boosting.library().__version__} loads.", ""


def _groq(workspace: Workspace) -> Found:
    if (groq := workspace.groq) is None:
        yield Health.OPTIONAL, "Not connected, so the rules analyst answers.", "To use it, add a key on Settings."
    elif missing := sorted(set(groq.models) - set(groq.listed_models())):
        status = Health.FAILED if groq.models[0] in missing else Health.WARNING
        yield (
            status,
            f"Groq does not list {' or '.join(missing)}.",
            "Set GROQ_MODEL and GROQ_SPARE_MODEL to ones it lists.",
        )
    else:
        yield Health.OK, f"It takes the key and lists {groq.models[0]}.", ""


def _hindsight(workspace: Workspace) -> Found:
    if workspace.bank is None:
        remedy = "To use it, start it on Settings or run `trademind memory serve`."
        yield Health.OPTIONAL, "Not connected, so the journal alone recalls.", remedy
        return
    yield Health.OK, f"A marker came back in {services.check_hindsight(workspace):.1f} s.", ""
    if banks := old_banks.waiting(workspace):
        yield Health.WARNING, f"It still holds the memories of {formats.count(len(banks), 'earlier profile')}.", REPAIR
    if waiting := services.outbox_state(workspace).waiting:
        remedy = "Leave the app open, or run `trademind sync --no-fetch`."
        yield Health.WARNING, f"{formats.count(waiting, 'memory', 'memories')} not yet sent.", remedy


PARTS: dict[str, tuple[Callable[[Workspace], Found], str]] = {
    "store": (_store, "Mend that, then run `trademind doctor` again."),
    "backup": (_backup, "Mend the store first."),
    "prices": (_prices, "Mend the store first."),
    "trades": (_trades, "Mend the store first."),
    "tables": (_tables, "Mend the store first."),
    "models": (_models, "Install that, then run `trademind doctor` again."),
    "groq": (_groq, "Check GROQ_API_KEY, GROQ_BASE_URL and the network. Meanwhile the rules analyst answers."),
    "hindsight": (_hindsight, "Start it, or check HINDSIGHT_URL and its key. Memories wait for it, and none is lost."),
}


def _failure(name: str, error: Exception) -> Check:
    cause = error if isinstance(error, ServiceError) else as_refusal(error)
    if cause is None:
        raise error
    return Check(name, Health.FAILED, str(cause), PARTS[name][1])


def diagnose(profile: str = DEFAULT, *, home: Path | None = None) -> list[Check]:
    """A failure is a finding, and never raised. It spends no Groq tokens and does not contact Yahoo."""
    try:
        workspace = profiles.open_workspace(profile, home=home or data_folder())
    except Refusal as refusal:
        return [_failure("store", refusal)]
    checks: list[Check] = []
    for name, (examine, _) in PARTS.items():
        try:
            checks.extend(Check(name, *found) for found in examine(workspace))
        except Exception as error:
            checks.append(_failure(name, error))
    return checks
