"""The Trades page: paper books, the checks on an order, and settlement."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.habits.warning import HabitWarning, rule_against
    from core.paper.book_settings import book_contents, delete_book, rename_book
    from core.paper.change_checks import Concerns
    from core.paper.contradictions import contradicted, offer_for, settle_again
    from core.paper.heeding import heed
    from core.paper.holdings import Holding, holding_of, list_holdings
    from core.paper.memory_updates import update_memory
    from core.paper.open_trades import (
        Position,
        as_amended,
        known_tags,
        position,
        positions,
        set_note,
        set_setup,
        set_tags,
        tags_of,
        waiting_trades,
    )
    from core.paper.order_checks import known_setups
    from core.paper.own_prices import latest_session
    from core.paper.practice import Jump, jump, practice_book_for
    from core.paper.settlement import held_up_by, last_price, thesis_of
    from core.paper.trade_corrections import (
        STILL_PLANNED,
        changes_to,
        correct_trade,
        has_guessed_exit,
        reopen_trade,
        replace_exit,
        takes_own_exits,
        void_trade,
    )
    from core.paper.trade_lookup import (
        count_placed,
        decision_records,
        ended_trades,
        excursion_of,
        handling_of,
        prediction_for,
        working_shadows,
    )
    from core.technicals.definitions import name_of
    from core.trading.charges import Broker
    from core.trading.tactics import levels_in_words
    from core.trading.trade import Origin
    from core.trading.trade_changes import TradeChange
else:
    __getattr__, __dir__ = lazy.exports(__name__)
