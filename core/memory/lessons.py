"""The lesson of a closed trade: what was expected, what happened, and how little one result proves."""

import math
from datetime import date
from enum import StrEnum

from pydantic import BaseModel

from core import formats
from core.market.candles import Candles
from core.memory import precedents, records
from core.memory.records import Memory, MemoryKind, Provenance
from core.regime import Regime
from core.setups import Setup
from core.side import Side
from core.store.connection import Store
from core.trading.trade import ExitReason, Origin, Trade


class Thesis(BaseModel, frozen=True):
    """What was known and advised when a trade was decided: its evidence record."""

    setup: Setup | None
    regime: Regime
    state: tuple[float, ...]
    p_up: float
    daily_move: float
    atr: float
    advised: bool
    confidence: str
    analyst: str
    reasons: tuple[str, ...] = ()
    cited: tuple[str, ...] = ()


class Reading(StrEnum):
    """Whether the thesis or luck explains a result."""

    THESIS_HELD = "thesis held"
    THESIS_FAILED = "thesis failed"
    GAVE_BACK = "gave back a gain"
    GOOD_LUCK = "good luck"
    BAD_LUCK = "bad luck"
    NOISE = "noise"
    UNKNOWN = "no thesis"


EXPLANATIONS = {
    Reading.THESIS_HELD: "The price moved as the thesis said, and further than its ordinary noise.",
    Reading.THESIS_FAILED: "The price moved against the thesis, and further than its ordinary noise.",
    Reading.GAVE_BACK: "The thesis worked at first: the trade was at least 1 R ahead before it turned.",
    Reading.GOOD_LUCK: "One overnight gap made most of the gain, so this is more luck than thesis.",
    Reading.BAD_LUCK: "An overnight gap made the loss much larger than planned: bad luck more than a bad thesis.",
    Reading.NOISE: "The move was within the noise forecast for that time, so luck explains it as well as the thesis.",
    Reading.UNKNOWN: "There was too little history for a thesis, so skill cannot be told from luck.",
}
PRICE_CAVEATS = {
    Origin.CONTRADICTED: "A price you gave lies outside that day's candle. It counts in P&L, but in no base rate.",
    Origin.UNCONFIRMED: "Unconfirmed: that day's candle has not arrived to check your price against.",
    Origin.CONFIRMED: "You chose a price yourself, so it counts in P&L but in no base rate.",
}


class Outcome(BaseModel, frozen=True):
    """The facts of a lesson. Pages and prompts read these, never the lesson's text."""

    side: Side
    setup: Setup | None
    regime: Regime | None
    decided_on: date
    r: float
    best_r: float
    exit_reason: ExitReason
    days_held: int
    reading: Reading
    unconfirmed: bool
    note: str

    @classmethod
    def of(cls, memory: Memory) -> "Outcome":
        return cls.model_validate_json(memory.details)

    @property
    def idea(self) -> str:
        return f"{self.side} {self.setup}" if self.setup else f"{self.side} with no setup"

    @property
    def result(self) -> str:
        held = formats.count(self.days_held, "day")
        return f"{formats.r_multiple(self.r)} in {held}, {self.exit_reason.label}"


def _outcome(trade: Trade, thesis: Thesis | None, candles: Candles) -> Outcome:
    assert trade.entry and trade.exit and trade.exit_reason and trade.r is not None
    sign, entry, risk = trade.side.sign, float(trade.entry.price), float(trade.risk) / trade.quantity
    gain = sign * (float(trade.exit.price) - entry)
    held = candles[max(candles.count_through(trade.entry.day) - 1, 0) : candles.count_through(trade.exit.day)]
    # The exit's candle may have peaked after the exit, and the entry's before a hand-made entry.
    whole = held[int(trade.entry.origin is not Origin.CANDLE) : -1]
    best = (sign * ((whole.high if sign > 0 else whole.low) - entry)).max(initial=max(gain, 0))
    best_gap = (sign * (held.open[1:] - held.close[:-1])).max(initial=0)
    if thesis is None:
        reading = Reading.UNKNOWN
    elif trade.exit_reason is ExitReason.GAP_STOP and gain < -1.25 * risk:
        reading = Reading.BAD_LUCK
    elif gain > 0 and best_gap > max(gain, risk) / 2:
        reading = Reading.GOOD_LUCK
    elif gain <= 0 and best >= risk:
        reading = Reading.GAVE_BACK
    elif abs(gain) < entry * thesis.daily_move * math.sqrt(trade.days_held):
        reading = Reading.NOISE
    else:
        reading = Reading.THESIS_HELD if gain > 0 else Reading.THESIS_FAILED
    return Outcome(
        side=trade.side,
        setup=thesis.setup if thesis else None,
        regime=thesis.regime if thesis else None,
        decided_on=trade.decided_on,
        r=trade.r,
        best_r=best / risk,
        exit_reason=trade.exit_reason,
        days_held=trade.days_held,
        reading=reading,
        unconfirmed=trade.is_unconfirmed,
        note=trade.note,
    )


