"""Keeping a profile's prices up to date from Yahoo."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from time import sleep

import numpy as np

from core.base import clock, formats
from core.base.errors import Refusal, ServiceError
from core.base.progress import Progress, unreported
from core.market import corporate_actions, market_list, merging, monthly_fetches, renames, series, trading_days, yahoo
from core.market.instruments import DEFAULTS, ETFS, NIFTY, VIX, canonical
from core.market.merging import Merge
from core.market.missing_days import Gap
from core.market.yahoo import Fetched
from core.models.forecast import LEAST_HISTORY
from core.paper import settlement
from core.prices import derived, file_import, missing
from core.store.connection import Store
from core.tradebook import book_symbols
from core.trading import books, trade_rows
from core.trading.trade import LIVE
from core.workspace import Workspace

ALWAYS = (*DEFAULTS, VIX, *ETFS.values())
BESIDE_A_GAP = 3  # stored candles on each side that are compared
RECENT = timedelta(days=60)  # how long a missing day is asked for when no trade waits at it
GIVE_UP_AFTER = 3  # symbols in a row that could not get through at all
WITNESSES = 3  # symbols that are asked for a day on which NSE may have been closed, before the rest are spared
LONG_LIST = 20  # symbols; beyond this, requests are spaced out
PAUSE = 0.5  # seconds
MOST_NAMED, MOST_CAUSES = 8, 4
CHOSEN = "yahoo_chosen"


@dataclass(frozen=True)
class Refreshed:
    """New candles and failures by symbol. `incomplete` are those for which asking again later may bring more.

    Of the failures, `unknown` are those that Yahoo has no prices for, and `blocked` those that did not get through.
    """

    added: dict[str, int] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    incomplete: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    blocked: list[str] = field(default_factory=list)

    @property
    def failures(self) -> list[str]:
        """One line for each of the commonest causes, and one for the rest."""
        by_cause: dict[str, list[str]] = {}
        for symbol, cause in self.failed.items():
            is_one_of_many = symbol in self.unknown and len(self.unknown) > 1
            shared = "Yahoo has no prices for these. Check the symbols." if is_one_of_many else cause
            by_cause.setdefault(shared, []).append(symbol)
        causes = sorted(by_cause, key=lambda cause: -len(by_cause[cause]))
        lines = [f"{formats.some_of(by_cause[cause], MOST_NAMED)}: {cause}" for cause in causes[:MOST_CAUSES]]
        if rest := [symbol for cause in causes[MOST_CAUSES:] for symbol in by_cause[cause]]:
            lines.append(f"{formats.some_of(rest, MOST_NAMED)} failed too. `trademind sync --json` says why.")
        return lines


@dataclass
class _Requests:
    """The requests of one refresh, `pause` seconds apart."""

    workspace: Workspace
    pause: float
    made: int = 0
    answered: set[str] = field(default_factory=set)

    @property
    def has_witnesses(self) -> bool:
        """Whether enough symbols have answered to say that Yahoo lacks a day that no series has."""
        return len(self.answered) >= WITNESSES

    def fetch(self, symbol: str, first: date) -> Fetched:
        if self.made and self.pause:
            sleep(self.pause)
        self.made += 1
        fetched = yahoo.fetch(symbol, first, self.workspace.last_close(), self.workspace.home / "yahoo")
        self.answered.add(symbol)
        return fetched


def watchlist(workspace: Workspace) -> list[str]:
    """The symbols that are fetched and scanned besides the default ones."""
    return series.watchlist(workspace.store)


def _is_from_yahoo(store: Store, symbol: str) -> bool:
    """Whether the newest stored candle is Yahoo's."""
    stored = series.cached(store, symbol)
    return len(stored) > 0 and series.source_on(store, symbol, stored.day(-1)) == yahoo.SOURCE


