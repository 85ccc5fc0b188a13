"""Advice on an event: hold, halve, tighten and exit, ranked by what each returned in like cases."""

from dataclasses import replace
from datetime import date

import numpy as np

from core.advisor.replies import Reply
from core.base import formats, intervals
from core.base.errors import Refusal
from core.base.intervals import ENOUGH
from core.base.side import Side
from core.language import reports
from core.market import event_dates, series
from core.memory import records
from core.memory.event_reports import EventType, Report, Response
from core.memory.records import Memory, MemoryKind, MemoryStatus, Provenance
from core.paper import event_outcomes
from core.store.connection import Store
from core.timeline import Timeline
from core.trading import trade_rows
from core.trading.books import Book
from core.workspace import Workspace

LIKE_GAP = 0.75  # ATRs
MOST_CITED = 5


def _like_gaps(line: Timeline, direction: int, seen: int) -> set[int]:
    candles = line.candles[:seen]
    with np.errstate(divide="ignore", invalid="ignore"):
        gaps = (candles.open[1:] - candles.close[:-1]) / line.indicators["atr_14"][: seen - 1]
    return set((1 + np.flatnonzero((gaps * direction if direction else np.abs(gaps)) >= LIKE_GAP)).tolist())


def _like_events(workspace: Workspace, line: Timeline, kind: EventType, direction: int, today: date) -> dict[int, str]:
    """Earlier days with an event of this type on which the price moved the same way, each with what to cite."""
    store = workspace.store
    symbol = line.instrument.symbol
    candles = line.candles.through(today)
    listed = event_dates.select(store, "day < ? AND symbol IN ('', ?)", today.isoformat(), symbol)
    days = {event.day: "" for event in listed if reports.type_of(event.title) is kind}
    for memory in records.select(store, "kind = 'event' AND status = 'active' AND known_on <= ?", today.isoformat()):
        if (report := Report.of(memory)).type is kind and (report.symbol == symbol or kind is not EventType.RESULTS):
            days[report.day] = f" [{memory.id}]"
    at = {int(np.searchsorted(candles.days, np.datetime64(day))): cite for day, cite in days.items()}
    return {
        index: cite
        for index, cite in at.items()
        if kind is not EventType.OTHER
        and 0 < index < len(candles)
        and direction * (candles.close[index] - candles.close[index - 1]) >= 0
    }


def _ranked(cases: dict[int, dict[Response, float]], line: Timeline) -> tuple[list[str], Response, bool]:
    """The ranking in words, the best response, and whether it led all the others by more than chance."""
    days = line.candles.days[list(cases)]
    returns = {name: np.array([each[name] for each in cases.values()]) for name in Response}
    best, *others = sorted(Response, key=lambda name: -returns[name].mean())
    lines = []
    for place, name in enumerate([best, *others], 1):
        mean = formats.percent(float(returns[name].mean()), 2, signed=True)
        worst = formats.percent(float(returns[name].min()), 2, signed=True)
        at_worst = "" if name is Response.EXIT else f", {worst} at worst"
        lines.append(f"{place}. {name.title()}: {mean} on average{at_worst}.")
    is_clear = False
    if len(cases) < ENOUGH:
        confidence = "low: these are too few cases"
    elif all(intervals.mean_of(returns[best] - returns[other], days).low > 0 for other in others):
        is_clear, confidence = True, "medium"
    else:
        confidence = "low: the differences could be luck"
    return [f"{best.title()} did best. Confidence is {confidence}.", *lines], best, is_clear


def _sources(cases: dict[int, dict[Response, float]], events: dict[int, str], line: Timeline, way: str) -> list[str]:
    alike = len(events.keys() & cases.keys())
    latest = sorted(cases, key=lambda at: (at in events, at))[::-1]
    held = {at: formats.percent(cases[at][Response.HOLD], 1, signed=True) for at in latest[:MOST_CITED]}
    cited = "; ".join(
        f"{gain} after {formats.day(line.candles.day(at))}{events.get(at, '')}" for at, gain in held.items()
    )
    return [
        f"From {formats.count(len(cases), 'case')}: {formats.count(alike, 'like event')} from your list and reports, "
        f"and {formats.count(len(cases) - alike, 'gap')} {way} of {LIKE_GAP} ATR or more, whatever the cause.",
        f"In the latest, holding returned {cited}.",
        f"Each runs {event_outcomes.DAYS} days from that day's close, before charges. Hold keeps a stop "
        f"{event_outcomes.USUAL_STOP} ATR away, and tighten moves it to {event_outcomes.TIGHT_STOP}.",
    ]


