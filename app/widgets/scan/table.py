"""All that was scanned, folded under the shortlist: a table, with the ways to narrow, sort and export it."""

from functools import partial

import streamlit as st

import core
from app import markup, session
from app.charts import small
from app.widgets.scan import filters
from app.widgets.shared import paging
from core import formats

SIGNALS, EVERYTHING = "Every signal", "Everything"
ROWS = 10
RS = "Relative strength: the percentage of the market's shares that rose less in a year."
EDGE = "Against the same plan in the most traded shares, on the same days. The range is a 95% interval."


def _instrument(row: core.Sighting) -> str:
    snapshot = row.snapshot
    change = markup.signed(formats.percent(snapshot.change, 1, signed=True), round(snapshot.change, 3))
    setup = {"setup": row.asked_for} if row.asked_for else {}
    return markup.stacked(
        markup.tag("b", markup.link(snapshot.symbol, "desk", symbol=snapshot.symbol, **setup)),
        markup.tag("span", formats.number(snapshot.close), change, style="amount"),
    )


def _idea(row: core.Sighting) -> str:
    idea, side = row.hypothesis, row.ticket.plan.side
    others = [core.setups.title(each) for each in row.snapshot.holding if each != row.snapshot.leading(side)]
    also = markup.quiet(f"{'also ' if idea.setup else ''}{', '.join(others)}") if others else ""
    if not idea.setup:
        return markup.stacked(markup.quiet("No setup to trade" if others else "No setup"), also)
    verdict = markup.tag("b", markup.signed(side.upper(), side.sign)) if idea.advised else markup.quiet("No trade:")
    setup = idea.setup if idea.advised else f"{side} {idea.setup}"
    return markup.tag("div", markup.stacked(markup.join(verdict, setup), also), title=" ".join(idea.evidence))


def _remembered(row: core.Sighting) -> str:
    rate = row.base_rate
    if not row.hypothesis.setup:
        return ""
    if rate is None:
        return markup.quiet("Nothing yet")
    in_rupees = core.setups.backtest_words.in_rupees
    made = markup.join(markup.signed(in_rupees(rate.mean_r.mean), round(rate.mean_r.mean, 3)), "after charges")
    count = markup.quiet(f"{formats.count(rate.count, 'trade')}, {rate.won.mean:.0%} won")
    if row.edge is None:
        return markup.stacked(made, markup.join(count, markup.chip("thin") if rate.is_thin else ""))
    edge = row.edge.mean
    ahead = f"{in_rupees(edge.mean)} over the market", markup.quiet(f"({edge.ends(in_rupees)})")
    return markup.stacked(made, markup.tag("span", *ahead, title=EDGE), count)


def _figures(row: core.Sighting) -> tuple[str, ...]:
    assert row.standing
    rank, volume, below = row.standing.rs_rank, row.snapshot.indicators["volume_ratio"], -row.standing.from_high
    return (
        "" if rank is None else f"{rank:.0f}",
        "" if volume is None else f"{volume:.1f}\N{MULTIPLICATION SIGN}",
        f"{formats.percent(below, 1)} below",
    )


def _plan(row: core.Sighting, for_all: set[core.scan.Event], shared_doubt: str | None, said_above: str) -> str:
    plan, size = row.ticket.plan, row.ticket.size
    warnings = [*([row.doubt] if row.doubt and row.doubt != shared_doubt else []), *row.cautions]
    chips = [
        *(markup.chip(each, "warning") for each in warnings),
        markup.chip("already in your book") if row.is_held else "",
        *markup.event_chips([each for each in row.events if each not in for_all]),
    ]
    if not row.hypothesis.setup:
        return markup.join(*chips)
    reason = markup.quiet(markup.cited(size.reason))
    levels = markup.quiet(f"{plan}, {plan.hold} days")
    if not size.quantity:
        return markup.stacked(levels if size.reason == said_above else reason, markup.join(*chips))
    instead = f" of {plan.symbol}" if plan.symbol != row.snapshot.symbol else ""
    order = f"{'Buy' if plan.side is core.Side.LONG else 'Sell'} {plan.contract.in_words(size.quantity)}{instead}"
    order += f" {plan.way_in}, risking {formats.rupees(plan.risk * size.quantity)}"
    return markup.stacked(
        order if row.is_worth_a_look else markup.quiet(f"If taken anyway: {order[0].lower()}{order[1:]}"),
        levels,
        reason if size.rule or size.is_halved or size.is_book_full or row.is_held else "",
        markup.join(*chips),
    )


