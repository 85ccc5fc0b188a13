"""A habit in plain words."""

from core.base import formats
from core.habits.definition import TOO_FEW, Findings, Habit, HabitKind, HabitVerdict, Often, Returns
from core.habits.kinds import KINDS
from core.memory.handling_words import made_or_lost

LONGEST_QUOTE = 200


def title(habit: Habit) -> str:
    if habit.is_after_a_loss:
        return "Trading bigger after a loss"
    return f"Trades tagged {habit.tag}" if habit.kind is HabitKind.TAG else KINDS[habit.kind].title


def done(habit: Habit) -> str:
    """What follows "You have"."""
    if habit.is_after_a_loss:
        return "raised your size after a loss"
    return f"tagged a trade {habit.tag}" if habit.kind is HabitKind.TAG else KINDS[habit.kind].done


def how_often(habit: Habit) -> str:
    times = {1: "once", 2: "twice"}.get(habit.count, f"{formats.number(habit.count, 0)} times")
    if habit.kind is HabitKind.AVERAGED_DOWN and len(habit.trades) > habit.count:
        times = f"{formats.number(len(habit.trades), 0)} times, in {formats.count(habit.count, 'position')}"
    return f"You have {done(habit)} {times}."


def _how_many_lost(habit: Habit) -> str:
    if habit.closed == 1:
        return f"{'It' if habit.count == 1 else 'The one that has closed'} {'lost' if habit.lost else 'made money'}"
    closed = formats.number(habit.closed, 0) + ("" if habit.closed == habit.count else " that have closed")
    if habit.lost == habit.closed:
        return "Both lost" if closed == "2" else f"All {closed} lost"
    return f"{formats.number(habit.lost, 0) if habit.lost else 'None'} of the {closed} lost"


def _against_another_result(habit: Habit, cost: float) -> str:
    instead = KINDS[habit.kind].instead
    if not habit.priced:
        return f"{_how_many_lost(habit)}. What {instead} would have made is not known yet."
    if abs(cost) < 0.5:
        compared = f"you did no better or worse than with {instead}"
    else:
        compared = f"you are {formats.rupees(abs(cost))} {'worse' if cost > 0 else 'better'} off than with {instead}"
    waiting = max(habit.closed - habit.priced, 0)
    rest = f" ({waiting} not priced yet)" if waiting else ""
    if habit.kind is HabitKind.OVERSIZED:
        return f"So far {compared}."
    return f"{_how_many_lost(habit)}, and {compared}{rest}."


def _rate(rate: float) -> str:
    return formats.percent(rate, 1, signed=True)


def _beside(returns: Returns, others: str, measure: str = "") -> str:
    if returns.rate is None or returns.others_rate is None:
        return ""
    return (
        f": an average of {_rate(returns.rate)}{measure}, beside {_rate(returns.others_rate)} for your other {others}"
    )


def _against_nifty(habit: Habit, returns: Returns, cost: float) -> str:
    those = "The added shares" if habit.whole else "They" if habit.count > 1 else "It"
    said = f"{those} {made_or_lost(returns.net)}"
    if habit.has_nifty:
        said += f", which is {formats.rupees(abs(cost))} {'behind' if cost > 0 else 'ahead of'} {habit.index}"
    if habit.is_repeated:
        said += _beside(returns, "entries", f" against {habit.index}" if habit.has_nifty else "")
    if habit.has_nifty and habit.without_nifty:
        count = formats.count(habit.without_nifty, "position")
        said += f". {habit.index} is taken as flat for {count} that cannot be compared with it"
    if not habit.held:
        return f"{said}."
    return f"{said}. That counts {formats.number(habit.held.count, 0)} still held, at {formats.gain(habit.held.net)}."


def _whole_positions(habit: Habit) -> str:
    if not habit.whole:
        return ""
    those = "The whole positions" if habit.count > 1 else "The whole position"
    said = f"{those} {made_or_lost(habit.whole.net)}{_beside(habit.whole, 'positions') if habit.is_repeated else ''}."
    return f"{said} That includes the fall before you added, so judge the adding by the added shares."


def _of_selling(habit: Habit, often: Often) -> str:
    if habit.days_held:
        losers, winners = habit.days_held
        return f"You hold a loser for {losers:.1f} trading days on average, and a winner for {winners:.1f}."
    return f"You sell a holding that is up {often.ratio:.1f} times as readily as one that is down."


