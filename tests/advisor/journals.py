"""A made-up book of closed trades, and the same trades as plain records to check answers against."""

import random
from datetime import date

import core
from core.market import trading_days
from core.paper.memory_updates import changing_trades
from tests.tradebook.files import brought, row

SYMBOLS, SETUPS, TAGS = ("TCS", "INFY", "RELIANCE", "TITAN"), ("breakout", "pullback"), ("fomo", "news")


def made_up_journal(workspace, seed=0, count=60):
    chance = random.Random(seed)
    days = trading_days.weekdays_open(date(2024, 1, 1), date(2026, 3, 1)).tolist()
    rows, at = [], 0
    for number in range(count):
        symbol, is_short = chance.choice(SYMBOLS), chance.random() < 0.25
        first = at + chance.randint(1, 6)
        at = first if is_short else first + chance.randint(1, 7)
        ways = ("sell", "buy") if is_short else ("buy", "sell")
        rows.append(row(days[first], ways[0], 10 + number, 1000, symbol))
        rows.append(row(days[at], ways[1], 10 + number, chance.randint(950, 1060), symbol, time="14:00"))
    brought(workspace, *rows)
    tags = {}
    with changing_trades(workspace):
        for trade in core.list_trades(workspace, "broker"):
            core.paper.set_setup(workspace, trade.id, chance.choice(SETUPS))
            core.tradebook.set_stop(workspace, trade.id, 1000 - 20 * trade.side.sign)
            tags[trade.id] = core.paper.set_tags(workspace, trade.id, chance.sample(TAGS, chance.randint(0, 2)))
    return sorted(core.list_trades(workspace, "broker"), key=lambda each: each.exit.day), tags
