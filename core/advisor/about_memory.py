"""Answers about what the trader does and has said: habits, notes, rules and the week's review."""

import textwrap
from dataclasses import replace
from datetime import date

from core.advisor.replies import Reply, Table
from core.base import formats
from core.habits import wording
from core.habits.definition import TAG, HabitKind
from core.habits.kinds import KINDS
from core.journal import habit_report, review, review_words
from core.journal.habit_report import HabitLine
from core.language.asking.asked import Asked
from core.memory import lesson_text, records
from core.memory.outcomes import Outcome
from core.memory.records import Memory, MemoryKind, MemoryStatus
from core.paper import position_lessons
from core.teaching import search, statements
from core.teaching.search import MemoryFilter
from core.trade_table.query import Answer, Query
from core.trade_table.table import TradeTable
from core.trading import trade_rows
from core.trading.books import Book
from core.workspace import Workspace

MOST_QUOTED, MOST_LINKED, SEARCHED = 4, 8, 2000


def _one_habit(line: HabitLine, reply: Reply, lead: str = "") -> None:
    habit = line.habit
    reply.add(f"{lead}{wording.record(habit)} [{line.memory.id}]", wording.trend(habit), wording.last_words(habit))
    reply.trades = list(habit.trades[-MOST_LINKED:][::-1])


def _never_seen(name: str, report: habit_report.HabitReport) -> str:
    findings = report.findings
    trades = f"your {formats.count(findings.positions, 'position')}"
    if name.startswith(TAG):
        return f"Trades tagged {name.removeprefix(TAG)} have not shown as a habit in {trades}."
    lacking = {"plan": findings.without_plan, "stop": findings.without_stop, "candles": findings.without_candles}
    if (needed := KINDS[HabitKind(name)].needs) and lacking[needed] == findings.positions:
        return f"I can't tell: that needs a trade's {needed}, and none of {trades} has any on record."
    if name == HabitKind.SOLD_WINNERS:
        return f"You do not sell winners more readily than losers in {trades}."
    return f"You have never {KINDS[HabitKind(name)].done} in {trades}."


def _holding_times(workspace: Workspace, book: Book) -> list[str]:
    """The averages, and the losers that were held longer than the average winner, the longest first."""
    answer = Answer(TradeTable(workspace.store, book.name), Query(known_by=workspace.date_in(book)))
    of, trades = answer.figures, answer.trades
    if of is None or of.winners_days is None or of.losers_days is None:
        return ["I can't tell: that needs both a winner and a loser that have closed."]
    lines = [
        f"You hold losers for {of.losers_days:.1f} trading days on average, and winners for {of.winners_days:.1f}."
    ]
    longest = trades[(trades["net_pnl"] <= 0) & (trades["days_held"] > of.winners_days)].nlargest(3, "days_held")
    named = [
        f"trade {number} in {symbol}, {formats.count(days, 'day')} ({formats.gain(net)})"
        for number, symbol, days, net in longest[["symbol", "days_held", "net_pnl"]].itertuples()
    ]
    return [*lines, f"The losers that you held longest: {'; '.join(named)}."] if named else lines


def habits(workspace: Workspace, book: Book, asked: Asked) -> Reply:
    reply, report = Reply(), habit_report.read_habits(workspace, book.name)
    reply.link("Your habits", "journal", view="habits")
    named = next((line for line in report.habits if line.habit.name == asked.habit), None)
    worst = next((line for line in report.established if line.habit.has_hurt or line.habit.cost is None), None)
    if not report.findings.positions:
        reply.add("You have no trades in this book yet, so it shows no habits.")
    elif named:
        _one_habit(named, reply)
    elif any(line.habit.name == asked.habit for line in report.marked_wrong):
        reply.add("You marked that habit wrong, so it is not counted. You can restore it on the Journal.")
    elif asked.habit == HabitKind.HELD_LOSERS:
        reply.add(*_holding_times(workspace, book))
    elif asked.habit:
        reply.add(_never_seen(asked.habit, report))
    elif worst:
        _one_habit(
            worst, reply, f"Your {'costliest' if worst.habit.cost else 'clearest'} habit: {worst.title.lower()}. "
        )
    else:
        reply.add(
            f"No habit has cost you money in your {formats.count(report.findings.positions, 'position')}.",
            report.the_rest,
        )
    if not asked.habit and len(report.established) > 1:
        rows = [
            [
                line.title,
                formats.gain(-line.habit.cost) if line.habit.cost else "",
                wording.measured_against(line.habit),
                str(line.habit.count),
            ]
            for line in report.established
        ]
        reply.table = Table(["Habit", "Its effect", "Against", "Positions"], rows)
    return reply


