"""The rank: it learns what is there, sees nothing later, and is given only on a fair market."""

import io
from datetime import date

import numpy as np
import pandas as pd
import pytest

import core
from benchmarks.ranks import shuffled
from core.market import market_list, series
from core.market.candles import Candles
from core.market.instruments import Instrument
from core.market.panel import Member, Panel
from core.ranks import inputs, on_demand, record, stored, walk_forward
from core.ranks.walk_forward import Walk
from tests.app.test_pages import visit, words
from tests.desks import cli, cli_json, shares

CUT = date(2019, 9, 12)


def reverting(count=40, length=620):
    """Made-up shares that give back a quarter of their own last week's move in the next."""
    found = {}
    for symbol, plain in shares(count, length).items():
        moves = pd.Series(np.log(plain.close)).diff(5).shift().fillna(0)
        scale = np.exp(-0.05 * moves.cumsum().to_numpy())
        prices = ((getattr(plain, name) * scale).round(2) for name in ("open", "high", "low", "close"))
        found[symbol] = Candles(plain.days, *prices, plain.volume)
    return found


HISTORIES = reverting()


def panel_of(histories):
    return Panel([Member(Instrument(symbol), candles) for symbol, candles in sorted(histories.items())])


def ranked(panel, size=35, stem=None):
    return [year for year in Walk(panel, size).years(stem) if year.trees]


def record_of(panel):
    return record.of(map(record.by_day, ranked(panel)), date.max)


def changes_without_the_future():
    later_listing = {"S99": shares(60, 170, date(2019, 10, 1))["S59"]}
    whole = on_demand.table(ranked(panel_of(HISTORIES | later_listing)))
    then = on_demand.table(ranked(panel_of(HISTORIES).through(CUT)))
    assert len(then) > 5000 and "S99" in set(whole["symbol"])
    return not whole[whole["date"] <= str(CUT)].equals(then)


@pytest.fixture
def market(workspace):
    for symbol, history in HISTORIES.items():
        series.add(workspace.store, {symbol: history}, "test", workspace.now())
    return workspace


def test_it_learns_a_planted_order_and_finds_none_once_returns_are_shuffled():
    found = record_of(panel_of(HISTORIES))
    assert found.has_skill and found.fifths[0].led.high < 0.5 < found.fifths[-1].led.low
    by_chance = record_of(shuffled(panel_of(HISTORIES), np.random.default_rng(0)))
    assert not by_chance.has_skill and abs(by_chance.correlation.mean) < 0.03


def test_no_rank_changes_when_later_candles_and_later_listings_are_removed():
    assert not changes_without_the_future()


def test_an_input_that_looks_ahead_is_caught(monkeypatch):
    monkeypatch.setattr(inputs, "INPUTS", (*inputs.INPUTS, (inputs.LAST_DAY, lambda prices: prices.change(-1))))
    assert changes_without_the_future()


def test_a_new_day_fits_nothing_and_a_changed_price_or_a_damaged_file_is_worked_out_again(tmp_path, monkeypatch):
    whole, stem, fits, fit = panel_of(HISTORIES), tmp_path / "rank", [], walk_forward.boosting.fit
    fresh = on_demand.table(ranked(whole))
    ranked(whole.through(whole.days[-2].item()), stem=stem)
    monkeypatch.setattr(walk_forward.boosting, "fit", lambda *given: fits.append(1) or fit(*given))
    assert on_demand.table(ranked(whole, stem=stem)).equals(fresh) and not fits
    walk_forward.path_of(stem, 35, 2020).write_bytes(b"PK")
    assert on_demand.table(ranked(whole, stem=stem)).equals(fresh) and len(fits) == 1
    frame = HISTORIES["S39"].to_frame()
    frame.loc[200, "low"] -= 0.05
    ranked(panel_of(HISTORIES | {"S39": Candles.from_frame(frame)}), stem=stem)
    assert len(fits) == 3


def test_the_command_a_condition_and_the_pages_give_one_rank(market):
    assert stored.of_share(market.store, "S39", CUT) is None and stored.is_behind(market.store)
    table = pd.read_csv(io.StringIO(cli("ranks", "--from", CUT).stdout))
    day = table[table["date"] == str(CUT)].set_index("symbol")["rank"]
    assert list(table) == ["date", "symbol", "rank"] and (len(day), day.min(), day.max()) == (40, 0, 100)
    cli_json("setup", "add", "best", "--when", "model_rank > 90")
    signals = [found["symbol"] for found in cli_json("setup", "signals", "best") if found["date"] == str(CUT)]
    assert signals == list(day.index[day > 90])
    assert market.timeline(day.idxmax()).holds("model_rank = 100")[HISTORIES["S00"].count_through(CUT) - 1]

    last = HISTORIES["S00"].day(-1)
    best = max(stored.of(market.store).on(last).values(), key=lambda share: share.rank)
    assert stored.Driver("it has had a weaker week than most", True) in best.drivers and best.record.led.mean > 0.5
    assert stored.of(market.store).record(CUT).last == date(2019, 9, 4)  # five sessions before, with 10 September shut
    cli_json("setup", "remove", "best")  # or the page would start to study it
    assert "Its best fifth beat the middle share" in words(visit("lab", view="rank"))


def test_it_is_not_given_on_a_narrow_market_or_on_todays_winners(workspace):
    winners = dict(zip(market_list.MEMBERS["NIFTY 50"], HISTORIES.values(), strict=False))
    for number, (symbol, history) in enumerate(winners.items()):
        series.add(workspace.store, {symbol: history}, "test", workspace.now())
        if number == 10:
            assert "at least 30 shares" in cli("ranks", "--from", CUT).stderr
    assert "today's winners" in cli("ranks", "--from", CUT).stderr
    with pytest.raises(core.Refusal, match="today's winners"):
        workspace.computable("model_rank > 80")
