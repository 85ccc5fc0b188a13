"""A setup's next orders, in words."""

from core.accounts.ledger import Passed
from core.base import formats
from core.base.side import Side
from core.setups.next_orders import Buy, Held, NextOrders, Why
from core.technicals.plan import EntryKind

WHY_SOLD = {
    Why.DROPPED: "at the open: it has left the list",
    Why.NO_PRICE: "at the open: it had no candle to be ranked by, so check its prices first",
    Why.CONDITION: "at the open: its exit condition has held",
    Why.TIME: "at the close: its holding time ends",
    Why.OVERDUE: "at the open: its holding time has ended",
}
WHY_PASSED = {
    Passed.FULL: "no free position",
    Passed.NO_CASH: "no cash",
    Passed.TOO_DEAR: "too dear for one position",
    Passed.TOO_THIN: "too little volume",
}


def verbs(orders: NextOrders) -> tuple[str, str]:
    """To enter, and to leave."""
    return ("Buy", "Sell") if orders.setup.side is Side.LONG else ("Short", "Cover")


def headline(orders: NextOrders) -> str:
    enter, leave = verbs(orders)
    counts = {leave: len(orders.sells), "keep": len(orders.keeps) if orders.due_on else 0, enter: len(orders.buys)}
    to_do = ", ".join(f"{count} to {verb.lower()}" for verb, count in counts.items() if count)
    if orders.due_on:
        tense = "Was due" if orders.due_on <= orders.as_of else "Due"
        return f"{tense} on {formats.day(orders.due_on)}: {to_do or 'nothing is on its list'}."
    if orders.next_due:
        return f"{f'{to_do.capitalize()}. ' if to_do else ''}Next due on {formats.day(orders.next_due)}."
    return f"{to_do.capitalize() or 'No orders'}."


def entry(orders: NextOrders, buy: Buy) -> str:
    """As in "above 101.50 for 3 days, stop 96.00"."""
    plan, price = orders.setup.plan, formats.number(buy.price)
    way_in = f"at the open, near {price}"
    if plan.entry_at:
        is_above = (plan.entry is EntryKind.STOP) == (orders.setup.side is Side.LONG)
        way_in = f"{'above' if is_above else 'below'} {price} for {formats.count(plan.expiry, 'day')}"
    return f"{way_in}, stop {formats.number(buy.stop)}" if buy.stop else way_in


def way_out(sell: Held) -> str:
    assert sell.why
    return WHY_SOLD[sell.why]


def doubts(orders: NextOrders) -> list[str]:
    """About the prices behind them."""
    day = formats.day(orders.as_of)
    if orders.is_stale:
        return [f"The prices end on {day}, so update them before you order."]
    if orders.unpriced and (orders.buys or orders.due_on):
        return [f"Left out for want of a candle on {day}: {formats.count(orders.unpriced, 'share')}."]
    return []


def over_the_limit(orders: NextOrders) -> list[str]:
    if not orders.risk_past_limit:
        return []
    percent, limit = orders.risk_past_limit
    return [f"With all of these, {percent:.1f}% of the book is at risk, and your limit is {limit:g}%."]


def passed_over(orders: NextOrders) -> list[str]:
    """The end of a rotation's list is only there to be kept, so it is not passed over."""
    if orders.next_due and not (orders.due_on and len(orders.keeps) + len(orders.buys) < orders.rules.positions):
        return []
    passed = [f"{count} ({WHY_PASSED[why]})" for why, count in orders.passed.items() if count]
    return [f"Signals passed over: {', '.join(passed)}."] if passed else []


def picks_among(orders: NextOrders) -> list[str]:
    """Why a share can show the setup and get no order."""
    return [f"Its account picks among the {orders.most_traded} most traded shares."] if orders.most_traded else []


def small_print(orders: NextOrders) -> list[str]:
    """Nothing for a rotation between its days."""
    rules = orders.rules
    if orders.next_due and not orders.due_on:
        return []
    sizing = f"each risking {rules.risk_percent:g}%" if rules.risk_percent else "in equal shares"
    said = [f"Up to {formats.count(rules.positions, 'position')}, {sizing}."]
    if orders.due_on and orders.due_on <= orders.as_of:
        said.append("It is that day's list, sized at the newest prices.")
    if orders.due_on and orders.sells and orders.buys:
        said.append("The new positions count on the money from those that leave.")
    return [*said, *picks_among(orders), *passed_over(orders)]


def in_lines(orders: NextOrders) -> list[str]:
    enter, leave = verbs(orders)
    lines = [f"{leave} {sell.quantity} {sell.symbol} {way_out(sell)}" for sell in orders.sells]
    if orders.due_on and orders.keeps:
        lines.append(f"Keep {', '.join(each.symbol for each in orders.keeps)}")
    lines += [f"{enter} {buy.quantity} {buy.symbol} {entry(orders, buy)}" for buy in orders.buys]
    lines += [*doubts(orders), *over_the_limit(orders), *small_print(orders)]
    return [f"{orders.setup.name}: {headline(orders)}", *(f"  {line}" for line in lines)]
