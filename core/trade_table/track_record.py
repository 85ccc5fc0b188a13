"""The trader's record with a kind of reason, or with any other set of positions, as it was known on a day."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from core.base import formats, intervals
from core.base.grouping import grouped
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
    index: str  # its name
    compared: int  # how many can be set against it
    ahead: float  # what those made, less what the same rupees made in it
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
            figures.append(f"{formats.rupees(abs(self.ahead))} {way} {self.index}{some}")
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
    def _index(self) -> str:
        return parts.index_name(self.table.store)

    @cached_property
    def _positions(self) -> "pd.Series[int]":
        """Of each lot. A paper trade has its own reason and its own lesson, so it counts alone."""
        lots = self.table.lots
        return lots["position"].where(lots["is_imported"], lots.index.to_series())

    @cached_property
    def lots(self) -> pd.DataFrame:
        """Those that count, with the days on which each one's position `opened`, `ended` and was `known_on`."""
        table = self.table
        lots = table.lots[["symbol", "product", "entry_date", "exit_date", "valued_on"]]
        lots = lots.assign(position=self._positions)[self._positions.isin(table.counted)]
        together, split = lots.groupby("position"), self.parts_at_exit.reindex(lots.index)
        is_open = together["exit_date"].transform("count") < together["exit_date"].transform("size")
        ended = together["exit_date"].transform("max").where(~is_open)
        return lots[["position", "symbol", "product"]].assign(
            net=split["net"],
            ahead=split["net"] - split["market"],
            opened=together["entry_date"].transform("min"),
            ended=ended,
            known_on=ended.fillna(together["valued_on"].transform("max")),
        )

    @cached_property
    def _written(self) -> dict[int, tuple[str, str]]:
        """By position, for those with any: the reasons for its orders, and its notes."""
        written = trade_words.on_entries(self.table.store, self.table.book)
        position_of = self._positions.reindex([lot for lot, _, _ in written]).to_dict()
        return {
            position: (". ".join(reason for _, reason, _ in lots), ". ".join(note for _, _, note in lots))
            for position, lots in grouped(written, lambda row: position_of[row[0]]).items()
        }

    @cached_property
    def _reasons_written(self) -> dict[int, list[Reason]]:
        return {position: reasons.of(words, (), note) for position, (words, note) in self._written.items()}

    @cached_property
    def _tags(self) -> "pd.Series[str]":
        """By position."""
        tags = trade_columns.tags(self.table.store, self.table.book)
        return tags.set_axis(self._positions.reindex(tags.index))

    def reasons_for(self, position: int) -> list[Reason]:
        words, note = self._written.get(position, ("", ""))
        return reasons.of(words, set(self._tags[self._tags.index == position]), note)

    def of_lots(self, title: str, ids: "Collection[int] | pd.Index[int]", known_by: date) -> TrackRecord | None:
        """None if no result among them was known by then."""
        lots, day = self.lots, np.datetime64(known_by)
        position, opened = lots["position"].to_numpy(), lots["opened"].to_numpy()
        has_entered = lots.index.isin(ids) & (opened <= day)
        is_known = has_entered & (lots["known_on"].to_numpy() <= day)
        if not is_known.any():
            return None
        place, positions = pd.factorize(position[is_known])
        first = np.flatnonzero(is_known)[np.unique(place, return_index=True)[1]]
        net = np.bincount(place, lots["net"].to_numpy()[is_known]).round(2)
        ahead = np.bincount(place, lots["ahead"].to_numpy()[is_known])  # NaN for all of a position's lots, or for none
        is_compared = np.isfinite(ahead)
        is_beyond_chance = False
        if is_compared.sum() >= TOO_FEW:
            mean = intervals.mean_of(ahead[is_compared].astype(float), opened[first][is_compared])
            is_beyond_chance = mean.high < 0 or mean.low > 0
        return TrackRecord(
            title=title,
            positions=tuple(positions.tolist()),
            lost=int((net < 0).sum()),
            net=round(float(net.sum()), 2),
            index=self._index,
            compared=int(is_compared.sum()),
            ahead=round(float(ahead[is_compared].sum()), 2),
            is_beyond_chance=is_beyond_chance,
            still_open=int(np.isnat(lots["ended"].to_numpy()[first]).sum()),
            left_out=len(pd.unique(position[has_entered])) - len(positions),
        )

    def of_reason(self, reason: Reason, known_by: date) -> TrackRecord | None:
        said = [position for position, found in self._reasons_written.items() if reason in found]
        tags = [tag for tag in self._tags.cat.categories if reason in reasons.of("", [tag])]
        position = self.lots["position"]
        has_it = position.isin(said) | position.isin(self._tags.index[self._tags.isin(tags)])
        return self.of_lots(reason.title, self.lots.index[has_it], known_by)


def for_reason(table: TradeTable, words: str, tags: Iterable[str], known_by: date) -> TrackRecord | None:
    """The book's record with the kind of reason in these words and tags. None if they have none, or it has no trade."""
    found = reasons.of(words, tags)
    return TrackRecords(table).of_reason(found[0], known_by) if found else None
