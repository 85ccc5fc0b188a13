import json
from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

import core
from app.charts import price_columns
from core.technicals import conditions
from core.technicals.conditions import plotting
from core.technicals.definitions import Definition
from core.technicals.setups import BUILT_IN, PRESETS
from tests.app.test_pages import press, visit
from tests.desks import LONG, STEEL, as_file, candles, made_up


def drawn():
    """As a tab that has been sent nothing gets it."""
    app = visit("desk")
    del app.session_state[price_columns.SENT]
    [chart] = app.run().get("bidi_component")
    return json.loads(chart.proto.json)


def sent():
    return json.loads(drawn()["candles"])


def choose(demo, **choices):
    core.upkeep.set_preference(demo, "chart", json.dumps(choices))


def book_named(workspace, name):
    return next(book for book in core.list_books(workspace) if book.name == name)


def test_the_browser_gets_every_candle_up_to_the_books_day_and_none_later(demo):
    known = core.candles(demo, STEEL).query("date <= '2024-05-09'")
    candles = sent()
    assert candles["close"] == known["close"].tolist() and candles["day"][-1] == "2024-05-09"
    assert candles["sma(close, 200)"][-1] == round(known["close"][-200:].mean(), 2)
    assert candles["sma(volume, 50)"][-1] == pytest.approx(known["volume"][-50:].mean())
    assert {len(column) for column in candles.values()} == {len(known)}
    over_the_index = known.set_index("date")["close"] / core.candles(demo, "SIM-INDEX").set_index("date")["close"]
    ratios = over_the_index.dropna()
    assert candles["strength"][-1] / candles["strength"][0] == pytest.approx(ratios.iloc[-1] / ratios.iloc[0], 1e-5)


def test_a_week_is_made_of_its_days_and_the_last_stops_at_the_books_day(demo):
    choose(demo, is_weekly=True, averages=[["SMA", 30]], shown=["52-week high"])
    known = core.candles(demo, STEEL).query("date <= '2024-05-09'")
    week = known[known["date"] >= pd.Timestamp("2024-05-06")]
    assert {name: column[-1] for name, column in sent().items()} == {
        "day": "2024-05-09",
        "open": week["open"].iloc[0],
        "high": week["high"].max(),
        "low": week["low"].min(),
        "close": week["close"].iloc[-1],
        "volume": week["volume"].sum(),
        "highest(high, 252)": known["high"][-252:].max(),
        "weekly sma(close, 30)": round(known.resample("W", on="date")["close"].last()[-30:].mean(), 2),
    }


def test_the_next_day_sends_only_the_newest_candles_and_a_new_average_whole(demo):
    def columns(app):
        return json.loads(json.loads(app.get("bidi_component")[0].proto.json)["candles"])

    app = press(visit("desk"), "Next day")
    assert columns(app)["day"] == ["2024-05-09", "2024-05-10"]
    choose(demo, averages=[["EMA", 9]])
    lengths = {name: len(column) for name, column in columns(app.run()).items()}
    assert lengths["close"] == 2
    assert lengths["ema(close, 9)"] == len(core.candles(demo, STEEL).query("date <= '2024-05-10'"))


def test_the_averages_chosen_in_an_earlier_release_stay(demo):
    choose(demo, shown=["50-day average", "Volume"])
    assert drawn()["choices"]["averages"] == [["SMA", 50]]


def test_only_the_shares_own_results_up_to_the_books_day_are_marked(demo):
    core.scan.add_event(demo, date(2024, 2, 3), "Financial Results/Dividend", STEEL)  # a Saturday
    core.scan.add_event(demo, date(2024, 5, 10), "Results", STEEL)
    core.scan.add_event(demo, date(2024, 3, 5), "AGM", STEEL)
    core.scan.add_event(demo, date(2024, 3, 6), "Election results")
    data = drawn()
    days = [json.loads(data["candles"])["day"][at] for at in data["results"]]
    assert [day for day in days if day >= "2024-02"] == ["2024-02-05"]


