"""The one next step. It is judged by what the trader did, so a gain excuses nothing and a loss proves nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.base import formats
from core.habits import warning, wording
from core.habits.definition import HabitKind
from core.habits.kinds import KINDS
from core.memory import reasons
from core.memory.rule_kinds import AGAINST_REASONS
from core.memory.rules import Rule
from core.reflection.facts import Facts
from core.trading.contracts import Product
from core.trading.departures import DepartureKind
from core.trading.handling import Act
from core.trading.trade import ExitReason

NOTHING = "Nothing to change."
USE_A_LIMIT = "Enter with a limit order at your planned price."
A_LARGE_LOSS = 2  # times the usual one
A_REAL_MOVE = 0.02  # of the entry price
OVERPAID = 0.25  # of the risk
AGAINST_KINDS = {
    reasons.TIP: "Take no trade on a tip.",
    reasons.REVENGE: "Take no trade to win back a loss.",
    reasons.IMPULSE: "Take no trade on impulse.",
    reasons.NEWS: "Take no trade on news.",
}


@dataclass(frozen=True)
class Step:
    """What to do next time. With no `about`, there is nothing to change."""

    text: str
    why: str = ""
    about: str = ""  # the name of a habit, of a reason or of a way of planning, by which its answer comes back
    title: str = ""  # of what went wrong
    cost: float = 0  # the rupees that it lost on this position, by which faults are ranked
    rule: Rule | None = None  # that a ticket or a change can be checked against

    def __str__(self) -> str:
        return f"{self.text} {self.why}".strip()


def _of_handling(facts: Facts) -> Iterator[Step]:
    for act in facts.handling.acts:
        prices = [each.price for each in facts.handling.interventions if act in each.acts]
        cost = float(sum(price.cost for price in prices if price))
        if act is Act.EARLY_EXIT and cost < 1:  # leaving early risks nothing more, so only its price can fault it
            continue
        why = ""
        if cost >= 1:
            why = f"It would have been worth {formats.rupees(cost)} here, after charges."
        elif cost <= -1:
            why = "You got away with it this time, by risking more than you had planned."
        kind = HabitKind(act)
        # The rule against overstaying checks a holding time. None can stop a trader who sits through a stop.
        was_extended = any(change.hold for lot in facts.trade.lots for change in lot.amendments)
        rule = KINDS[kind].rule if act is not Act.OVERSTAYED or was_extended else None
        yield Step(KINDS[kind].step, why, kind, KINDS[kind].title, cost, rule)
    price = facts.handling.price
    if price and price.cost >= 1 and not facts.handling.acts:  # such as a tighter stop, or a nearer target
        why = f"It would have been worth {formats.rupees(price.cost)} here, after charges."
        yield Step("Leave the plan as you made it.", why, "changed_plan", "Changing the plan", float(price.cost))


def _of_the_reason(facts: Facts) -> Iterator[Step]:
    """A reason that is the trader's own analysis is faulted only by a record that chance does not explain."""
    reason, record, parts = facts.reason, facts.reason_record, facts.parts
    if reason is None or record is None or record.has_paid:
        return
    if not (reason.is_off_plan or (record.has_hurt and (record.is_beyond_chance or reason in AGAINST_KINDS))):
        return
    text = AGAINST_KINDS.get(reason, f"Keep {reason.title.lower()} to paper until they beat {facts.index}.")
    why = ""
    if parts.net > 0:
        why = "This one paid, but together they have lost." if record.has_hurt else "It paid, but that was no setup."
    rule = Rule(limit=AGAINST_REASONS[reason]) if reason in AGAINST_REASONS else None
    yield Step(text, why, reason.name, reason.title, parts.charges - parts.pick, rule)


def _of_the_entry(facts: Facts) -> Iterator[Step]:
    if facts.broke_a_rule:
        kind = HabitKind.BROKE_RULE
        why = "A gain does not make it a good trade." if facts.parts.net > 0 else ""
        yield Step(KINDS[kind].step, why, kind, KINDS[kind].title, -facts.parts.net)
    for way in facts.ways_in:
        habit, record = way.habit, way.record
        adds_risk = habit.kind in (HabitKind.OVERSIZED, HabitKind.AVERAGED_DOWN) and not record.has_paid
        if record.has_hurt or (adds_risk and (way.net < 0 or habit.has_hurt)):
            why = ""
            if facts.parts.net > 0:
                why = "It paid this time, but " + ("together they have lost." if record.has_hurt else "it risks more.")
            rule = warning.rule_against(habit)
            yield Step(KINDS[habit.kind].step, why, habit.kind, wording.title(habit), -way.net, rule)
    if times := facts.risk_past_the_plan:
        overpaid = float(facts.trade.risk or 0) * (1 - 1 / times)
        yield Step(USE_A_LIMIT, "", DepartureKind.PAID_MORE, "Paying past the plan", overpaid)
    for departure in facts.departures:
        kind_of, cost = departure.kind, float(departure.cost or 0)
        if kind_of is DepartureKind.BOUGHT_MORE:
            yield Step("Trade only the quantity that you planned.", "", kind_of, "Trading more than planned", cost)
        elif kind_of is DepartureKind.NO_PLAN:
            yield Step("Plan each entry, with its stop, before you trade.", "", kind_of, "Trading with no plan", cost)
        elif cost > OVERPAID * float(facts.trade.risk or "inf"):
            yield Step(USE_A_LIMIT, "", kind_of, "Paying past the plan", cost)