def _compared(store: Store, symbol: str, fetched: Fetched, is_yahoos: bool) -> Merge:
    """Refused unless Yahoo's candles agree with the stored ones on the days that both have, or a split explains it."""
    stored = series.cached(store, symbol)
    tolerance = merging.SAME_PRICE if is_yahoos else merging.VENDORS_AGREE
    merge = merging.merge(symbol, yahoo.SOURCE, stored, fetched.candles, corporate_actions.of(store, symbol), tolerance)
    if len(stored) and merge.is_new.all():
        raise Refusal("Yahoo has none of the newest stored days to compare with, so its prices were not joined on.")
    ours, theirs = merge.disputed
    # Yahoo may correct its own candles a little. Anything more must be a split, or it is not mixed in.
    is_revision = is_yahoos and np.allclose(ours.close, theirs.close, rtol=merging.YAHOO_REVISION)
    if merge.disagreeing and not is_revision and not file_import.splits_behind(merge, fetched.actions):
        raise Refusal(f"{merge.disagreement} Nothing was joined on. Remove the series to take Yahoo's instead.")
    return merge


def _had_a_session_after(workspace: Workspace, day: date) -> bool:
    """Whether the holiday table or any stored candle says so."""
    store = workspace.store
    listed_through = min(workspace.last_close(), trading_days.LAST_KNOWN)
    if trading_days.count_between(day, listed_through + clock.ONE_DAY, trading_days.added_holidays(store)):
        return True
    span = series.span(store)
    return span is not None and span[1] > day


def _may_have_been_closed_since(workspace: Workspace, day: date) -> bool:
    """Whether holidays and weekends could explain why there is no candle after `day`."""
    return not clock.is_stale(day, workspace.last_close()) and not _had_a_session_after(workspace, day)


def _add_new_days(workspace: Workspace, symbol: str, requests: _Requests) -> int:
    store = workspace.store
    last_close = workspace.last_close()
    stored = series.cached(store, symbol)
    # A few days from a bhavcopy are no reason to go without the history.
    wants_history = not len(stored) or (
        len(stored) < LEAST_HISTORY and series.source_on(store, symbol, stored.day(0)) != yahoo.SOURCE
    )
    if not wants_history and stored.day(-1) >= last_close:
        return 0
    if not wants_history and requests.has_witnesses and _may_have_been_closed_since(workspace, stored.day(-1)):
        return 0
    first = yahoo.FIRST_DAY if wants_history else stored[-merging.OVERLAP :].day(0)
    fetched = requests.fetch(symbol, first)
    with derived.changing(workspace):
        merge = _compared(store, symbol, fetched, _is_from_yahoo(store, symbol))
        file_import.store_merges(workspace, f"Yahoo: {symbol}", [merge], replace=True, known=fetched.actions)
    return merge.added


def _wanted_gaps(workspace: Workspace, symbol: str, *, with_possible_holidays: bool) -> list[Gap]:
    """Those that a working trade has come to, and the recent ones. Oldest first."""
    reached = [trade.seen_through for trade in trade_rows.working_in(workspace.store, symbol)]

    def is_wanted(gap: Gap) -> bool:
        if any(gap.before <= day < gap.after for day in reached):
            return True
        return gap.after >= workspace.last_close() - RECENT and (with_possible_holidays or not gap.may_be_holiday)

    return [gap for gap in missing.gaps_in(workspace, symbol) if is_wanted(gap)]


