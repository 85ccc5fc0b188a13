"""What if I had used other exits? The answer first, then a grid of stops, and what shares did after being sold."""

import streamlit as st

import core
from app import markup, session
from app.charts import journal as charts
from core import formats

MOST_CHANGED = 5


def _plan(key: str) -> tuple[core.setups.Plan, bool]:
    """Also whether it has a holding time. Refused if it makes no sense."""
    about = "A percentage as 5%, or ATRs as 2. A target or a trail can also be times the stop, as 2R."
    with st.container(horizontal=True, vertical_alignment="bottom"):
        stop, target, trail = (
            core.setups.distance_in(
                st.text_input(label, usual, placeholder="None", help=about, width=130, key=f"{label} {key}")
            )
            for label, usual in (("Stop", "5%"), ("Target", ""), ("Trail by", ""))
        )
        about = "Ignores your real exits, and sells after so many trading days."
        hold = st.number_input("Hold, days", 1, 250, None, placeholder="As I did", help=about, width=150, key=key)
    return core.journal.exit_plan(stop, target, trail, hold), hold is not None


def _most_changed(review: core.journal.ExitReview, result: core.journal.OtherExit) -> None:
    changes = result.changes
    rows = []
    for number in changes.abs().nlargest(MOST_CHANGED).index:
        position = review.positions.loc[number]
        name = f"{position['symbol']}, {formats.day(position['entry_date'])}"
        results = (formats.gain(amounts[number]) for amounts in (result.actual, result.instead))
        difference = markup.signed(formats.gain(changes[number]), changes[number])
        rows.append((markup.link(name, "trades", id=number), *results, difference))
    if rows:
        markup.show(markup.table(rows, ("It changes most", "You made", "Instead", "Difference"), numeric_from=1))


def _after_selling(review: core.journal.ExitReview) -> None:
    found = [after for days in core.journal.DAYS_AFTER if (after := review.after_sale(days))]
    if not found:
        return
    st.subheader("After you sold", anchor=False)
    rows = [
        (
            f"{after.days} days",
            formats.number(after.count, 0),
            formats.percent(after.change, 1, signed=True),
            "" if after.nifty is None else formats.percent(after.nifty, 1, signed=True),
        )
        for after in found
    ]
    markup.show(markup.table(rows, ("The next", "Sales", "Those shares", found[0].index), numeric_from=1))
    if clear := [str(after) for after in found if after.is_beyond_chance]:
        markup.show(markup.stacked(*clear))
    elif found[0].nifty is not None:
        markup.show(markup.quiet(f"Chance could explain each difference from {found[0].index}."))


def _usual_stop(book: core.Book) -> None:
    workspace = session.workspace()
    lacking, given = (
        core.tradebook.without_a_stop(workspace, book.name),
        core.tradebook.usual_stops(workspace, book.name),
    )
    if not (lacking or given):
        return
    with st.expander("Did you have a usual stop?"):
        if lacking:
            markup.show("Give it to every closed position that has none, so that each has an R. Your own stops stay.")
            with st.form(f"usual stop {workspace.store.uid} {book.name}", border=False):
                typed = st.text_input("From each purchase", placeholder="5%", width=160)
                is_sent = st.form_submit_button("Give them this stop")
            if is_sent:
                with markup.refusals():
                    count = core.tradebook.give_usual_stop(workspace, book.name, core.setups.distance_in(typed))
                    session.done(f"{formats.count(count, 'purchase')} now {'has' if count == 1 else 'have'} that stop.")
        if given and st.button("Take the usual stop away"):
            count = core.tradebook.take_usual_stop_away(workspace, book.name)
            session.done(f"The usual stop is gone from {formats.count(count, 'purchase')}.")


def show(wanted: core.journal.Filter) -> None:
    workspace, book = session.workspace(), session.book()
    review = core.journal.read_exits(workspace, book.name, wanted)
    if not len(review.positions):
        markup.show("There are no positions here to try other exits on.")
        return
    left, right = st.columns(2, gap="large")
    with left, markup.refusals():
        plan, ignores_real_exits = _plan(f"other exits {workspace.store.uid} {book.name}")
        result = review.under(plan, ignores_real_exits=ignores_real_exits)
        headline, *more = review.answer(result)
        markup.show(markup.tag("h3", headline))
        markup.show(markup.stacked(*more))
        _most_changed(review, result)
    if review.can_be_checked:
        with right:
            st.subheader("Other stops and targets, against what you made", anchor=False)
            charts.exit_grid(review)
            is_any_clear = any(review.is_beyond_chance(cell, len(review.grid)) for cell in review.grid)
            chance = "Chance could explain those with no colour" if is_any_clear else "Chance could explain every one"
            st.caption(f"{chance}. {core.journal.HINDSIGHT}")
            _after_selling(review)
    with left:
        _usual_stop(book)
