"""Sentences that the pages and the command line share."""

from datetime import date
from itertools import groupby
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from decimal import Decimal

    import core


CHARGES = {
    "brokerage": "Brokerage",
    "stt": "STT",
    "exchange": "Exchange and other",
    "sebi": "SEBI",
    "stamp": "Stamp duty",
    "gst": "GST",
    "dp": "DP",
    "carry": "Estimated carry",
}


def charge_lines(charges: "core.Charges") -> str:
    from core import formats

    return ", ".join(f"{CHARGES[name]} {formats.number(amount)}" for name, amount in charges.lines.items() if amount)


def result(amount: "Decimal", r: float | None) -> str:
    from core import formats

    return formats.rupees(amount, signed=True) + ("" if r is None else f" ({formats.r_multiple(r)})")


def awaited(order: "core.Trade") -> str:
    if order.kind == "plan":
        return "its fill at your broker"
    return f"its {order.tactics.in_words(order.reference)[0]}" if order.tactics.expiry else "the next open"


def ended_as(trade: "core.Trade") -> str:
    if trade.exit_reason:
        return trade.exit_reason.label
    return "voided" if trade.cancel_reason == "voided" else trade.status


def sale_line(trade: "core.Trade", fill: "core.Fill") -> str:
    """One exit of a trade that stays open."""
    from core import formats

    did = "Sold" if trade.side == "long" else "Bought back"
    why = f" ({fill.reason.label})" if fill.reason else ""
    amount = f"{formats.number(fill.quantity, 0)} at {formats.number(fill.price)}"
    return f"{did} {amount} on {formats.day(fill.day)}{why}: {formats.gain(fill.gain)} before charges."


def _news_line(before: "core.Trade | None", trade: "core.Trade") -> str:
    """What the latest candles did to a trade. Empty if they did nothing that the trader would want to hear of."""
    from core import formats

    if before is None or not trade.is_working or (trade.entry and not before.entry):
        return trade_line(trade)
    said = [sale_line(trade, fill) for fill in trade.exits[len(before.exits) :]]
    if said:
        said.append(f"{formats.number(trade.remaining, 0)} remain.")
    if trade.stop and trade.stop != before.stop:
        said.append(f"The stop moved to {formats.number(trade.stop)}.")
    return " ".join([f"{trade.name}, {trade.symbol}:", *said]) if said else ""


def news(before: "list[core.Trade]", changed: "list[core.Trade]") -> list[str]:
    """A line for each trade that a step of the clock did something to."""
    earlier = {trade.id: trade for trade in before}
    return [line for trade in changed if (line := _news_line(earlier.get(trade.id), trade))]


def waiting_line(trade: "core.Trade", obstacle: "core.prices.Gap | core.prices.PriceJump") -> str:
    return f"{trade.name} is waiting. {obstacle}"


def no_trading_line(gap: "core.prices.Gap") -> str:
    from core import formats

    days = " to ".join(map(formats.day, dict.fromkeys([gap.days[0], gap.days[-1]])))
    if gap.may_be_holiday:
        return f"{days}: NSE was closed (from you). That holds for every series."
    return f"{gap.symbol}, {days}: no trading (from you)."


def holidays_line(added: "list[date]") -> str:
    from core import formats

    if not added:
        return "No holiday is new: NSE is already known to be closed then."
    return f"Added {formats.count(len(added), 'holiday')}: {formats.some_of(list(map(formats.day, added)), 6)}."


def change_line(change: "core.paper.TradeChange") -> str:
    from core import formats

    what = {"corrected": "Corrected", "voided": "Voided", "settled_again": "Settled again", "kept": "Kept as it was"}
    other = "The candles gave" if change.kind == "kept" else "It was"
    why = f" Your reason: {change.reason}" if change.reason else ""
    return f"{what[change.kind]} on {formats.day(change.made_at)}. {other} {_standing(change.other)}{why}"


def trade_line(trade: "core.Trade") -> str:
    return f"{trade.name}: {_standing(trade)}"


def _standing(trade: "core.Trade") -> str:
    from core import formats

    line = f"{trade.side} {formats.number(trade.quantity, 0)} {trade.traded_as}"
    if trade.exit_price is not None and trade.exit_reason:
        at = f"{', leaving at an average of' if trade.exits[1:] else ' at'} {formats.number(trade.exit_price)}"
        return f"{line}, {trade.exit_reason.label}{at}: {result(trade.realised, trade.r)}."
    if trade.entry:
        left = (
            f" {sale_line(trade, trade.exits[-1])} {formats.number(trade.remaining, 0)} remain." if trade.exits else ""
        )
        part = f"{formats.number(trade.close_quantity, 0)} close" if trade.close_quantity else "It closes"
        leaving = f" {part} at the next open." if trade.close_from else ""
        return f"{line}, in at {formats.number(trade.entry.price)} on {formats.day(trade.entry.day)}.{left}{leaving}"
    if trade.is_working and trade.close_from:
        return (
            f"{line}, cancelled unless a candle still to come shows that it filled; if so, it closes at the next open."
        )
    if trade.is_working:
        return f"{line}, waiting for {awaited(trade)}."
    if trade.cancel_reason == "voided" and trade.kind != "shadow":
        return f"{line}, voided."  # its record of changes says why
    return f"{line}, {ended_as(trade)}. {trade.remark}"