def _fill_gaps(workspace: Workspace, symbol: str, requests: _Requests) -> int:
    """Yahoo now and then leaves a day out of one reply and has it in the next. Only the missing days are stored."""
    store = workspace.store
    is_a_witness = len(requests.answered - {symbol}) < WITNESSES
    gaps = _wanted_gaps(workspace, symbol, with_possible_holidays=is_a_witness)
    if not gaps:
        return 0
    stored = series.cached(store, symbol)
    first = stored.through(gaps[0].before)[-BESIDE_A_GAP:].day(0)
    fetched = requests.fetch(symbol, first)
    added = 0
    for gap in reversed(gaps):
        before, after = gap.before, gap.after
        if len(fetched.candles.after(before).through(after - clock.ONE_DAY)) == 0:
            continue
        # Each is compared only with its neighbours, since vendors can differ for years and agree lately.
        start = stored.through(before)[-BESIDE_A_GAP:].day(0)
        end = stored.after(before)[:BESIDE_A_GAP].day(-1)
        nearby = Fetched(
            fetched.candles.after(start - clock.ONE_DAY).through(end),
            [action for action in fetched.actions if before < action.day < after],
        )
        with derived.changing(workspace):
            is_yahoos = series.source_on(store, symbol, before) == yahoo.SOURCE
            merge = _compared(store, symbol, nearby, is_yahoos)
            if merge.disagreeing and file_import.splits_behind(merge, nearby.actions):
                raise Refusal(f"{merge.disagreement} Record the split, and the missing days will be fetched.")
            file_import.store_merges(workspace, f"Yahoo: {symbol}", [merge], replace=False, known=nearby.actions)
        added += merge.added
    return added


def _lacks_days(workspace: Workspace, symbol: str) -> bool:
    """Whether asking again before the next close is worthwhile. A possible holiday is so only until then."""
    last_close = workspace.last_close()
    newest = series.cached(workspace.store, symbol).day(-1)
    is_due = newest < last_close and trading_days.is_open(last_close, trading_days.added_holidays(workspace.store))
    is_behind = is_due or (newest < last_close and not _may_have_been_closed_since(workspace, newest))
    gaps = _wanted_gaps(workspace, symbol, with_possible_holidays=False)
    return is_behind or any(not gap.may_be_holiday for gap in gaps)


def own_symbols(workspace: Workspace) -> list[str]:
    """The default instruments, India VIX, the two ETFs, the watchlist, and what has a trade, an order or an alert."""
    store = workspace.store
    held = [trade.symbol for trade in trade_rows.unsettled(store, LIVE)]
    for book in books.every(store):
        if book.is_tradebook:
            symbols = dict.fromkeys(trade.underlying for trade in trade_rows.working(store, book.name))
            held += [symbol for symbol in symbols if series.revision(store, symbol)]
        if not book.is_practice:
            held += [symbol for (symbol,) in store.rows("SELECT symbol FROM alerts WHERE book = ?", book.name)]
    return [*ALWAYS, *watchlist(workspace), *held]


def _due(workspace: Workspace) -> list[str]:
    """The trader's own symbols, and then the market in its own order, less the shares that are resting."""
    not_due = monthly_fetches.not_due(workspace.store, workspace.last_close())
    members = [symbol for symbol in market_list.symbols(workspace.store) if symbol not in not_due]
    return [*own_symbols(workspace), *members]


def _refresh_one(workspace: Workspace, symbol: str, requests: _Requests, result: Refreshed) -> None:
    try:
        result.added[symbol] = _add_new_days(workspace, symbol, requests)
        result.added[symbol] += _fill_gaps(workspace, symbol, requests)
    except Refusal as refusal:
        result.failed[symbol] = str(refusal)
    except ServiceError as failure:
        result.failed[symbol] = str(failure)
        if failure.status in (yahoo.RATE_LIMITED, yahoo.UNREACHABLE):
            result.blocked.append(symbol)
        if failure.status == yahoo.NO_SUCH_SYMBOL:
            stored = series.cached(workspace.store, symbol)
            if new := renames.renamed_to(workspace.store, symbol, stored.day(-1) if len(stored) else date.min):
                result.failed[symbol] = f"Its symbol has changed to {new}. Add that to the watchlist."
                return
            result.unknown.append(symbol)
        if failure.status != yahoo.NO_SUCH_SYMBOL or _is_from_yahoo(workspace.store, symbol):
            result.incomplete.append(symbol)  # Yahoo says "no prices" when it is merely failing, too
    else:
        if _lacks_days(workspace, symbol):
            result.incomplete.append(symbol)


