"""What is wrong with an installation, and what to do about it."""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from core import boosting
from core.base import clock, formats
from core.base.errors import Refusal, ServiceError
from core.market import monthly_fetches, series
from core.market.missing_days import Gap
from core.models.forecast import LEAST_HISTORY
from core.paper import contradictions, settlement
from core.prices import missing, splits_and_dividends
from core.replay import studies
from core.settings import data_folder
from core.store import folders
from core.store.faults import as_refusal
from core.trading import books, trade_queries, trade_rows
from core.upkeep import leftovers, profiles, services
from core.workspace import DEFAULT, Workspace

LEAST_FREE_BYTES = 200 * 10**6
MOST_NAMED = 6
RESTORE = "Keep a copy of the data folder, then bring back a backup with `trademind restore FILE`."
REPAIR = "Press Repair on Settings, or run `trademind doctor --repair`."
SAY_IF_CLOSED = "If NSE was closed, say so on Data or with `trademind data holidays DATE`. If not, import the day."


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
        """Whether `repair` fixes it."""
        return self.remedy == REPAIR


CheckResults = Iterator[tuple[Health, str, str]]  # each a Check's status, detail and remedy


def _named(names: list[str]) -> str:
    return formats.some_of(names, MOST_NAMED)


def _interrupted_work(workspace: Workspace) -> CheckResults:
    if symbols := leftovers.mismatched_series(workspace.store):
        yield Health.FAILED, f"The stored candles do not match the record of their imports: {_named(symbols)}.", REPAIR
    if leftovers.has_half_a_restore(workspace):
        detail = "A restore was cut short, so the experiments may be those from before it."
        yield Health.FAILED, detail, "Restore the same backup again."
    if count := leftovers.staged_imports(workspace.store):
        yield Health.WARNING, f"Unused candles remain from {formats.count(count, 'unfinished import')}.", REPAIR
    if drafts := leftovers.stray_drafts(workspace.home):
        yield Health.WARNING, f"Interrupted work left {formats.count(len(drafts), 'draft')} in the data folder.", REPAIR


def _check_store(workspace: Workspace) -> CheckResults:
    store = workspace.store
    store.check()
    for count, fault in (
        (trade_queries.count_not_adding_up(store), "whose money does not match the fills"),
        (trade_queries.count_without_a_lesson(store), "that closed with no lesson"),
    ):
        if count:
            yield Health.FAILED, f"The store has {formats.count(count, 'trade')} {fault}.", RESTORE
            return
    if not (os.access(store.path, os.W_OK) and os.access(store.path.parent, os.W_OK)):
        yield Health.FAILED, f"{store.path} is read-only.", "Give yourself permission to write to it and its folder."
    else:
        interrupted = list(_interrupted_work(workspace))
        if all(status is not Health.FAILED for status, _, _ in interrupted):
            yield Health.OK, f"{store.path} is whole, and its accounts reconcile.", ""
        yield from interrupted
    for path in (store.path, workspace.home / "settings.json"):
        if os.name == "posix" and path.exists() and path.stat().st_mode & 0o077:
            yield Health.WARNING, f"Others can read {path}.", "Run `chmod 600` on it."
    if (free := shutil.disk_usage(store.path).free) < LEAST_FREE_BYTES:
        yield Health.WARNING, f"Only {free // 10**6} MB of the disk is free.", "Free some space."


def _check_backup(workspace: Workspace) -> CheckResults:
    has_own_memories = workspace.store.value("SELECT 1 FROM memories WHERE provenance NOT IN ('replayed', 'sample')")
    if has_own_memories and not workspace.is_simulated and not folders.backups_of(workspace.home, workspace.profile):
        remedy = "Unless you keep one elsewhere, download one on Settings or run `trademind backup`."
        yield Health.WARNING, "The data folder holds no backup of this profile.", remedy


def _with_latest_gap(gaps: list[Gap]) -> str:
    days = formats.count(sum(len(gap.days) for gap in gaps), "day")
    since = "the latest gap from" if len(gaps) > 1 else "from"
    return f"{gaps[0].symbol} ({days}, {since} {formats.day(gaps[-1].day)})"


def _check_trades(workspace: Workspace) -> CheckResults:
    if flagged := [str(trade.id) for trade in contradictions.contradicted(workspace)]:
        remedy = "Open each on Trades, or run `trademind trade resettle ID`."
        yield Health.WARNING, f"The stored candles give another result for trade {_named(flagged)}.", remedy
    for book in books.every(workspace.store):
        for trade in trade_rows.working(workspace.store, book.name):
            if obstacle := settlement.held_up_by(workspace, book, trade):
                yield Health.WARNING, f"Trade {trade.id} is waiting. {obstacle}", "Open it on Trades to go on."


