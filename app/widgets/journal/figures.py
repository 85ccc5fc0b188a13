"""The Journal's figures and its downloads."""

from collections.abc import Callable
from functools import partial

import streamlit as st

import core
from app import markup, sentences, session
from app.widgets.shared import paging
from app.widgets.trades import tables
from core import formats

TERMS = {
    "Net P&L": "Closed positions, after charges and with dividends. For a period, every sale made in it.",
    "Expectancy": "The average result of a position, and where it likely lies (95%). 1 R is the amount risked.",
    "Win rate": "The share of positions that made money after charges, and where it likely lies (95%).",
    "Profit factor": "All gains divided by all losses. Over 1 makes money.",
    "Furthest in profit / loss": "How far the average position went for you, and against you, while it was held.",
    "Charges": "Brokerage, taxes, DP and estimated carry on closed positions.",
    "Max drawdown": "The deepest fall of equity from an earlier peak, with open positions at market.",
}
ORDERS: dict[core.journal.Measure | None, str] = {
    core.journal.Measure.NET: "Costliest first",
    core.journal.Measure.MEAN_R: "Lowest expectancy first",
    core.journal.Measure.WIN_RATE: "Lowest win rate first",
}
ALWAYS_OFFERED = ("instrument", "setup", "side", "weekday", "month", "exit")
SHADOWS_SHOWN = 10


def _interval(
    estimate: core.Estimate, written: Callable[[float], str], otherwise: str = core.journal.NO_INTERVAL
) -> str:
    return f"likely {estimate.ends(written)}" if estimate.has_interval else otherwise


def _cells(of: core.journal.Figures, with_no_interval: str = core.journal.NO_INTERVAL) -> dict[str, tuple[str, str]]:
    """Each term's figure, and the small print beside it."""
    if of.mean_r:
        mean = formats.r_multiple(of.mean_r.mean)
        within = "; ".join(filter(None, [of.r_covers, _interval(of.mean_r, formats.signed, with_no_interval)]))
    else:
        mean = formats.gain(of.mean_net.mean)
        within = _interval(of.mean_net, formats.gain, with_no_interval)
    moved = [formats.percent(each, 1, signed=True) for each in (of.best, of.worst) if each is not None]
    moved_note = " / ".join(formats.r_multiple(each) for each in (of.best_r, of.worst_r) if each is not None)
    if 0 < of.with_candles < of.count:
        moved_note = f"of the {formats.number(of.with_candles, 0)} with prices"
    elif moved_note and of.r_covers:
        moved_note += f" {of.r_covers}"
    money = {"Net P&L": (markup.signed(formats.gain(of.net), of.net), ""), "Charges": (formats.rupees(of.charges), "")}
    cells = {
        "Net P&L": money["Net P&L"],
        "Expectancy": (mean, within),
        "Win rate": (formats.percent(of.won.mean), _interval(of.won, formats.percent, "")),
        "Profit factor": (core.journal.factor_in_words(of.profit_factor).capitalize(), ""),
        "Furthest in profit / loss": (" / ".join(moved) or markup.quiet("needs prices"), moved_note),
        "Charges": money["Charges"],
    }
    # Where only parts of positions were sold, none has a result yet.
    return cells if of.count else dict.fromkeys(cells, ("", "")) | money


def headline(journal: core.Journal) -> None:
    assert journal.figures
    of, curve = journal.figures, journal.curve
    cells = _cells(of)
    if of.with_stop < of.count / 2:  # a few positions with a stop do not speak for the book
        cells["Expectancy"] = formats.gain(of.mean_net.mean), _interval(of.mean_net, formats.gain)
    thin = markup.chip("thin evidence", "warning", "Under 30 positions, or under 10 months.") if of.is_thin else ""
    cells["Net P&L"] = cells["Net P&L"][0], markup.join(formats.count(of.count, "position"), thin)
    cells["Charges"] = cells["Charges"][0], f"{formats.gain(of.net + of.charges)} before them"
    held = f"buy and hold {formats.percent(curve['held_drawdown'].min(), 1)}" if "held" in curve else ""
    cells["Max drawdown"] = formats.percent(curve["drawdown"].min(), 2), held
    tiles = (
        markup.tag(
            "div",
            markup.tag("div", markup.quiet(markup.term(term, TERMS[term]))),
            markup.tag("div", figure, style="big"),
            markup.quiet(small),
        )
        for term, (figure, small) in cells.items()
    )
    markup.show(markup.tag("div", *tiles, style="tiles"))
    more = (
        markup.join(markup.quiet(name), markup.tag("b", value)) for name, value in sentences.wins_and_losses(of).items()
    )
    markup.show(markup.tag("div", *(markup.tag("span", each) for each in more), style="spaced"))


