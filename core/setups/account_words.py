"""An account's result, in words."""

import numpy as np

from core.accounts.curves import Curve
from core.accounts.ledger import Passed
from core.accounts.market_filter import SHIFTS
from core.base import formats, intervals
from core.base.side import Side
from core.market.panel import MARKET_SIZE
from core.setups import backtest_words
from core.setups.account_verdict import LEAST_BEATEN, AccountTest
from core.setups.backtests import SetupVerdict

DAYS_A_MONTH = 30.44
PASSED_OVER = {
    Passed.FULL: "every position was taken",
    Passed.NO_CASH: "the cash was spent",
    Passed.TOO_DEAR: "one share or lot cost more than its position",
    Passed.TOO_THIN: "the day's volume was too low",
}


def _is_years(curve: Curve) -> bool:
    """A shorter result is not stretched to a year."""
    return (curve.last - curve.first).days >= 360


def growth_shown(curve: Curve, cagr: float) -> float:
    """A growth a year as it is, or as the whole change if the curve covers less than one."""
    return cagr if _is_years(curve) else float((1 + cagr) ** curve.years - 1)


def growth(curve: Curve, cagr: float | None = None) -> str:
    """As "12.5% a year", or "+4.5%". `cagr` is another's, over the same dates."""
    shown = growth_shown(curve, curve.cagr if cagr is None else cagr)
    return f"{formats.percent(shown, 1)} a year" if _is_years(curve) else formats.percent(shown, 1, signed=True)


def members_name(tested: AccountTest) -> str:
    return "The same shares held equally" if tested.shares > 1 else "Simply holding it"


def nifty_beside(tested: AccountTest) -> Curve | None:
    """Today's winners beat NIFTY with no skill at all, so only holding those same shares is a fair comparison."""
    return None if tested.bias.is_winners else tested.nifty


def _range(curve: Curve, cagrs: np.ndarray) -> str:
    low, high = growth(curve, cagrs.min()), growth(curve, cagrs.max())
    return high if low == high else f"{low.removesuffix(' a year')} to {high}"


def _span(curve: Curve) -> str:
    return f"{formats.day(curve.first)} to {formats.day(curve.last)}"


def _with_fall(curve: Curve) -> str:
    return f"{growth(curve)} with a max drawdown of {formats.percent(curve.max_drawdown)}"


def _no_trade(tested: AccountTest) -> str:
    capital = formats.lakhs(tested.rules.capital)
    if tested.unfilled:
        return f"It placed {formats.count(tested.unfilled, 'order')} and none filled, so {capital} stayed in cash."
    if Passed.TOO_DEAR in tested.passed:
        way_out = "fewer positions" if tested.rules.risk_percent is None else "more risk on a trade"
        return (
            f"It made no trade: {capital} is too little for one share or lot in each position. "
            f"Give it more capital, or {way_out}."
        )
    if tested.passed:
        return f"It made no trade. {passed_over(tested)}"
    if tested.unplaceable:
        return (
            f"It made no trade: on {formats.count(tested.unplaceable, 'signal')}, its stop or target was unknown, "
            "or on the wrong side of the entry."
        )
    is_unranked = tested.unranked and tested.setup.is_rotation
    why = "The value that it ranks by was never known" if is_unranked else "It had no signal to act on"
    return f"{why} from {_span(tested.curve)}, so {capital} stayed in cash."


def _beside(tested: AccountTest) -> str:
    curve, nifty = tested.curve, nifty_beside(tested)
    if nifty is None or nifty.years < 0.95 * curve.years:
        return f"{members_name(tested).lower()} gave {growth(tested.members)}"
    return f"{tested.index_name} gave {growth(nifty)}"


def headline(tested: AccountTest) -> str:
    """The answer, in one sentence."""
    if tested.trades.empty:
        return _no_trade(tested)
    curve = tested.curve
    if curve.lost_on:
        lost = f"{formats.lakhs(tested.rules.capital)} was all lost by {formats.day(curve.lost_on)}"
        return f"{lost}, so the test ends there."
    became = f"{formats.lakhs(tested.rules.capital)} became {formats.lakhs(curve.end)} ({growth(curve)})"
    return f"{became}, the max drawdown was {formats.percent(curve.max_drawdown)}, and {_beside(tested)}."


