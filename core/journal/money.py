"""Where the money went: what positions made, open ones included, beside the same rupees in the market."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from core.base import formats, intervals
from core.market import series
from core.market.instruments import NIFTY
from core.memory.handling_words import made_or_lost
from core.trade_table import parts
from core.trade_table.filters import Filter
from core.trade_table.parts import Parts
from core.trade_table.query import Answer, Query
from core.trade_table.table import TradeTable
from core.trading import trade_columns, trade_rows
from core.trading.trade import Trade
from core.workspace import Workspace

MOST_HARMFUL = 5


@dataclass(frozen=True)
class Loss:
    """A position that has lost money."""

    id: int
    title: str  # as in "TCS" or "NIFTY50 options"
    opened: date
    closed: date | None
    net: float
    market: float | None

    @property
    def held(self) -> str:
        if self.closed is None:
            return f"Still open, since {formats.day(self.opened)}"
        return " to ".join(map(formats.day, dict.fromkeys([self.opened, self.closed])))


@dataclass(frozen=True)
class Money:
    """Of some positions. Amounts are rupees after charges, and those in doubt are in none of them."""

    parts: Parts
    index: str  # the name of what stands for the market
    index_ends: date | None  # its last close, if a position lasted beyond it
    count: int
    compared: int  # how many have a market's part
    options: int
    ahead: float  # what those compared made, less the market's part
    may_be_chance: bool  # whether chance could explain that
    open_count: int
    open_net: float
    unpriced: int  # open positions with no prices, which count at their last fill
    valued_on: date | None  # the newest price of an open position
    losses: list[Loss]  # the largest few
    in_doubt: list[str]  # symbols

    @property
    def lacks_the_index(self) -> bool:
        """Whether its prices would let more positions be compared."""
        return self.count - self.compared > self.options

    @property
    def headline(self) -> str:
        if not self.count:
            return "Every result here waits for your answer." if self.in_doubt else "Nothing has been bought yet."
        made = f"You {made_or_lost(self.parts.net)} on {formats.count(self.count, 'position')}."
        if self.parts.market is None or self.compared < self.count:
            return made
        return f"{made} The same rupees in {self.index} would have {made_or_lost(self.parts.market)}."

    @property
    def against_the_market(self) -> str:
        """How far ahead or behind, and which positions that cannot be said of."""
        if self.parts.market is None:
            return f"The market and your pick stay together, since {self._why_together}." if self.count else ""
        days = "your plans' days" if self.parts.handling else "the same days"
        luck = ", a gap that chance could explain" if self.may_be_chance else ""
        gap = f"{formats.rupees(abs(self.ahead))} {'ahead' if self.ahead >= 0 else 'behind'} after charges{luck}"
        if self.compared == self.count:
            return f"Over {days}, you are {gap}."
        rest = self.parts.net - self.ahead - self.parts.market
        return (
            f"On {formats.number(self.compared, 0)} of the {formats.number(self.count, 0)}, the same rupees in "
            f"{self.index} over {days} would have {made_or_lost(self.parts.market)}, so you are {gap}. "
            f"The rest {made_or_lost(rest)}, and cannot be compared since {self._why_together}."
        )

    @property
    def _why_together(self) -> str:
        reasons = []
        if self.lacks_the_index:
            ended = self.index_ends and f"{self.index}'s prices end on {formats.day(self.index_ends)}"
            reasons.append(ended or f"there are no {self.index} prices for those days")
        if self.options:
            reasons.append("an option does not move as the index does")
        return ", and ".join(reasons)

    @property
    def still_open(self) -> str:
        """Empty if none is."""
        if not (self.open_count and self.valued_on):
            return ""
        said = f"That counts {formats.number(self.open_count, 0)} still open, at {formats.gain(self.open_net)}"
        if self.unpriced == self.open_count:
            return f"{said} as of your last fill, for want of prices."
        lacking = f" ({formats.number(self.unpriced, 0)} with no prices, at your last fill)" if self.unpriced else ""
        return f"{said} on {formats.day(self.valued_on)}{lacking}."

    @property
    def waiting(self) -> str:
        """Empty if nothing is in doubt."""
        return f"Left out until you answer: {formats.some_of(self.in_doubt, 8)}." if self.in_doubt else ""

    @property
    def lines(self) -> list[str]:
        """The whole answer, in words."""
        return list(filter(None, [self.headline, self.still_open, self.against_the_market, self.waiting]))


@dataclass(frozen=True)
class WholePosition:
    """One position's lots, the first of them first, and where its money went."""

    lots: list[Trade]
    lot_nets: list[float]  # after charges, with what is still held at its last price
    title: str
    money: Money


