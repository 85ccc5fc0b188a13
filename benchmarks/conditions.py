"""The costliest conditions that the limits allow, or that they must refuse, and weekly indicators against daily."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

import core
from benchmarks.measure import Result, in_a_new_process, peak_megabytes, random_candles, real_universe, seconds
from core.market.candles import COLUMNS, Candles
from core.setups import Definition, Scope
from core.technicals.conditions import Evaluator, Sources, parse
from core.technicals.conditions.functions import COUNTS, TABLE
from core.technicals.conditions.limits import LONGEST_TEXT, MOST_INDICATORS

DAYS = 5_000
RECURSIVE = ("supertrend({}, 3)", "ha_open * 1.00{}", "ema(close, {})", "sar(0.0{}, 0.02, 0.2)")


def _nested(template: str, times: int, text: str = "close > 1") -> str:
    for _ in range(times):
        text = template.format(text)
    return text


def _filled(template: str, start: str = "close > 1") -> str:
    """As long as a condition may be."""
    for number in count(2):
        if len(longer := start + template.format(number)) > LONGEST_TEXT:
            break
        start = longer
    return start


def costly_texts() -> Iterator[str]:
    yield _nested("count({}, 2) between 1 and 2", 24)
    yield _nested("count({}, 2) > 0 and < 2", 24)
    yield _nested("count({}, 2) crosses above 1", 45)
    yield f"weekly ({_nested('count({}, 2) crosses above 1', 45)})"
    yield f"weekly {_nested('hma({}, 9)', 90, 'close')} > 1"
    yield _filled(" and < {}", _nested("count({}, 2) between 1 and 2", 7))
    yield _filled(" and < {}", f"{_nested('abs(1+1+1+1+1+1+1+1+1+{})', 80, 'c')} > 1")
    for template in (" or c>{}", " or weekly rsi({}) > 1", " or rs_rank({}) > 1", " or nifty c[{}] > 1", " close"):
        yield _filled(template)
    yield _filled(" and latest qzxw{}j > 1", "{cash} latest close > 1")
    yield "close > 1" + " " * 19_000 + "?"
    yield "close > " + "9" * 19_000
    yield " or ".join(f"c[{days}] crosses above weekly h[{days}]" for days in range(1, 250))
    for function in TABLE:
        if function.defaults and isinstance(function.defaults[0], int):
            given = "close > open, " if function.name in COUNTS else ""
            for bars in ("", "weekly", "yearly"):
                for periods in (range(2, 102), range(400, 500), range(4993, 5001)):
                    tests = (
                        f"{bars} {function.name}({given}{period}) > 1"
                        for period in periods[: MOST_INDICATORS // (2 if bars else 1)]
                    )
                    yield " or ".join(tests)


def _costliest() -> tuple[float, str, float]:
    """In a new process: the longest time to read and work out a condition, its start, and the peak megabytes."""
    frame = random_candles(DAYS)
    candles = Candles(frame.index.to_numpy("datetime64[D]"), *(frame[name].to_numpy(float) for name in COLUMNS))

    def answer(text: str) -> None:
        with suppress(core.Refusal):
            condition = parse(text)
            assert condition.reading
            condition.holds(Evaluator(candles, Sources((("NIFTY50", candles),))))

    longest, text = max((seconds(partial(answer, text)), text) for text in costly_texts())
    return longest, text[:60], peak_megabytes(os.getpid())


def _test_time(workspace: core.Workspace, template: str) -> float:
    settings = count(10)

    def test() -> None:
        idea = Definition("idea", core.Side.LONG, template.format(next(settings)))
        core.setups.backtest(workspace, idea, Scope(is_revealed=True))

    return seconds(test, 3)


def measure(folder: Path, b: float) -> Iterator[Result]:
    longest, text, megabytes = in_a_new_process(_costliest)
    print(f"The costliest condition starts: {text}")
    yield Result(f"The costliest condition, read and worked out on {DAYS:,} candles", longest, 2, "s")
    yield Result("The peak memory of them all", megabytes, 500, "MB")
    if workspace := real_universe(folder, 200):
        ratios = [
            _test_time(workspace, f"close > weekly {value}") / _test_time(workspace, f"close > {value}")
            for value in RECURSIVE
        ]
        yield Result("A test of a weekly recursive indicator on 200 shares, over its daily form", max(ratios), 3, "x")
