"""A habit in plain words."""

from core.base import formats
from core.habits import evidence
from core.habits.finding import Findings
from core.habits.habit import OVERSIZED, QUICK, Habit, HabitKind, HabitVerdict
from core.memory.handling_words import DID, made_or_lost
from core.trading import chasing
from core.trading.handling import Act

LONGEST_QUOTE = 200
TITLES = {
    HabitKind.WIDENED_STOP: "Widening the stop",
    HabitKind.EARLY_EXIT: "Closing early",
    HabitKind.OVERSTAYED: "Staying past the plan",
    HabitKind.OVERSIZED: "Trading too big",
    HabitKind.QUICK_REENTRY: "Trading straight after a loss",
    HabitKind.CHASED: "Chasing a move",
    HabitKind.AVERAGED_DOWN: "Adding to a loser",
    HabitKind.BROKE_RULE: "Overriding your rules",
    HabitKind.HELD_LOSERS: "Holding losers longer than winners",
}
DONE = {
    **{HabitKind(act): words for act, words in DID.items()},
    HabitKind.OVERSIZED: f"traded over {OVERSIZED:g} times your usual size",
    HabitKind.QUICK_REENTRY: f"ordered within {QUICK} trading days of a loss",
    HabitKind.CHASED: f"chased a gap or a sharp run (over {chasing.TOO_FAR:g} ATR)",
    HabitKind.AVERAGED_DOWN: "added to a losing position",
    HabitKind.BROKE_RULE: "overridden one of your rules",
    HabitKind.HELD_LOSERS: "held a loser much longer than your winners",
}
INSTEAD = {
    HabitKind(Act.WIDENED_STOP): "your original stops",
    HabitKind(Act.EARLY_EXIT): "leaving them to their plans",
    HabitKind(Act.OVERSTAYED): "leaving on time",
    HabitKind.OVERSIZED: "your usual size",
}


def title(habit: Habit) -> str:
    return f"Trades tagged {habit.tag}" if habit.kind is HabitKind.TAG else TITLES[habit.kind]


def done(habit: Habit) -> str:
    """What follows "You have"."""
    return f"tagged a trade {habit.tag}" if habit.kind is HabitKind.TAG else DONE[habit.kind]


def how_often(habit: Habit) -> str:
    times = {1: "once", 2: "twice"}.get(habit.count, f"{formats.number(habit.count, 0)} times")
    return f"You have {done(habit)} {times}."


def _how_many_lost(habit: Habit) -> str:
    if habit.closed == 1:
        return f"{'It' if habit.count == 1 else 'The one that has closed'} {'lost' if habit.lost else 'made money'}"
    closed = formats.number(habit.closed, 0) + ("" if habit.closed == habit.count else " that have closed")
    if habit.lost == habit.closed:
        return "Both lost" if closed == "2" else f"All {closed} lost"
    return f"{formats.number(habit.lost, 0) if habit.lost else 'None'} of the {closed} lost"


def _against_another_result(habit: Habit, cost: float) -> str:
    instead = INSTEAD[habit.kind]
    if not habit.priced:
        return f"{_how_many_lost(habit)}. What {instead} would have made is not known yet."
    if abs(cost) < 0.5:
        compared = f"you did no better or worse than with {instead}"
    else:
        compared = f"you are {formats.rupees(abs(cost))} {'worse' if cost > 0 else 'better'} off than with {instead}"
    waiting = habit.closed - habit.priced
    rest = f" ({waiting} not priced yet)" if waiting else ""
    return f"{_how_many_lost(habit)}, and {compared}{rest}."


def _against_not_trading(habit: Habit, cost: float) -> str:
    if habit.closed == 1:
        own = f"{'It' if habit.count == 1 else 'The one that has closed'} {made_or_lost(-cost)}"
    else:
        each = formats.gain(-cost / habit.closed)
        own = f"{_how_many_lost(habit)}, and together they {made_or_lost(-cost)}: {each} a trade"
    if habit.others_mean is None:
        return f"{own}."
    return f"{own}, beside {formats.gain(habit.others_mean)} for your other trades."


def result(habit: Habit) -> str:
    """What its trades came to. Empty while none has closed."""
    if habit.days_held:
        losers, winners = habit.days_held
        return f"You hold a loser for {losers:.1f} trading days on average, and a winner for {winners:.1f}."
    if habit.cost is None or not habit.closed:
        return ""
    return (_against_another_result if habit.kind in INSTEAD else _against_not_trading)(habit, habit.cost)


def verdict(habit: Habit) -> str:
    """Empty where there is no cost to judge."""
    if not (habit.cost and habit.warns):
        return ""
    if habit.verdict is HabitVerdict.COSTLY:
        return "This habit is costly: chance does not explain that."
    if habit.verdict is HabitVerdict.HELPFUL:
        return "This habit has paid: chance does not explain that."
    return "Too few to rule out chance." if habit.priced < evidence.TOO_FEW else "Chance could explain that."


def trend(habit: Habit) -> str:
    """Empty until there are earlier trades to compare with."""
    if habit.has_stopped:
        return f"You have stopped: none of your last {formats.count(habit.trades_since, 'trade')} had it."
    if not (habit.warns and habit.before.trades >= habit.lately.trades / 2):
        return ""
    lately, before = habit.lately, habit.before
    earlier = f"{formats.number(before.times, 0)} of the {formats.number(before.trades, 0)} before"
    return f"It is in {lately.times} of your last {lately.trades} trades, and {earlier}."


def quoted(words: str) -> str:
    on_one_line = " ".join(words.split())
    return f"“{on_one_line[:LONGEST_QUOTE]}{'…' if on_one_line[LONGEST_QUOTE:] else ''}”"


def last_words(habit: Habit) -> str:
    if not (words := habit.words):
        return ""
    trade = f"your {words.symbol} trade of " if words.symbol else ""
    return f"On {trade}{formats.day(words.day)} you wrote: {quoted(words.text)}"


def record(habit: Habit) -> str:
    """How often, what it came to, and how sure that is."""
    return " ".join(filter(None, [how_often(habit), result(habit), verdict(habit)]))


def in_full(habit: Habit) -> str:
    """The text of its memory."""
    return "\n".join(filter(None, [record(habit), trend(habit), last_words(habit)]))


def unseen(findings: Findings) -> list[str]:
    """The habits that cannot be seen in some of a book's trades, and why."""
    every = f"your {formats.count(findings.trades, 'trade')}"
    lacking = {
        "No plan is known for {}, so a widened stop or an early exit cannot be seen there.": findings.without_plan,
        "No stop is known for {}, so staying past it cannot be seen and size is judged by cost.": findings.without_stop,
        "The candles before {} are missing, so chasing cannot be seen there.": findings.without_candles,
    }
    return [
        sentence.format(every if count == findings.trades else f"{formats.number(count, 0)} of {every}")
        for sentence, count in lacking.items()
        if count
    ]