def downloads() -> None:
    workspace = session.workspace()
    name = session.book().name
    with st.popover("Export", icon=":material/download:"):
        st.caption("Every trade in this book, with each line of its charges. The workbook also has each fill.")
        for label, export, suffix in (("CSV", core.export_csv, "csv"), ("Excel workbook", core.export_xlsx, "xlsx")):
            st.download_button(label, partial(export, workspace, name), f"trademind {name}.{suffix}", on_click="ignore")


def breakdown(journal: core.Journal) -> None:
    with st.container(horizontal=True):
        by = st.segmented_control(
            "By",
            [each for each in journal.offered if each in ALWAYS_OFFERED or len(journal.offered[each]) > 1],
            default=core.journal.Grouping.INSTRUMENT,
            required=True,
            format_func=lambda each: each.words.capitalize(),
            label_visibility="collapsed",
        )
        orders = ({None: "In time order"} if by.is_in_time else {}) | ORDERS
        order = st.selectbox(
            "Order", list(orders), format_func=orders.__getitem__, label_visibility="collapsed", width=220
        )
    table = st.container()
    groups = list(journal.by(by, order).items())
    rows = (
        (
            markup.join(label, markup.chip("thin") if of.is_thin else ""),
            formats.number(of.count, 0),
            *(
                markup.join(figure, markup.tag("div", markup.quiet(small)))
                for figure, small in _cells(of, with_no_interval="").values()
            ),
        )
        for label, of in groups[paging.first_row(len(groups), "groups") :][: paging.PAGE]
    )
    head = [markup.term(term, meaning) for term, meaning in TERMS.items() if term != "Max drawdown"]
    with table:
        markup.show(markup.table(rows, (by.words.capitalize(), "Positions", *head), numeric_from=1))


def departures(journal: core.Journal) -> None:
    if not journal.departures:
        markup.show(
            markup.quiet(
                "When you skip or modify a plan, it is still followed with no money, and the difference shows here."
            )
        )
        return
    rows = (
        (
            each.name,
            f"{each.count + each.running} ({each.running} still running)" if each.running else str(each.count),
            markup.signed(f"{'gained' if each.effect >= 0 else 'cost'} {formats.rupees(abs(each.effect))}", each.effect)
            if each.mean
            else "",
            markup.join(formats.gain(each.mean.mean), markup.quiet(each.mean.in_brackets(formats.gain)))
            if each.mean
            else "",
        )
        for each in journal.departures
    )
    markup.show(markup.table(rows, ("What you did", "Times", "In all", "Each time")))
    st.caption(
        "A skip or a change is set against the plan as recommended, after charges. A trade against the "
        "advice is set against not trading."
    )
    if shadows := core.paper.ended_trades(session.workspace(), journal.book.name, shadows=True, limit=SHADOWS_SHOWN):
        tables.in_brief(shadows)


def predictions(journal: core.Journal) -> None:
    if not journal.grades:
        markup.show(markup.quiet("Each order saves its likely range. How often those held will show here."))
        return
    rows = (
        (
            each.name,
            formats.number(each.count, 0),
            markup.join(f"{each.inside.mean:.0%}", markup.quiet(each.inside.in_brackets(formats.percent))),
            f"{each.below} below, {each.above} above",
            *(f"{said:.0%} said, {happened:.0%} happened" for said, happened in (each.stops, each.losses)),
        )
        for each in journal.grades
    )
    markup.show(
        markup.table(rows, ("Trades", "Count", "Inside the 80% range", "Outside it", "Stopped out", "Lost money"))
    )
    st.caption("A prediction is of the order as it was placed, so trades that you then changed are graded apart.")
