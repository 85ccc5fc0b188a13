"""Which sets of shares are taken for a list of today's winners."""

import random
import zipfile

import numpy as np
import pytest

from core.market import companies, survivors
from core.market.candles import Candles
from core.market.instruments import Instrument, InstrumentKind
from core.market.market_list import MEMBERS, WIDE_MEMBERS
from core.market.panel import Member, Panel
from core.market.survivors import Bias

NIFTY_500 = [company.symbol for company in companies._listed()]
SMALL = [f"MILL{number}CO" for number in range(600)]


@pytest.mark.parametrize(
    ("shares", "bias"),
    [
        (MEMBERS["NIFTY 50"], Bias.WINNERS),
        (MEMBERS["NIFTY 200"], Bias.WINNERS),
        (NIFTY_500, Bias.WINNERS),
        (NIFTY_500 + SMALL, Bias.WINNERS),
        (["RELIANCE"], Bias.WINNERS),
        (["RELIANCE", "ZOMATO", "TCS", "ABAN", "MILL1CO"], Bias.WINNERS),
        (WIDE_MEMBERS[:100], Bias.WINNERS),
        (WIDE_MEMBERS[:400], Bias.WINNERS),
        (WIDE_MEMBERS[:460], Bias.WIDE_MARKET),
        (WIDE_MEMBERS, Bias.WIDE_MARKET),
        ({*WIDE_MEMBERS, *NIFTY_500}, Bias.WIDE_MARKET),
        (SMALL + sorted(set(NIFTY_500) - set(WIDE_MEMBERS)), Bias.STILL_TRADING),
        (["ACME", "ZENITH"], Bias.NONE_KNOWN),
        ([], Bias.NONE_KNOWN),
    ],
)
def test_a_list_is_known_by_its_symbols(shares, bias):
    assert survivors.of_symbols(shares) is bias


def panel_of(last_days, kind=InstrumentKind.SHARE):
    def member(symbol, last):
        return Member(Instrument(symbol, kind), Candles(np.array(["2015-01-01", last], "M8[D]"), *np.ones((5, 2))))

    return Panel([member(symbol, last) for symbol, last in last_days.items()])


def test_series_that_ended_long_ago_show_that_the_losers_are_there():
    winners = dict.fromkeys(MEMBERS["NIFTY 50"], "2026-08-21")
    assert survivors.of(panel_of(winners | dict.fromkeys(SMALL[:20], "2019-05-02"))) is Bias.NONE_KNOWN
    assert survivors.of(panel_of(winners | dict.fromkeys(SMALL[:20], "2026-05-04"))) is Bias.WINNERS


def test_index_members_that_are_no_longer_fetched_are_not_taken_for_delisted():
    last_days = dict.fromkeys(MEMBERS["NIFTY 200"], "2023-01-02") | dict.fromkeys(MEMBERS["NIFTY 50"], "2026-08-21")
    assert survivors.of(panel_of(last_days)).is_winners


def test_an_index_alone_has_no_bias():
    assert survivors.of(panel_of({"NIFTY50": "2026-08-21"}, InstrumentKind.INDEX)).line == ""


def test_the_real_universe_and_any_half_of_it_are_fair(shared):
    with zipfile.ZipFile(shared / "universe" / "most-traded.zip") as archive:
        last_days = {
            name.removesuffix(".csv"): archive.read(name).splitlines()[-1][:10].decode() for name in archive.namelist()
        }
    assert {symbol for symbol, day in last_days.items() if day >= "2026-08-01"} == set(WIDE_MEMBERS)
    assert survivors.of(panel_of(last_days)) is Bias.NONE_KNOWN
    for seed in range(20):
        half = dict(random.Random(seed).sample(sorted(last_days.items()), 323))
        assert survivors.of(panel_of(half)) is Bias.NONE_KNOWN
