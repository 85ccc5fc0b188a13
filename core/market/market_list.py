"""The list of shares that the trader has chosen as their market. It is kept apart from the watchlist."""

import json
from dataclasses import dataclass
from datetime import date

from core.base import formats
from core.store.connection import Store

SAVED_AS = "market_list"
REVIEWS = ((3, 30), (9, 30))  # month and day, give or take a few days


@dataclass(frozen=True)
class MarketList:
    """`as_of` is the date of a built-in list. NSE's file carries none, so there it is the day the file was read."""

    name: str
    as_of: date
    symbols: tuple[str, ...]
    is_from_file: bool = False

    def __str__(self) -> str:
        when = "from your file on" if self.is_from_file else "as of"
        return f"{self.name}: {formats.count(len(self.symbols), 'share')}, {when} {formats.day(self.as_of)}."

    def age_notice(self, today: date) -> str | None:
        """What to say of a list of an index that NSE has reviewed since."""
        reviews = [date(year, month, day) for year in range(self.as_of.year, today.year + 1) for month, day in REVIEWS]
        missed = sum(self.as_of < day <= today for day in reviews)
        if not (missed and self.name.startswith("NIFTY")):
            return None
        behind = formats.count(missed, "review")
        return f"This list is {behind} behind the index. NSE's file of its members is up to date."


def chosen(store: Store) -> MarketList | None:
    """The list with its name and date, if there is one."""
    text = store.meta(SAVED_AS)
    if text is None:
        return None
    saved = json.loads(text)
    return MarketList(saved["name"], date.fromisoformat(saved["as_of"]), tuple(saved["symbols"]), saved["is_from_file"])


def symbols(store: Store) -> list[str]:
    """Every share on the list, whether or not it has prices yet. Empty if no list is chosen."""
    market = chosen(store)
    return list(market.symbols) if market else []


def save(store: Store, market: MarketList | None) -> None:
    """Replaces the list, or clears it. No prices change."""
    store.set_meta(SAVED_AS, json.dumps(vars(market), default=str) if market else None)