def verdict(tested: AccountTest, tries: int) -> str:
    """In a few words."""
    if tested.luck is None or tested.is_thin:
        return "Too few trades to rule out luck"
    found = tested.verdict(tries)
    if found is SetupVerdict.BETTER:
        return f"Better than chance{'' if tested.curve.cagr > 0 else ', though it lost money'}"
    if found is SetupVerdict.WORSE:
        return "Worse than chance"
    return "It could be luck" if tested.luck.beaten > len(tested.luck.random) / 2 else "No better than chance"


def luck(tested: AccountTest, tries: int) -> str | None:
    """Where it stands among the random accounts, allowing for the variants tried."""
    found, curve = tested.luck, tested.curve
    if found is None:
        return None
    if tested.shares < 2:
        return "With one instrument there is nothing to pick among, so it is not set against random picks."
    stands = (
        f"it beat {found.beaten} of {len(found.random)} accounts that traded the same plan in random shares "
        f"({_range(curve, found.random)})"
    )
    said = f"{verdict(tested, tries)}: {stands}"
    if tested.is_thin or tested.verdict(tries) is not SetupVerdict.UNCLEAR:
        return f"{said}."
    if tested.verdict() is SetupVerdict.BETTER:
        return f"{said}, but the best of your {tries} tries could look this good with no edge."
    if found.beaten >= LEAST_BEATEN:
        return f"{said}, but its lead from month to month is too uneven to rely on."
    return f"{said}, and it takes {LEAST_BEATEN} to stand out." if found.beaten > len(found.random) / 2 else f"{said}."


def tries_counted(tries: int) -> str:
    return "This is your first try." if tries == 1 else f"The verdict allows for your {tries} tries."


def since_the_seal(tested: AccountTest) -> str | None:
    """Its growth on the dates that were sealed, once they are open."""
    seal = tested.universe.sealed_from
    if seal is None or tested.trades.empty or not tested.curve.first < seal <= tested.curve.last:
        return None
    eve = int(np.searchsorted(tested.curve.days, np.datetime64(seal))) - 1
    own, members = (Curve(curve.days[eve:], curve.equity[eve:]) for curve in (tested.curve, tested.members))
    if own.equity[0] <= 0:
        return None
    return f"On those dates the account gave {growth(own)}, and {members_name(tested).lower()} {growth(members)}."


def other_starts(tested: AccountTest) -> str | None:
    if tested.luck is None:
        return None
    how = "Rebalanced on other days" if tested.setup.is_rotation else "Started a few weeks later"
    return f"{how}, it gave {_range(tested.curve, tested.luck.other_starts)}."


def market_filter(tested: AccountTest) -> str | None:
    """The filter's own part, which the random accounts share."""
    found, members = tested.market_filter, tested.members
    if found is None:
        return None
    is_long = tested.setup.side is Side.LONG
    alone = _with_fall(found.members)
    always = f", against {growth(members)} and {formats.percent(members.max_drawdown)} without it" if is_long else ""
    timing = "is better than" if found.shifts_beaten > (1 - intervals.LUCKY) * SHIFTS else "could be"
    return (
        f"The market filter held on {formats.percent(found.share_of_days)} of days. "
        f"{'Holding' if is_long else 'Shorting'} every share only then gave {alone}{always}. Its timing {timing} luck."
    )


def longest_wait(curve: Curve) -> str | None:
    """For a new high."""
    wait = curve.longest_wait
    if wait is None:
        return None
    days = (wait.until - wait.since).days
    length = formats.count(round(days / DAYS_A_MONTH), "month") if days > 60 else formats.count(days, "day")
    return f"{length}, from {formats.day(wait.since)}{'' if wait.is_over else ', and not over'}"


def passed_over(tested: AccountTest) -> str | None:
    if not tested.passed:
        return None
    by_count = sorted(tested.passed.items(), key=lambda item: -item[1])
    reasons = "; ".join(f"{formats.number(count, 0)} because {PASSED_OVER[why]}" for why, count in by_count)
    if len(by_count) == 1:
        reasons = PASSED_OVER[by_count[0][0]]
    total = sum(tested.passed.values())
    if tested.setup.is_rotation:
        return f"A share on its list went unbought {formats.count(total, 'time')}: {reasons}."
    return f"It passed over {formats.count(total, 'signal')}: {reasons}."