def _text(trade: Trade, thesis: Thesis | None, outcome: Outcome) -> str:
    assert trade.entry and trade.exit and trade.net_pnl is not None
    market = f" ({outcome.regime})" if outcome.regime else ""
    advice = ""
    if thesis:
        verdict = f"advised it with {thesis.confidence} confidence" if thesis.advised else "did not advise it"
        advice = f" {'Groq' if thesis.analyst == 'groq' else 'The rules analyst'} {verdict}."
    way_in, way_out = (f"{formats.number(fill.price)} on {formats.day(fill.day)}" for fill in trade.fills)
    result = f"{'gain' if trade.net_pnl > 0 else 'loss'} {formats.rupees(abs(trade.net_pnl))}"
    origins = {fill.origin for fill in trade.fills}
    lines = [
        f"{trade.symbol} {outcome.idea}, on the chart of {formats.day(trade.decided_on)}{market}.",
        f"Expected: {formats.number(trade.target)} before {formats.number(trade.stop)}, "
        f"within {formats.count(trade.hold, 'day')}.{advice}",
        f"Happened: in at {way_in}, out at {way_out}, {outcome.exit_reason.label}. "
        f"Net {result} ({formats.r_multiple(outcome.r)}) "
        f"after {formats.rupees(trade.charges.total)} of charges.",
        f"Reading: {EXPLANATIONS[outcome.reading]} One result is not a rule.",
        "That candle touched both levels, and the stop was assumed to come first." if trade.ambiguous else "",
        next((caveat for origin, caveat in PRICE_CAVEATS.items() if origin in origins), ""),
        trade.remark and f"Your reason: {trade.remark}",
        trade.note and f"Your note: {trade.note}",
    ]
    return "\n".join(line for line in lines if line)


def _provenance(trade: Trade) -> Provenance:
    if trade.is_replayed:
        return Provenance.REPLAYED
    return Provenance.TRADED if all(fill.origin is Origin.CANDLE for fill in trade.fills) else Provenance.MANUAL


def write(store: Store, trade: Trade, thesis: Thesis | None, candles: Candles) -> None:
    """Call inside the transaction that closes the trade, or that later changes its prices or its note."""
    assert trade.exit
    if earlier := records.lesson_of(store, trade.id):
        # Unless the result itself was corrected, the reading stands: the candles may have been revised since.
        outcome = Outcome.of(earlier).model_copy(update={"note": trade.note, "unconfirmed": trade.is_unconfirmed})
        outcome = outcome if outcome.r == trade.r else _outcome(trade, thesis, candles)
        records.revise(store, earlier.number, _text(trade, thesis, outcome), outcome)
        return
    outcome = _outcome(trade, thesis, candles)
    text, provenance = _text(trade, thesis, outcome), _provenance(trade)
    number = records.add(
        store,
        MemoryKind.OUTCOME,
        provenance,
        text,
        outcome,
        known_on=trade.exit.day,
        symbol=trade.symbol,
        trade_id=trade.id,
    )
    state, atr = (thesis.state, thesis.atr) if thesis else (None, 0)
    precedents.add(store, number, trade, provenance, outcome.setup, state, atr)
    if provenance is not Provenance.REPLAYED:
        store.run("INSERT INTO syntheses (memory_id, state) VALUES (?, 'waiting')", number)
