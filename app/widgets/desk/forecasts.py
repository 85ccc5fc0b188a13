"""The forecasts with their base rates, records and drivers; and the Lab's scores."""

import streamlit as st

import core
from app import markup
from core import formats

INDICATORS = {
    "rsi_14": "RSI 14",
    "adx_14": "ADX 14",
    "atr_14": "ATR 14",
    "ema_20": "EMA 20",
    "sma_50": "SMA 50",
    "sma_200": "SMA 200",
    "macd": "MACD",
}
MOOD_NEEDS = {
    "India VIX": "It needs India VIX's prices.",
    "trend": "It needs more history.",
    "breadth": "It needs prices for at least five of NSE's largest shares.",
    "volume pressure": "It needs volume.",
    "relative strength": "It sets an instrument against NIFTY 50, whose prices it needs. The index itself has none.",
}
SCORES = {
    "Days": "Forecasts whose five-day outcome is known. They overlap, so they are worth far fewer independent tests.",
    "Our volatility error": "QLIKE over that of HAR, the textbook model. Under 1 is better than HAR.",
    "GARCH's": "The same for GARCH(1,1).",
    "EWMA's": "The same for an exponentially weighted average.",
    "Direction skill": "How much better it did than always guessing the usual rate. 0 is no skill.",
    "80% range held": "How often the five-day move fell inside the range. 80% is right.",
}


def _mood(snapshot_mood: dict[str, float | None]) -> str:
    return markup.join(
        *(
            markup.chip(f"{name}: missing", "warning", MOOD_NEEDS[name])
            if rank is None
            else markup.chip(f"{name}: {rank * 100:.0f} of 100")
            for name, rank in snapshot_mood.items()
        )
    )


def today(analysis: core.Analysis) -> None:
    snapshot, forecast, history = analysis.snapshot, analysis.forecast, analysis.standpoint.history
    record = forecast.record
    (low, high) = forecast.price_range(float(snapshot.close))
    drivers = history.drivers()
    unproven = "Too new to have a record."
    rows = [
        (
            "Direction",
            markup.stacked(
                f"{forecast.p_up:.0%} chance of a higher close in 5 days",
                markup.quiet(f"It usually rises {forecast.base_rate:.0%} of the time"),
            ),
            f"{forecast.direction_record.capitalize()}.",
            markup.stacked(
                *(
                    f"{formats.number(part * 100, 1, signed=True)} points: {name}"
                    for name, part in drivers.direction.items()
                )
            ),
        ),
        (
            "Volatility",
            markup.stacked(
                f"About {forecast.daily_move:.1%} a day", markup.quiet(f"The last year's was {forecast.usual_move:.1%}")
            ),
            f"{record.volatility_in_words[0].upper()}{record.volatility_in_words[1:]}." if record else unproven,
            markup.stacked(
                *(f"{formats.percent(part, signed=True)}: {name}" for name, part in drivers.volatility.items())
            ),
        ),
        (
            "80% range",
            f"{formats.number(low)} to {formats.number(high)} in 5 days",
            f"Such ranges held {record.coverage:.0%} of the time." if record else unproven,
            "",
        ),
        (
            "Sentiment, or mood",
            markup.stacked(snapshot.regime.sentiment.capitalize(), markup.quiet("Read from prices, not news")),
            "It forecasts nothing. Each part is ranked in its own last year, from 0 (fearful) to 100.",
            _mood(dict(snapshot.mood)),
        ),
    ]
    markup.show(markup.table(rows, ("Model", "Today", "Its walk-forward record", "Main drivers")))
    if caveats := history.caveats():
        markup.notice(*caveats, kind="warning")
    indicators = " · ".join(f"{label} {formats.number(snapshot[name])}" for name, label in INDICATORS.items())
    markup.show(
        markup.quiet(indicators, "·"), markup.link("The whole record, in the Lab", "lab", symbol=snapshot.symbol)
    )


def scorecard(card: core.lab.Scorecard) -> None:
    record = card.overall.record
    markup.show(
        markup.stacked(
            markup.join(markup.tag("b", "Direction:"), f"{record.direction_in_words}."),
            markup.join(markup.tag("b", "Volatility:"), f"{record.volatility_in_words}."),
        )
    )
    rows = (
        (
            period,
            formats.number(each.record.days, 0),
            *(
                formats.number(ratio, 3)
                for ratio in (each.record.qlike_over_har, each.garch_over_har, each.ewma_over_har)
            ),
            formats.number(each.record.brier_skill, 4, signed=True),
            formats.percent(each.record.coverage, 1),
        )
        for period, each in card.periods.items()
    )
    markup.show(
        markup.table(
            rows,
            ("Years", *(markup.tag("span", name, title=meaning) for name, meaning in SCORES.items())),
            numeric_from=1,
        )
    )
    st.caption("The textbook HAR model's error counts as 1, and lower is better. A skill of 0 is none.")
