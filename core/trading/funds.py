"""Where a book's money is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from core.base.money import ZERO
from core.trading.books import DEFAULT_CAPITAL, Book
from core.trading.contracts import Product
from core.trading.discipline_facts import Record
from core.trading.trade import Trade


@dataclass(frozen=True)
class Funds:
    """Equity is free cash + reserved + margin + invested + unrealised."""

    free_cash: Decimal
    reserved: Decimal = ZERO  # for orders that have not filled
    margin: Decimal = ZERO  # blocked by futures
    invested: Decimal = ZERO  # shares held, at cost
    unrealised: Decimal = ZERO
    open_risk: Decimal = ZERO
    without_stop: Decimal = ZERO  # the part of the open risk that is held with no stop, at cost
    risk_percent: float = 1
    open_risk_percent: float = 6
    tied_up: Mapping[str, Decimal] = field(default_factory=dict)  # by symbol
    # For the trader's rules: the orders and open trades themselves, and what the book has done lately.
    trades: tuple[Trade, ...] = field(default=(), repr=False)
    record: Record | None = field(default=None, repr=False, compare=False)

    @property
    def equity(self) -> Decimal:
        return self.free_cash + self.reserved + self.margin + self.invested + self.unrealised


UNTOUCHED = Funds(DEFAULT_CAPITAL)


def _at_risk(trade: Trade, last: Decimal) -> Decimal:
    """A holding that is already past its stop risks what it has lost."""
    return max(trade.open_risk, -trade.gain_at(last))


def funds_of(
    book: Book, realised: Decimal, working: Sequence[Trade], last_price: Callable[[Trade], Decimal], record: Record
) -> Funds:
    """`realised` is over all the book's trades."""
    held = [trade for trade in working if trade.entry]
    last = {trade.id: last_price(trade) for trade in held}
    tied_up: dict[str, Decimal] = {}
    for trade in working:
        tied_up[trade.symbol] = tied_up.get(trade.symbol, ZERO) + trade.blocked
    return Funds(
        trades=tuple(working),
        record=record,
        tied_up=tied_up,
        free_cash=book.capital + realised - sum(trade.blocked for trade in working),
        reserved=sum((trade.blocked for trade in working if not trade.entry), ZERO),
        margin=sum((trade.blocked for trade in held if trade.product is Product.FUTURES), ZERO),
        invested=sum((trade.blocked for trade in held if trade.product is not Product.FUTURES), ZERO),
        unrealised=sum((trade.gain_at(last[trade.id]) for trade in held), ZERO),
        open_risk=sum((_at_risk(trade, last.get(trade.id, trade.reference)) for trade in working), ZERO),
        without_stop=sum((trade.open_risk for trade in held if not trade.stop), ZERO),
        risk_percent=book.risk_percent,
        open_risk_percent=book.open_risk_percent,
    )
