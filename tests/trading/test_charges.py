from datetime import date
from decimal import Decimal

import pytest

from core import formats
from core.market.instruments import Instrument, canonical
from core.trading.charges import Broker, carry, for_order
from core.trading.contracts import Product


def test_a_futures_sale_matches_a_contract_note_line_by_line():
    paid = for_order(Product.FUTURES, Decimal(15 * 48_480), date(2024, 6, 10), Broker(), buying=False)
    assert [float(amount) for amount in paid.lines.values()] == [20, 91, 14.40, 0.73, 0, 6.32, 0, 0]
    assert paid.total == Decimal("132.45")


@pytest.mark.parametrize(
    ("product", "value", "days", "published"),
    [
        (Product.DELIVERY, 50_000, (date(2026, 11, 2), date(2026, 11, 3)), "111.74"),
        (Product.DELIVERY, 500_000, (date(2025, 6, 2), date(2025, 6, 3)), "1112.41"),
        (Product.DELIVERY, 500_000, (date(2025, 6, 2), date(2025, 6, 2)), "224.61"),
        (Product.FUTURES, 500_000, (date(2025, 6, 2), date(2025, 6, 2)), "179.97"),
    ],
)
def test_a_round_trip_matches_the_brokers_calculator(product, value, days, published):
    paid_in, paid_out = (
        for_order(product, Decimal(value), day, Broker(), buying=buying, same_day=days[0] == days[1])
        for day, buying in zip(days, (True, False), strict=True)
    )
    assert abs(paid_in.total + paid_out.total - paid_out.dp - Decimal(published)) <= Decimal("0.02")


def test_carry_accrues_by_the_calendar_day():
    assert carry(Decimal(730_000), 10, Broker()) == 1100


@pytest.mark.parametrize(
    ("day", "stt"), [("2023-03-31", 100), ("2023-04-01", 125), ("2024-10-01", 200), ("2026-04-01", 500)]
)
def test_a_rate_is_that_of_the_trade_date(day, stt):
    assert for_order(Product.FUTURES, Decimal(10**6), date.fromisoformat(day), Broker(), buying=False).stt == stt


def test_an_etf_pays_stt_only_on_its_sale():
    bought, sold = (for_order(Product.ETF, Decimal(10**6), date(2025, 6, 2), Broker(), buying=b) for b in (True, False))
    assert (bought.stt, sold.stt) == (0, 10)


@pytest.mark.parametrize(("day", "lot"), [("2015-01-01", 75), ("2024-05-01", 25), ("2026-01-01", 65)])
def test_the_lot_depends_on_the_date(day, lot):
    assert Instrument("NIFTY50").lot(date.fromisoformat(day)) == lot


@pytest.mark.parametrize(
    ("spelling", "symbol"),
    [
        ("Nifty 50", "NIFTY50"),
        ("^NSEI", "NIFTY50"),
        ("nifty", "NIFTY50"),
        ("BANK NIFTY", "BANKNIFTY"),
        ("reliance.ns", "RELIANCE"),
        ("NSE:M&M", "M&M"),
        ("Infosys", "INFY"),
        ("\uff34\uff23\uff33.", "TCS"),
    ],
)
def test_the_usual_spellings_name_one_symbol(spelling, symbol):
    assert canonical(spelling) == symbol


@pytest.mark.parametrize(("amount", "shown"), [(1234567, "₹12,34,567"), (-999, f"{formats.MINUS}₹999"), (-0.2, "₹0")])
def test_rupees_are_grouped_the_indian_way(amount, shown):
    assert formats.rupees(amount) == shown
