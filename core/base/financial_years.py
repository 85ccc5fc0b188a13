"""India's financial year, from April to March. Each is known by the year in which it starts."""

from datetime import date


def of(day: date) -> int:
    return day.year - (day.month < 4)


def name(start: int) -> str:
    return f"FY {start}-{(start + 1) % 100:02}"


def span(start: int) -> tuple[date, date]:
    return date(start, 4, 1), date(start + 1, 3, 31)
