"""What each series looked like when the things derived from it were last checked, a month at a time."""

from datetime import date

import numpy as np

from core.market import corporate_actions, missing_days, series
from core.market.candles import COLUMNS, Floats
from core.market.panel import Member
from core.store.connection import Store

WEIGHTS = np.sqrt([2, 3, 5, 7, 11])  # so that changes in two columns do not cancel out


def _months(store: Store, symbol: str, through: date) -> Floats:
    """A row for each month: its number, and a sum over its candles, dividends, gaps and jumps."""
    candles = series.cached(store, symbol).through(through)
    member = Member(series.instrument(store, symbol), candles, corporate_actions.of(store, symbol))
    values = sum(
        weight * np.log1p(np.nan_to_num(getattr(candles, name))) for weight, name in zip(WEIGHTS, COLUMNS, strict=True)
    )
    marks = [
        *((gap.after, 1.0) for gap in missing_days.of(store, symbol, candles.days)),
        *((jump.day, 2.0) for jump in member.jumps),
        *((day, rupees) for day, rupees in member.dividends.items() if day <= through),
    ]
    days = np.concatenate([candles.days, np.array([day for day, _ in marks], "datetime64[D]")])
    months, at = np.unique(days.astype("datetime64[M]").astype(int), return_inverse=True)
    sums = np.bincount(at, np.concatenate([values, [amount for _, amount in marks]]), len(months))
    return np.column_stack([months, sums]).astype(float)


def record(store: Store, symbol: str) -> None:
    last = store.value("SELECT last FROM series WHERE symbol = ?", symbol)
    months = _months(store, symbol, date.fromisoformat(last)).tobytes() if last else b""
    store.run(
        """INSERT INTO fingerprints (symbol, revision, through, months) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
           SET revision = excluded.revision, through = excluded.through, months = excluded.months""",
        *(symbol, series.revision(store, symbol), last, months),
    )


def watch(store: Store, symbol: str) -> None:
    """For a symbol with no prices yet, so that their arrival is followed up."""
    if series.revision(store, symbol) is None:
        store.run("INSERT OR IGNORE INTO fingerprints (symbol, months) VALUES (?, x'')", symbol)


def unrecorded(store: Store, traded: set[str]) -> list[str]:
    """The series that a trade, a broker's fill or a reported event rests on, and that have no fingerprint yet."""
    sql = """SELECT symbol, symbol IN (SELECT symbol FROM broker_fills)
                            OR symbol IN (SELECT symbol FROM memories WHERE kind = 'event')
             FROM series WHERE symbol NOT IN (SELECT symbol FROM fingerprints)"""
    return [symbol for symbol, is_used in store.run(sql) if is_used or symbol in traded]


def outdated(store: Store) -> list[str]:
    """The series that have changed, or gone, since their fingerprints were taken."""
    sql = """SELECT symbol FROM fingerprints LEFT JOIN series USING (symbol)
             WHERE months NOT NULL AND fingerprints.revision IS NOT series.revision"""
    return [symbol for (symbol,) in store.run(sql)]


def changed_since(store: Store, symbol: str) -> date:
    """The first day of the first month that differs, or date.max if days were only added at the end."""
    through, recorded = store.run("SELECT through, months FROM fingerprints WHERE symbol = ?", symbol).fetchone()
    if through is None:
        return date.min
    months: Floats = np.frombuffer(recorded).reshape(-1, 2)
    then = dict(months.tolist())
    now = dict(_months(store, symbol, date.fromisoformat(through)).tolist())
    # A store may move to a machine whose logarithms differ in the last digit.
    differing = [month for month in {*then, *now} if abs(then.get(month, 0) - now.get(month, 0)) > 1e-9]
    if not differing:
        return date.max
    year, month = divmod(int(min(differing)), 12)
    return date(1970 + year, month + 1, 1)


def needing_study(store: Store) -> list[str]:
    """The stored series that lost replayed lessons to a change, and have not been studied since."""
    sql = "SELECT symbol FROM fingerprints JOIN series USING (symbol) WHERE needs_study ORDER BY symbol"
    return [symbol for (symbol,) in store.run(sql)]


def set_needs_study(store: Store, symbol: str, needs: bool) -> None:
    with store.write():
        store.run("UPDATE fingerprints SET needs_study = ? WHERE symbol = ?", needs, symbol)