def _quoted(workspace: Workspace, memory: Memory) -> str:
    """Whole words. Of a lesson, only the result and what the trader wrote."""
    lines = [memory.text]
    if memory.kind is MemoryKind.OUTCOME and memory.trade_id:
        trade = position_lessons.told_of(workspace.store, trade_rows.get(workspace.store, memory.trade_id))
        lines = lesson_text.in_short(trade, Outcome.of(memory))
    words = " ".join(textwrap.fill(line, 300, max_lines=1, placeholder="…") for line in lines)
    return f"[{memory.id}] {memory.kind.title()}: {words}"


def _on_trades(workspace: Workspace, book: Book, asked: Asked, today: date, reply: Reply) -> None:
    """What was written on the book's closed trades, the latest first."""
    store, wanted = workspace.store, asked.query.filter
    answer = Answer(TradeTable(store, book.name), Query(replace(wanted, last=None), known_by=today))
    trades = answer.trades[::-1]
    written = answer.table.words_on(trades.iloc[:SEARCHED])
    stems = [word[:5] for word in asked.about.split()]
    if wanted.last and len(trades) and written.keys().isdisjoint(trades.index[: wanted.last]):
        latest = trades.iloc[0]
        closed = f"{latest['symbol']}, which closed on {formats.day(latest['exit_date'])}"
        reply.add(f"You wrote nothing on that trade: {closed}." if wanted.last == 1 else "You wrote nothing on those.")
    for number, symbol, day in trades[trades.index.isin(written)][["symbol", "exit_date"]].itertuples():
        if len(reply.trades) == min(wanted.last or MOST_QUOTED, MOST_QUOTED):
            break
        if stems and not any(stem in written[number].casefold() for stem in stems):
            continue
        lesson = records.lesson_of(store, number)
        if lesson and lesson.status is MemoryStatus.ACTIVE:
            quoted = wording.quoted(written[number])
            reply.add(f"On your {symbol} trade of {formats.day(day)} you wrote: {quoted} [{lesson.id}]")
            reply.trades.append(number)


def told_about(workspace: Workspace, symbols: tuple[str, ...], today: date, words: str = "") -> list[Memory]:
    """The trader's notes and reported events, the newest first."""
    own = MemoryFilter(status=MemoryStatus.ACTIVE, known_by=today, words=words or None, any_word=True)
    return [
        memory
        for kind in (MemoryKind.NOTE, MemoryKind.EVENT)
        for symbol in symbols or (None,)
        for memory in search.list_memories(workspace, replace(own, kind=kind, symbol=symbol), limit=MOST_QUOTED)
    ]


def quote(workspace: Workspace, found: list[Memory], reply: Reply) -> None:
    for memory in {memory.number: memory for memory in found}.values():
        if f"[{memory.id}]" not in " ".join(reply.filled):
            reply.add(_quoted(workspace, memory))
            reply.memories.append(memory)


def notes(workspace: Workspace, book: Book, asked: Asked) -> Reply:
    reply, wanted, today = Reply(), asked.query.filter, workspace.date_in(book)
    reply.link("Search your memory", "memory")
    _on_trades(workspace, book, asked, today, reply)
    found = [] if wanted.last else told_about(workspace, wanted.symbol, today, asked.about)
    if asked.about:
        own = MemoryFilter(known_by=today, replayed=False, symbol=next(iter(wanted.symbol), None))
        near, trouble = search.search_hindsight(workspace, asked.about, own)
        found += near[:2]
        reply.notices += filter(None, [trouble])
    first, last = wanted.period or (date.min, date.max)
    quote(workspace, [memory for memory in found if first <= memory.known_on <= last], reply)
    if not reply.lines:
        about = " and ".join(filter(None, [*wanted.symbol, asked.about and f"“{asked.about}”"]))
        reply.add(f"You have no such notes{about and f' about {about}'}.")
    return reply


def rules(workspace: Workspace, book: Book, asked: Asked) -> Reply:
    reply, wanted = Reply(), asked.query.filter
    found = [
        f"[{memory.id}] {rule} ({rule.layer})"
        for memory, rule in statements.standing(workspace, workspace.date_in(book))
        if (not wanted.symbol or rule.symbol in (None, *wanted.symbol))
        and (not wanted.side or rule.side in (None, *wanted.side))
    ]
    none = "no such rule" if wanted.given else "no rule"
    reply.add(f"You have {formats.count(len(found), 'rule') if found else none} in force.", *found)
    reply.link("Your rules", "memory")
    return reply


def week(workspace: Workspace, book: Book, asked: Asked) -> Reply:
    reply, period = Reply(), asked.query.filter.period
    found = review.read_review(workspace, book.name, period and period[0])
    said = review_words.sections(found)
    lines = [f"{said.title}. {said.result}", said.to_fix and f"One thing to fix: {said.to_fix}"]
    reply.add(*([said.grade or "You picked no focus for that week.", *lines] if asked.about else [*lines, said.grade]))
    reply.link("The whole review", "journal", view="review", week=found.monday.isoformat())
    return reply
