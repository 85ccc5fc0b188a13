from datetime import date
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.market.instruments import Instrument
from core.trading import fills
from core.trading.charges import Broker, Costs
from core.trading.contracts import Product
from core.trading.price_feed import PriceFeed
from core.trading.tactics import EntryKind, Tactics
from core.trading.trade import Trade
from tests.desks import LONG, QUIET, SHORT, candles

FRIDAY = date(2024, 3, 1)


def followed(side, *rows, hold=10, slippage=0, at=100, atr=2, symbol="ACME", dividends=(), **tactics):
    """10 at 100, stop 95, target 110. A short sees the same candles and levels mirrored about 100."""

    def mirrored(price):
        return Decimal(100 + side.sign * (price - 100))

    if side is SHORT:
        rows = [(200 - opening, 200 - low, 200 - high, 200 - close) for opening, high, low, close in rows]
    if "first_target" in tactics:
        tactics["first_target"] = mirrored(tactics["first_target"])
    terms = side, Product.FUTURES, Decimal(1), 10, *map(mirrored, (at, 95, 110)), hold, FRIDAY, FRIDAY
    feed = PriceFeed(Instrument(symbol), candles([QUIET, *rows]), np.full(len(rows) + 1, atr), dividends)
    return fills.follow(Trade(1, "p", symbol, *terms, Tactics(**tactics)), feed, Costs(Broker(), slippage))


def as_long(trade, price):
    return price if trade.side is LONG or price is None else 200 - price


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


@both_sides
@pytest.mark.parametrize(
    ("kind", "at", "candle", "entry", "exit_", "ambiguous"),
    [
        (EntryKind.LIMIT, 98, (100, 101, 98, 99), 98, None, False),
        (EntryKind.LIMIT, 98, (97, 101, 96, 99), 97, None, False),
        (EntryKind.LIMIT, 98, (100, 101, 98.05, 99), None, None, False),
        (EntryKind.LIMIT, 98, (100, 101, 94, 99), 98, 95, False),
        (EntryKind.LIMIT, 98, (100, 111, 97, 105), 98, None, False),
        (EntryKind.LIMIT, 98, (100, 111, 97, 110), 98, 110, False),
        (EntryKind.LIMIT, 98, (112, 113, 97, 99), 98, None, False),
        (EntryKind.STOP, 102, (100, 102, 99, 101), 102, None, False),
        (EntryKind.STOP, 102, (103, 104, 99, 101), 103, None, False),
        (EntryKind.STOP, 102, (93, 101, 92, 101), None, None, False),
        (EntryKind.STOP, 102, (100, 111, 99, 101), 102, 110, False),
        (EntryKind.STOP, 102, (100, 103, 94, 103), 102, 95, True),
        (EntryKind.STOP, 102, (100, 103, 94, 94), 102, 95, False),
    ],
)
def test_a_limit_or_stop_entry_gets_only_what_the_candle_proves(side, kind, at, candle, entry, exit_, ambiguous):
    trade = followed(side, candle, at=at, entry=kind, expiry=3)
    prices = as_long(trade, trade.entry and trade.entry.price), as_long(trade, trade.exit_price)
    assert (*prices, trade.ambiguous, trade.status == "pending") == (entry, exit_, ambiguous, entry is None)


@both_sides
@pytest.mark.parametrize(("kind", "at", "opening"), [(EntryKind.LIMIT, 98, 94), (EntryKind.STOP, 102, 111)])
def test_an_entry_that_would_fill_past_its_own_exit_is_cancelled(side, kind, at, opening):
    assert followed(side, (opening, 112, 93, 100), at=at, entry=kind, expiry=3).status == "cancelled"


@both_sides
@pytest.mark.parametrize(("expiry", "status"), [(2, "cancelled"), (3, "open")])
def test_an_entry_expires_after_so_many_candles(side, expiry, status):
    assert (
        followed(side, QUIET, QUIET, (100, 101, 97, 99), at=98, entry=EntryKind.LIMIT, expiry=expiry).status == status
    )


def test_a_limit_entry_does_not_slip_and_a_stop_entry_does():
    limit = followed(LONG, (100, 103, 97, 100), at=98, entry=EntryKind.LIMIT, expiry=1, slippage=10)
    stop = followed(LONG, (100, 103, 97, 100), at=102, entry=EntryKind.STOP, expiry=1, slippage=10)
    assert (limit.cost, stop.cost) == (98, Decimal("102.10"))