def _of_the_loss(facts: Facts) -> Iterator[Step]:
    loss, usual = -facts.parts.net, facts.usual_loss
    if usual and loss > A_LARGE_LOSS * usual and not facts.has_stop:
        is_option = facts.trade.product is Product.OPTIONS
        text = "Decide the most that you will lose before you enter." if is_option else "Set a stop on the way in."
        why = f"No stop is on record, and this lost {loss / usual:.1f} times your usual {formats.rupees(usual)}."
        yield Step(text, why, "no_stop", "Letting a loss run with no stop", loss - usual)
    if 0 < loss < facts.parts.charges and not (facts.is_planned or facts.has_stop):
        needed = formats.percent(facts.parts.charges / float(facts.trade.invested), 2)
        why = f"This one needed {needed} just to break even."
        yield Step("Aim for a move that is well beyond the charges.", why, "charges", "Trading for too little", loss)


def _owed_to_the_market(facts: Facts) -> str:
    market = facts.parts.market
    if market is None or market < facts.parts.net / 2:
        return ""
    return f"But the same rupees in {facts.index} would have made {formats.rupees(market)}."


def _of_an_unplanned_loss(facts: Facts) -> Step:
    loss, usual, best = -facts.parts.net, facts.usual_loss, facts.moves.best
    size = f"It lost {loss / usual:.1f} times your usual loss of {formats.rupees(usual)}." if usual else ""
    if best and best.gain >= A_REAL_MOVE:
        return Step("A gain turned into a loss.", f"{size} Decide on the way in when you will raise your stop.".strip())
    if usual and loss <= usual:
        return Step("You kept the loss small.", size)
    if facts.trade.product is Product.OPTIONS:
        return Step("No limit to this loss is on record.", size)
    return Step("No stop is on record for this loss.", f"{size} Write one down on the way in.".strip())


def _of_an_unplanned_gain(facts: Facts) -> Step:
    trade, moved, usual = facts.trade, facts.moves, facts.usual_loss
    if _owed_to_the_market(facts):
        made = formats.rupees(facts.parts.market or 0)
        return Step("Give the market its due.", f"The same rupees in {facts.index} would have made {made}.")
    if any(way.habit.kind is HabitKind.AVERAGED_DOWN for way in facts.ways_in):
        return Step("It came back after you added at a loss.", "That risked more, and no stop is on record.")
    if moved.best is None or moved.worst is None or moved.own is None or len(trade.lots) > 1 or len(trade.exits) > 1:
        return Step("With no plan on record, your exit cannot be judged.")
    down = -moved.worst.gain * float(trade.invested)
    if usual and down > usual:
        why = (
            f"At its worst close you were {formats.rupees(down)} down, past your usual loss of {formats.rupees(usual)}."
        )
        return Step("It came back, but no stop is on record.", why)
    given_back = moved.best.gain - trade.side.sign * moved.own
    if given_back <= 0:
        return Step(NOTHING, "You left at a better price than any earlier close while you held it.")
    more = formats.rupees(given_back * float(trade.invested))
    why = f"Its best close, on {formats.day(moved.best.day)}, was worth {more} more."
    return Step("You gave some of it back." if given_back >= A_REAL_MOVE else NOTHING, why)


def _with_no_fault(facts: Facts) -> Step:
    trade, parts, handling = facts.trade, facts.parts, facts.handling
    if not (facts.is_planned or facts.has_stop):
        return _of_an_unplanned_loss(facts) if parts.net < 0 else _of_an_unplanned_gain(facts)
    if handling.is_pending:
        return Step("Nothing to change yet.", "Later candles will show what your untouched plan would have made.")
    if parts.net > 0:
        return Step(NOTHING, _owed_to_the_market(facts))
    if trade.exit_reason is ExitReason.GAP_STOP:
        return Step(NOTHING, "No stop can hold through a gap: only your size limits such a loss.")
    if trade.risk and -parts.net - parts.charges <= float(trade.risk) * 1.1:
        is_within = -parts.net - parts.charges <= float(trade.risk)
        size = "within" if is_within else "about"
        return Step(NOTHING, f"Before charges, the loss was {size} the {formats.rupees(trade.risk)} that you risked.")
    return Step(NOTHING)


def next_step(facts: Facts) -> Step:
    """Against whichever fault cost most."""
    faults = [*_of_handling(facts), *_of_the_reason(facts), *_of_the_entry(facts), *_of_the_loss(facts)]
    return max(faults, key=lambda step: max(step.cost, 0)) if faults else _with_no_fault(facts)
