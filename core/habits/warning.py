"""Which habits an order or a change would repeat. A warning never refuses: only a rule does."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal

from core.base import formats
from core.habits import detection, wording
from core.habits.definition import QUICK, TAG, Habit, HabitKind
from core.habits.kinds import KINDS
from core.habits.memories import Remembered
from core.market import trading_days
from core.memory.rule_kinds import Limit
from core.memory.rules import Rule
from core.trading import chasing, entry_rules
from core.trading.discipline_facts import Scope
from core.trading.entry_rules import Situation

Habits = Mapping[str, Remembered]  # those that warn, by name
OWN_WORDS = "own_words"


@dataclass(frozen=True)
class HabitWarning:
    """Something that the trader has done before, and is about to do again."""

    name: str  # the habit's, or `own_words` for what they wrote earlier
    memory_id: str
    now: str  # what repeats it this time; empty for a reminder
    record: str
    words: str = ""  # the trader's last, dated and quoted
    habit: Habit | None = None

    @property
    def text(self) -> str:
        return " ".join(filter(None, [self.now, self.record, self.words]))

    @property
    def in_short(self) -> str:
        """For a hypothesis. The ticket below it gives the record of whatever the order itself would repeat."""
        return f"{self.now} {wording.how_often(self.habit)}" if self.now and self.habit else self.record

    @property
    def has_cost(self) -> bool:
        """False for a habit that has so far made money, or none."""
        return self.habit is None or self.habit.cost is None or self.habit.has_hurt or not self.habit.priced


def rule_against(habit: Habit) -> Rule | None:
    """The rule that would forbid it. None where no rule can."""
    if habit.kind is HabitKind.OVERSIZED and (usual := habit.usual_risk or habit.usual_value):
        most = Decimal(f"{float(f'{usual * habit.too_big:.2g}'):.0f}")
        return Rule(limit=Limit.RISK_RUPEES if habit.usual_risk else Limit.VALUE, amount=max(most, Decimal(1)))
    return None if habit.kind is HabitKind.TAG else KINDS[habit.kind].rule


def of(remembered: Remembered, book: str | None, now: str = "") -> HabitWarning:
    habit = remembered.habit
    said = [wording.record(habit)]
    if habit.has_stopped:
        said.append(f"You had given it up: none of your last {formats.count(habit.trades_since, 'position')} had it.")
    if habit.book != book:
        said.append(f"That was in your book {habit.book}.")
    return HabitWarning(habit.name, remembered.memory.id, now, " ".join(said), wording.last_words(habit), habit)


def about(habits: Habits, book: str | None, repeated: Mapping[str, str]) -> list[HabitWarning]:
    """`repeated` says, by name, how each habit would be repeated. The costliest comes first."""
    chosen = sorted((habits[name] for name in repeated if name in habits), key=lambda each: each.habit.rank)
    return [of(each, book, repeated[each.habit.name]) for each in chosen]


def usual_share(habit: Habit, value: Decimal, risk: Decimal) -> float:
    """The part of an order that would be the trader's usual size. Its value and its risk are in rupees."""
    return habit.usual_risk / float(risk) if habit.usual_risk else (habit.usual_value or float(value)) / float(value)


def _too_big(habit: Habit, at: Situation, quantity: int) -> str | None:
    times = 1 / usual_share(habit, at.price * quantity, at.risk * quantity) if quantity > 0 and at.risk else 0
    if not detection.is_over(times, habit.too_big):
        return None
    said = f"This is {times:.1f} times your usual {formats.rupees(habit.usual_value or 0)} a position"
    if habit.usual_risk:
        said = f"This risks {times:.1f} times your usual {formats.rupees(habit.usual_risk)}"
    record = at.funds.record
    if habit.is_after_a_loss and record and not record.follows_a_loss(at.entered_on or record.today):
        said += ", though it follows no loss"
    return f"{said}."


def _after_a_loss(at: Situation) -> str | None:
    record = at.funds.record
    if record is None:
        return None
    day = at.entered_on or record.today
    loss = record.last_loss(Scope(), day)
    if loss is None:
        return None
    if trading_days.count_between(loss.day, day, record.holidays) + trading_days.is_open(day, record.holidays) > QUICK:
        return None
    return f"You closed {loss.symbol} at a loss on {formats.day(loss.day)}."


def _chasing(at: Situation) -> str | None:
    record = at.funds.record
    run = record.atrs_run(at.symbol, at.side, at.entered_on or record.today, at.price) if record else 0
    way = "up" if at.side.sign > 0 else "down"
    return f"{at.symbol} has just moved {way} {run:.1f} ATR." if run > chasing.TOO_FAR else None


def for_order(
    habits: Habits,
    book: str | None,
    at: Situation,
    quantity: int,
    tags: Iterable[str] = (),
    *,
    breaks_a_rule: bool = False,
    is_advised: bool = False,
) -> list[HabitWarning]:
    """Only what the trader has a habit of is looked at, so that it costs a disciplined one nothing."""
    repeated: dict[str, str | None] = {f"{TAG}{tag}": f"You have tagged this one {tag}." for tag in tags}
    if HabitKind.OVERSIZED in habits:
        repeated[HabitKind.OVERSIZED] = _too_big(habits[HabitKind.OVERSIZED].habit, at, quantity)
    if HabitKind.QUICK_REENTRY in habits:
        repeated[HabitKind.QUICK_REENTRY] = _after_a_loss(at)
    if HabitKind.CHASED in habits and not is_advised:  # what the Desk advises is not the trader's chase
        repeated[HabitKind.CHASED] = _chasing(at)
    if HabitKind.AVERAGED_DOWN in habits and entry_rules.averaging(at):
        repeated[HabitKind.AVERAGED_DOWN] = f"The {at.symbol} that you hold is at a loss."
    if breaks_a_rule:
        repeated[HabitKind.BROKE_RULE] = "This breaks one of your rules."
    return about(habits, book, {name: now for name, now in repeated.items() if now})


def reminders(habits: Habits, book: str | None) -> list[HabitWarning]:
    """Before a new trade: the costliest way in which this book's trades have lately been mishandled, if any."""
    costing = [
        each
        for each in habits.values()
        if each.habit.book == book and each.habit.kind.is_handling
        if (each.habit.cost or 0) > 0 and not each.habit.has_stopped
    ]
    return [of(min(costing, key=lambda each: each.habit.rank), book)] if costing else []