def _views(rows: list[core.Sighting]) -> dict[str, list[core.Sighting]]:
    return {
        SIGNALS: [row for row in rows if row.hypothesis.setup and not row.is_behind],
        EVERYTHING: rows,
    }


def _chosen(found: core.Scan) -> list[core.Sighting]:
    """Draws the filters. A condition that cannot be read is named, and leaves no rows."""
    workspace = session.workspace()
    usual = next(name for name, rows in _views(found.rows).items() if rows) if len(found.rows) > ROWS else EVERYTHING
    view, names, text, by = filters.draw([SIGNALS, EVERYTHING], usual)
    with markup.refusals():
        rows = _views(core.scan.with_setups(workspace, found.rows, names) if names else found.rows)[view]
        if text.strip():
            with st.spinner("Checking the condition"):
                rows = core.scan.where(workspace, rows, text)
            condition = core.setups.parse_condition(text)
            markup.show(markup.quiet(condition.reading, *condition.notes))
        if not rows:
            wider = "" if view == EVERYTHING else f"Choose {EVERYTHING} to look at every instrument."
            markup.show("Nothing matches.", wider)
        return core.scan.in_order(rows, by)
    return []


def _exports(rows: list[core.Sighting]) -> None:
    day = max(row.snapshot.day for row in rows)

    files = (
        ("For TradingView", core.scan.for_tradingview, "txt", "In TradingView's watchlist menu, choose Import list."),
        (
            "As a spreadsheet",
            core.scan.as_sheet,
            "csv",
            "With the quantity, stop and target of each row that is advised, to key into Kite.",
        ),
    )
    for label, write, kind, how in files:
        st.download_button(
            label, partial(write, rows), f"scan-{day}.{kind}", help=how, icon=":material/download:", on_click="ignore"
        )


def _why_none_has_a_size(rows: list[core.Sighting]) -> str:
    """Empty unless several have the same reason."""
    sizes = [row.ticket.size for row in rows if row.hypothesis.setup]
    is_shared = len(sizes) > 1 and all(not size.quantity and size.reason == sizes[0].reason for size in sizes)
    return sizes[0].reason if is_shared else ""


def _table(rows: list[core.Sighting], for_all: set[core.scan.Event], shared_doubt: str | None) -> markup.Html:
    figures = [_figures(row) for row in rows]
    no_size = _why_none_has_a_size(rows)
    names = markup.term("RS", RS), markup.term("Volume", "Against its 20-day average."), "52-week high"
    known = [at for at in range(len(names)) if any(each[at] for each in figures)]
    similar = "Similar trades, per ₹1,000 risked"
    head = "Instrument", "Three months", "Setup", similar, *(names[at] for at in known), "Plan"
    cells = (
        (
            *(_instrument(row), small.line(row.standing.closes) if row.standing else "", _idea(row), _remembered(row)),
            *(its[at] for at in known),
            _plan(row, for_all, shared_doubt, no_size),
        )
        for row, its in zip(rows, figures, strict=True)
    )
    above = markup.tag("div", "None of these has a size.", markup.cited(no_size), style="notice warning")
    return markup.join(above if no_size else "", markup.table(cells, head))


def events_for_all(found: core.Scan) -> set[core.scan.Event]:
    return {each for row in found.rows[:1] for each in row.events if all(each in other.events for other in found.rows)}


def _all_of(found: core.Scan) -> None:
    rows = _chosen(found) if found.rows else []
    if rows:
        place = st.container()
        with st.container(horizontal=True, vertical_alignment="center"):
            first = paging.first_row(len(rows), "scan", ROWS)
            markup.show(markup.quiet(formats.count(len(rows), "instrument")))
            _exports(rows)
        with place:
            markup.show(_table(rows[first:][:ROWS], events_for_all(found), found.shared_doubt))
    if any(row.edge for row in rows):
        caveat = "Leads over the market are small, and the top of a long list is partly luck."
        markup.show(markup.quiet(caveat), markup.link("Test memory's picks in the Lab", "lab", view="memory"))
    if found.passed_over:
        with st.expander(f"{formats.count(len(found.passed_over), 'instrument')} without enough history"):
            markup.show(markup.stacked(*found.passed_over.values()))


def show(found: core.Scan) -> None:
    """It starts open only for a list that fits on one page."""
    title = "See the rest" if found.shared_doubt else f"See the rest. {found.headline}"
    rest = st.expander(title, len(found.rows) <= ROWS, key="rest", on_change="rerun")
    if rest.open:
        with rest:
            _all_of(found)