def _title(row: "pd.Series[str]") -> str:
    product = trade_columns.PRODUCTS[int(row["product"])]
    return row["symbol"] if product == "shares" else f"{row['symbol']} {product}"


def _losses(rows: pd.DataFrame, split: pd.DataFrame) -> list[Loss]:
    found = []
    for number in split["net"][split["net"] < 0].nsmallest(MOST_HARMFUL).index:
        row, own = rows.loc[number], parts.total(split.loc[[number]])
        closed = None if pd.isna(row["exit_date"]) else row["exit_date"].date()
        found.append(Loss(int(number), _title(row), row["entry_date"].date(), closed, own.net, own.market))
    return found


def _may_be_chance(ahead: "pd.Series[float]", rows: pd.DataFrame) -> bool:
    """Nothing is said of a single position, whose gap is no finding."""
    if len(ahead) < 2:
        return False
    mean = intervals.mean_of(np.asarray(ahead, np.float64), rows["entry_date"][ahead.index].to_numpy().astype("M8[M]"))
    return mean.low <= 0 <= mean.high


def of(answer: Answer) -> Money:
    """Of the trader's own positions that the answer's filter matches, open or closed."""
    store, asked = answer.table.store, answer.rows
    split = parts.of_positions(answer.table)
    split = split[split.index.isin(asked.index[~asked["in_doubt"]])]
    rows = asked.loc[split.index]
    ahead = (split["net"] - split["market"]).dropna()
    is_option = rows["product"] == trade_columns.PRODUCTS.index("options")
    is_open = rows["status"] == "open"
    is_unpriced = is_option | ~rows["symbol"].isin(series.symbols(store))
    closes = series.cached(store, parts.index_of(store) or NIFTY)
    is_outlasted = len(closes) and (rows["exit_date"].fillna(rows["valued_on"]) > closes.days[-1]).any()
    in_doubt = set(asked["symbol"][asked["in_doubt"]]) if answer.query.filter.given else answer.table.in_doubt
    return Money(
        parts=parts.total(split),
        index=parts.index_name(store),
        index_ends=closes.day(-1) if is_outlasted else None,
        count=len(rows),
        compared=len(ahead),
        options=int(is_option.sum()),
        ahead=round(float(ahead.sum()), 2),
        may_be_chance=_may_be_chance(ahead, rows),
        open_count=int(is_open.sum()),
        open_net=round(float(split["net"][is_open].sum()), 2),
        unpriced=int((is_open & is_unpriced).sum()),
        valued_on=rows["valued_on"][is_open].max().date() if is_open.any() else None,
        losses=_losses(rows, split),
        in_doubt=sorted(in_doubt),
    )


def position_of(workspace: Workspace, trade: Trade) -> WholePosition | None:
    """The position that a trade is a lot of. None for a shadow, a replay, and an order that has not entered."""
    if not (trade.is_own and trade.entry) or trade.cancel_reason:
        return None
    answer = Answer(TradeTable(workspace.store, trade.book), Query(Filter(number=(trade.id,))))
    lots = answer.lots_of(answer.rows).sort_values(["entry_date", "entry_time", "id"])
    return WholePosition(
        lots=[trade_rows.get(workspace.store, number) for number in lots.index.tolist()],
        lot_nets=lots["net_pnl"].tolist(),
        title=_title(answer.rows.iloc[0]),
        money=of(answer),
    )
