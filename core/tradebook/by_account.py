"""Matches an instrument's fills within each account, and within each row of a trader's own sheet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from core.tradebook import additions, billing, matching
from core.tradebook.broker_fills import BrokerFill
from core.tradebook.lots import Queue
from core.tradebook.matching import Matched, Stored
from core.tradebook.questions import About, Answer
from core.trading import contracts
from core.trading.books import Book
from core.trading.contracts import Product


def _short_row(fills: Sequence[BrokerFill], stored: Stored, book: Book, today: date) -> Matched:
    """The row says that its sale came first. Shares cannot be short overnight, so such a trade counts as a future."""
    entry = fills[0]
    is_one_day = len(fills) > 1 and fills[1].day == entry.day
    product = Product.DELIVERY if is_one_day and not entry.derivative else Product.FUTURES
    if entry.derivative and entry.derivative.right:
        product = Product.OPTIONS
    parts, queue = list(map(billing.part_of, fills)), Queue(is_intraday=is_one_day)
    billing.estimate(parts, product, book.broker, entry.symbol, same_day=product is Product.DELIVERY)
    queue.open_with(parts[0])
    for part in parts[1:]:
        queue.close_with(part)
    [position] = queue.positions.values()
    trade = matching.trade_of(position, stored, book.name, today)
    if product is Product.FUTURES:
        trade = replace(trade, product=product, margin=contracts.futures_margin(stored.instrument))
    return Matched({entry.key: trade}, [], [])


def _row(fills: list[BrokerFill], stored: Stored, answers: Sequence[Answer], book: Book, today: date) -> Matched:
    """Where a later sheet gives the row another exit, that one counts."""
    entry = next(fill for fill in fills if fill.is_own_entry)
    exits = sorted((fill for fill in fills if not fill.is_own_entry), key=lambda fill: fill.file_id)
    exits = [fill for fill in exits if fill.file_id][-1:] + [fill for fill in exits if not fill.file_id]  # or typed
    if entry.is_purchase or (entry.derivative and not exits):
        matched = matching.match([entry, *exits], stored, answers, book, today)
    else:
        matched = _short_row([entry, *exits], stored, book, today)
    if written := entry.written:
        matched.trades = {ticket: additions.with_written(trade, written) for ticket, trade in matched.trades.items()}
    return matched


def _lacks(matched: Matched, holding: Answer) -> tuple[bool, bool]:
    """Whether it has later sales with no purchase, and whether of just so many shares."""
    asked = [each for each in matched.questions if each.about is About.HOLDING and each.day >= holding.day]
    return bool(asked), any(question.quantity == holding.quantity for question in asked)


def match(fills: Sequence[BrokerFill], stored: Stored, answers: Sequence[Answer], book: Book, today: date) -> Matched:
    """A split is true of every account, but a purchase that the trader gave belongs to the one that lacks it."""
    accounts, rows = defaultdict(list), defaultdict(list)
    for fill in fills:
        if fill.own_row:
            rows[fill.account, fill.own_row].append(fill)
        else:
            accounts[fill.account].append(fill)
    purchases = [answer for answer in answers if answer.about is About.HOLDING and answer.quantity]
    shared = [answer for answer in answers if answer not in purchases]
    given = {name: list(answers if len(accounts) == 1 else shared) for name in sorted(accounts)}
    found = {name: matching.match(accounts[name], stored, given[name], book, today) for name in given}
    for purchase in purchases if len(accounts) > 1 else ():
        name = max(found, key=lambda name: _lacks(found[name], purchase))
        given[name].append(purchase)
        found[name] = matching.match(accounts[name], stored, given[name], book, today)
    parts = [*found.items(), *((name, _row(own, stored, shared, book, today)) for (name, _), own in rows.items())]
    asked = {(question.about, question.day): question for _, part in parts for question in part.questions}
    return Matched(
        {ticket: replace(trade, account=name) for name, part in parts for ticket, trade in part.trades.items()},
        [row for _, part in parts for row in part.left_out],
        list(asked.values()),
    )
