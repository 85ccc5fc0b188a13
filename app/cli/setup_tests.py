"""The command that tests a setup."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from app.cli.base import DAY, core, json_option, report, workspace
from app.cli.market import WIDER_MARKET

if TYPE_CHECKING:
    import pandas as pd


def _mean_json(mean: core.setups.Mean | None) -> dict[str, float | None]:
    return {name: getattr(mean, name, None) for name in ("mean", "low", "high")}


def _trades_json(trades: pd.DataFrame) -> list[dict[Any, Any]]:
    days = {name: trades[name].dt.strftime("%Y-%m-%d") for name in ("signal_date", "entry_date", "exit_date")}
    return trades.assign(**days).astype(object).where(trades.notna(), None).to_dict("records")


def _growth_json(curve: core.setups.Curve | None) -> dict[str, float | None]:
    if curve is None:
        return {"end": None, "cagr": None, "max_drawdown": None}
    return {"end": round(curve.end, 2), "cagr": curve.cagr, "max_drawdown": curve.max_drawdown}


def _account_json(account: core.setups.AccountTest, tries: int) -> dict[str, Any]:
    curve, luck, market_filter = account.curve, account.luck, account.market_filter
    random = sorted(luck.random.tolist()) if luck else [0.0]
    return {
        "answer": core.setups.account_words.headline(account),
        "verdict": account.verdict(tries),
        **_growth_json(curve),
        "time_invested": account.time_invested,
        "passed_over": account.passed,
        "nifty": _growth_json(account.nifty),
        "survivors": account.bias.is_winners,
        "bias": core.setups.account_words.bias(account),
        "members": _growth_json(account.members),
        "random": {
            "cagr": random[len(random) // 2],
            "low": random[0],
            "high": random[-1],
            "beaten": luck and luck.beaten,
        },
        "other_starts": luck.other_starts.tolist() if luck else [],
        "market_filter": market_filter and _growth_json(market_filter.members),
        "trades": _trades_json(account.trades),
        "curve": [
            {"date": day, "equity": round(equity, 2)}
            for day, equity in zip(curve.days.tolist(), curve.equity.tolist(), strict=True)
        ],
    }


def _test_json(tested: core.setups.Backtest, account: core.setups.AccountTest | None) -> dict[str, Any]:
    universe = tested.universe
    value = {
        "answer": core.setups.backtest_words.headline(tested),
        "verdict": tested.verdict,
        "thin": tested.is_thin,
        "mean_r": _mean_json(tested.mean_r),
        "edge": _mean_json(tested.edge),
        "control": tested.control,
        "edge_any_day": _mean_json((tested.edges or {}).get(core.setups.ControlKind.ANY_DAY)),
        "edge_last_third": _mean_json(tested.last_third),
        "tries": tested.tries,
        "from": universe.first,
        "to": universe.last,
        "most_traded": universe.most_traded,
        "sealed_from": universe.sealed_from if universe.is_sealed else None,
        "seal_broken": tested.was_seen or tested.looks.by_others(tested.setup) > 0 or universe.shows_sealed_dates,
        "unfinished": len(tested.open_r),
        "over_missing_days": tested.over_missing_days,
        "trades": _trades_json(tested.trades.drop(columns="row")),
        "account": account and _account_json(account, tested.tries),
    }
    if account and tested.setup.is_rotation:
        value |= {"answer": core.setups.account_words.headline(account), "verdict": account.verdict(tested.tries)}
        value |= {"thin": account.is_thin}
    return value


def _in_words(tested: core.setups.Backtest, account: core.setups.AccountTest | None) -> str:
    answer, account_words = core.setups.backtest_words, core.setups.account_words
    lines = [account_words.headline(account), *account_words.details(account, tested.tries)] if account else []
    if not (account and tested.setup.is_rotation):
        lines += [*([""] if lines else []), answer.headline(tested), *answer.details(tested)]
        lines += [answer.luck(tested, tested.tries), *answer.small_print(tested)]
    lines += answer.on_the_seal(tested)
    if tested.universe.is_sealed:
        lines.append("Add --reveal to open the sealed dates.")
    return "\n".join(lines)


@click.command("test")
@click.argument("name")
@click.argument("symbols", nargs=-1)
@click.option("--from", "first", type=DAY)
@click.option("--to", "last", type=DAY, help="With this, nothing is sealed.")
@click.option(
    "--most-traded", type=int, metavar="N", help="On each day, only the N most traded shares.  [default: 200]"
)
@click.option("--every-share", is_flag=True, help="Every stored share on every day, which flatters the past.")
@click.option("--capital", metavar="RUPEES", help="[default: the live book's]")
@click.option("--positions", type=int, default=10, show_default=True, metavar="K", help="The most held at once.")
@click.option("--risk-percent", type=float, metavar="R", help="Size by risk.  [default: equal shares of equity]")
@click.option("--slippage-bps", type=float, metavar="N", help="[default: the live book's, or 10 if it has none]")
@click.option("--volume-percent", type=float, default=5, show_default=True, help="The most of a day's volume to buy.")
@click.option("--keep-account", "keep", is_flag=True, help="Size a saved setup's orders so from now on.")
@click.option("--no-charges", is_flag=True, help="Leave charges out.")
@click.option("--reveal", is_flag=True, help="Also test on the sealed dates.")
@json_option
def run_test(name: str, symbols: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Test what a setup did to an account, and whether its trades beat the same plan without its condition.

    The latest dates are sealed unless you give --to or --reveal.
    """
    opened, first = workspace(), given["first"]
    usual = core.setups.AccountRules.of(core.list_books(opened)[0])
    rules = replace(
        usual,
        capital=usual.capital if given["capital"] is None else core.setups.positive_amount(given["capital"], "capital"),
        positions=given["positions"],
        risk_percent=given["risk_percent"],
        most_in_one_percent=100,
        slippage_bps=usual.slippage_bps if given["slippage_bps"] is None else given["slippage_bps"],
        volume_percent=given["volume_percent"],
    )
    is_asked_for = bool(first and core.symbols(opened)) and first >= core.setups.seal(opened.store)
    scope = core.setups.Scope(
        symbols,
        first,
        given["last"],
        given["most_traded"],
        with_charges=not given["no_charges"],
        is_revealed=given["reveal"] or is_asked_for,
        is_every_share=given["every_share"],
    )
    setup = core.setups.get_setup(opened, name)
    if given["keep"] and not setup.is_saved:
        raise click.UsageError("--keep-account is for your own setups. Save a copy of this one first.")
    tested = core.setups.backtest(opened, setup, scope)
    account = core.setups.try_account(opened, setup, tested.universe, rules)
    if given["keep"]:
        core.setups.keep_rules(opened, setup, rules)
    words = _in_words(tested, account)
    if account and account.bias.is_winners and core.prices.needs_wider_market(opened):
        words += f"\n{WIDER_MARKET}"
    report(as_json, _test_json(tested, account) if as_json else None, words)