def _losers_held(habit: Habit) -> str:
    held = habit.held
    return f"You still hold {formats.count(held.count, 'loser')}, at {formats.gain(held.net)}." if held else ""


def result(habit: Habit) -> str:
    """What its positions came to. Empty while that is not known."""
    if habit.kind.is_about_selling and habit.often:
        return _of_selling(habit, habit.often)
    if habit.cost is None:
        return ""
    if habit.returns:
        return f"{_against_nifty(habit, habit.returns, habit.cost)} {_whole_positions(habit)}".strip()
    is_known = habit.closed or habit.kind is HabitKind.OVERSIZED
    return _against_another_result(habit, habit.cost) if is_known else ""


def measured_against(habit: Habit) -> str:
    """What its cost is the difference from. Empty if it has no cost."""
    if not habit.cost:
        return ""
    if habit.returns:
        return habit.index if habit.has_nifty else "not trading"
    return KINDS[habit.kind].instead


def _beside_chance(habit: Habit) -> str:
    """Empty unless it is done more often than chance would have it."""
    if not (habit.often and habit.is_frequent):
        return ""
    seen, by_chance = formats.percent(habit.often.seen), formats.percent(habit.often.by_chance)
    return {
        HabitKind.CHASED: f"That is {seen} of your entries, where picking days at random would give {by_chance}.",
        HabitKind.AVERAGED_DOWN: f"That is {seen} of your additions, where adding at random would give {by_chance}.",
        HabitKind.QUICK_REENTRY: f"You were back that soon after {seen} of your losses, and {by_chance} of your wins.",
        HabitKind.OVERSIZED: f"After a loss your next position is typically {habit.often.ratio or 0:.1f} times as big.",
    }.get(habit.kind, "")


def verdict(habit: Habit) -> str:
    """Empty where there is nothing to judge."""
    if habit.kind.is_about_selling:
        return "Chance does not explain that." if habit.is_frequent else "Chance could explain that."
    if not (habit.cost and habit.is_repeated):
        return ""
    if habit.verdict is HabitVerdict.COSTLY:
        return "This habit is costly: chance does not explain that."
    if habit.verdict is HabitVerdict.HELPFUL:
        return "This has paid: chance does not explain that."
    if habit.is_frequent:
        return "You do it too often for chance, but the result could be luck."
    return "Too few to rule out chance." if habit.priced < TOO_FEW else "Chance could explain that."


def trend(habit: Habit) -> str:
    """Empty until there are earlier trades to compare with."""
    if habit.has_stopped:
        return f"You have stopped: none of your last {formats.count(habit.trades_since, 'position')} had it."
    if not (habit.warns and habit.before.trades >= habit.lately.trades / 2):
        return ""
    lately, before = habit.lately, habit.before
    earlier = f"{formats.number(before.times, 0)} of the {formats.number(before.trades, 0)} before"
    return f"It is in {lately.times} of your last {lately.trades} positions, and {earlier}."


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
    if habit.kind.is_about_selling:
        return " ".join(filter(None, [result(habit), verdict(habit), _losers_held(habit)]))
    return " ".join(filter(None, [how_often(habit), _beside_chance(habit), result(habit), verdict(habit)]))


def in_full(habit: Habit) -> str:
    """The text of its memory."""
    return "\n".join(filter(None, [record(habit), trend(habit), last_words(habit)]))


def unseen(findings: Findings) -> list[str]:
    """The habits that cannot be seen in some of a book's trades, and why."""
    every = f"your {formats.count(findings.positions, 'position')}"
    lacking = {
        "No plan is known for {}, so a widened stop or an early exit cannot be seen there.": findings.without_plan,
        "No stop is known for {}, so staying past it cannot be seen and size is judged by cost.": findings.without_stop,
        "Prices are missing for {}, so chasing and selling winners cannot be seen.": findings.without_candles,
    }
    said = [
        sentence.format(every if count == findings.positions else f"{formats.number(count, 0)} of {every}")
        for sentence, count in lacking.items()
        if count
    ]
    if findings.in_doubt:
        said.append(f"Left out until you answer about a split: {formats.count(findings.in_doubt, 'position')}.")
    return said
