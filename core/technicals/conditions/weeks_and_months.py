"""How an indicator is worked out: for a whole series, and for a week or month that is still in progress."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import Any, Protocol

import numpy as np
import talib
from numpy.typing import NDArray
from talib import stream

from core.market.candles import Floats

Rows = NDArray[np.intp]
Columns = Sequence[Floats]  # an indicator's inputs, with no unknown value
Settings = Sequence[Any]
Bar = tuple[float, ...]  # one value of each input


class Method(Protocol):
    def whole(self, columns: Columns, settings: Settings) -> Floats:
        """The value at each bar."""

    def in_progress(self, finished: Columns, today: Columns, places: Rows, settings: Settings) -> Floats:
        """For each day, the value if its bar came after the first `place` finished ones. Places never go down."""


def _bars(columns: Columns) -> Iterator[Bar]:
    return zip(*(column.tolist() for column in columns), strict=True)


def _as_given(*values: Any) -> Sequence[Any]:
    return values


@dataclass(frozen=True)
class Plain:
    """It looks at one bar alone."""

    compute: Callable[..., Floats]

    def whole(self, columns: Columns, settings: Settings) -> Floats:
        return self.compute(*columns)

    def in_progress(self, finished: Columns, today: Columns, places: Rows, settings: Settings) -> Floats:
        return self.compute(*today)


@dataclass(frozen=True)
class Library:
    """A function of TA-Lib's."""

    name: str
    line: int | None = None  # which, if it has several
    columns: Callable[..., Columns] = _as_given  # from our inputs to its own
    settings: Callable[..., Settings] = _as_given
    then: Callable[[Floats], Floats] = np.asarray

    def _is_the_input(self, settings: Settings) -> bool:
        """TA-Lib wants at least two bars for these, and one bar is the value itself."""
        return self.name in ("MAX", "MIN", "SUM", "LINEARREG") and settings[0] == 1

    def whole(self, columns: Columns, settings: Settings) -> Floats:
        if self._is_the_input(settings):
            return columns[0]
        lines = getattr(talib, self.name)(*self.columns(*columns), *self.settings(*settings))
        return self.then(lines if self.line is None else lines[self.line])

    def in_progress(self, finished: Columns, today: Columns, places: Rows, settings: Settings) -> Floats:
        if self._is_the_input(settings):
            return today[0]
        values = np.full(len(places), np.nan)
        too_early = np.isnan(self.whole(finished, settings)).cumprod().sum() if len(finished[0]) else 0
        for day in range(np.searchsorted(places, too_early), len(places)):
            history = [column[: places[day]] for column in finished]
            with suppress(talib.InsufficientHistory):  # type: ignore[attr-defined]
                opened = getattr(stream, self.name)(*self.columns(*history), *self.settings(*settings))
                values[day:] = self._streamed(opened, finished, [column[day:] for column in today], places[day:])
                break
            # A stream opens only after the indicator's first value.
            so_far = [np.append(before, column[day]) for before, column in zip(history, today, strict=True)]
            values[day] = self.whole(so_far, settings)[-1]
        return values

    def _streamed(self, opened: Any, finished: Columns, today: Columns, places: Rows) -> Floats:
        days = [column.tolist() for column in self.columns(*today)]
        first, last = int(places[0]), int(places[-1])
        ends = np.searchsorted(places, np.arange(first, last + 1), "right")
        day_counts = np.diff(ends, prepend=0).tolist()
        peeks = map(opened.peek, *days)  # lazy, so each day is seen against the bars fed by then
        found = list(islice(peeks, day_counts[0]))
        to_feed = _bars([column[first:last] for column in self.columns(*finished)])
        for bar, day_count in zip(to_feed, day_counts[1:], strict=True):
            opened.update(*bar)
            found += islice(peeks, day_count)
        return self.then(np.array(found if self.line is None else [lines[self.line] for lines in found], float))


@dataclass(frozen=True)
class Stepped:
    """Each bar leads from one state to the next. A state is a tuple that starts with the indicator's value."""

    step_for: Callable[..., Callable[[Any, Bar], Any]]  # of the settings
    start: tuple[Any, ...]

    def _states(self, columns: Columns, settings: Settings) -> Iterator[Any]:
        return accumulate(_bars(columns), self.step_for(*settings), initial=self.start)

    def whole(self, columns: Columns, settings: Settings) -> Floats:
        return np.array([state[0] for state in self._states(columns, settings)], float)[1:]

    def in_progress(self, finished: Columns, today: Columns, places: Rows, settings: Settings) -> Floats:
        states = list(self._states(finished, settings))
        step = self.step_for(*settings)
        days = zip(places.tolist(), _bars(today), strict=True)
        return np.array([step(states[place], bar)[0] for place, bar in days], float)
