"""Small tradebooks in Zerodha's layout, and what a book makes of them."""

from datetime import date

import core
from tests.tradebook.brokers import LAYOUTS

ZERODHA = LAYOUTS["Zerodha Console"][0]


def row(day, side, quantity, price, symbol="ACME", order=None, time="10:00", isin=""):
    day = day if isinstance(day, date) else date(2024, 3, day)
    number = f"{day:%m%d}{time[:2]}{time[3:]}{quantity}"
    what = f"{symbol},{isin},{day},NSE,EQ,EQ,{side},false,{quantity:.6f},{price:.6f}"
    return f"{what},{number},{order or number},{day}T{time}:00"


def file(*rows, header=ZERODHA):
    return core.PriceFile("tradebook.csv", "\n".join([header, *rows, ""]).encode())


def brought(workspace, *rows, hints=None):
    given = rows if isinstance(rows[0], core.PriceFile) else [file(*rows)]
    return core.tradebook.import_tradebook(workspace, core.tradebook.read_tradebook(workspace, given, hints), "broker")


def trades(workspace):
    return core.list_trades(workspace, "broker")


def summary(workspace):
    return [(t.side, t.quantity, t.remaining, t.gross_pnl) for t in trades(workspace)]


def reasons(tally):
    return {each.place.row: each.reason for each in tally.left_out}


def asked(workspace):
    return core.tradebook.list_questions(workspace, "broker")