def _side(held: set[Side], said: Side | None) -> tuple[Side, str]:
    """The book's, or failing that the report's. Also says which."""
    if len(held) == 1:
        [side] = held
        return side, f"your book is {side}" + (f", though you said {said}" if said and said is not side else "")
    return (said, f"you are {said}") if said else (Side.LONG, "you are long, I assume")


def advise(workspace: Workspace, book: Book, text: str, direction: int | None = None) -> tuple[Reply, Report]:
    """Nothing is remembered, and nothing is traded. `direction` is 1 or -1, and stands over what the text says."""
    store = workspace.store
    today = workspace.date_in(book)
    last_close = workspace.last_close(book)
    event = reports.happening(text, series.symbols(store))
    event = replace(event, direction=direction or event.direction)
    held = [t for t in trade_rows.working(store, book.name) if t.entry]
    named = event.symbols or tuple(dict.fromkeys(trade.symbol for trade in held))
    if not named or (not event.symbols and named[1:]):
        raise Refusal("Name the instrument, as in: RBI surprise hike, Bank Nifty gapped down, I am long.")
    symbol = next((name for name in named if name in {trade.symbol for trade in held}), named[0])
    line = workspace.timeline(symbol)
    side, position = _side({trade.side for trade in held if trade.symbol == symbol}, event.side)
    seen = line.candles.count_through(last_close)
    events = _like_events(workspace, line, event.type, event.direction, last_close)
    gaps = _like_gaps(line, event.direction, max(seen, 1))
    cases: dict[int, dict[Response, float]] = {}
    for index in sorted({*events, *gaps}):
        # One shock counts once, however many days it shook.
        if (index in events or index > max(cases, default=-99) + event_outcomes.DAYS) and (
            found := event_outcomes.returns_after(line, index, side, last_close)
        ):
            cases[index] = found
    way = {1: "up", -1: "down", 0: "either way"}[event.direction]
    reply = Reply()
    reply.add(f"Read as: {event.type}; {symbol}, moving {way}; {position}.")
    if others := [name for name in event.symbols if name != symbol]:
        reply.add(f"Report {', '.join(others)} separately.")
    best, is_clear = None, False
    if cases:
        ranking, best, is_clear = _ranked(cases, line)
        reply.add(*ranking, *_sources(cases, events, line, way))
    else:
        reply.add(f"I know of no like event or gap in {symbol}, so I cannot rank anything. Confidence is low.")
    report = Report(
        said=text,
        type=event.type,
        symbol=symbol,
        direction=event.direction,
        side=side,
        day=today,
        book=book.name,
        advised=best,
    )
    return replace(reply, is_thin=not is_clear), report


def remembered(store: Store, report: Report) -> Memory | None:
    """The memory of the same event, in whatever words it was reported."""

    def facts(of: Report) -> tuple[object, ...]:
        return of.type, of.direction, of.side, of.book, of.day

    told = records.select(store, "kind = 'event' AND status = 'active' AND symbol = ?", report.symbol)
    return next((memory for memory in told if facts(Report.of(memory)) == facts(report)), None)


def remember(store: Store, report: Report) -> Memory:
    """Keeps an event that the trader has confirmed, once. Call inside a transaction."""
    if memory := remembered(store, report):
        return memory
    number = records.add(
        store, MemoryKind.EVENT, Provenance.STATED, str(report), report, known_on=report.day, symbol=report.symbol
    )
    return records.by_numbers(store, [number])[0]


def answer_advice(workspace: Workspace, memory_id: str, chosen: Response | None) -> Memory:
    """The advised response accepts it, another modifies it, and None rejects it."""
    with workspace.store.write():
        memory = records.get(workspace.store, memory_id)
        if memory.kind is not MemoryKind.EVENT or memory.status is not MemoryStatus.ACTIVE:
            raise Refusal(f"{memory.id} is not a reported event that still stands.")
        report = Report.of(memory)
        if report.returns:
            raise Refusal(f"The outcome of {memory.id} is known, so it is too late to choose.")
        answer = "rejected" if chosen is None else "accepted" if chosen is report.advised else "modified"
        report = report.model_copy(update={"answer": answer, "chosen": chosen})
        records.revise(workspace.store, memory.number, str(report), report)
    return records.get(workspace.store, memory_id)
