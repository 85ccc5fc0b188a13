"""What a trade's page shows of its whole position: its result, its parts and its lots."""

import core
from app import markup
from app.charts.waterfall import waterfall
from app.widgets.shared import in_doubt
from core import formats


def headline(position: core.journal.WholePosition) -> str:
    lots, money = position.lots, position.money
    opened = formats.day(lots[0].fills[0].day)
    if any(lot.is_working for lot in lots):
        held = f"open since {opened}"
    else:
        closed = formats.day(max(lot.fills[-1].day for lot in lots))
        held = opened if closed == opened else f"{opened} to {closed}"
    result = markup.signed(formats.gain(money.parts.net), money.parts.net) if money.count else "its result waits"
    return markup.join(f"{position.title}, {held}:", result)


def standing(holding: core.paper.Holding) -> None:
    """What is held, and what its stop has to say."""
    held = f"{formats.number(holding.quantity, 0)} held at {formats.number(holding.cost)}."
    last = f"Last {formats.number(holding.last)} on {formats.day(holding.last_on)}." if holding.is_priced else ""
    so_far = markup.signed(formats.rupees(holding.gain, signed=True), holding.gain) if holding.is_priced else ""
    markup.show(markup.tag("b", held), last, so_far)
    if holding.broken and (cost := holding.cost_of_waiting) is not None:
        broken = f"Its stop at {formats.number(holding.broken.stop)} was broken on {formats.day(holding.broken.day)}."
        waiting = f"Waiting has {'cost' if cost > 0 else 'saved'} {formats.rupees(abs(cost))} so far." if cost else ""
        markup.notice(broken, waiting, kind="warning")
    elif holding.is_past_stop:
        markup.notice("The price is past its stop.", kind="warning")
    for lot in holding.bought_past_stop:
        markup.notice(f"{_fill(lot, 0)}, past the stop.", kind="warning")


def parts(position: core.journal.WholePosition) -> None:
    money = position.money
    in_doubt.show(money)
    if not money.count:
        return
    found = money.parts
    said = [markup.join(f"{name}:", markup.tag("b", formats.gain(amount))) for name, amount in found.steps.items()]
    markup.show(markup.tag("div", *(markup.tag("span", step) for step in said), style="spaced"))
    waterfall(found, 190)
    notes = [money.against_the_market if found.market is None else f"The market is the same rupees in {money.index}."]
    if money.valued_on:
        price = "your last fill" if money.unpriced else "its price"
        notes.append(f"What you still hold counts at {price} on {formats.day(money.valued_on)}.")
    if found.is_pending:
        notes.append("Your handling is priced once the trade and its untouched plan have both ended.")
    markup.show(markup.quiet(*notes))


def _fill(lot: core.Trade, leg: int) -> str:
    fill = lot.fills[leg]
    verb = "Bought" if (lot.side is core.Side.LONG) == (leg == 0) else "Sold"
    return f"{verb} {formats.number(fill.quantity, 0)} at {formats.number(fill.price)} on {formats.day(fill.day)}"


def lots(position: core.journal.WholePosition, shown: core.Trade) -> None:
    rows = []
    for lot, net in zip(position.lots, position.lot_nets, strict=True):
        name = markup.tag("b", lot.name) if lot.id == shown.id else markup.link(lot.name, "trades", id=lot.id)
        exits = [_fill(lot, leg) for leg in range(1, len(lot.fills))]
        held = markup.quiet(f"{formats.number(lot.remaining, 0)} still held") if lot.is_working else ""
        words = markup.tag("i", " · ".join(lot.own_words)) if lot.own_words else ""
        result = markup.signed(formats.gain(net), net) if position.money.count else ""
        rows.append((name, markup.stacked(lot.contract, _fill(lot, 0), words), markup.stacked(*exits, held), result))
    markup.show(markup.table(rows, ("Lot", "In", "Out", "Result"), numeric_from=3))
    markup.show(markup.quiet(f"The facts, note, tags and picture here are those of {shown.name}."))
