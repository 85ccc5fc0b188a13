"""Looks for each habit in a book's positions, with what it has cost and what chance would have given."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from core.habits import against_chance, detection, last_words, on_candles
from core.habits.book_positions import Conduct
from core.habits.definition import (
    LATELY,
    OVERSIZED,
    STOPPED_AFTER,
    TOO_FEW,
    USUAL_GAPS,
    WARNS_FROM,
    Findings,
    Habit,
    HabitKind,
    HabitVerdict,
    Held,
    Month,
    Often,
    Returns,
    Share,
)
from core.market import trading_days
from core.market.candles import Floats, Mask
from core.memory.confounders import OFF_PLAN_TAGS
from core.store.connection import Store
from core.trade_table import parts
from core.trade_table.table import TradeTable
from core.trading import chasing

# Any other tag is a habit only once it has proved costly.
OWNING_UP = OFF_PLAN_TAGS | {"anger", "bored", "boredom", "fear", "gamble", "greed", "gut", "hope", "panic", "yolo"}
MONTHS_KEPT = 24
SEARCHED_FOR_WORDS = 50  # of a habit's latest trades


def _months(positions: pd.DataFrame, has_it: Mask, costs: Floats) -> tuple[Month, ...]:
    months, of_position = np.unique(positions["ordered_on"].to_numpy("M8[M]"), return_inverse=True)
    counted = (np.bincount(of_position, weights) for weights in (has_it, None, costs))
    latest = list(zip(months.tolist(), *counted, strict=True))[-MONTHS_KEPT:]
    return tuple(
        Month(first_day=day, times=times, trades=trades, cost=round(cost, 2)) for day, times, trades, cost in latest
    )


def _closed_since(positions: pd.DataFrame, kind: HabitKind, has_it: Mask) -> int:
    closed_on = positions["exit_date"].to_numpy()
    since = closed_on[np.flatnonzero(has_it)[-1] + 1 :]
    if kind is HabitKind.HELD_LOSERS:  # it lasts until the loser is sold, whatever is bought and sold meanwhile
        return int((since > closed_on[has_it].max()).sum())
    return int((~np.isnat(since)).sum())


def _seen(
    book: Conduct, kind: HabitKind, rows: pd.DataFrame, shows_it: Mask, costs: Floats | None, **more: Any
) -> Iterator[Habit]:
    """`rows` are the positions or the entries, and `costs` are of those that show it. Nothing, if none does."""
    if not shows_it.any():
        return
    positions = book.positions
    places = positions.index.get_indexer(pd.Index(rows["position"].to_numpy()[shows_it]))
    has_it = np.bincount(places, minlength=len(positions)) > 0
    known = np.full(len(places), np.nan) if costs is None else costs.round(2)
    cost_of = np.bincount(places, np.nan_to_num(known), len(positions)).astype(float)
    is_closed = has_it & positions["exit_date"].notna().to_numpy()
    times, since = np.flatnonzero(has_it), _closed_since(positions, kind, has_it)
    usual_gap = (times[-1] - times[0] + 1) / len(times)
    trades = rows.index[shows_it].tolist()
    yield Habit(
        kind=kind,
        book=book.table.book,
        trades=tuple(trades),
        positions=tuple(positions.index[has_it].tolist()),
        closed=int(is_closed.sum()),
        lost=int((positions["result"].to_numpy()[is_closed] < 0).sum()),
        priced=len(pd.unique(places[~np.isnan(known)])),
        cost=None if costs is None else round(float(cost_of.sum()), 2),
        lately=Share(times=int(has_it[-LATELY:].sum()), trades=len(has_it[-LATELY:])),
        before=Share(times=int(has_it[:-LATELY].sum()), trades=len(has_it[:-LATELY])),
        trades_since=since,
        has_stopped=bool(len(times) >= WARNS_FROM and since >= max(STOPPED_AFTER, USUAL_GAPS * usual_gap)),
        months=_months(positions, has_it, cost_of),
        words=last_words.about(book.table.store, kind, more.get("tag", ""), trades[-SEARCHED_FOR_WORDS:]),
        **more,
    )


def _rates(rows: pd.DataFrame, column: str) -> Floats:
    """NaN for shares that cost nothing."""
    entered = np.where(np.isnan(rows["size"].to_numpy()), np.nan, rows["entered"].to_numpy())
    return np.asarray(rows[column].to_numpy() / entered)


def _returns(rows: pd.DataFrame, has_it: Mask, column: str) -> Returns:
    rates = _rates(rows, column)
    own, others = (rates[chosen & np.isfinite(rates)] for chosen in (has_it, ~has_it))
    rate, others_rate = (float(each.mean()) if len(each) else None for each in (own, others))
    return Returns(net=round(float(rows["result"].to_numpy()[has_it].sum()), 2), rate=rate, others_rate=others_rate)


def _held(rows: pd.DataFrame, among: Mask) -> Held | None:
    results = rows["result"].to_numpy()[among & rows["exit_date"].isna().to_numpy()]
    return Held(count=len(results), net=round(float(results.sum()), 2)) if len(results) else None


def _verdict(rows: pd.DataFrame, has_it: Mask, cost: float, tries: int = 1) -> HabitVerdict:
    return against_chance.beside_others(_rates(rows, "lead"), has_it, rows["ordered_on"].to_numpy(), cost, tries)


def _way_of_entering(
    book: Conduct, kind: HabitKind, rows: pd.DataFrame, has_it: Mask, tries: int = 1, **more: Any
) -> Iterator[Habit]:
    """Its cost is how far these fell behind NIFTY, and the rest of `rows` are its control."""
    lead = rows["lead"].to_numpy()[has_it]
    return _seen(
        book,
        kind,
        rows,
        has_it,
        -lead,
        verdict=_verdict(rows, has_it, -lead.sum(), tries),
        returns=_returns(rows, has_it, "lead"),
        index=parts.index_name(book.table.store),
        has_nifty=bool((lead != rows["result"].to_numpy()[has_it]).any()),
        without_nifty=rows["position"][has_it & rows["lacks_nifty"].to_numpy()].nunique(),
        held=_held(rows, has_it),
        **more,
    )


def _chased(book: Conduct) -> Iterator[Habit]:
    positions = book.positions
    can_tell = (positions["atrs_run"].notna() & ~positions["is_advised"]).to_numpy()
    has_it = can_tell & (positions["atrs_run"] > chasing.TOO_FAR).to_numpy()
    if has_it.any():
        entered = positions[["traded_as", "sign", "has_plan", "ordered_on"]][can_tell]
        odds = on_candles.odds_of_chasing(book.table.store, entered)
        often = against_chance.against_odds(has_it[can_tell], odds, entered["ordered_on"].to_numpy())
        yield from _way_of_entering(book, HabitKind.CHASED, positions, has_it, often=often)


def _averaged_down(book: Conduct) -> Iterator[Habit]:
    entries, positions = book.entries, book.positions
    at_a_loss = detection.additions(entries)
    has_it, is_added = at_a_loss == 1, np.isfinite(at_a_loss)
    if has_it.any():
        # A position that is down stays down for a while, so all that is added to it is one try.
        odds = np.full(is_added.sum(), on_candles.share_at_a_loss(book.days))
        often = against_chance.against_odds(has_it[is_added], odds, entries["position"].to_numpy()[is_added])
        whole = _returns(positions, positions.index.isin(entries["position"][has_it]), "result")
        yield from _way_of_entering(book, HabitKind.AVERAGED_DOWN, entries, has_it, often=often, whole=whole)


def _tagged(book: Conduct) -> Iterator[Habit]:
    tags, positions = book.table.tags, book.positions
    tags = tags[tags.index.isin(positions.index)]
    tagged = tags.groupby(tags, observed=True).groups
    tries = max(sum(len(ids) >= TOO_FEW for ids in tagged.values()), 1)
    for tag, ids in tagged.items():
        if len(ids) < TOO_FEW and tag not in OWNING_UP:
            continue
        has_it, is_owned_up = positions.index.isin(ids), tag in OWNING_UP
        cost = -positions["lead"].to_numpy()[has_it].sum()
        if is_owned_up or _verdict(positions, has_it, cost, tries) is HabitVerdict.COSTLY:
            yield from _way_of_entering(book, HabitKind.TAG, positions, has_it, tries, tag=tag, is_owned_up=is_owned_up)


def _usual_size(positions: pd.DataFrame) -> dict[str, float]:
    """For the ticket, which goes by the risk where that is known for most of the latest positions."""
    usual: dict[str, float] = {}
    for name, amounts in (
        ("usual_value", positions["size"][positions["market"] == 0]),
        ("usual_risk", positions["planned_risk"]),
    ):
        latest = amounts.dropna().tail(detection.USUAL_OF)
        is_of_few = bool(usual) and amounts.tail(detection.USUAL_OF).notna().mean() < 0.5
        if len(latest) >= detection.LEAST_EARLIER and not is_of_few:
            usual[name] = round(float(latest.median()), 2)
            usual["too_big"] = float(detection.too_big(float(latest.median()), float(latest.quantile(0.25))))
    return usual


def _oversized(book: Conduct) -> Iterator[Habit]:
    """Unusual sizes or, if the trader's size goes up after a loss, the large ones that followed one."""
    positions = book.positions
    sizes, is_after = detection.sizes(positions), detection.follows_a_loss(positions)
    times = sizes["times_usual"].to_numpy()
    has_it = detection.is_over(times, sizes["limit"].to_numpy())
    often = detection.bigger_after_a_loss(positions, sizes["times_nearby"].to_numpy(), is_after)
    usual = _usual_size(positions)
    if often:
        times = sizes["times_nearby"].to_numpy() / often.by_chance
        has_it = is_after & detection.is_over(times, detection.CLEARLY_BIGGER)
        usual = _usual_size(positions[~is_after]) | {"too_big": OVERSIZED}
    grows_with_size = (positions["result"] + positions["dp"].fillna(0)).to_numpy()
    costs = (grows_with_size / times - grows_with_size)[has_it]
    verdict = _verdict(positions, has_it, costs.sum())
    return _seen(book, HabitKind.OVERSIZED, positions, has_it, costs, verdict=verdict, often=often, **usual)


