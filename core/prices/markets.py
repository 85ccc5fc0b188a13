"""Choosing a market: the wide one, a built-in list of NIFTY's members, or a file of shares."""

import re
from collections.abc import Sequence

from core.base.errors import Refusal
from core.market import industries, market_list, monthly_fetches, series, survivors
from core.market.files import constituents
from core.market.files.sheets import PriceFile
from core.market.instruments import Instrument, InstrumentKind
from core.market.market_list import MarketList
from core.prices import yahoo_sync
from core.workspace import Workspace

DEFAULT_MARKET = MarketList(market_list.WIDE, market_list.WIDE_AS_OF, market_list.WIDE_MEMBERS)
BUILT_IN_MARKETS = (DEFAULT_MARKET.name, *market_list.MEMBERS)
MOST_LEFT_OUT = 3


def built_in_market(spelling: str) -> MarketList | None:
    """The list that a name such as wide, nifty200 or "NIFTY 50" stands for, if it is built in."""
    if spelling.strip().lower() in ("wide", "wide market", "default"):
        return DEFAULT_MARKET
    name = re.sub(r"^NIFTY[\s_-]*", "NIFTY ", spelling.strip().upper())
    if name not in market_list.MEMBERS:
        return None
    return MarketList(name, market_list.AS_OF[name], market_list.MEMBERS[name])


def _name_of(file: PriceFile) -> str:
    as_nse_names_it = re.match(r"ind_nifty_?(\d+)_?list", file.name, re.IGNORECASE)
    return f"NIFTY {as_nse_names_it[1]}" if as_nse_names_it else file.name


def read_market(workspace: Workspace, files: Sequence[PriceFile]) -> tuple[MarketList, list[str]]:
    """The list in the files, and a few lines on the rows left out. Stores nothing."""
    if not files:
        raise Refusal("Choose a file.")
    found = constituents.read(files)
    name = _name_of(files[0]) + (f" and {len(files) - 1} more" if len(files) > 1 else "")
    notices = found.left_out[:MOST_LEFT_OUT]
    if found.left_out[MOST_LEFT_OUT:]:
        notices.append(f"In all, {len(found.left_out):,} rows are left out.")
    market = MarketList(name, workspace.today, tuple(found.symbols), is_from_file=True, industries=found.industries)
    return market, notices


def chosen_market(workspace: Workspace) -> MarketList | None:
    return market_list.chosen(workspace.store)


def choose_market(workspace: Workspace, market: MarketList) -> None:
    """Every fetch includes its shares from now on. It replaces any earlier list, whose prices stay."""
    workspace.require_real_prices()
    with workspace.store.write():
        market_list.save(workspace.store, market)
        industries.save(workspace.store, market.industries)
        # Before anything is fetched, so that a first fetch that dies is taken up again.
        yahoo_sync.follow_unless_turned_off(workspace)


def clear_market(workspace: Workspace) -> None:
    """Its shares are no longer fetched. Their prices stay."""
    market_list.save(workspace.store, None)


def bias_of_list(market: MarketList) -> survivors.Bias:
    """What a test on it would be flattered by, once all of it is fetched."""
    return survivors.of_symbols(market.symbols)


def needs_wider_market(workspace: Workspace) -> bool:
    """Whether the stored shares are a list of today's winners. It reads no candle."""
    shares = [symbol for symbol in series.symbols(workspace.store) if Instrument(symbol).kind is InstrumentKind.SHARE]
    return not workspace.is_simulated and survivors.of_symbols(shares).is_winners


def resting_shares(workspace: Workspace) -> set[str]:
    """The wide market's shares whose prices are behind only because they are fetched monthly."""
    return monthly_fetches.behind(workspace.store)


def members_without_prices(workspace: Workspace) -> list[str]:
    stored = set(series.symbols(workspace.store))
    return [symbol for symbol in market_list.symbols(workspace.store) if symbol not in stored]