def mostly_passed_over(tested: AccountTest) -> str:
    """The commonest reason, for an account that passed some over."""
    why = max(tested.passed, key=tested.passed.__getitem__)
    return f"{'mostly, ' if len(tested.passed) > 1 else ''}{PASSED_OVER[why]}"


def sizing(tested: AccountTest) -> str:
    rules = tested.rules
    size = "each an equal share of equity"
    if rules.risk_percent is not None:
        cap = f" and at most {rules.most_in_one_percent:g}% of it" if rules.most_in_one_percent < 100 else ""
        size = f"each risking {rules.risk_percent:g}% of equity{cap}"
    volume = f"No entry is over {rules.volume_percent:g}% of a day's volume."
    return f"It holds up to {formats.count(rules.positions, 'position')}, {size}. {volume}"


def terms(tested: AccountTest) -> str:
    """What the figures allow for, and what they do not."""
    rules, curve = tested.rules, tested.curve
    charges = "charges and " if tested.universe.with_charges else ""
    return (
        f"From {_span(curve)}, after {charges}{rules.slippage_bps / 100:g}% "
        f"slippage, and before {'' if charges else 'charges, '}tax and dividends."
    )


def bias(tested: AccountTest) -> str | None:
    """How the choice of shares flatters the result, if it does."""
    universe = tested.universe
    if not (tested.bias.is_winners or universe.most_traded) and universe.panel.ranked_shares > MARKET_SIZE:
        return "Every share counts on every day, even before it was heavily traded, which flatters the past."
    return tested.bias.line or None


def _doubts(tested: AccountTest) -> list[str]:
    """What could make a rotation's figure wrong. Any other setup has these with its edge for each trade."""
    if not tested.setup.is_rotation:
        return []
    return [
        *backtest_words.on_jumps(tested.jumps),
        *backtest_words.on_missing_futures(tested.universe, tested.setup.side),
    ]


def small_print(tested: AccountTest) -> list[str]:
    trades, lines = tested.trades, _doubts(tested)
    if len(delisted := trades[trades["is_delisted"]]):
        names = formats.some_of(list(dict.fromkeys(delisted["symbol"])), 3)
        lines.append(f"The prices of {names} ended while held, so it sold at the last price.")
    if still_open := int(trades["exit_date"].isna().sum()):
        lines.append(f"{formats.count(still_open, 'position is', 'positions are')} still open, at the last close.")
    if tested.unfilled and len(trades):
        lines.append(f"{formats.count(tested.unfilled, 'order')} never filled.")
    if tested.unranked and len(trades):
        fate = "left out" if tested.setup.is_rotation else "taken last"
        signals = formats.count(tested.unranked, "signal")
        lines.append(f"Too little was known to rank {signals}, as with a new listing. Those are {fate}.")
    if tested.bias.is_winners:
        return lines
    if tested.nifty is None:
        lines.append("Add NIFTY 50's prices on the Data page to see it beside the account.")
    elif tested.nifty.first > tested.curve.first or tested.nifty.last < tested.curve.last:
        lines.append(f"{tested.index_name}'s prices cover only {_span(tested.nifty)}.")
    return lines


def details(tested: AccountTest, tries: int) -> list[str]:
    """All but the headline, for the command line."""
    if tested.trades.empty:
        return []
    wait, invested = longest_wait(tested.curve), formats.percent(tested.time_invested)
    lines = [
        luck(tested, tries),
        other_starts(tested),
        market_filter(tested),
        f"{members_name(tested)} gave {_with_fall(tested.members)}.",
        f"It made {formats.count(len(tested.trades), 'trade')}, and was {invested} invested on an average day.",
        wait and f"Its longest wait for a new high was {wait}.",
        passed_over(tested),
        sizing(tested),
        terms(tested),
        bias(tested),
    ]
    return [*filter(None, lines), *small_print(tested)]