def _handling(book: Conduct, kind: HabitKind) -> Iterator[Habit]:
    entries = book.entries
    has_it = entries[kind].to_numpy()
    costs = entries["handling_cost"][has_it]
    verdict = against_chance.against_zero(costs.groupby(entries["position"].to_numpy()[has_it]).sum().to_numpy())
    return _seen(book, kind, entries, has_it, costs.to_numpy(), verdict=verdict, is_owned_up=True)


def _selling(book: Conduct) -> Iterator[Habit]:
    """A position that was left to its plan was sold by the plan, and not by the trader."""
    positions = book.positions
    own = positions[["days_held", "result", "ordered_on", "exit_date"]][positions["is_own_doing"]]
    days = book.days[book.days["position"].isin(own.index)]
    held = _held(own, own["result"].to_numpy() < 0)
    selling = on_candles.selling_winners(days)
    if selling and selling.seen > selling.by_chance:
        is_sold = positions.index.isin(days["position"][days["is_sold"] & days["is_up"]])
        yield from _seen(book, HabitKind.SOLD_WINNERS, positions, is_sold, None, often=selling, held=held)
    if means := detection.days_held(positions):
        # In a falling market whatever is held for long is a loser, so the candles must bear it out.
        luck = max(detection.luck_of_holding_losers(own), np.nextafter(selling.luck, 1) if selling else 0)
        often = Often(seen=means[0], by_chance=means[1], luck=luck)
        is_long = detection.held_losers(positions, means[1])
        yield from _seen(book, HabitKind.HELD_LOSERS, positions, is_long, None, often=often, held=held, days_held=means)


