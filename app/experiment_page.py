"""An experiment's report as one HTML page that needs nothing else to open."""

from collections.abc import Sequence
from html import escape

import core
from core import Arm, formats

WIDTH, HEIGHT = 900, 280
STYLE = """body{font:15px/1.45 system-ui,sans-serif;max-width:68rem;margin:2rem auto;padding:0 1rem;color:#1d2730}
table{border-collapse:collapse;width:100%;margin:1rem 0}
td,th{padding:.3rem .5rem;border-bottom:1px solid #ccc;text-align:right}
td:first-child,th:first-child{text-align:left}svg{width:100%;font-size:12px}details p{margin:.3rem 1.2rem}"""


def _tag(name: str, words: str) -> str:
    return f"<{name}>{escape(words)}</{name}>"


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines = ("".join(_tag("td" if at else "th", cell) for cell in row) for at, row in enumerate(rows))
    return f"<table><tr>{'<tr>'.join(lines)}</table>"


def _curves(report: core.ExperimentReport, arms: Sequence[Arm]) -> str:
    """SVG, since Plotly's script would add five megabytes."""
    findings = report.findings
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


def _decision(ruling: core.Ruling, remembered: dict[str, str]) -> str:
    lines = [f"{what}. {' '.join(why)}" for what, why in ruling.sides]
    lines += [
        f"Remembered: {ruling.base_rate or 'nothing like this'}.",
        *(f"{name}: {remembered[name]}" for name in ruling.memories),
    ]
    return f"<details>{_tag('summary', str(ruling))}{''.join(_tag('p', line) for line in lines)}</details>"


def html(workspace: core.Workspace, number: int) -> bytes:
    """Refused for an experiment that is unknown or unfinished."""
    report = core.experiment_report(workspace, number)
    differing = core.experiment_rulings(workspace, number, differing=True)
    remembered = core.lab.experiment_memories(workspace, number, differing)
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
        _curves(report, [arm for arm in Arm if arm is not Arm.BUY_AND_HOLD]),
        _curves(report, [Arm.MEMORY_ON, Arm.BUY_AND_HOLD]),
        _tag("h2", f"Where the arms differed ({formats.number(whole.differing, 0)})"),
        *(_decision(ruling, remembered) for ruling in differing),
    ]
    return "\n".join(parts).encode()
