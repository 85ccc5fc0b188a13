"""A setup test's result, in words."""

from core.base import formats, intervals
from core.base.side import Side
from core.market.overnight_jumps import PriceJump
from core.setups.backtests import Backtest, SetupVerdict
from core.setups.control import ControlKind, Mean
from core.setups.universe import Universe
from core.trading.contracts import obstacle
from core.trading.trade import ExitReason

RISKED = 1_000  # rupees; an R is easier to feel as so much of this


def in_rupees(r: float) -> str:
    """What it comes to for each ₹1,000 risked, with its sign."""
    return formats.gain(r * RISKED)


def _made(r: float) -> str:
    return f"{'made' if r >= 0 else 'lost'} {formats.rupees(abs(r) * RISKED)}"


def control_in_words(control: ControlKind, side: Side) -> str:
    act = "buying" if side is Side.LONG else "shorting"
    return f"{act} on any day" if control is ControlKind.ANY_DAY else f"{act} any share on the same days"


def _with_range(edge: Mean) -> str:
    if edge.low is None or edge.high is None:
        return f"{in_rupees(edge.mean)} ({formats.r_multiple(edge.mean)}), from too little to give a range"
    ends = formats.between(edge.low, edge.high, in_rupees)
    return f"{in_rupees(edge.mean)} ({formats.r_multiple(edge.mean)}), and could be anything from {ends}"


def headline(tested: Backtest) -> str:
    """The answer, in one sentence."""
    if tested.universe.is_all_sealed:
        return "All of these prices lie in the sealed dates, so there is nothing to judge until you open them."
    if tested.setup.is_rotation:
        return "A rotation is judged as an account, and these dates are too few for one."
    if tested.mean_r is None or tested.edge is None:
        span = f"from {formats.day(tested.universe.first)} to {formats.day(tested.universe.last)}"
        if not tested.days_held:
            return f"The condition never held {span}, so there is nothing to judge."
        return f"The condition held on {formats.count(tested.days_held, 'day')} {span}, but no trade has ended."
    mean, other = tested.mean_r.mean, control_in_words(tested.control, tested.setup.side)
    too_few = "Too few trades" if len(tested.trades) < intervals.ENOUGH else "Too few different months"
    verdict = {
        SetupVerdict.BETTER: "It has an edge" if mean > 0 else "It has an edge, but still loses",
        SetupVerdict.WORSE: "It does worse than no setup",
        SetupVerdict.UNCLEAR: f"{too_few} to tell" if tested.is_thin else "No clear edge",
    }[tested.verdict]
    trades = formats.count(len(tested.trades), "trade")
    charges = "after charges" if tested.universe.with_charges else "before charges"
    ours = f"its {trades} {_made(mean)} on average for each {formats.rupees(RISKED)} risked"
    return f"{verdict}: {charges}, {ours}, while {other} {_made(mean - tested.edge.mean)}."


def luck(tested: Backtest, tried: int) -> str:
    """What the number of variants tried does to the verdict."""
    if tried == 1:
        return "This is the first variant that you have tested. Each further one makes a lucky result more likely."
    said = f"Your tests come to {formats.count(tried, 'separate try', 'separate tries')}"
    if tested.verdict is SetupVerdict.BETTER and tested.edge:
        chance = intervals.chance_among(tried, tested.edge.chance)
        if chance < intervals.LUCKY:
            return f"{said}, and this edge is too large to be the luckiest of them."
        return (
            f"{said}. With no edge in any, the best could look this good up to {formats.percent(chance)} of the time."
        )
    chance = intervals.chance_among(tried)
    return f"{said}. With no edge in any, one could still be called better up to {formats.percent(chance)} of the time."


def on_the_seal(tested: Backtest) -> list[str]:
    """Whether the sealed dates are still a fresh test."""
    universe = tested.universe
    if universe.sealed_from is None:
        return []
    dates = f"{formats.day(universe.sealed_from)} to {formats.day(universe.stored_through)}"
    others = tested.looks.by_others(tested.setup)
    spoilt = f"{formats.count(others, 'other variant')} {'has' if others == 1 else 'have'} seen those dates"
    if not universe.is_sealed:
        edge = "it has no trade"
        if tested.last_third:
            edge = f"its edge for each {formats.rupees(RISKED)} risked is {_with_range(tested.last_third)}"
        fresh = f" {spoilt}, so they are no longer a fresh test." if others else ""
        found = f"It includes {dates}" if tested.setup.is_rotation else f"From {dates} alone, {edge}"
        return [f"The seal is open. {found}.{fresh}"]
    if tested.was_seen:
        how = "you opened them" if tested.looks.was_tested(tested.setup) else "its record on the Desk includes them"
        return [f"The dates from {dates} are left out here, but the seal is broken: {how}."]
    if others:
        return [f"The dates from {dates} are left out here. {spoilt}, so the seal is broken."]
    return [f"The dates from {dates} are sealed. Look once, when the setup is final."]


def on_jumps(jumps: list[PriceJump]) -> list[str]:
    if not jumps:
        return []
    moves = formats.some_of([f"{jump.symbol} on {formats.day(jump.day)}" for jump in jumps], 3)
    return [
        f"Its trades met {formats.count(len(jumps), 'move')} that could be a split: {moves}. Until you say on "
        "the Data page, such a move counts against a trade in full, and earns a trade nothing."
    ]


def details(tested: Backtest) -> list[str]:
    """The edge and its range, and what could change it."""
    lines = []
    if tested.edge:
        lines.append(f"The difference, its edge, is {_with_range(tested.edge)}.")
    if not tested.setup.is_rotation and tested.days_held >= 0.95 * tested.days_covered > 0:
        lines.append("The condition holds on nearly every day, so this tests the exit plan and little else.")
    return [*lines, *on_jumps(tested.jumps)]


def _on_open_trades(tested: Backtest) -> str:
    count = len(tested.open_r)
    with_them = (tested.open_r.sum() + tested.trades["r"].sum()) / (count + len(tested.trades))
    return (
        f"{formats.count(count, 'more trade')} {'was' if count == 1 else 'were'} still running at the last date. "
        f"Counted at that day's close, the average would be {in_rupees(with_them)}."
    )


def small_print(tested: Backtest) -> list[str]:
    """The other control, and what the test could not see."""
    universe, lines = tested.universe, []
    if tested.edges and tested.control is ControlKind.SAME_DAY:
        other = control_in_words(ControlKind.ANY_DAY, tested.setup.side)
        lines.append(f"Over {other} in the same shares, its edge is {_with_range(tested.edges[ControlKind.ANY_DAY])}.")
    if cut_short := int((tested.trades["ending"] == ExitReason.LAST_PRICE).sum()):
        lines.append(f"{formats.count(cut_short, 'trade')} ran out of prices, and closed at the last one.")
    if len(tested.open_r):
        lines.append(_on_open_trades(tested))
    if tested.over_missing_days:
        crossing = formats.count(tested.over_missing_days, "trade")
        lines.append(f"Days are missing from the prices during {crossing}, so a stop hit then is not seen.")
    return [*lines, *on_missing_futures(universe, tested.setup.side)]


def on_missing_futures(universe: Universe, side: Side) -> list[str]:
    instruments = [member.instrument for member in universe.panel.members]
    barred = [instrument.symbol for instrument in instruments if obstacle(instrument, side, universe.last)]
    if not barred:
        return []
    names = formats.some_of(barred, 3)
    return [f"No futures lot is on record for {names}. They are tested as futures, which they may not have."]
