"""The journal's channel: closed trades whose market resembled this one. Every statistic comes from here."""

import math
from array import array
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from core.base import formats, intervals
from core.base.intervals import Estimate
from core.base.side import Side
from core.market.candles import Days, Floats
from core.memory import own_record, whole_records
from core.memory.own_record import OwnRecord
from core.memory.setup_outcomes import SetupOutcomes
from core.memory.similar_index import index_of
from core.memory.similar_rows import Rows, chosen, counted_once, joined, known, own_of
from core.memory.similarity import distance
from core.store.connection import Store
from core.technicals.definitions import Definition
from core.technicals.setups import meaning
from core.timeline import Snapshot

TO_READ, OWN_TO_READ = 3, 2
# Before any evidence: no edge, give or take about 0.12 R on a usual plan.
PRIOR_SPREAD = 0.03
LEAST_MONTHS = 3


@dataclass(frozen=True)
class Drift:
    """How far the price is believed to go a setup's way each day, in ATRs, before charges. The belief is normal."""

    mean: float = 0
    spread: float = PRIOR_SPREAD


def _drift(gains: Floats, days_held: Floats, decided_on: Days) -> Drift:
    """Total gain over total time, which stops and targets do not bias, weighed against the prior."""
    seen = float(gains.sum() / days_held.sum())
    variance, months = intervals.variance_of_mean(gains - seen * days_held, decided_on)
    if months < LEAST_MONTHS:
        return Drift()
    # A few precedents can agree by chance, and no day is steadier than about half an ATR.
    variance = max(variance / float(np.mean(days_held)) ** 2, 0.25 / float(days_held.sum()))
    weight = PRIOR_SPREAD**2 / (PRIOR_SPREAD**2 + variance)
    return Drift(weight * seen, math.sqrt(weight * variance))


@dataclass(frozen=True)
class Edge:
    """How much more the precedents made than the same plan did in the whole market on their days."""

    members: Collection[int]  # those whose day's result is known
    mean: Estimate

    @property
    def is_thin(self) -> bool:
        return intervals.is_thin(len(self.members), self.mean.months)

    @property
    def is_nil(self) -> bool:
        """Too small to show."""
        return formats.number(abs(self.mean.mean)) == formats.number(0)

    def in_words(self, side: Side) -> str:
        """As in "0.05 R better than any share bought on those days"."""
        size, traded = formats.number(abs(self.mean.mean)), "bought" if side is Side.LONG else "sold short"
        way = "better" if self.mean.mean > 0 else "worse"
        compared = "about the same as" if self.is_nil else f"{size}\N{NO-BREAK SPACE}R {way} than"
        return f"{compared} any share {traded} on those days"


@dataclass(frozen=True)
class BaseRate:
    """How all the near precedents ended, after charges."""

    members: Collection[int]  # packed, since a scan holds hundreds of these
    won: Estimate
    mean_r: Estimate
    drift: Drift
    is_of_other_setups: bool = False  # today has none, so these are context and no evidence
    with_those_set_apart: "BaseRate | None" = None  # so that the gate cannot hide losses
    edge: Edge | None = None  # with enough shares stored

    @property
    def count(self) -> int:
        return len(self.members)

    @property
    def is_thin(self) -> bool:
        return intervals.is_thin(self.count, self.mean_r.months)

    @property
    def is_evidence(self) -> bool:
        return not (self.is_thin or self.is_of_other_setups)

    @property
    def loses(self) -> bool:
        return self.is_evidence and self.mean_r.mean < 0

    @property
    def clearly_loses(self) -> bool:
        return self.is_evidence and self.mean_r.high < 0

    @property
    def clearly_pays(self) -> bool:
        return self.is_evidence and self.mean_r.low > 0

    @property
    def deciding_edge(self) -> Edge | None:
        """Its edge, where there is enough of it to decide by."""
        return self.edge if self.edge and self.is_evidence and not self.edge.is_thin else None

    def __str__(self) -> str:
        return self.in_words("setups in similar markets" if self.is_of_other_setups else "like this")

    def in_words(self, what: str) -> str:
        """`what` follows the count, as in "41 like this"."""
        won, r = self.won, self.mean_r
        spread = r.ends() if r.has_interval else intervals.NO_INTERVAL
        return (
            f"{formats.number(self.count, 0)} {what}, {won.mean:.0%} won{won.in_brackets(formats.percent)}, "
            f"{formats.r_multiple(r.mean)} after charges ({spread})"
        )


@dataclass(frozen=True)
class Precedents:
    base_rate: BaseRate | None = None
    nearest: tuple[int, ...] = ()  # the trader's own first
    last_like_this: int | None = None
    last_here: int | None = None  # the trader's last trade in this instrument, like this or not
    own_here: OwnRecord | None = None  # the trader's trades in this instrument
    own_of_setup: OwnRecord | None = None  # and of this setup, in any
    wrong_record: int | None = None  # the memory by which the setup's whole record is marked wrong


