"""Each setup's meaning and record."""

import streamlit as st

import core
from app import session, text
from core import formats


def rate(of: core.BaseRate | None) -> str:
    if of is None:
        return text.quiet("None yet")
    mean = of.mean_r
    ends = " to ".join(formats.number(end, signed=True) for end in (mean.low, mean.high))
    return text.stacked(
        text.join(
            text.signed(formats.r_multiple(mean.mean), round(mean.mean, 2)),
            text.quiet(f"({ends})") if mean.months > 2 else "",
        ),
        text.quiet(
            f"{formats.count(of.count, 'trade')}, {of.won.mean:.0%} won ({of.won.low * 100:.0f} to {of.won.high:.0%})",
            text.chip("thin") if of.is_thin else "",
        ),
    )


def show(analysis: core.Analysis) -> None:
    snapshot = analysis.snapshot
    rows = (
        (
            text.stacked(
                text.join(
                    text.tag("b", f"{each.side} {each.setup}"),
                    text.chip("today", "done") if snapshot.setups.get(each.side) is each.setup else "",
                ),
                text.quiet(each.meaning),
            ),
            *map(rate, (each.here_and_now, each.here, each.now)),
        )
        for each in core.inner.read_setup_records(session.workspace(), analysis)
    )
    text.show(
        text.table(
            rows,
            (
                "Setup",
                f"{snapshot.symbol}, this regime",
                f"{snapshot.symbol}, any regime",
                "Any instrument, this regime",
            ),
        )
    )
    st.caption(
        f"This regime: {snapshot.regime.broadly}. Mean results after charges, with 95% intervals. Among so many "
        "figures, one or two will look good by chance. Dots on the chart mark the day on which each setup began."
    )
