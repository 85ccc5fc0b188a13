"""Where a trade from history runs out of prices. It is then closed at its last price, and never dropped.

That is a loss after a collapse, and none after a merger or a new symbol. A paper trade waits for the trader instead.
"""

from datetime import date

from core.base.side import Side
from core.market import trading_days
from core.market.corporate_actions import PriceJump


def ends_a_trade(jump: PriceJump, side: Side) -> bool:
    """An unanswered jump may be a split or a real move. One against the trade counts, and one for it earns nothing."""
    return side.sign * (jump.after - jump.before) > 0


def last_session(last: date) -> date:
    """Prices that stop before this day have ended, by delisting or suspension, in a history that runs to `last`."""
    return date.min if last == date.max else trading_days.on_or_before(last)
