"""What each term means, for the pages' tooltips and for the Advisor."""

import re

# Each key lists a term's spellings, the usual one first.
MEANINGS = {
    "ADX": "How strong the trend is, whichever way it runs. Over 25 is strong.",
    "arm": "One way of deciding, in an experiment.",
    "ATR|ATRs": "Average true range: how far the price usually travels in a day.",
    "base rate": "How often a thing happened in all the like cases, before looking at this one.",
    "basis points": "Hundredths of a percent: 10 is 0.1%.",
    "belief|beliefs": "The estimated result of one setup in one regime. It moves as trades close.",
    "beyond chance|within chance": "Beyond chance: the 95% interval excludes zero. Within chance: it does not.",
    "Bollinger Bands|Bollinger": "Two standard deviations either side of the 20-day average.",
    "breadth": "The share of large NSE shares that are above their 50-day average.",
    "break-even": "The exit price that just pays the charges.",
    "breakout": "A close beyond the high, or the low, of the 20 days before.",
    "Brier skill|Brier|direction skill": "How much better a chance forecast did than the base rate. 0 is no better.",
    "carry": "What a future costs over spot, lost by a long as expiry nears.",
    "constraints": "The limits and rules that applied to a decision.",
    "counterfactual": "What would have been decided otherwise.",
    "delivery": "Shares that are paid for in full and held overnight.",
    "DP": "The depository's fee, once for each scrip on a day that you sell it.",
    "EMA": "Exponential moving average: an average of closes that weighs recent ones more.",
    "EWMA": "A simple volatility forecast: recent squared moves, the newest weighing most.",
    "fills": "The separate purchases and sales that make up trades.",
    "GARCH": "A standard volatility model, in which a wild day fades gradually.",
    "HAR": "The textbook volatility model: a blend of the last day's, week's and month's ranges.",
    "Hindsight": "An optional memory server that recalls lessons by meaning.",
    "India VIX|VIX": "The volatility that NIFTY options expect over the next month. High means fear.",
    "interval|intervals": "The range in which the true figure lies, 95 times in 100. It is shown in brackets.",
    "IPFT": "NSE's small levy for its investor protection fund.",
    "MACD": "The gap between a fast and a slow EMA. Rising means that momentum is turning up.",
    "margin": "The cash that a futures position blocks.",
    "mood|sentiment": "Bearish, neutral or bullish, read from prices and not from news.",
    "noise": "A move no larger than ordinary volatility, which says nothing about the idea.",
    "overbought|oversold": "RSI over 70, or under 30, after a sharp move.",
    "similar trades|similar trade|precedents|precedent": "Earlier trades of the same setup in a similar market.",
    "priced from spot": "The future is given the index's or share's own price, plus an estimate of carry.",
    "pullback": "A shallow dip against a steady trend.",
    "QLIKE": "The error of a volatility forecast. Lower is better.",
    "R": "The amount that a trade risks, from entry to stop. +2 R is a gain of twice that.",
    "regime": "The kind of market: its trend, volatility and mood.",
    "relative strength": "How an instrument has done against NIFTY 50 over 20 days.",
    "replayed": "From a study of history, not from a trade of yours.",
    "rolling": "Moving a future to the next month's contract.",
    "round trip|round trips": "A position, from its first purchase to its last sale.",
    "RSI": "Relative strength index: recent gains against recent losses, from 0 to 100.",
    "built-in analyst": "Gives the verdict from the setup, the market and similar trades by fixed rules.",
    "unfair test|unfair tests": "A trade with a known distraction from its start, such as results day or a fomo tag.",
    "setup|setups": "A named chart pattern that code detects, such as a breakout.",
    "shadow": "A plan that you skipped or changed, followed all the same with no money.",
    "signal|signals": "A day on which a setup offers a trade.",
    "slippage": "What a market order loses against the quoted price.",
    "simulations": "5,000 possible paths, each made of this instrument's own past candles at today's volatility.",
    "SMA": "Simple moving average: the mean of recent closes.",
    "squeeze": "A close outside Bollinger Bands that were unusually tight.",
    "STT": "Securities transaction tax.",
    "thesis": "What was expected of a trade when it was placed.",
    "thin": "Under 30 trades, or under 10 months: too little to lean on.",
    "tuned on": "Years that were used to choose the model's settings, and so flatter it.",
    "unrealised": "The gain or loss on open positions at the last close.",
    "volume pressure": "The share of recent volume that came on rising days.",
    "walk-forward": "Each forecast comes from a model that had seen only earlier days.",
}
_BY_SPELLING = {spelling.lower(): meaning for key, meaning in MEANINGS.items() for spelling in key.split("|")}
_CHOICES = "|".join(
    re.escape(each) if each.isupper() else f"(?i:{re.escape(each)})"
    for each in sorted("|".join(MEANINGS).split("|"), key=len, reverse=True)
)
TERM = re.compile(rf"(?<![\w&#-])(?:{_CHOICES})(?![\w-])")
_ASKED = re.compile(
    r"(?:what(?: is|'s| are| does)|define|explain) (?:an? |the )?(.+?)(?: mean)?|(.+?) kya (?:hota )?hai"
)


def meaning(term: str) -> str | None:
    return _BY_SPELLING.get(term.lower())


def every() -> dict[str, str]:
    return {key.partition("|")[0]: words for key, words in MEANINGS.items()}


def answer(question: str) -> str | None:
    """If it asks only what a term means."""
    asked = _ASKED.fullmatch(" ".join(question.lower().split()).rstrip("?. "))
    return (meaning(asked[1] or asked[2]) or meaning(f"the {asked[1]}")) if asked else None
