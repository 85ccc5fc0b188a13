"""The rank's whole table, and its record for the Lab."""

from datetime import date

import pandas as pd

from core.base.errors import Refusal
from core.market.panel import ENOUGH_SHARES, MARKET_SIZE
from core.ranks import on_demand, stored
from core.ranks.record import Record
from core.trading.books import Book
from core.workspace import Workspace


def ranks(workspace: Workspace, since: date, most_traded: int = MARKET_SIZE) -> pd.DataFrame:
    """Walk-forward `date`, `symbol` and `rank`, from 0 to 100, among each day's most traded shares.

    Refused if the stored shares are too few, too recent, or a list of today's winners.
    """
    if most_traded < ENOUGH_SHARES:
        raise Refusal(f"The rank needs at least the {ENOUGH_SHARES} most traded shares, not {most_traded}.")
    table = on_demand.table(on_demand.years_of(workspace.market.standings(), most_traded))
    if most_traded == MARKET_SIZE and stored.is_behind(workspace.store):
        stored.refresh(workspace.store)
    is_wanted: pd.Series[bool] = table["date"].dt.date >= since
    return table[is_wanted]


def rank_record(workspace: Workspace, book: Book, since: date) -> Record:
    """As known on the book's date. Refused, with the reason, if there is none."""
    found = stored.of(workspace.store)
    record = found.record(workspace.last_close(book), since)
    if record is None:
        raise Refusal(found.why_none or "No rank has been graded between those dates.")
    return record
