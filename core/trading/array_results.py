"""What the fast engine's trades come to: charges, dividends and R, to the paisa as legs.py gives them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from core.base.side import Side
from core.market.candles import Floats
from core.market.corporate_actions import ActionKind
from core.market.instruments import NOT_EQUITY
from core.market.panel import Rows
from core.trading import array_charges, charges
from core.trading.array_charges import Lines
from core.trading.array_fills import whole
from core.trading.array_trades import AT_ONCE, Fills, Trader
from core.trading.charges import DATED_RATES, STANDARD, Broker, Rates
from core.trading.contracts import Product
from core.trading.trade import LEAST_OF_PLANNED_RISK


@dataclass(frozen=True)
class Results:
    """One value for each trade. Money is in paise."""

    charges: Floats
    net: Floats
    risk: Floats

    @property
    def r(self) -> Floats:
        return self.net / self.risk


@dataclass(frozen=True)
class Legs:
    """One fill of each trade. Where a trade lacks it, its quantity and its charges are 0."""

    row: Rows
    price: Floats
    quantity: Floats
    charges: Lines


class Accountant:
    """Bills one trader's trades at a broker's charges."""

    def __init__(self, trader: Trader, broker: Broker) -> None:
        self._panel, self._side, self._broker = trader.panel, trader.side, broker
        products = [contract.product for contract in trader.contracts]
        billed_as = [
            (product, symbol if NOT_EQUITY.search(symbol) else "")
            for product, symbol in zip(products, self._panel.symbols.tolist(), strict=True)
        ]
        self._kinds = list(dict.fromkeys(billed_as))
        self._kind = np.array([self._kinds.index(each) for each in billed_as])
        self._is_future = np.array([product is Product.FUTURES for product in products])

    @cached_property
    def rates(self) -> dict[bool, list[Rates]]:
        """For buying and for selling: by kind of instrument, then date, then whether it is a day trade."""
        return {
            buying: [
                charges.rates_for(product, since, self._broker, buying=buying, same_day=same_day, symbol=symbol)
                for product, symbol in self._kinds
                for since, _ in DATED_RATES
                for same_day in (False, True)
            ]
            for buying in (False, True)
        }

    @cached_property
    def rates_row(self) -> Rows:
        """Each row's place in `rates`. A day trade's is the next."""
        period = np.searchsorted(array_charges.RATES_FROM, self._panel.days, side="right")
        rows: Rows = 2 * (self._kind[self._panel.owner] * len(DATED_RATES) + period)
        return rows

    def carry(self, fills: Fills, row: Rows, quantity: Floats) -> Floats:
        """What a long future pays for being held until that row."""
        days = (self._panel.days[row] - self._panel.days[fills.entry]).astype(int)
        is_charged = self._is_future[self._panel.owner[row]] & (self._side is Side.LONG)
        return array_charges.carry(fills.entry_price * quantity, days * is_charged, self._broker)

    def _exit(self, fills: Fills, row: Rows, price: Floats, quantity: Floats) -> Legs:
        is_long = self._side is Side.LONG
        which = self.rates_row[row] + (row == fills.entry)
        lines = array_charges.lines(price * quantity, self.rates[not is_long], which)
        lines["dp"] = lines["dp"] * (quantity > 0)
        if is_long and self._is_future.any():
            lines["carry"] = self.carry(fills, row, quantity)
        return Legs(row, price, quantity, lines)

    def _entry(self, fills: Fills, shares: Floats, same_day: bool | np.ndarray) -> Lines:
        which = self.rates_row[fills.entry] + same_day
        return array_charges.lines(fills.entry_price * shares, self.rates[self._side is Side.LONG], which)

    def legs(self, fills: Fills) -> list[Legs]:
        """The entry, the part that left at a first target if any trade has one, and the last exit."""
        part_quantity = fills.part_quantity * (fills.part_price > 0)
        last = self._exit(
            fills, fills.seen_through, fills.exit_price, (fills.quantity - part_quantity) * fills.has_ended
        )
        is_day_trade = (fills.entry == fills.seen_through) & fills.has_ended
        if not part_quantity.any():
            paid = self._entry(fills, fills.quantity, is_day_trade)
            return [Legs(fills.entry, fills.entry_price, fills.quantity, paid), last]

        part = self._exit(fills, fills.part, fills.part_price, part_quantity)
        last.charges["dp"] = last.charges["dp"] * ((part_quantity == 0) | (fills.part != fills.seen_through))
        # Shares that left on the day of their entry were bought intraday, and only the rest for delivery.
        is_split = (fills.part == fills.entry) & ~is_day_trade & ~self._is_future[self._panel.owner[fills.entry]]
        intraday = self._entry(fills, part_quantity * is_split, True)
        rest = self._entry(fills, fills.quantity - part_quantity * is_split, is_day_trade)
        paid = {name: rest[name] + intraday[name] for name in rest}
        return [Legs(fills.entry, fills.entry_price, fills.quantity, paid), part, last]

    @cached_property
    def _dividends(self) -> tuple[Rows, Floats]:
        """The first row on or after each ex-date, and paise a share."""
        paid = [
            (start + row, action.amount * 100)
            for start, member in zip(self._panel.starts, self._panel.members, strict=True)
            for action in member.actions
            if action.kind is ActionKind.DIVIDEND
            if (row := int(np.searchsorted(member.candles.days, np.datetime64(action.day)))) < len(member.candles)
        ]
        return np.array([row for row, _ in paid], int), np.array([amount for _, amount in paid])

    def _payouts(self, fills: Fills) -> Floats:
        rows, amounts = self._dividends
        paid = np.zeros(len(fills))
        due, end = np.searchsorted(rows, fills.entry, "right"), np.searchsorted(rows, fills.seen_through, "right")
        while (is_due := due < end).any():
            owed = fills[is_due]
            has_part_left = (owed.part_price > 0) & (owed.part < rows[due[is_due]])
            paid[is_due] += whole(amounts[due[is_due]] * (owed.quantity - owed.part_quantity * has_part_left))
            due = due + 1
        return paid

    def _results(self, fills: Fills, with_charges: bool) -> Results:
        part_quantity = fills.part_quantity * (fills.part_price > 0)
        proceeds = fills.exit_price * (fills.quantity - part_quantity) + fills.part_price * part_quantity
        paid = np.zeros(len(fills))
        for leg in self.legs(fills) if with_charges else ():
            paid += array_charges.total(leg.charges)
        net = self._side.sign * (proceeds - fills.entry_price * fills.quantity + self._payouts(fills)) - paid
        least_risk = np.maximum(np.abs(fills.reference - fills.stop) * LEAST_OF_PLANNED_RISK, 1)
        return Results(paid, net, np.maximum(np.abs(fills.entry_price - fills.stop), least_risk) * fills.quantity)

    def results(self, fills: Fills, *, with_charges: bool = True) -> Results:
        starts = range(0, max(len(fills), 1), AT_ONCE)
        parts = [self._results(fills[start : start + AT_ONCE], with_charges) for start in starts]
        return Results(
            charges=np.concatenate([part.charges for part in parts]),
            net=np.concatenate([part.net for part in parts]),
            risk=np.concatenate([part.risk for part in parts]),
        )


@lru_cache(maxsize=4)
def accountant(trader: Trader, broker: Broker = STANDARD.broker) -> Accountant:
    return Accountant(trader, broker)


def results(trader: Trader, fills: Fills, *, with_charges: bool = True) -> Results:
    """Of trades that have all ended."""
    return accountant(trader).results(fills, with_charges=with_charges)
