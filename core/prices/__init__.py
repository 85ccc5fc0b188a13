"""The Data page: bringing prices in, adjusting them and taking them out."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.market.corporate_actions import Action, ActionKind
    from core.market.files.dates import AmbiguousDates
    from core.market.files.reader import PriceSheet
    from core.market.instruments import InstrumentKind
    from core.market.market_list import MarketList
    from core.market.merging import Merge
    from core.market.missing_days import Gap, once_each
    from core.market.overnight_jumps import PriceJump
    from core.market.series import Series
    from core.prices.catalogue import (
        candles_around,
        futures_lot,
        kind_of,
        list_imports,
        list_series,
        price_span,
        remove_series,
        renamed_to,
        resting_on_answers,
        resting_on_import,
        resting_on_removal,
        resting_on_series,
        set_futures_lot,
        set_kind,
        undo_import,
    )
    from core.prices.chart_lines import (
        chart_values,
        in_weeks,
        relative_strength,
        results_days,
        setup_in_view,
        setup_plots,
    )
    from core.prices.derived import Dependants
    from core.prices.file_import import preview, read_files, resting_on_readings, save_readings
    from core.prices.markets import (
        BUILT_IN_MARKETS,
        DEFAULT_MARKET,
        bias_of_list,
        built_in_market,
        choose_market,
        chosen_market,
        clear_market,
        members_without_prices,
        needs_wider_market,
        read_market,
        resting_shares,
    )
    from core.prices.missing import (
        HOLIDAYS_KNOWN_THROUGH,
        accept_gap,
        accept_gaps,
        add_holidays,
        answered_gaps,
        gap_at,
        gaps_in,
        list_holidays,
        remove_holiday,
        reopen_gap,
    )
    from core.prices.nse_lists import lots_as_of, read_lists, save_lists
    from core.prices.splits_and_dividends import (
        accept_as_real_move,
        answer_jumps,
        list_actions,
        price_jumps,
        record_demerger,
        undo_adjustment,
    )
    from core.prices.trendlines import add_trendline, list_trendlines, remove_trendline
    from core.prices.yahoo_sync import Refreshed, fetch_for_tradebook, follow_yahoo, follows_yahoo
    from core.technicals.conditions.plotting import Plot
else:
    __getattr__, __dir__ = lazy.exports(__name__)