def _check_prices(workspace: Workspace) -> CheckResults:
    if leftovers.lacks_newest_candle(workspace.store):
        raise Refusal("The prices cannot be listed until the store is repaired.")
    stored = series.catalogue(workspace.store)
    tradable = series.symbols(workspace.store)
    if not tradable:
        yield Health.WARNING, "There are no prices.", "Fetch or import some on Data, or run `trademind sync`."
        return
    monthly = monthly_fetches.behind(workspace.store)
    nightly = [listed for listed in stored if listed.symbol not in monthly]
    stale = [listed.symbol for listed in nightly if clock.is_stale(listed.last, workspace.last_close())]
    if workspace.is_simulated:
        stale = []
    short = [listed.symbol for listed in stored if listed.count < LEAST_HISTORY and listed.symbol in tradable]
    jumpy = [symbol for symbol in tradable if splits_and_dividends.price_jumps(workspace, symbol)]
    gaps = [missing.gaps_in(workspace, symbol) for symbol in tradable]
    own_gaps = [[gap for gap in of_one if not gap.may_be_holiday] for of_one in gaps]
    gapped = [_with_latest_gap(of_one) for of_one in own_gaps if of_one]
    in_doubt = sorted({day for of_one in gaps for gap in of_one if gap.may_be_holiday for day in gap.days})
    troubles = (
        (list(map(formats.day, in_doubt)), "No series has these days, which may be holidays", SAY_IF_CLOSED),
        (gapped, "Days are missing", "Import them, or say that there was no trading: see `trademind data gaps`."),
        (studies.needing_study(workspace), "Candles changed since the last study", "Run `trademind study`."),
        (stale, "Out of date", "Fetch or import newer ones on Data, or run `trademind sync`."),
        (short, f"Under the {LEAST_HISTORY} candles that an analysis needs", "Import more history."),
        (jumpy, "A jump that may be a split", "Answer it on the Data page, or with `trademind data jumps`."),
    )
    for names, what, remedy in troubles:
        if names:
            yield Health.WARNING, f"{what}: {_named(names)}.", remedy
    if not any(names for names, _, _ in troubles):
        newest = formats.day(max(listed.last for listed in stored))
        yield Health.OK, f"{formats.count(len(stored), 'series', 'series')}, up to {newest}.", ""


def _check_models(workspace: Workspace) -> CheckResults:
    yield Health.OK, f"LightGBM {boosting.library().__version__} loads.", ""


def _check_groq(workspace: Workspace) -> CheckResults:
    if (groq := workspace.groq) is None:
        yield (
            Health.OPTIONAL,
            "Not connected, so the built-in analyst is used.",
            "To use it, add a key on Settings.",
        )
    elif unlisted := sorted(set(groq.models) - set(groq.listed_models())):
        status = Health.FAILED if groq.models[0] in unlisted else Health.WARNING
        yield (
            status,
            f"Groq does not list {' or '.join(unlisted)}.",
            "Set GROQ_MODEL and GROQ_SPARE_MODEL to ones it lists.",
        )
    else:
        yield Health.OK, f"Groq accepts the key and offers {groq.models[0]}.", ""


def _check_hindsight(workspace: Workspace) -> CheckResults:
    if workspace.bank is None:
        remedy = "To use it, start it on Settings or run `trademind memory serve`."
        yield Health.OPTIONAL, "Not connected, so memories are recalled from the journal only.", remedy
        return
    yield Health.OK, f"A test memory was stored and found again in {services.check_hindsight(workspace):.1f} s.", ""
    if banks := leftovers.old_banks(workspace.home, workspace.bank):
        yield (
            Health.WARNING,
            f"Hindsight still holds the memories of {formats.count(len(banks), 'earlier profile')}.",
            REPAIR,
        )
    if waiting := services.outbox_state(workspace).waiting:
        remedy = "Leave the app open, or run `trademind sync --no-fetch`."
        yield Health.WARNING, f"{formats.count(waiting, 'memory', 'memories')} not yet sent.", remedy


# Each check, with the remedy to give if it cannot be run at all.
CHECKS: dict[str, tuple[Callable[[Workspace], CheckResults], str]] = {
    "store": (_check_store, "Fix that, then run `trademind doctor` again."),
    "backup": (_check_backup, "Fix the store first."),
    "prices": (_check_prices, "Fix the store first."),
    "trades": (_check_trades, "Fix the store first."),
    "models": (_check_models, "Install that, then run `trademind doctor` again."),
    "groq": (_check_groq, "Check GROQ_API_KEY, GROQ_BASE_URL and the network. Meanwhile the built-in analyst is used."),
    "hindsight": (
        _check_hindsight,
        "Start it, or check HINDSIGHT_URL and its key. Memories wait for it, and none is lost.",
    ),
}


def _failure(name: str, error: Exception) -> Check:
    cause = error if isinstance(error, ServiceError) else as_refusal(error)
    if cause is None:
        raise error
    return Check(name, Health.FAILED, str(cause), CHECKS[name][1])


def diagnose(profile: str = DEFAULT, *, home: Path | None = None) -> list[Check]:
    """Runs every check. One that fails is reported, not raised.

    It spends no Groq tokens and does not contact Yahoo.
    """
    try:
        workspace = profiles.open_workspace(profile, home=home or data_folder())
    except Refusal as refusal:
        return [_failure("store", refusal)]
    checks: list[Check] = []
    for name, (examine, _) in CHECKS.items():
        try:
            checks.extend(Check(name, *found) for found in examine(workspace))
        except Exception as error:
            checks.append(_failure(name, error))
    return checks
