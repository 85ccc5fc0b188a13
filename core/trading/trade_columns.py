"""A book's trades as columns of numbers, indexed by trade id. `TradeTable` puts them together."""

import json
from typing import Any

import numpy as np
import pandas as pd

from core.store.connection import Store
from core.trading.trade import ExitReason

EXITS = ("stop", "target", "time", "manual", "condition", "broker", "expiry")
PRODUCTS = ("shares", "futures", "options")
EXIT_PLACES = {
    reason.value: EXITS.index(reason.removeprefix("gap_").removeprefix("first_"))
    for reason in ExitReason
    if reason is not ExitReason.LAST_PRICE  # which ends only replayed trades
}
TEXT, PAISE, FRACTION = "text", "paise", "fraction"
NAMES = pd.StringDtype("python", np.nan)  # of columns. As Arrow's text, they would slow every use of a small table
NULL = np.iinfo(np.int64).min  # which NumPy takes as NaT
HIGH_BITS, LOW_BITS = 2.0**20, 2.0**62  # which keep every bit of a fraction from 1e-9 to 1e12
AS_DAY = "CAST(julianday({}) - 2440587.5 AS INTEGER)"  # from 1 January 1970
IN_BOOK = "id IN (SELECT id FROM trades WHERE book = ?)"  # so that rows are read in the order that they are stored
# Each column's SQL and its kind: one of those three, or the NumPy type that a whole number is given as.
# Text that is not known is empty, and a number is NaN.
TRADES = {
    "id": ("id", "i8"),
    "symbol": ("iif(product = 'options', substr(symbol, 1, instr(symbol, ' ') - 1), symbol)", TEXT),
    "product": ("(product = 'futures') + 2 * (product = 'options')", "i1"),  # these two are places in the lists above
    "exit": (
        f"CASE exit_reason {' '.join(f'WHEN {reason!r} THEN {at}' for reason, at in EXIT_PLACES.items())} ELSE -1 END",
        "i1",
    ),
    "days_held": ("days_held", "i8"),
    "side": ("side", TEXT),
    "status": ("status", TEXT),
    "is_shadow": ("kind = 'shadow'", "?"),
    "is_imported": ("kind = 'imported'", "?"),
    "has_dividends": ("payouts != '[]'", "?"),
    "account": ("account", TEXT),
    "contract": ("contract", TEXT),
    "stop": ("stop", PAISE),
    "setup": ("setup", TEXT),
    "trend": ("trend", TEXT),
    "volatility": ("volatility", TEXT),
    "mood": ("mood", TEXT),
    "decided_on": ("decided_on", "M8[D]"),
    "entry_date": ("entry_day", "M8[D]"),  # these two, and from `charges` on, only once it has closed
    "exit_date": ("exit_day", "M8[D]"),
    "anchor": ("anchor", FRACTION),
    "net_pnl": ("realised", PAISE),  # so far
    "charges": ("charges", PAISE),
    "risk": ("risk", PAISE),
    "entered": ("entered", PAISE),
    "best": ("iif(has_candles, best, NULL)", FRACTION),
    "worst": ("iif(has_candles, worst, NULL)", FRACTION),
}
PREDICTED = {
    "id": ("id", "i8"),
    "p10": ("p10", PAISE),
    "p90": ("p90", PAISE),
    "chance_of_loss": ("loss", FRACTION),
    "chance_of_stop": ("predictions.stop", FRACTION),
    "was_stopped": ("exit_reason IN ('stop', 'gap_stop')", "f8"),
    "was_handled": (
        """amendments != '[]'
           OR EXISTS (SELECT 1 FROM fills WHERE trade_id = id AND (reason = 'manual' OR origin != 'candle'))""",
        "f8",
    ),
}
# A choice on the Desk is filed under the trader's own trade or, where there is none, under its shadow.
CHOSEN = {
    "id": ("coalesce(choices.trade_id, shadow.id)", "i8"),
    "choice": ("choice", TEXT),
    "was_advised": ("advised", "f8"),
    "overrode": ("overrode", "f8"),
    "shadow_id": ("shadow.id", "f8"),
}
CHOICES = """choices JOIN memories ON memories.id = memory_id
LEFT JOIN trades shadow ON shadow.id = shadow_id AND shadow.cancel_reason IS NOT 'chose_again'
WHERE choices.book = ? AND memories.status NOT IN ('deleted', 'withdrawn') AND coalesce(choices.trade_id, shadow.id)"""
FILLS = {
    "id": ("trade_id", "i8"),
    "leg": ("leg", "i8"),  # 0 is the entry
    "day": ("day", "M8[D]"),
    "price": ("price", PAISE),
    "quantity": ("filled", "f8"),
    "value": ("value", PAISE),
    "charges": ("paid", PAISE),
    "gain": ("gain", PAISE),  # an exit's, before charges
    "time": ("CAST(strftime('%s', time) AS INTEGER)", "M8[s]"),  # with its day; NaT unless a broker's file gave it
}
DIVIDENDS = {
    "id": ("trades.id", "i8"),
    "day": ("json_extract(value, '$.day')", "M8[D]"),
    "amount": ("CAST(round(json_extract(value, '$.amount') * 100) AS INTEGER)", PAISE),
}
HANDLED = {
    "id": ("id", "i8"),
    "traded_as": ("symbol || contract", TEXT),
    "ordered_on": ("ordered_on", "M8[D]"),
    "dp": ("dp", PAISE),  # the one charge that does not grow with size
    "planned_risk": ("planned_risk", PAISE),
    "order_price": ("reference", PAISE),
    "scale": ("scale", FRACTION),  # of its prices to the stored candles'
    "atrs_run": ("atrs_run", FRACTION),
    "has_plan": ("first_plan NOT NULL", "?"),
    "has_levels": ("first_plan NOT NULL OR amendments != '[]'", "?"),  # or was given them while it was held
    "is_touched": ("handling != '{}'", "?"),
    "widened_stop": ("widened_stop", "?"),
    "early_exit": ("early_exit", "?"),
    "overstayed": ("overstayed", "?"),
    "handling_cost": ("handling_cost", PAISE),  # the untouched plan's result less the trade's own
    "priced_on": ("priced_on", "M8[D]"),
    "broke_rule": ("id IN (SELECT trade_id FROM overrides)", "?"),
}
# The untouched plan of each trade that the trader changed. Its result is known once both have ended.
PLANS = {
    "id": ("id", "i8"),
    "plan_gross": (
        "iif(handling_cost NOT NULL, CAST(round(json_extract(handling, '$.plan.gross') * 100) AS INTEGER), NULL)",
        PAISE,
    ),
}
PLAN_STAKES = {
    "id": ("trades.id", "i8"),
    "rupees": ("json_extract(value, '$.rupees')", TEXT),
    "since": ("json_extract(value, '$.since')", "M8[D]"),
    "until": ("json_extract(value, '$.until')", "M8[D]"),
}


