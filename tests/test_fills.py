from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.trading import fills
from core.trading.contracts import Product
from core.trading.trade import Trade
from tests.desks import LONG, QUIET, SHORT, candles

FRIDAY = date(2024, 3, 1)


def followed(side, *rows, hold=10, slippage=0):
    """10 at 100, stop 95, target 110. A short sees the same candles mirrored about 100."""
    if side is SHORT:
        rows = [(200 - opening, 200 - low, 200 - high, 200 - close) for opening, high, low, close in rows]
    levels = Decimal(100), Decimal(100 - 5 * side.sign), Decimal(100 + 10 * side.sign)
    order = Trade(1, "p", "ACME", side, Product.FUTURES, Decimal(1), 10, *levels, hold, FRIDAY, FRIDAY)
    return fills.follow(order, candles([QUIET, *rows]), slippage)


both_sides = pytest.mark.parametrize("side", [LONG, SHORT])


@both_sides
@pytest.mark.parametrize(
    ("candle", "gross", "reason", "ambiguous"),
    [
        ((100, 112, 94, 105), -50, "stop", True),
        ((90, 92, 88, 91), -100, "gap_stop", False),
        ((112, 113, 94, 96), 120, "gap_target", False),
        ((100, 101, 95, 99), -50, "stop", False),
        ((100, 110, 99, 104), 100, "target", False),
    ],
)
def test_a_candle_forces_the_exit_that_could_really_have_been_had(side, candle, gross, reason, ambiguous):
    trade = followed(side, QUIET, candle)
    assert (trade.gross_pnl, trade.exit_reason, trade.ambiguous) == (gross, reason, ambiguous)
    assert (trade.stop, trade.risk) == (100 - 5 * side.sign, 50)


@both_sides
def test_a_trade_can_be_entered_and_stopped_on_one_candle(side):
    trade = followed(side, (100, 101, 94, 96))
    assert (trade.entry.day, trade.exit.day, trade.gross_pnl) == (date(2024, 3, 4), date(2024, 3, 4), -50)


@both_sides
@pytest.mark.parametrize("opening", [93, 95, 110, 111])
def test_an_order_whose_open_is_past_a_level_is_cancelled(side, opening):
    trade = followed(side, (opening, 115, 90, 100), QUIET)
    assert (trade.status, trade.entry) == ("cancelled", None)


@both_sides
def test_time_runs_out_at_the_close_of_the_last_candle_held(side):
    trade = followed(side, QUIET, QUIET, (100, 104, 99, 103), QUIET, hold=3)
    assert (trade.exit.day, trade.gross_pnl, trade.exit_reason) == (date(2024, 3, 6), 30, "time")


def test_slippage_worsens_market_fills_but_not_the_target():
    stopped, won = (followed(LONG, QUIET, last, slippage=10) for last in [(100, 101, 94, 96), (100, 111, 99, 105)])
    assert (stopped.entry.price, stopped.exit.price, won.exit.price) == (Decimal("100.10"), Decimal("94.91"), 110)


def test_an_entry_that_gaps_almost_to_the_stop_does_not_inflate_r():
    trade = followed(LONG, (95.05, 111, 95.05, 110))
    assert trade.risk == 25


@st.composite
def candle_rows(draw):
    low, one, other, high = sorted(draw(st.lists(st.integers(85, 115), min_size=4, max_size=4)))
    return (one, high, low, other) if draw(st.booleans()) else (other, high, low, one)


@given(st.lists(candle_rows(), min_size=1, max_size=12), st.sampled_from([LONG, SHORT]))
def test_every_fill_lies_inside_its_candle_and_later_candles_change_nothing(rows, side):
    trade = followed(side, *rows)
    market = candles([QUIET, *rows])
    for fill in trade.fills:
        assert market.on(fill.day).holds(fill.price if side is LONG else 200 - fill.price)
    assert trade.is_working or followed(side, *rows, (50, 150, 50, 150)) == trade
