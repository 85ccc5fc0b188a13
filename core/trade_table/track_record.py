"""The trader's record with a kind of reason, or with any other set of positions, as it was known on a day."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property

import numpy as np
import pandas as pd

from core.base import formats, intervals
from core.memory import reasons
from core.memory.handling_words import made_or_lost
from core.memory.reasons import Reason
from core.trade_table import parts
from core.trade_table.table import TradeTable
from core.trading import trade_columns, trade_words

A_PATTERN = 3  # positions, at the least
TOO_FEW = 10  # to rule out chance


@dataclass(frozen=True)
class TrackRecord:
    """Amounts are rupees after charges. One that is still open counts at its price, if that was known by then."""

    title: str
    positions: tuple[int, ...]  # in the order of closing
    lost: int
    net: float
    compared: int  # how many can be set against NIFTY
    ahead: float  # what those made, less what the same rupees made in NIFTY
    is_beyond_chance: bool
    still_open: int  # of `positions`
    left_out: int  # open on that day, at a price that is not kept

    @property
    def count(self) -> int:
        return len(self.positions)

    @property
    def has_hurt(self) -> bool:
        """Whether there are enough to speak of, and they both lost money and did worse than NIFTY."""
        return self.compared >= A_PATTERN and self.ahead < 0 and self.net < 0

    @property
    def has_paid(self) -> bool:
        return self.compared >= A_PATTERN and self.ahead > 0 and self.net > 0

    def __str__(self) -> str:
        figures = [formats.count(self.count, "trade") + (f" ({self.still_open} still open)" if self.still_open else "")]
        if self.count == 1:
            figures.append(f"which {made_or_lost(self.net)}")
        else:
            figures.append(f"{formats.number(self.lost, 0) if self.lost else 'none'} lost")
            figures.append(f"{formats.gain(self.net)} in all")
        if self.compared:
            some = "" if self.compared == self.count else f" on the {self.compared} that can be compared"
            way = "behind" if self.ahead < 0 else "ahead of"
            figures.append(f"{formats.rupees(abs(self.ahead))} {way} NIFTY{some}")
        said = [f"{self.title}: {', '.join(figures)}."]
        if self.is_beyond_chance:
            said.append("Chance does not explain that.")
        elif self.has_hurt or self.has_paid:
            said.append("Too few to rule out chance." if self.compared < TOO_FEW else "Chance could explain that.")
        if self.left_out:
            said.append(f"{self.left_out} more {'was' if self.left_out == 1 else 'were'} still open.")
        return " ".join(said)


@dataclass(frozen=True)
class TrackRecords:
    """Of one book. Shares in doubt, and positions whose lesson is marked wrong or deleted, are in none."""

    table: TradeTable

    @cached_property
    def parts_at_exit(self) -> pd.DataFrame:
        return parts.of_lots(self.table, with_plans=False)

    @cached_property
    def _positions(self) -> "pd.Series[int]":
        """Of each lot. A paper trade has its own reason and its own lesson, so it counts alone."""
        lots = self.table.lots
        return lots["position"].where(lots["is_imported"], lots.index.to_series())

    @cached_property
    def lots(self) -> pd.DataFrame:
        """Those that count, with the days on which each one's position `opened`, `ended` and was `known_on`."""
        table = self.table
        lots = table.lots.assign(position=self._positions)
        lots = lots[lots["position"].isin(table.handled.index) & ~lots["in_doubt"]]
        together, split = lots.groupby("position"), self.parts_at_exit.reindex(lots.index)
        is_open = together["exit_date"].transform("count") < together["exit_date"].transform("size")
        ended = together["exit_date"].transform("max").where(~is_open)
        return lots[["position", "symbol"]].assign(
            net=split["net"],
            ahead=split["net"] - split["market"],
            opened=together["entry_date"].transform("min"),
            ended=ended,
            known_on=ended.fillna(together["valued_on"].transform("max")),
        )

    @cached_property
    def reasons(self) -> dict[int, list[Reason]]:
        """By position, for those with any words or tags."""
        position_of = self._positions.to_dict()
        said, noted, tags = defaultdict(list), defaultdict(list), defaultdict(list)
        for lot, reason, note in trade_words.on_entries(self.table.store, self.table.book):
            said[position_of.get(lot, lot)].append(reason)
            noted[position_of.get(lot, lot)].append(note)
        tagged = trade_columns.tags(self.table.store, self.table.book)
        for lot, tag in zip(tagged.index.tolist(), tagged.tolist(), strict=True):
            tags[position_of.get(lot, lot)].append(tag)
        read = cache(reasons.of)  # most positions share their few words and tags
        return {
            position: read(". ".join(said[position]), frozenset(tags[position]), ". ".join(noted[position]))
            for position in {*said, *tags}
        }

    @cached_property
    def _positions_with(self) -> dict[Reason, list[int]]:
        positions = defaultdict(list)
        for position, found in self.reasons.items():
            for reason in found:
                positions[reason].append(position)
        return positions

    def of_lots(self, title: str, ids: "Collection[int] | pd.Index[int]", known_by: date) -> TrackRecord | None:
        """None if no result among them was known by then."""
        day = pd.Timestamp(known_by)
        entered = self.lots[self.lots.index.isin(ids) & (self.lots["opened"] <= day)]
        known = entered[entered["known_on"] <= day]
        if known.empty:
            return None
        by_position = known.groupby("position", sort=False)
        sums = by_position[["net", "ahead"]].sum(min_count=1)
        ahead = sums["ahead"].dropna()
        is_beyond_chance = False
        if len(ahead) >= TOO_FEW:
            months = by_position["opened"].first()[ahead.index].to_numpy().astype("M8[M]")
            mean = intervals.mean_of(np.asarray(ahead, np.float64), months)
            is_beyond_chance = mean.high < 0 or mean.low > 0
        return TrackRecord(
            title=title,
            positions=tuple(sums.index.tolist()),
            lost=int((sums["net"] < 0).sum()),
            net=round(float(sums["net"].sum()), 2),
            compared=len(ahead),
            ahead=round(float(ahead.sum()), 2),
            is_beyond_chance=is_beyond_chance,
            still_open=known["position"][known["ended"].isna()].nunique(),
            left_out=entered["position"].nunique() - len(sums),
        )

    def of_reason(self, reason: Reason, known_by: date) -> TrackRecord | None:
        positions = self._positions_with.get(reason, [])
        return self.of_lots(reason.title, self.lots.index[self.lots["position"].isin(positions)], known_by)


def for_reason(table: TradeTable, words: str, tags: Iterable[str], known_by: date) -> TrackRecord | None:
    """The book's record with the kind of reason in these words and tags. None if they have none, or it has no trade."""
    found = reasons.of(words, tags)
    return TrackRecords(table).of_reason(found[0], known_by) if found else None
