"""A year of realised P&L, a day to a cell."""

import calendar
from datetime import date

import pandas as pd
import streamlit as st

from app import markup
from core import formats


def _short(amount: float) -> str:
    size, unit = next(
        (size, unit)
        for size, unit in ((1e7, "Cr"), (1e5, "L"), (1e3, "k"), (1, ""))
        if abs(amount) >= size or size == 1
    )
    return formats.number(amount / size, int(abs(amount) < 10 * size and size > 1), signed=True) + unit


def _month(year: int, month: int, results: dict[date, float]) -> str:
    own = {day.day: amount for day, amount in results.items() if (day.year, day.month) == (year, month)}
    shown = 7 if any(date(year, month, day).weekday() > 4 for day in own) else 5  # NSE has traded at weekends

    def cell(day: int) -> str:
        if day not in own:
            return markup.tag("td", markup.quiet(str(day or "")))
        exact = f"{formats.day(date(year, month, day))}: {formats.rupees(own[day], 2, signed=True)}"
        style = "up" if own[day] > 0 else "down"
        return markup.tag("td", markup.quiet(str(day)), markup.tag("div", _short(own[day])), style=style, title=exact)

    weeks = [week[:shown] for week in calendar.monthcalendar(year, month) if any(week[:shown])]
    total = sum(own.values())
    names = markup.tag("tr", *(markup.tag("th", letter) for letter in "MTWTFSS"[:shown]))
    title = markup.join(
        markup.tag("b", f"{date(year, month, 1):%B}"), markup.signed(formats.rupees(total, signed=True), total)
    )
    return markup.tag("div", title, markup.tag("table", names, *(markup.tag("tr", *map(cell, week)) for week in weeks)))


def show(daily: "pd.Series[float]") -> None:
    results = {day.date(): amount for day, amount in zip(pd.DatetimeIndex(daily.index), daily, strict=True)}
    years = sorted({day.year for day in results}, reverse=True)
    year = st.selectbox("Year", years, width=120, label_visibility="collapsed")
    months = sorted({day.month for day in results if day.year == year})
    markup.show(markup.tag("div", *(_month(year, month, results) for month in months), style="months"))
    st.caption("Each sale after its charges, on its own day, part sales included. A dividend is on its ex-date.")