def _edge(counted: Rows, months: Days, day: date) -> Edge | None:
    is_known = counted["edge_known_on"] <= np.datetime64(day)
    if not is_known.any():
        return None
    members = array("q", counted["number"][is_known].tobytes())
    return Edge(members, intervals.mean_of(counted["edge"][is_known], months[is_known]))


def _base_rate(counted: Rows, is_of_other_setups: bool, day: date) -> BaseRate | None:
    if not len(counted):
        return None
    r = counted["r"]
    days = counted["decided_on"].astype("datetime64[M]")
    estimates = intervals.share_of(r > 0, days), intervals.mean_of(r, days)
    drift = _drift(counted["gain_in_atrs"], counted["days_held"], days)
    members = array("q", counted["number"].tobytes())
    return BaseRate(members, *estimates, drift, is_of_other_setups, edge=_edge(counted, days, day))


def _gated(rows: Rows, counted: Rows, is_of_other_setups: bool, day: date = date.min) -> BaseRate | None:
    """Edges count if they were known by `day`."""
    whole = _base_rate(counted, is_of_other_setups, day)
    if not rows["is_set_apart"].any():
        return whole
    rate = _base_rate(SetupOutcomes(rows).counted, is_of_other_setups, day)
    return replace(rate, with_those_set_apart=whole) if rate and whole and whole.members != rate.members else rate


def base_rate_of(rows: Rows) -> BaseRate | None:
    """Of the outcomes that passed the gate. Where none did, there is no base rate."""
    return _gated(rows, counted_once(rows), is_of_other_setups=False)


def _nearest(rows: Rows, state: Floats) -> tuple[int, ...]:
    apart = distance(rows["state"], state)
    few = (
        np.flatnonzero(apart <= np.partition(apart, TO_READ)[TO_READ]) if len(rows) > TO_READ else np.arange(len(rows))
    )
    return tuple(rows["number"][few[np.argsort(apart[few], kind="stable")[:TO_READ]]].tolist())


def _latest(rows: Rows) -> int | None:
    return int(rows["number"][rows["known_on"] == rows["known_on"].max()].max()) if len(rows) else None


def find(store: Store, snapshot: Snapshot, side: Side, today: date, set_aside: frozenset[int]) -> Precedents:
    """Across all instruments. On a day with a setup, only trades of that setup are compared.

    Statistics stop at the snapshot's candle. The trader's own trades are remembered up to `today`, which is
    later when the live book's prices are old.
    """
    index = index_of(store)
    state = np.array(snapshot.state)
    setup = snapshot.setups.get(side)
    ever_near = index.near(side, setup, state)
    near = known(ever_near, snapshot.day, set_aside)
    whole_record = whole_records.number_of(store, side, setup) if setup and set_aside else None
    if whole_record in set_aside:
        found = Precedents(wrong_record=whole_record)
    else:
        counted = counted_once(near)
        found = Precedents(_gated(near, counted, setup is None, snapshot.day), _nearest(counted, state))
    if not len(index.own):
        return found
    here = known(chosen(index.own, index.own["symbol"] == snapshot.symbol.encode()), today, set_aside)
    own_near = known(own_of(ever_near), today, set_aside)
    of_this_setup = known(joined([own_of(rows) for rows in index.of(side, setup) if setup]), today, set_aside)
    like_this = joined([own_near, chosen(here, np.isin(here["number"], of_this_setup["number"]))])
    return replace(
        found,
        nearest=tuple(dict.fromkeys([*_nearest(own_near, state)[:OWN_TO_READ], *found.nearest])),
        last_like_this=_latest(like_this),
        last_here=_latest(here),
        own_here=own_record.of(store, here),
        own_of_setup=own_record.of(store, of_this_setup),
    )


@dataclass(frozen=True)
class SetupRecord:
    """After charges: in this instrument and regime, in this instrument at any time, and in this regime anywhere."""

    setup: Definition
    here_and_now: BaseRate | None
    here: BaseRate | None
    now: BaseRate | None

    @property
    def meaning(self) -> str:
        return meaning(self.setup)


def setup_record(store: Store, snapshot: Snapshot, setup: Definition, set_aside: frozenset[int]) -> SetupRecord:
    outcomes = SetupOutcomes.of(store, setup.side, setup.label, snapshot.day, set_aside)
    here, regime = outcomes.in_instrument(snapshot.symbol), snapshot.regime.broad
    rates = (base_rate_of(each.rows) for each in (here.in_market(regime), here, outcomes.in_market(regime)))
    return SetupRecord(setup, *rates)