def _lists(sql: str, kind: str) -> str:
    """The SQL for a whole column as JSON. That would round a fraction, so its bits go as two whole numbers."""
    if kind == FRACTION:
        scaled = f"({sql}) * {HIGH_BITS:.1f}"
        high = f"CAST({scaled} AS INTEGER)"
        return f"json_group_array({high}) || json_group_array(CAST(({scaled} - {high}) * {LOW_BITS:.0f} AS INTEGER))"
    return f"json_group_array({AS_DAY.format(sql) if kind == 'M8[D]' else sql})"


def _column(listed: str, kind: str) -> Any:
    """From what `_lists` gives, with money in rupees."""
    if kind == TEXT:
        codes, names = pd.factorize(np.array(json.loads(listed), object), sort=True)
        return pd.Categorical.from_codes(codes, pd.Index(names), validate=False)
    if kind == FRACTION:
        middle = listed.index("]") + 1
        return (_column(listed[:middle], "f8") + _column(listed[middle:], "f8") / LOW_BITS) / HIGH_BITS
    numbers = np.fromstring(listed[1:-1].replace("null", str(NULL)), np.int64, sep=",")
    if kind in (PAISE, "f8"):
        return np.where(numbers == NULL, np.nan, numbers) / (100 if kind == PAISE else 1)
    return numbers > 0 if kind == "?" else numbers.astype(kind)