def refresh(workspace: Workspace, symbols: Sequence[str] = (), progress: Progress = unreported) -> Refreshed:
    """Fetches what is new or missing, and settles. One symbol's failure does not stop the rest.

    With no symbols: the trader's own, and then the chosen market. Each is saved as it comes, so a fetch that is cut
    short carries on from there.
    """
    workspace.require_real_prices()
    named = list(map(canonical, symbols))
    wanted = list(dict.fromkeys(named or _due(workspace)))
    requests = _Requests(workspace, PAUSE if len(wanted) > LONG_LIST else 0)
    result = Refreshed()
    blocked_in_a_row = 0
    try:
        for position, symbol in enumerate(wanted):
            progress(position / len(wanted), f"Fetching {symbol} ({position + 1} of {len(wanted)})")
            if blocked_in_a_row >= GIVE_UP_AFTER:
                result.failed[symbol] = result.failed[result.blocked[-1]]
                result.blocked.append(symbol)
                result.incomplete.append(symbol)
                continue
            made_before = requests.made
            _refresh_one(workspace, symbol, requests, result)
            if requests.made > made_before:  # one that was up to date says nothing of whether Yahoo answers
                blocked_in_a_row = blocked_in_a_row + 1 if symbol in result.blocked else 0
    finally:
        settlement.settle_all(workspace)
    if any(result.added.values()):
        follow_unless_turned_off(workspace)
        monthly_fetches.choose(workspace.store, workspace.last_close(), set(own_symbols(workspace)))
    return result


def watch(workspace: Workspace, spelling: str) -> str:
    """It is scanned and kept up to date from now on. One with no prices is fetched, and not added if that fails."""
    symbol = canonical(spelling)
    if series.revision(workspace.store, symbol) is None and (
        failure := refresh(workspace, [symbol]).failed.get(symbol)
    ):
        raise Refusal(f"{symbol} was not added. {failure}")
    if symbol in monthly_fetches.behind(workspace.store):
        refresh(workspace, [symbol])
    with workspace.store.write():
        workspace.store.run("INSERT OR IGNORE INTO watchlist VALUES (?)", symbol)
    return symbol


def unwatch(workspace: Workspace, spelling: str) -> None:
    """Its stored prices stay."""
    with workspace.store.write():
        if not workspace.store.run("DELETE FROM watchlist WHERE symbol = ?", canonical(spelling)).rowcount:
            raise Refusal(f"{canonical(spelling)} is not on the watchlist.")


def follows_yahoo(workspace: Workspace) -> bool:
    """True from the first fetch that brings prices, or the choice of a market, unless the trader has turned it off."""
    return workspace.store.meta(CHOSEN) == "yes"


def follow_unless_turned_off(workspace: Workspace) -> None:
    """Turns the automatic fetch on, if the trader has not said otherwise."""
    follow_yahoo(workspace, workspace.store.meta(CHOSEN) != "no")


def follow_yahoo(workspace: Workspace, chosen: bool) -> None:
    """Turns the automatic fetch on or off."""
    workspace.store.set_meta(CHOSEN, "yes" if chosen else "no")


def fetch_for_tradebook(workspace: Workspace, book: str, progress: Progress = unreported) -> str:
    """Fetches the prices that its trades lack, and says what came of it. Refused if nothing could be fetched."""
    wanted = book_symbols.without_prices(workspace, book).symbols
    if not wanted:
        return "Every symbol in this book has its prices."
    # NIFTY comes too, to set the results against. The Journal says so if it is still lacking.
    refreshed = refresh(workspace, [*wanted, NIFTY], progress)
    failed = {symbol: cause for symbol, cause in refreshed.failed.items() if symbol in wanted}
    if not failed:
        return f"Fetched prices for {formats.count(len(wanted), 'symbol')}."
    first_cause = next(iter(failed.values()))
    why = f"None came for {formats.some_of(list(failed), 8)}, whose trades count all the same. {first_cause}"
    if len(failed) == len(wanted):
        raise Refusal(f"No prices were fetched. {why}")
    return f"Fetched prices for {len(wanted) - len(failed)} of {len(wanted)} symbols. {why}"
