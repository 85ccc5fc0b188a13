import json

import pandas as pd

import core
from tests.app.test_pages import visit
from tests.desks import STEEL


def sent():
    [chart] = visit("desk").get("bidi_component")
    return json.loads(json.loads(chart.proto.json)["candles"])


def test_the_browser_gets_every_candle_up_to_the_books_day_and_none_later(demo):
    known = core.candles(demo, STEEL).query("date <= '2024-05-09'")
    candles = sent()
    assert candles["close"] == known["close"].tolist() and candles["day"][-1] == "2024-05-09"
    assert candles["sma_200"][-1] == round(known["close"][-200:].mean(), 2)


def test_a_week_is_made_of_its_days_and_the_last_stops_at_the_books_day(demo):
    core.upkeep.set_preference(demo, "chart", json.dumps({"is_weekly": True, "shown": ["52-week high"]}))
    known = core.candles(demo, STEEL).query("date <= '2024-05-09'")
    week = known[known["date"] >= pd.Timestamp("2024-05-06")]
    assert {name: column[-1] for name, column in sent().items()} == {
        "day": "2024-05-09",
        "open": week["open"].iloc[0],
        "high": week["high"].max(),
        "low": week["low"].min(),
        "close": week["close"].iloc[-1],
        "volume": week["volume"].sum(),
        "high_52w": known["high"][-252:].max(),
    }
