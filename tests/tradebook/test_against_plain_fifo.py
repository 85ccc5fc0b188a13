import random
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import groupby

import pytest

import core
from tests.tradebook.brokers import FUTURE, LAYOUTS, OPTION, SHARES, SHARES_ONLY, Made, written
from tests.tradebook.files import brought, trades

DAYS = [datetime.fromisoformat(f"2024-03-{day:02} 09:30") for day in (1, 4, 5, 6, 7, 11, 12, 13, 14, 15, 18, 19)]


def made_up_fills(chance, names):
    """No share is oversold at a close. Contracts go long and short."""
    fills, held = [], Counter()
    for day in DAYS:
        for name in chance.sample(names, 3):
            sides = chance.choices(["buy", "sell"], k=chance.randint(1, 4))
            wanted = [[side, chance.randint(1, 40)] for side in sides]
            held[name] += sum(count if side == "buy" else -count for side, count in wanted)
            if name in SHARES and held[name] < 0:
                wanted.append(["buy", -held.pop(name)])
            for side, count in wanted:
                price = Decimal(chance.randint(9000, 11000)) / 100
                fills.append(Made(len(fills) + 1, name, day + timedelta(minutes=len(fills)), side, count, price))
    return fills


def plain_fifo(fills, by_day_totals):
    """One unit at a time, in exact fractions. Shares bought and sold on one day are set against each other first."""
    gain, held = Fraction(), defaultdict(list)
    for name, own in groupby(sorted(fills, key=lambda each: (each.name, each.at)), lambda each: each.name):
        for _, of_a_day in groupby(own, lambda each: each.at.date()):
            units = [(1 if f.side == "buy" else -1, Fraction(f.price)) for f in of_a_day for _ in range(f.quantity)]
            bought, sold = ([price for sign, price in units if sign == way] for way in (1, -1))
            if by_day_totals:
                bought, sold = ([sum(each) / len(each) for _ in each] for each in (bought, sold))
            both = min(len(bought), len(sold)) if name in SHARES else 0
            gain += sum(sold[:both]) - sum(bought[:both])
            if name in SHARES or by_day_totals:
                units = [(1, price) for price in bought[both:]] + [(-1, price) for price in sold[both:]]
            for sign, price in units:
                if held[name] and held[name][0][0] != sign:
                    gain += sign * (held[name].pop(0)[1] - price)
                else:
                    held[name].append((sign, price))
    return float(gain), {name: sum(sign for sign, _ in units) for name, units in held.items() if units}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("layout", LAYOUTS)
def test_overlapping_files_in_any_order_give_what_a_plain_fifo_does(workspace, clock, layout, seed):
    clock.set("2024-03-20 17:00")
    chance = random.Random(f"{layout} {seed}")
    fills = made_up_fills(chance, [*SHARES, *([] if layout in SHARES_ONLY else [FUTURE, OPTION])])
    cuts = [0, *sorted(chance.sample(range(1, len(DAYS)), 2)), len(DAYS)]
    spans = [DAYS[max(cuts[at] - chance.randint(0, 3), 0) : cuts[at + 1]] for at in range(3)]
    parts = [[fill for fill in fills if fill.at.date() in map(datetime.date, span)] for span in spans]
    files = [written(layout, part[::-1] if seed and layout != "ICICI Direct" else part) for part in parts]
    chance.shuffle(files)
    assert [each.layout.name for each in core.tradebook.read_tradebook(workspace, files[:1]).headers.values()] == [
        layout
    ]
    brought(workspace, files[0])
    brought(workspace, *files[1:])
    holdings = Counter()
    for trade in trades(workspace):
        holdings[trade.traded_as] += trade.side.sign * trade.remaining
    gain, held = plain_fifo(fills, by_day_totals=layout == "Dhan")
    assert {name: count for name, count in holdings.items() if count} == held
    # A day's average price is finer than a paisa.
    assert core.read_journal(workspace, "broker").realised.gross == pytest.approx(
        gain, abs=0.1 if layout == "Dhan" else 1e-6
    )
    assert brought(workspace, written(layout, fills)).fills == 0