def plots(setup):
    return plotting.plots_of(setup.conditions, conditions.Evaluator(made_up()))


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("close > highest(high, 20)[1] and high > high[1]", {"highest(high, 20)[1]": ""}),
        ("volume > 1.5 * sma(volume, 50)", {"1.5 * sma(volume, 50)": "Volume"}),
        ("plus_di(14) > minus_di(14)", {"plus_di(14)": "plus_di(14)", "minus_di(14)": "plus_di(14)"}),
        ("close > 2 * atr(14) + ema(close, 20)", {"(2 * atr(14)) + ema(close, 20)": ""}),
        ("atr(14) < 0.02 * close", {"atr(14)": "atr(14)", "0.02 * close": "atr(14)"}),
        ("close / sma(close, 50) > 1.1", {"close / sma(close, 50)": "close / sma(close, 50)"}),
        ("close > 0", {}),
    ],
)
def test_prices_go_over_the_candles_and_what_is_compared_shares_a_pane(when, expected):
    assert {plot.formula: plot.pane for plot in plots(Definition("mine", LONG, when))} == expected


def test_a_setup_shows_its_numbers_and_what_its_plan_reads():
    [rsi] = plots(Definition("mine", LONG, "rsi(14) < 50 and rsi(14) >= 35"))
    assert rsi.guides == (50, 35)
    [base] = [setup for setup in PRESETS if setup.name == "tight base"]
    assert {"highest(high, 10)", "lowest(low, 10)"} <= {plot.formula for plot in plots(base) if not plot.pane}


def test_every_value_of_every_preset_can_be_drawn(demo):
    rows = core.candles(demo, STEEL)
    for setup in (*BUILT_IN, *PRESETS, Definition("mine", LONG, "weekly rsi(14) > 50 and count(close > open, 5) > 3")):
        plots = core.prices.setup_plots(demo, STEEL, setup, date(2024, 5, 9))
        assert setup.name == "mine" or max(len(plot.name) for plot in plots) <= 40, setup.name
        values = core.prices.chart_values(demo, STEEL, rows, [plot.formula for plot in plots])
        assert values and not any(pd.isna(column[-1]) for column in values.values()), setup.name


def test_a_trendline_follows_a_split_and_can_be_removed(workspace):
    core.import_files(workspace, [as_file(candles([(1000, 1010, 990, 1000)] * 3 + [(500, 505, 495, 500)]))])
    live, first, second = book_named(workspace, "live"), date(2024, 3, 1), date(2024, 3, 5)
    core.prices.add_trendline(workspace, "ACME", live, (second, 1010), (first, 990))
    core.record_split(workspace, "ACME", date(2024, 3, 6))
    [(line_id, ends)] = core.prices.list_trendlines(workspace, "ACME", live).items()
    assert ends == [(first, pytest.approx(495)), (second, pytest.approx(505))]
    core.prices.remove_trendline(workspace, "ACME", line_id)
    assert core.prices.list_trendlines(workspace, "ACME", live) == {}


def test_a_practice_book_sees_no_trendline_from_its_future_and_can_draw_none_there(demo):
    live, practice = book_named(demo, "live"), book_named(demo, "practice")
    ends = (date(2024, 3, 1), 1500), (date(2024, 4, 2), 1600)
    core.prices.add_trendline(demo, STEEL, live, *ends)
    assert core.prices.list_trendlines(demo, STEEL, practice) == {}
    core.prices.add_trendline(demo, STEEL, practice, *ends)
    assert [len(core.prices.list_trendlines(demo, STEEL, book)) for book in (practice, live)] == [1, 2]
    with pytest.raises(core.Refusal, match="up to the book's date"):
        core.prices.add_trendline(demo, STEEL, practice, ends[0], (date(2024, 5, 10), 1600))


def test_no_trendline_or_results_day_gives_a_blind_practice_away(demo):
    live = book_named(demo, "live")
    blind = core.blind_practice.start(demo, live)
    symbol = core.blind_practice.session_of(demo, blind).symbol
    days = core.candles(demo, symbol)["date"].dt.date
    ends = (days[10], 100), (days[20], 110)
    core.prices.add_trendline(demo, symbol, replace(live, clock=days[30]), *ends)
    core.scan.add_event(demo, days[15], "Results", symbol)
    core.upkeep.set_preference(demo, "book", blind.name)
    data = drawn()
    assert data["trendlines"] == data["results"] == []
    core.prices.add_trendline(demo, symbol, blind, *ends)
    assert [[end["at"] for end in line["ends"]] for line in drawn()["trendlines"]] == [[10, 20]]
    assert len(core.prices.list_trendlines(demo, symbol, live)) == 1
    core.blind_practice.finish(demo, blind)
    assert len(core.prices.list_trendlines(demo, symbol, live)) == 2
