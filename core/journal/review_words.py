"""A weekly review in words, for the page, the command line and the export alike."""

from collections import defaultdict
from dataclasses import dataclass

from core.base import formats
from core.base.money import ZERO
from core.habits import wording
from core.habits.definition import HabitKind
from core.journal.review import WEEKS_BEFORE, HabitInWeek, Review, Reviewed
from core.journal.weekly_focus import FOCUSES
from core.memory.handling_words import cost_or_saved, made_or_lost
from core.reflection.steps import Step

MOST_LINES, MOST_NAMED = 8, 3


@dataclass(frozen=True)
class Sections:
    """A part that has nothing to say is empty. Lines cite memories as [M-41]."""

    title: str
    result: str
    to_fix: str
    suggested_focus: str
    grade: str  # of the focus that was picked for this week
    parts: dict[str, list[str]]  # by heading
    captions: dict[int, list[str]]  # for each trade


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _result(review: Review) -> str:
    of, before = review.figures, review.week_before
    if of is None or not of.count:
        said = ["No position closed this week." if review.is_over else "No position has closed this week so far."]
    else:
        won = f"; {round(of.won.mean * of.count)} won" if of.count > 1 else ""
        positions, charges = formats.count(of.count, "position"), formats.rupees(of.charges)
        said = [f"You {made_or_lost(of.net)} on {positions}, after {charges} of charges{won}."]
    if of and not of.count:
        said.append(f"Counting each sale on its own day, you realised {formats.gain(of.net)}.")
    elif of and abs(of.net - of.mean_net.mean * of.count) >= 0.5:
        said.append("That counts each sale on its own day, part sales included.")
    if before:
        said.append(f"The week before, you {made_or_lost(before.net)}.")
    return " ".join(said)


def _name(each: Reviewed) -> str:
    return f"{each.trade.traded_as} (trade {each.trade.id})"


def _change(each: Reviewed) -> str:
    price = each.handling.price
    done = "; ".join(change.words.rstrip(",") for change in each.handling.interventions)
    return f"{_name(each)}: {done}. " + (
        f"That {cost_or_saved(price.cost)}." if price else "Its cost is not known yet."
    )


def _plans(review: Review) -> list[str]:
    followed = [each for each in review.trades if each.is_plan_followed]
    broken = [each for each in review.trades if each.is_plan_followed is False]
    lines = []
    if followed:
        net = sum((each.trade.realised for each in followed), ZERO)
        lines.append(f"You followed the plan on {formats.count(len(followed), 'position')}, which {made_or_lost(net)}.")
    if broken:
        prices = [each.handling.price.cost for each in broken if each.handling.price]
        cost = f" Beside leaving the plan alone, that {cost_or_saved(sum(prices, ZERO))}." if prices else ""
        lines.append(f"You left the plan on {formats.count(len(broken), 'position')}.{cost}")
    return [*lines, *map(_change, broken[:MOST_LINES])]


def _habit(each: HabitInWeek) -> str:
    way = "Rising" if each.is_rising else "Fading" if each.is_fading else "Steady"
    now = f"{_times(len(each.trades))} this week" if each.trades else "not this week"
    before = _times(each.before) if each.before else "never"
    title = wording.title(each.habit).lower()
    return f"{way}: {title}, {now}, and {before} in the {WEEKS_BEFORE} weeks before. [{each.memory.id}]"


def _costliest_fault(review: Review) -> tuple[str, str] | None:
    """Of those that the reflections on the week's trades name."""
    faults: dict[str, list[tuple[Reviewed, Step]]] = defaultdict(list)
    for each in review.trades:
        if each.step and each.step.about:
            faults[each.step.about].append((each, each.step))
    costs = {about: sum(step.cost for _, step in found) for about, found in faults.items()}
    about = max(costs, key=costs.__getitem__, default="")
    if not about:
        return None
    found, step = faults[about], faults[about][0][1]
    worst_first = sorted((each for each, _ in found), key=lambda each: each.trade.realised)
    results = formats.some_of(
        [f"{_name(each)} {made_or_lost(each.trade.realised)}" for each in worst_first], MOST_NAMED
    )
    said = f"{step.title}, {_times(len(found))} this week. {results}. {step.text}"
    if seen := next((each for each in review.habits if each.habit.name == about), None):
        habit = seen.habit
        has_paid = habit.kind in (HabitKind.WIDENED_STOP, HabitKind.OVERSTAYED) and (habit.cost or 0) < 0
        why = " That came of risking more than you had planned." if has_paid else ""
        said += f" In all: {wording.record(habit)}{why} [{seen.memory.id}]"
    return said, next((focus for kind, focus in FOCUSES.items() if kind == about), step.text.rstrip("."))


def _to_fix(review: Review) -> tuple[str, str]:
    """The sentence, and the focus that would mend it."""
    if fault := _costliest_fault(review):
        return fault
    # These show in what is still held, which has no reflection yet.
    for each in review.habits:
        habit = each.habit
        if each.trades and (habit.is_a_drag or habit.kind.is_about_selling):
            record = f"In all: {wording.record(habit)} [{each.memory.id}]"
            focus = FOCUSES.get(HabitKind.HELD_LOSERS if habit.kind.is_about_selling else habit.kind, "")
            return f"{wording.title(habit)}, {_times(len(each.trades))} this week. {record}", focus
    return "None stands out this week." if review.trades else "", ""


def _grade(review: Review) -> str:
    if not (review.focus and review.focus.note.focus):
        return ""
    note = review.focus.note
    said = f"Your focus was “{note.focus}” [{review.focus.memory.id}]."
    if not note.habit:
        verdict = {
            True: "You say that you kept it.",
            False: "You say that you did not keep it.",
            None: "Did you keep it?",
        }
        return f"{said} {verdict[note.was_kept]}"
    if broken := review.broke_the_focus:
        trades = formats.some_of([str(number) for number in broken], MOST_LINES)
        return f"{said} You broke it {_times(len(broken))}, on trade{'s' if len(broken) > 1 else ''} {trades}."
    if review.cannot_tell:
        return f"{said} I cannot tell whether you kept it: {review.cannot_tell}."
    if review.has_orders_waiting:
        return f"{said} You have kept it so far. An order counts once it has filled."
    if not (review.entered or review.trades):
        return f"{said} You did not trade, so it was not tested."
    return f"{said} {'You kept it.' if review.is_over else 'You have kept it so far.'}"


def _caption(each: Reviewed) -> list[str]:
    trade = each.trade
    assert trade.exit_reason
    in_r = "" if trade.r is None else f" ({formats.r_multiple(trade.r)})"
    ended = f"{formats.count(trade.days_held, 'day')}, {trade.exit_reason.label}"
    return [f"{trade.side.title()} {trade.traded_as}", f"{formats.gain(trade.realised)}{in_r}", ended]


def sections(review: Review) -> Sections:
    on_trades = [f"{_name(each)}: {wording.quoted(each.words)}" for each in review.trades if each.words]
    told = [f"{wording.quoted(memory.text)} [{memory.id}]" for memory in review.notes]
    parts = {
        "Plans": _plans(review),
        "Habits": [_habit(each) for each in review.habits if each.trades or review.entered or review.trades],
        "Warnings": [str(review.warnings)] if str(review.warnings) else [],
        "Your notes": [*on_trades, *told],
    }
    return Sections(
        f"The week of {formats.day(review.monday)} to {formats.day(review.sunday)}",
        _result(review),
        *_to_fix(review),
        _grade(review),
        {heading: lines for heading, lines in parts.items() if lines},
        {each.trade.id: _caption(each) for each in review.trades},
    )