def _read(store: Store, columns: dict[str, tuple[str, str]], source: str, wanted: str) -> pd.DataFrame:
    """Indexed by trade id. SQLite gives a whole column as one text in half the time that it takes to give its cells."""
    lists = (_lists(sql, kind) for sql, kind in columns.values())
    [listed] = store.run(f"SELECT {', '.join(lists)} FROM {source}", wanted)
    found = {name: _column(text, columns[name][1]) for name, text in zip(columns, listed, strict=True)}
    index = pd.Index(found.pop("id"), name="id")
    frame = pd.DataFrame(found, index, copy=False)
    frame.columns = pd.Index(list(found), dtype=NAMES)
    return frame


def trades(store: Store, book: str) -> pd.DataFrame:
    source = f"trades LEFT JOIN results ON trade_id = id AND status = 'closed' WHERE {IN_BOOK}"
    return _read(store, TRADES, source, book)


def predictions(store: Store, book: str) -> pd.DataFrame:
    return _read(store, PREDICTED, "predictions JOIN trades ON id = trade_id WHERE book = ?", book)


def choices(store: Store, book: str) -> pd.DataFrame:
    return _read(store, CHOSEN, CHOICES, book)


def handlings(store: Store, book: str) -> pd.DataFrame:
    return _read(store, HANDLED, f"trades JOIN handlings ON trade_id = id WHERE {IN_BOOK}", book)


def plans(store: Store, book: str) -> pd.DataFrame:
    return _read(store, PLANS, "handlings CROSS JOIN trades ON id = trade_id WHERE handling != '{}' AND book = ?", book)


def plan_stakes(store: Store, book: str) -> pd.DataFrame:
    source = """handlings CROSS JOIN trades ON trades.id = trade_id, json_each(handling, '$.plan.stakes')
                WHERE handling != '{}' AND book = ?"""
    return _read(store, PLAN_STAKES, source, book).astype({"rupees": float})


def margins(store: Store, book: str) -> "pd.Series[float]":
    """The share of each trade's cost that it ties up."""
    columns = {"id": ("id", "i8"), "margin": ("margin * 1.0", FRACTION)}
    return _read(store, columns, "trades WHERE book = ?", book)["margin"]


def tags(store: Store, book: str) -> "pd.Series[str]":
    columns = {"id": ("id", "i8"), "tag": ("tag", TEXT)}
    return _read(store, columns, "tags JOIN trades ON id = trade_id WHERE book = ?", book)["tag"]


def fills(store: Store, book: str) -> pd.DataFrame:
    source = "fills WHERE trade_id IN (SELECT id FROM trades WHERE book = ? AND kind != 'shadow')"
    return _read(store, FILLS, source, book)


def charge_line(store: Store, book: str, line: str) -> "pd.Series[float]":
    """What each fill paid of one line of the charges, such as `stt`."""
    columns = {"id": ("id", "i8"), "amount": (f"coalesce(json_extract(fills.charges, '$.{line}'), 0)", PAISE)}
    return _read(store, columns, "trades JOIN fills ON trade_id = id WHERE book = ?", book)["amount"]


def dividends(store: Store, ids: list[int]) -> pd.DataFrame:
    source = "trades, json_each(payouts) WHERE trades.id IN (SELECT value FROM json_each(?))"
    return _read(store, DIVIDENDS, source, json.dumps(ids))
