"""An experiment as files: a page that needs nothing else to open, and a sheet of its decisions."""

from collections.abc import Callable, Iterable, Sequence
from html import escape

from core.base import formats
from core.base.spreadsheets import as_csv
from core.lab.deciding import Ruling
from core.lab.design import Arm
from core.lab.report import ExperimentReport
from core.lab.results import ExperimentResults

COLUMNS = ("date", "symbol", "setup", "regime", "arm", "direction", "quantity", "plan", "model_failure")
WIDTH, HEIGHT = 900, 280
STYLE = """body{font:15px/1.45 system-ui,sans-serif;max-width:68rem;margin:2rem auto;padding:0 1rem;color:#1d2730}
table{border-collapse:collapse;width:100%;margin:1rem 0}
td,th{padding:.3rem .5rem;border-bottom:1px solid #ccc;text-align:right}
td:first-child,th:first-child{text-align:left}svg{width:100%;font-size:12px}details p{margin:.3rem 1.2rem}"""


def csv(rulings: Iterable[Ruling]) -> bytes:
    """A row for each signal and each arm that decides."""
    rows = []
    for ruling in rulings:
        signal = ruling.day, ruling.symbol, ruling.setup, ruling.regime
        signal_r = None if ruling.signal_r is None else round(ruling.signal_r, 4)
        for arm, call in ruling.calls.items():
            rows.append(
                (*signal, arm, call.direction, call.quantity, call.style, call.failure, ruling.change, signal_r)
            )
    return as_csv((*COLUMNS, "memory_changed", "signal_r"), rows)


def _tag(name: str, words: str) -> str:
    return f"<{name}>{escape(words)}</{name}>"


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines = ("".join(_tag("td" if at else "th", cell) for cell in row) for at, row in enumerate(rows))
    return f"<table><tr>{'<tr>'.join(lines)}</table>"


def _curves(findings: ExperimentResults, arms: Sequence[Arm]) -> str:
    """SVG, since Plotly's script would add five megabytes."""
    curves = {arm: findings.arms[arm].equity for arm in arms}
    low = min(map(min, curves.values()))
    high = max(map(max, curves.values())) + 1
    parts = [f'<svg viewBox="-110 -12 {WIDTH + 120} {HEIGHT + 36}" role="img" aria-label="Equity">']
    for arm, equity in curves.items():
        points = (
            f"{WIDTH * at / len(equity):.1f},{HEIGHT * (high - amount) / (high - low):.1f}"
            for at, amount in enumerate(equity)
        )
        parts.append(f'<polyline fill="none" stroke="{arm.colour}" points="{" ".join(points)}"/>')
    first, last = formats.day(findings.days[0]), formats.day(findings.days[-1])
    labels = (
        (-6, 4, formats.rupees(high)),
        (-6, HEIGHT, formats.rupees(low)),
        (64, HEIGHT + 18, first),
        (WIDTH, HEIGHT + 18, last),
    )
    parts += [f'<text x="{x}" y="{y}" text-anchor="end">{words}</text>' for x, y, words in labels]
    legend = " ".join(f'<b style="color:{arm.colour}">\N{BLACK SQUARE} {arm.label}</b>' for arm in arms)
    return f"<p>{legend}</p>{''.join(parts)}</svg>"


def _decision(ruling: Ruling, remembered: dict[str, str]) -> str:
    lines = [f"{what}. {' '.join(why)}" for what, why in ruling.sides]
    lines += [
        f"Remembered: {ruling.base_rate or 'nothing like this'}.",
        *(f"{name}: {text}" for name, text in remembered.items()),
    ]
    return f"<details>{_tag('summary', str(ruling))}{''.join(_tag('p', line) for line in lines)}</details>"


def html(
    report: ExperimentReport, differing: Iterable[Ruling], remembered: Callable[[Sequence[str]], dict[str, str]]
) -> bytes:
    whole = report.findings.whole
    parts = [
        f'<!doctype html><html lang="en"><meta charset="utf-8">{_tag("title", report.title)}<style>{STYLE}</style>',
        _tag("h1", f"Does memory help? {whole.verdict.capitalize()}"),
        _tag("p", f"{report.title}. Seed {report.experiment.design.seed}."),
        _tag("p", report.meaning),
        _tag("p", report.on_picks),
        _table(report.periods),
        _table(report.arms),
        *(_tag("p", line) for line in report.caveats),
        _tag("h2", "Equity"),
        _curves(report.findings, [arm for arm in Arm if arm is not Arm.BUY_AND_HOLD]),
        _curves(report.findings, [Arm.MEMORY_ON, Arm.BUY_AND_HOLD]),
        _tag("h2", f"Where the arms differed ({formats.number(whole.differing, 0)})"),
        *(_decision(ruling, remembered(ruling.memories)) for ruling in differing),
    ]
    return "\n".join(parts).encode()
