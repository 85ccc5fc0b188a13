"""Bringing NSE's lists into a profile, from the files that the trader has downloaded."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from core.base import formats
from core.base.errors import Refusal
from core.market import corporate_actions, futures_lots, industries, renames, series
from core.market.corporate_actions import Action, ActionKind
from core.market.files import lists
from core.market.files.constituents import Constituents
from core.market.files.dates import DateOrder
from core.market.files.lists import ListKind, Lots, ReadList
from core.market.files.sheets import PriceFile
from core.market.instruments import NIFTY, Instrument, InstrumentKind
from core.prices import derived, missing, splits_and_dividends
from core.scan import events
from core.store.connection import Store
from core.tradebook import book_symbols
from core.workspace import Workspace

WHOLE_LIST = 100  # symbols; a share that a shorter list lacks may still have futures
SAME_ACTION_WITHIN = timedelta(days=3)  # sources differ a little on an ex-date
MOST_NAMED = 6


def lots_as_of(workspace: Workspace) -> date:
    """The last contract month for which lots are on record."""
    newest = workspace.store.value("SELECT max(month) FROM listed_lots")
    return max(futures_lots.AS_OF, date.fromisoformat(newest)) if newest else futures_lots.AS_OF


def _save_lots(store: Store, lots: Lots) -> str:
    months = sorted({month for by_month in lots.values() for month in by_month})
    if not months:
        return "No lot is given."
    ended: Lots = {}
    if NIFTY in lots and len(lots) >= WHOLE_LIST:
        on_record = {*futures_lots.LOTS, *(symbol for (symbol,) in store.run("SELECT symbol FROM listed_lots"))}
        absent = [symbol for symbol in on_record - lots.keys() if Instrument(symbol).kind is InstrumentKind.SHARE]
        ended = {symbol: dict.fromkeys(months, 0) for symbol in absent}
    for symbol, by_month in (lots | ended).items():
        series.add_listed_lots(store, symbol, by_month)
    span = " to ".join(dict.fromkeys(f"{month:%b %Y}" for month in (months[0], months[-1])))
    said = f"Futures lots of {formats.count(len(lots), 'symbol')}, for {span}."
    if own := [symbol for symbol in lots if series.instrument(store, symbol).stated_lot]:
        said += f" The lot that you set still holds for {formats.some_of(own, MOST_NAMED)}."
    return said


def _save_kinds(store: Store, kinds: dict[str, InstrumentKind]) -> str:
    """Only what a symbol's name would get wrong is stored."""
    mistaken = {symbol: kind for symbol, kind in kinds.items() if Instrument(symbol).kind is not kind}
    series.note_kinds(store, mistaken)
    funds = sum(kind is InstrumentKind.ETF for kind in kinds.values())
    counts = {formats.count(len(kinds) - funds, "share"): len(kinds) - funds, formats.count(funds, "ETF"): funds}
    return (
        f"{' and '.join(words for words, count in counts.items() if count) or 'Nothing'}, each charged as what it is."
    )


def _save_renames(workspace: Workspace, changes: list[renames.Rename]) -> str:
    store = workspace.store
    for rename in changes:
        renames.save(store, rename)
    book_symbols.follow_renames(workspace)
    stored = [(each.symbol, renames.renamed_to(store, each.symbol, each.last)) for each in series.catalogue(store)]
    said = f"{formats.count(len(changes), 'change')} of symbol."
    if renamed := [f"{old} became {new}" for old, new in stored if new]:
        said += f" Of your series, {formats.some_of(renamed, MOST_NAMED)}."
    return said


def _save_industries(store: Store, members: Constituents) -> str:
    industries.save(store, members.industries)
    said = [f"The industries of {formats.count(len(members.industries), 'share')}.", *members.left_out[:MOST_NAMED]]
    if members.left_out[MOST_NAMED:]:
        said.append(f"In all, {len(members.left_out):,} rows are left out.")
    return " ".join([*said, "To fetch them, choose it under Your market, or with `trademind market FILE`."])


def _is_new(store: Store, action: Action) -> bool:
    return series.revision(store, action.symbol) is not None and not any(
        known.kind is action.kind and abs(known.day - action.day) <= SAME_ACTION_WITHIN
        for known in corporate_actions.of(store, action.symbol)
    )


def _save_actions(store: Store, actions: list[Action]) -> str:
    """Splits come first, since a dividend is stored in today's shares."""
    new = [action for action in actions if _is_new(store, action)]
    splits = [action for action in new if action.kind is ActionKind.SPLIT]
    dividends = [action for action in new if action.kind is ActionKind.DIVIDEND]
    for split in splits:
        corporate_actions.save(store, split)
        splits_and_dividends.reconcile(store, split.symbol)
    for dividend in dividends:
        scale = corporate_actions.split_ratio_since(corporate_actions.of(store, dividend.symbol), dividend.day)
        corporate_actions.save(store, replace(dividend, amount=dividend.amount / scale))
    counted = [formats.count(len(splits), "split or bonus", "splits or bonuses")] if splits else []
    counted += [formats.count(len(dividends), "dividend")] if dividends else []
    return f"Recorded {' and '.join(counted)}." if new else "No new split, bonus or dividend in your series."


def _save(workspace: Workspace, found: ReadList) -> str:
    store = workspace.store
    match found.kind:
        case ListKind.HOLIDAYS:
            added = missing.save_holidays(workspace, found.holidays)
            return f"{formats.count(len(found.holidays), 'holiday')}, of which {len(added)} new to the calendar."
        case ListKind.LOTS:
            return _save_lots(store, found.lots)
        case ListKind.SECURITIES:
            return _save_kinds(store, found.kinds)
        case ListKind.RENAMES:
            return _save_renames(workspace, found.renames)
        case ListKind.MEMBERS:
            return _save_industries(store, found.members)
        case ListKind.ACTIONS | ListKind.MEETINGS:
            said = f"{formats.count(events.save_events(workspace, found.events), 'new event')} to warn of."
            return f"{_save_actions(store, found.actions)} {said}" if found.kind is ListKind.ACTIONS else said


def read_lists(workspace: Workspace, files: Sequence[PriceFile], dates: DateOrder | None = None) -> list[ReadList]:
    """Stores nothing. Refused if a file is none of NSE's lists, or has a row that cannot be read."""
    if not files:
        raise Refusal("Choose at least one file.")
    store = workspace.store
    return lists.read(files, dates, {*series.symbols(store), *series.watchlist(store)})


def save_lists(workspace: Workspace, found: Sequence[ReadList]) -> list[str]:
    """Stores all of them or none, and returns a line on each. Importing one again changes nothing."""
    workspace.require_real_prices()
    with derived.changing(workspace), workspace.store.write():
        return [f"{each.name}: {_save(workspace, each)}" for each in found]