@both_sides
def test_break_even_is_judged_on_the_close_and_holds_from_the_next_candle(side):
    only_touched = followed(side, QUIET, (100, 108, 99, 104), (101, 102, 99, 101), break_even_r=1)
    assert (only_touched.status, as_long(only_touched, only_touched.stop)) == ("open", 95)
    trade = followed(side, QUIET, (100, 106, 99, 105), (101, 102, 99, 101), break_even_r=1)
    assert (trade.exit.day, trade.gross_pnl, trade.risk) == (date(2024, 3, 6), 0, 50)


@both_sides
def test_a_trailing_stop_follows_each_close_and_never_loosens(side):
    rows = [QUIET, (100, 107, 99, 106), (106, 106, 103, 103)]
    stops = [as_long(trade, trade.stop) for trade in (followed(side, *rows[:n], trail_atrs=2) for n in (1, 2, 3))]
    assert stops == [96, 102, 102]
    assert followed(side, *rows, (103, 104, 101, 104), trail_atrs=2).gross_pnl == 20


@both_sides
@pytest.mark.parametrize(
    ("rows", "exits"),
    [
        ([(100, 106, 99, 104)], [(4, 105)]),
        ([(107, 108, 99, 104)], [(4, 107)]),
        ([(100, 106, 99, 104), (104, 107, 94, 96)], [(4, 105), (6, 95)]),
        ([(100, 111, 99, 104)], [(4, 105), (6, 110)]),
        ([(100, 106, 94, 104)], [(10, 95)]),
        ([(106, 107, 94, 104)], [(4, 106), (6, 95)]),
    ],
)
def test_part_of_a_position_leaves_once_at_its_first_target(side, rows, exits):
    trade = followed(side, QUIET, *rows, first_target=105, first_quantity=4)
    assert [(fill.quantity, as_long(trade, fill.price)) for fill in trade.exits] == exits


@both_sides
def test_an_order_that_would_queue_at_a_circuit_waits(side):
    entered = followed(side, (105, 105, 105, 105), (106, 107, 104, 106))
    assert (entered.entry.day, as_long(entered, entered.cost)) == (date(2024, 3, 5), 106)
    trapped = followed(side, QUIET, (90, 90, 90, 90), (81, 81, 81, 81), (78, 80, 77, 79))
    assert (trapped.exit.day, trapped.gross_pnl, trapped.exit_reason) == (date(2024, 3, 7), -220, "gap_stop")


@both_sides
def test_an_order_on_the_other_side_of_a_circuit_is_filled(side):
    sold = followed(side, QUIET, (112, 112, 112, 112), (104, 104, 93, 94))
    assert (sold.gross_pnl, sold.exit_reason) == (120, "gap_target")
    bought = followed(side, (97, 97, 97, 97), (98, 99, 97, 99), hold=1)
    assert (as_long(bought, bought.cost), bought.exit.day) == (97, date(2024, 3, 5))


@pytest.mark.parametrize(("symbol", "price"), [("ACME", 100.5), ("NIFTY50", 105)])
def test_a_flat_candle_is_no_circuit_if_it_hardly_moved_or_is_an_indexs(symbol, price):
    assert followed(LONG, (price,) * 4, symbol=symbol).cost == Decimal(price)


@both_sides
def test_a_dividend_is_paid_on_what_was_held_the_night_before(side):
    paid = tuple((date(2024, 3, day), Decimal(2)) for day in (4, 5, 6, 7))
    rows = QUIET, (100, 106, 99, 104), (104, 111, 103, 110), QUIET
    trade = followed(side, *rows, dividends=paid, first_target=105, first_quantity=4)
    assert [(each.day.day, each.amount * side.sign) for each in trade.payouts] == [(5, 20), (6, 12)]
    assert trade.net_pnl == 80 + 32 * side.sign - trade.charges.total


@both_sides
def test_only_a_futures_long_pays_carry(side):
    assert followed(side, *[QUIET] * 6, hold=6).charges.carry == (Decimal("1.05") if side is LONG else 0)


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