def _every_habit(book: Conduct) -> Iterator[Habit]:
    positions = book.positions
    is_quick, often = detection.quick_reentries(positions, trading_days.added_holidays(book.table.store))
    yield from _way_of_entering(book, HabitKind.QUICK_REENTRY, positions, is_quick, often=often)
    yield from _chased(book)
    yield from _averaged_down(book)
    yield from _way_of_entering(
        book, HabitKind.BROKE_RULE, positions, positions["broke_rule"].to_numpy(), is_owned_up=True
    )
    yield from _tagged(book)
    yield from _oversized(book)
    for kind in HabitKind:
        if kind.is_handling:
            yield from _handling(book, kind)
    yield from _selling(book)


def find(store: Store, book_name: str) -> tuple[list[Habit], Findings]:
    """All that was seen, with the habits first."""
    book = Conduct(TradeTable(store, book_name))
    if not len(book.entries):
        return [], Findings(in_doubt=book.in_doubt)
    positions = book.positions
    findings = Findings(
        positions=len(positions),
        without_plan=int((~positions["has_levels"]).sum()),
        without_stop=int(positions["planned_risk"].isna().sum()),
        without_candles=int(positions["atrs_run"].isna().sum()),
        in_doubt=book.in_doubt,
        known_on=book.known_on,
    )
    return sorted(_every_habit(book), key=lambda habit: habit.rank), findings
