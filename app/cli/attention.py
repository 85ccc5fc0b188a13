"""What the commands say, on standard error, about trades and prices that need the trader."""

from __future__ import annotations

from app import sentences
from app.cli.base import core, warn

MOST_GAPS = 5


def way_on(obstacle: core.prices.Gap | core.prices.PriceJump) -> str:
    command = f"trademind adjust '{obstacle.symbol}' {obstacle.day}"
    if isinstance(obstacle, core.prices.Gap) and obstacle.may_be_holiday:
        days = " ".join(map(str, obstacle.days))
        return f"If it was, run: trademind data holidays {days}. If not, import or fetch what is missing."
    if isinstance(obstacle, core.prices.Gap):
        return f"Import or fetch what is missing. If it did not trade then, run: {command} --no-trading"
    demerger = " For a demerger, add --demerger." if obstacle.may_be_demerger else ""
    return f"If it was one, run: {command}. If not, add --real-move.{demerger}"


def warn_of(obstacles: list[core.prices.Gap] | list[core.prices.PriceJump]) -> None:
    """The latest few."""
    lines = list(dict.fromkeys(f"{obstacle} {way_on(obstacle)}" for obstacle in obstacles))
    for line in lines[-MOST_GAPS:]:
        warn(line)
    if more := len(lines[:-MOST_GAPS]):
        kind = "gaps" if isinstance(obstacles[0], core.prices.Gap) else "jumps"
        warn(f"There are {more:,} more. `trademind data {kind}` lists them, and can answer them together.")


def warn_of_trades(opened: core.Workspace, book: str | None = None) -> None:
    """Those that wait, and those that the candles contradict: in one book, or in all."""
    for account in [core.get_book(opened, book)] if book else core.list_books(opened):
        for trade, obstacle in core.paper.waiting_trades(opened, account):
            warn(f"{sentences.waiting_line(trade, obstacle)} {way_on(obstacle)}")
        for trade in core.paper.contradicted(opened, account.name):
            if offer := core.paper.offer_for(opened, trade):
                warn(
                    f"The stored candles now give another result. {sentences.trade_line(offer)} To take that, run: "
                    f"trademind trade resettle {trade.id}. To leave it as it is, add --keep."
                )


def announce(dependants: core.prices.Dependants, dry_run: bool) -> bool:
    """Says what a change to prices will touch. Returns whether to go ahead."""
    for line in dependants.lines:
        warn(line)
    if dry_run:
        warn("Nothing was changed." if dependants.lines else "Nothing rests on those candles. Nothing was changed.")
    return not dry_run


def after_prices_changed(opened: core.Workspace) -> None:
    """Studies again whatever lost its replayed lessons, and names the trades that need an answer."""
    core.replay.measure_edges(opened)
    if symbols := core.replay.needing_study(opened):
        warn(f"Studying {core.formats.some_of(symbols, 5)} again.")
        core.study(opened, symbols)
    warn_of_trades(opened)