def amendment_line(trade: "core.Trade") -> str:
    what = trade.traded_as if trade.amendments[-1].held_on else trade.name
    return f"{what}, from the next open: {trade.amendments[-1]}."


def book_clock(book: "core.Book") -> str:
    from core import formats

    return (
        formats.day(book.clock)
        if book.clock
        else "a broker's fills"
        if book.is_tradebook
        else "follows the newest candle"
    )


UNDONE_FROM_AN_EARLIER_RELEASE = "An earlier release imported it. If another file shared its days, import that again."


def file_span(file: "core.tradebook.ImportedFile") -> str:
    from core import formats

    days = dict.fromkeys(map(formats.day, (file.first_day, file.last_day)))
    return f"{formats.count(file.fills, 'fill')}, {' to '.join(days)}"


def imported_line(tally: "core.tradebook.Imported") -> str:
    from core import formats

    extras = {
        f"{formats.count(tally.still_open, 'position')} still open": tally.still_open,
        f"{formats.count(tally.repeats, 'fill')} already in the book": tally.repeats,
        f"{formats.count(tally.rematched, 'earlier round trip')} matched anew": tally.rematched,
        f"{formats.count(len(tally.left_out), 'row')} left out": tally.left_out,
    }
    added = f"{formats.count(tally.fills, 'fill')} and {formats.count(tally.round_trips, 'round trip')}"
    return "; ".join([added, *(said for said, applies in extras.items() if applies)]) + "."


def left_out_line(rows: "list[core.tradebook.LeftOut]") -> str:
    """For rows that share a cause."""
    from core import formats

    first = rows[0]
    if not rows[1:]:
        return f"Left out {first.place}: {first.reason}."
    return (
        f"Left out {formats.count(len(rows), 'row')}, each {first.cause}. The first is {first.place}: {first.reason}."
    )


def action_line(action: "core.prices.Action") -> str:
    from core import formats

    ratio = f"a split or bonus of {action.amount:.4g} to 1"
    what = {
        "applied": f"{ratio}; earlier prices and working trades were rescaled",
        "included": f"{ratio}, which the prices already include",
        "waiting": f"{ratio}, to be checked once the prices span that day",
        "real move": "a real move, not a split",
        "noted": f"a dividend of {formats.rupees(action.amount, 2)} a share",
    }[action.state]
    if action.kind == "demerger":
        part = formats.percent(1 - 1 / action.amount, 1)
        what = f"a demerger; {part} of earlier prices and of your cost went to the new company, and quantities stay"
    return f"{action.symbol}, {formats.day(action.day)}: {what} (from {action.source})."


def answered_jumps_line(answers: "list[core.prices.Action]", asked: int, *, are_splits: bool) -> str:
    from core import formats

    jumps = formats.count(len(answers), "jump")
    said = f"Adjusted for {jumps}." if are_splits else f"Took {jumps} as real."
    if len(answers) < asked:
        return f"{said} Passed over {asked - len(answers)} already answered or adjusted on that day."
    return said


def answered_gaps_line(gaps: "list[core.prices.Gap]") -> str:
    from core import formats

    holidays = sorted({day for gap in gaps if gap.may_be_holiday for day in gap.days})
    own = [gap for gap in gaps if not gap.may_be_holiday]
    said = [holidays_line(holidays)] if holidays else []
    if own or not holidays:
        days = formats.count(sum(len(gap.days) for gap in own), "missing day")
        series = formats.count(len({gap.symbol for gap in own}), "series", "series")
        said.append(f"Recorded no trading on {days} in {series}.")
    return " ".join(said)


def row_ranges(rows: list[int], most: int = 12) -> str:
    """2, 3, 4, 9 reads as "rows 2-4, 9"."""
    runs = [[row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs[:most])
    return f"row{'s' if len(rows) > 1 else ''} {listed}{' and more' if runs[most:] else ''}"


def import_counts(merges: "list[core.prices.Merge]", *, replaced: bool) -> str:
    from core import formats

    added = sum(merge.added for merge in merges)
    changed = sum(merge.disagreeing for merge in merges) if replaced else 0
    counts = [formats.count(added, "new candle")] if added or not changed else []
    if changed:
        counts.append(formats.count(changed, "replacement candle"))
    return " and ".join(counts)


def realised_line(realised: "core.journal.Realised") -> str:
    from core import formats

    net, charges = formats.rupees(realised.net, 2, signed=True), formats.rupees(realised.charges, 2)
    return f"Realised on every sale, part sales included: {net} after {charges} of charges."


def wins_and_losses(of: "core.journal.Figures") -> dict[str, str]:
    """Each figure that the trades have, by its name."""
    from core import formats

    said = {
        "Average win": of.average_win is not None and formats.gain(of.average_win),
        "Average loss": of.average_loss is not None and formats.gain(of.average_loss),
        "Winners held": of.winners_days is not None and f"{of.winners_days:.1f} days",
        "Losers held": of.losers_days is not None and f"{of.losers_days:.1f} days",
        "Most wins in a row": of.win_streak and str(of.win_streak),
        "Most losses in a row": of.loss_streak and str(of.loss_streak),
    }
    return {name: value for name, value in said.items() if isinstance(value, str)}


def after_a_skip(decision: "core.Memory") -> str:
    if decision.trade_id:
        return "The recommended plan runs on with no money, to show what it would have made."
    return "Its plan has no size in this book, so there is nothing to follow."
