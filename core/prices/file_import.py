"""Bringing price files into a profile: read, compare, stage, then publish all at once."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

import numpy as np

from core.base import formats
from core.base.errors import Refusal
from core.market import corporate_actions, merging, missing_days, overnight_jumps, series
from core.market.candles import COLUMNS, Candles
from core.market.corporate_actions import Action, ActionKind, ActionState
from core.market.files import lists, reader, sheets
from core.market.files.dates import DateOrder
from core.market.files.headings import NoHeader
from core.market.files.limits import Allowance
from core.market.files.reader import PriceSheet
from core.market.files.sheets import PriceFile
from core.market.instruments import Instrument
from core.market.merging import Merge
from core.market.missing_days import Gap
from core.market.overnight_jumps import PriceJump
from core.prices import derived, splits_and_dividends
from core.store.connection import Store
from core.trading import excursions, trade_queries, trade_rows
from core.workspace import Workspace


class OnConflict(StrEnum):
    """What to do about days that are stored with other prices."""

    REFUSE = "refuse"
    KEEP = "keep"
    REPLACE = "replace"


@dataclass(frozen=True)
class PriceImport:
    """What an import did to one symbol: how its candles fitted, and the jumps that wait for an answer."""

    merge: Merge
    jumps: list[PriceJump]
    gaps: list[Gap] = field(default_factory=list)  # in or beside the days that were read


def files_at(paths: Sequence[Path]) -> list[PriceFile]:
    """Files as named, and the price files anywhere under folders. Sizes are checked before anything is read."""
    allowance = Allowance()
    found: list[Path] = []
    try:
        for path in paths:
            inside = (p for p in path.rglob("*") if sheets.is_wanted(p.relative_to(path).as_posix()) and p.is_file())
            before = len(found)
            for file in inside if path.is_dir() else [path]:
                allowance.spend(file.name, file.stat().st_size)
                if not file.is_file():
                    raise Refusal(f"{file} is not an ordinary file.")
                found.append(file)
            if len(found) == before:
                raise Refusal(f"{path} holds no CSV, TSV, Excel or zip file.")
        return [PriceFile(file.name, file.read_bytes()) for file in sorted(set(found))]
    except OSError as error:
        raise Refusal(f"{error.filename} cannot be read: {error.strerror}.") from None


def read_files(
    workspace: Workspace, files: Sequence[PriceFile], symbol: str | None = None, dates: DateOrder | None = None
) -> list[PriceSheet]:
    """Stores nothing. `symbol` names a file of one instrument, or picks one from a file of many."""
    workspace.require_real_prices()
    if not files:
        raise Refusal("Choose at least one file.")
    try:
        return reader.read(files, symbol, dates, workspace.last_close())
    except NoHeader:
        if listed := next(filter(lists.is_a_list, files), None):
            raise Refusal(
                f"{listed.name} is one of NSE's lists, not prices. Bring it under From NSE's lists on the Data page, "
                "or with `trademind data lists`."
            ) from None
        raise


def _label(sources: Sequence[str]) -> str:
    return sources[0] + (f" and {formats.number(len(sources) - 1, 0)} more" if len(sources) > 1 else "")


def _joined(symbol: str, parts: Sequence[tuple[str, Candles]]) -> Candles:
    if len(parts) == 1:
        return parts[0][1]
    columns = [np.concatenate([getattr(part, name) for _, part in parts]) for name in ("days", *COLUMNS)]
    order = np.argsort(columns[0], kind="stable")
    every = Candles(*(column[order] for column in columns))
    repeats = every.days[1:] == every.days[:-1]
    clashes = repeats & ~np.isclose(every.close[1:], every.close[:-1], rtol=merging.SAME_PRICE, atol=0.006)
    if clashes.any():
        day = every.day(int(clashes.argmax()))
        names = " and ".join([source for source, part in parts if part.on(day)][:2])
        raise Refusal(f"{names} disagree about {symbol} on {formats.day(day)}. Import one of them at a time.")
    return every[np.append(True, ~repeats)]


def preview(workspace: Workspace, readings: Sequence[PriceSheet], only: Collection[str] | None = None) -> list[Merge]:
    """How each symbol that was read, or each of `only`, would fit what is stored."""
    store, parts = workspace.store, defaultdict(list)
    for reading in readings:
        for symbol, candles in reading.candles.items():
            parts[symbol].append((reading.source, candles))
    return [
        merging.merge(
            symbol,
            _label([source for source, _ in found]),
            series.load(store, symbol),
            _joined(symbol, found),
            corporate_actions.of(store, symbol),
        )
        for symbol, found in sorted(parts.items())
        if only is None or symbol in only
    ]


def _guard_working_trades(store: Store, merge: Merge) -> None:
    ours, theirs = merge.disputed
    moved = theirs[np.abs(np.log(ours.close / theirs.close)) > excursions.REVISION]
    for trade in trade_rows.working_in(store, merge.symbol):
        if moved.on(trade.decided_on):
            raise Refusal(
                f"{merge.source} is on another price basis than trade {trade.id} in {merge.symbol}, and no one split "
                "explains it. Record the splits, or end that trade, first."
            )


def splits_behind(merge: Merge, known: Sequence[Action]) -> list[Action]:
    """The splits that new prices include and the stored ones lack, if that is why the two disagree."""
    newest_disputed = merge.disputed[0].day(-1)
    listed = [each for each in known if each.kind is ActionKind.SPLIT and each.day > newest_disputed]
    together = math.prod(each.amount for each in listed)
    implied = merge.implied_split([together] if listed else [])
    if implied is None:
        return []
    day, ratio = implied
    unlisted = Action(merge.symbol, day, ActionKind.SPLIT, ratio, ActionState.APPLIED, merge.source)
    return listed if ratio == together else [unlisted]


def _covers(recorded: Action, arriving: Action) -> bool:
    """Yahoo reports some demergers as splits."""
    is_the_demerger = (recorded.kind, arriving.kind) == (ActionKind.DEMERGER, ActionKind.SPLIT)
    return recorded.day == arriving.day and (recorded.kind is arriving.kind or is_the_demerger)


def store_merges(
    workspace: Workspace, label: str, merges: Sequence[Merge], *, replace: bool, known: Sequence[Action] = ()
) -> None:
    """Call inside `derived.changing`. `known` are actions that came with the prices."""
    store, additions, splits = workspace.store, [], []
    for merge in merges:
        wanted = merge.is_new | merge.differs if replace else merge.is_new
        if replace and merge.disagreeing:
            waiting = [each for each in corporate_actions.of(store, merge.symbol) if each.state is ActionState.WAITING]
            behind = splits_behind(merge, known or waiting)
            splits += behind
            if not behind:
                _guard_working_trades(store, merge)
        if wanted.any():
            all_days = np.union1d(merge.stored.days, merge.incoming.days)
            additions.append(series.Addition(merge.symbol, merge.source, merge.incoming[wanted], all_days))
    import_id = series.stage(store, label, additions, workspace.now()) if additions else None
    with store.write():
        for split in splits:  # before publishing, since the staged candles have it already
            splits_and_dividends.apply(store, split)
        if import_id:
            series.publish(store, import_id, additions)
        for action in known:
            if not any(_covers(each, action) for each in corporate_actions.of(store, action.symbol)):
                corporate_actions.save(store, action)
        for merge in merges:
            splits_and_dividends.reconcile(store, merge.symbol)


def _jumps(store: Store, merge: Merge) -> list[PriceJump]:
    known = corporate_actions.of(store, merge.symbol)
    candles = series.load(store, merge.symbol) if len(merge.stored) or known else merge.incoming
    return overnight_jumps.unexplained_jumps(Instrument(merge.symbol), candles, known)


def _gaps(store: Store, merge: Merge) -> list[Gap]:
    first, last = merge.incoming.day(0), merge.incoming.day(-1)
    found = missing_days.of(store, merge.symbol, np.union1d(merge.stored.days, merge.incoming.days))
    return [gap for gap in found if gap.after >= first and gap.before <= last]


def resting_on_readings(workspace: Workspace, readings: Sequence[PriceSheet], *, replace: bool) -> derived.Dependants:
    """What an import would touch. Days that are only added at the end of a series change nothing."""
    first_days = {}
    for merge in preview(workspace, readings, only=trade_queries.traded_series(workspace.store)):
        changing = merge.incoming[merge.is_new | merge.differs if replace else merge.is_new]
        if len(changing) and changing.day(0) <= merge.stored.day(-1):
            first_days[merge.symbol] = changing.day(0)
    return derived.resting_on(workspace, first_days)


def save_readings(
    workspace: Workspace, readings: Sequence[PriceSheet], on_conflict: OnConflict = OnConflict.REFUSE
) -> list[PriceImport]:
    """All of them or none. Importing the same rows again changes nothing."""
    workspace.require_real_prices()
    with derived.changing(workspace):
        merges = preview(workspace, readings)
        disputes = [f"{merge.notice or ''} {merge.disagreement}".strip() for merge in merges if merge.disagreeing]
        if disputes and on_conflict is OnConflict.REFUSE:
            others = f" So do {formats.count(len(disputes) - 1, 'other symbol')}." if len(disputes) > 1 else ""
            raise Refusal(
                f"{disputes[0]}{others} Nothing was stored. Choose whether to keep or to replace the stored days "
                "(--on-conflict keep|replace)."
            )
        label = _label([reading.source for reading in readings])
        with workspace.store.write():
            series.note_funds(workspace.store, frozenset().union(*(reading.funds for reading in readings)))
        store_merges(workspace, label, merges, replace=on_conflict is OnConflict.REPLACE)
    return [PriceImport(merge, _jumps(workspace.store, merge), _gaps(workspace.store, merge)) for merge in merges]


def import_files(
    workspace: Workspace,
    files: Sequence[PriceFile],
    symbol: str | None = None,
    *,
    dates: DateOrder | None = None,
    on_conflict: OnConflict = OnConflict.REFUSE,
) -> list[PriceImport]:
    """Reads price files and stores their candles, all or none, then settles every book.

    `symbol` names a file of one instrument, or picks one from a file of many. Refused if a file cannot be read or,
    unless `on_conflict` says which to keep, if it disagrees with stored days.
    """
    return save_readings(workspace, read_files(workspace, files, symbol, dates), on_conflict)
