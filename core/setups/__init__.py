"""The Setups page: the trader's setups, and whether they work."""

from typing import TYPE_CHECKING

from core.base import lazy

if TYPE_CHECKING:
    from core.accounts.account_sizing import AccountRules
    from core.accounts.curves import Curve
    from core.accounts.ledger import Passed
    from core.base.money import positive_amount
    from core.replay.seal_and_tries import count as count_tries
    from core.replay.seal_and_tries import seal, still_sealed
    from core.setups import account_words, backtest_words, breakdown, order_words, update_notices
    from core.setups.account_settings import keep_rules, rules_for, sized_for
    from core.setups.account_verdict import AccountTest, try_account
    from core.setups.backtests import Backtest, Cell, SetupVerdict, backtest, is_opened_for, signal_days, try_exits
    from core.setups.comparisons import compare
    from core.setups.control import ControlKind, Mean
    from core.setups.describing import Described, describe
    from core.setups.library import (
        get_setup,
        is_same_setup,
        list_setups,
        missing_series,
        remove_setup,
        save_setup,
        saved_setups,
        versions_of,
    )
    from core.setups.next_orders import NextOrders, orders_of, quantity_to_buy
    from core.setups.universe import Scope
    from core.technicals.conditions import COMPARISONS, CannotCompute, Condition, sign_in_words, value_in_words
    from core.technicals.conditions import parse as parse_condition
    from core.technicals.conditions import value as parse_value
    from core.technicals.definitions import Definition, Period, Picking, name_of
    from core.technicals.plan import UNTIL_SOLD, EntryKind, Plan, as_typed, distance_in, in_words, level_in
    from core.technicals.setups import EVERY_SHARE, NO_EXITS, kind_of, meaning, title
    from core.trading.trade import ExitReason
else:
    __getattr__, __dir__ = lazy.exports(__name__)
