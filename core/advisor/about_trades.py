"""Runs a question's query over the trade table, and says what it found, the answer first."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from core.advisor import behind_a_figure
from core.advisor.replies import Reply, Table
from core.base import formats
from core.journal import equity
from core.journal.summary import Realised, benchmark_for
from core.language.asking import in_words
from core.memory.handling_words import made_or_lost
from core.trade_table import at_entry
from core.trade_table.filters import Filter
from core.trade_table.groups import Grouping, label_of
from core.trade_table.query import Answer, Measure, Order
from core.trade_table.statistics import Figures, factor_in_words
from core.trading import books
from core.workspace import Workspace

MOST_ROWS, MOST_RANKED, MOST_BESIDE, MOST_LINKED = 24, 8, 3, 8
WRITTEN: dict[Measure, Callable[[float], str]] = {
    Measure.CHARGES: formats.rupees,
    Measure.COUNT: lambda count: formats.count(int(count), "position"),
    Measure.WIN_RATE: formats.percent,
    Measure.MEAN_R: formats.r_multiple,
    Measure.PROFIT_FACTOR: factor_in_words,
    Measure.DAYS_HELD: lambda days: f"{days:.1f} trading days",
    Measure.WIN_STREAK: lambda count: formats.count(int(count), "win"),
    Measure.LOSS_STREAK: lambda count: formats.count(int(count), "loss", "losses"),
}
SENTENCES = {
    Measure.NET: "Your {trades} came to {figure} after charges.",
    Measure.GROSS: "Your {trades} came to {figure} before charges, and {net} after them.",
    Measure.CHARGES: "You paid {figure} in charges on your {trades}.",
    Measure.COUNT: "You have closed {trades}, which came to {net}.",
    Measure.WIN_RATE: "You won {figure}: {wins} of your {trades}.",
    Measure.MEAN_R: "Your {trades} averaged {figure} after charges.",
    Measure.MEAN_NET: "Your {trades} averaged {figure} each, after charges.",
    Measure.AVERAGE_WIN: "Your average win is {figure}, over the {wins} that won of your {trades}.",
    Measure.AVERAGE_LOSS: "Your average loss is {figure}, over the {losses} that lost of your {trades}.",
    Measure.PROFIT_FACTOR: "The profit factor of your {trades} is {figure}.",
    Measure.DAYS_HELD: "You held your {trades} for {figure} on average.",
    Measure.WIN_STREAK: "Your longest run is {figure} in a row, among your {trades}.",
    Measure.LOSS_STREAK: "Your longest run is {figure} in a row, among your {trades}.",
}
WITHOUT_ONE = {
    Measure.MEAN_R: "Your {trades} averaged {each} each. None has a stop, so there is no R.",
    Measure.AVERAGE_WIN: "You have no winner among your {trades}.",
    Measure.AVERAGE_LOSS: "You have no loser among your {trades}.",
    Measure.PROFIT_FACTOR: "None of your {trades} lost, so they have no profit factor.",
}
# A sum of few trades is exact. An average of few says little about the next.
ESTIMATES = (Measure.WIN_RATE, Measure.MEAN_R, Measure.MEAN_NET, Measure.PROFIT_FACTOR)
THIN = "That is thin evidence: too few positions or months to tell skill from luck."


def written(measure: Measure, of: Figures) -> str:
    value = measure.of(of)
    if value is None:
        return f"{formats.gain(of.mean_net.mean)} a position (no R)" if measure is Measure.MEAN_R else "none"
    covers = f" ({of.r_covers})" if measure is Measure.MEAN_R and of.r_covers else ""
    return WRITTEN.get(measure, formats.gain)(value) + covers


def _over(measure: Measure, of: Figures) -> str:
    if not of.count:
        return f"{written(measure, of)} from part sales"
    count = "" if measure is Measure.COUNT else f" over {formats.count(of.count, 'position')}"
    return written(measure, of) + count


def _one_figure(answer: Answer, of: Figures, reply: Reply) -> None:
    measure, wanted = answer.query.measure, answer.query.filter
    wins, value = round(of.won.mean * of.count), measure.of(of)
    reply.say(
        SENTENCES[measure] if value is not None and math.isfinite(value) else WITHOUT_ONE[measure],
        figure=written(measure, of),
        wins=formats.number(wins, 0),
        losses=formats.number(of.count - wins, 0),
        each=formats.gain(of.mean_net.mean),
    )
    if wanted.number and of.count == 1:
        if measure is Measure.DAYS_HELD:
            reply.lines[0] = "You held your {trades} for {figure}."
            reply.values["figure"] = formats.count(int(of.days_held), "trading day")
    elif measure is Measure.DAYS_HELD and not wanted.result and of.winners_days and of.losers_days:
        reply.add(f"Winners were held for {of.winners_days:.1f} days, and losers for {of.losers_days:.1f}.")
    elif measure is Measure.DAYS_HELD and len(wanted.result) == 1:
        other = "won" if wanted.result == ("lost",) else "lost"
        if beside := Answer(answer.table, replace(answer.query, filter=replace(wanted, result=(other,)))).figures:
            reply.lines[0] += " You held your {others} for {beside}."
            reply.values |= {"others": label_of("result", other), "beside": written(measure, beside)}
    elif wanted.traits and not wanted.result and (rest := _the_rest(answer)):
        if measure is Measure.NET:
            each = [formats.gain(figures.mean_net.mean) for figures in (of, rest)]
            others = formats.count(rest.count, "position")
            reply.add(f"That is {each[0]} a position, beside {each[1]} for your other {others}.")
        elif measure is not Measure.COUNT:
            reply.add(f"For your other positions it is {_over(measure, rest)}.")
    elif measure is Measure.NET:
        reply.add(f"{formats.percent(of.won.mean)} won, and charges took {formats.rupees(of.charges)}.")


def _the_rest(answer: Answer) -> Figures | None:
    """Only where one field narrows the question, so that it is plain what the rest are."""
    return answer.rest if len(answer.query.filter.given) == 1 else None


def _drawdown(workspace: Workspace, answer: Answer, reply: Reply) -> None:
    book = books.get(workspace.store, answer.table.book)
    curve = equity.curve(workspace, book, answer.table, answer.rows, benchmark_for(workspace, answer))
    curve = curve[curve.index <= pd.Timestamp(min(answer.query.known_by, workspace.today))]
    bottom = curve["drawdown"].idxmin()
    before = curve["equity"][curve.index <= bottom]
    reply.say(
        "Your deepest drawdown was {figure} ({fall}), from {peak} to {bottom}, over your {trades}."
        if curve["drawdown"].min() < 0
        else "You have had no drawdown over your {trades}.",
        figure=formats.percent(curve["drawdown"].min(), 2),
        fall=formats.gain(before.iloc[-1] - before.max()),
        peak=formats.day(before.index[int(before.argmax())]),
        bottom=formats.day(before.index[-1]),
    )


def _each_trade(answer: Answer, reply: Reply) -> None:
    query, trades = answer.query, answer.trades[::-1]
    if query.order:
        trades = trades.sort_values("net_pnl", ascending=query.order is Order.LOWEST, kind="stable")
    shown = trades.iloc[: min(query.most or (5 if query.order else MOST_ROWS), MOST_ROWS)]
    contracts = {whole.id: whole.contract for whole in answer.table.joined(shown)}
    rows = [
        [
            f"{side} {contracts[number] or symbol}",
            formats.gain(net) + ("" if math.isnan(r) else f" ({formats.r_multiple(r)})"),
            formats.day(day),
        ]
        for number, side, symbol, net, r, day in shown[["side", "symbol", "net_pnl", "r", "exit_date"]].itertuples()
    ]
    reply.table = Table(["Trade", "Result", "Closed"], rows, trades=shown.index.tolist())
    first = {"what": rows[0][0], "figure": rows[0][1], "day": rows[0][2], "number": str(shown.index[0])}
    if query.order or len(trades) == 1:
        reply.subject = Filter(number=tuple(shown.index[: query.most or 1].tolist()))
    rank = "best" if query.order is Order.HIGHEST else "worst"
    if query.order and (query.most or 1) > 1:
        listed = "; ".join(f"{what} {result}" for what, result, _ in rows[:5])
        reply.say(f"The {len(rows)} {rank} of your {{trades}}: {{figure}}.", figure=listed)
    elif query.order:
        reply.say(
            f"The {rank} of your {{trades}} is trade {{number}}, {{what}}: {{figure}}, closed on {{day}}.", **first
        )
    elif len(trades) == 1 and query.filter.number:
        reply.say("Trade {number} was {what}: {figure}, closed on {day}.", **first)
    elif len(trades) == 1:
        reply.say("Your {trades} is trade {number}, {what}: {figure}, closed on {day}.", **first)
    else:
        more = f" The latest {len(rows)} are below." if len(trades) > len(rows) else ""
        reply.say("Your {trades} came to {figure} after charges." + more, figure=reply.values["net"])


def _groups(answer: Answer, grouping: Grouping, reply: Reply) -> None:
    query = answer.query
    measure, compared = query.measure, getattr(query.filter, grouping.trait)
    order = query.order or (None if grouping.is_in_time and not compared else Order.HIGHEST)
    found = answer.by(grouping, measure if order else None)
    ranked = [label for label, of in found.items() if measure.of(of) is not None]
    labels = [*(ranked[::-1] if order is Order.HIGHEST else ranked), *(each for each in found if each not in ranked)]
    if not labels:
        reply.say("None of your {trades} has a {grouping}.", grouping=grouping.words)
        return
    said = {label: f"{label} {_over(measure, found[label])}" for label in labels}
    name = in_words.MEASURES[measure]
    values = {"measure": name[0].upper() + name[1:], "grouping": grouping.words, "group": labels[0]}
    if query.order and not (query.most or 1) > 1 and not compared and labels[1:]:
        way = "highest" if query.order is Order.HIGHEST else "lowest"
        if measure is Measure.AVERAGE_LOSS:
            way = "smallest" if query.order is Order.HIGHEST else "largest"
        reply.subject = answer.filter_of(grouping, labels[0]).over(query.filter)
        sentence = f"Among your {{trades}}, {{group}} has the {way} {name}: {{figure}}."
        reply.say(sentence, **values, figure=_over(measure, found[labels[0]]))
    elif query.most or len(labels) <= max(MOST_BESIDE, len(compared)):
        listed = [said[label] for label in labels[: min(query.most or MOST_ROWS, MOST_ROWS)]]
        missing = [label_of(grouping.trait, each) for each in compared]
        listed += [
            f"{each} no trades"
            for each in missing
            if not any(each in (label, label.partition(" ")[2]) for label in labels)
        ]
        rest = replace(query.filter, **{grouping.trait: ()})  # type: ignore[arg-type]
        among = f" of your {in_words.trades(rest)}" if rest.given else ""
        reply.say("{measure}{among}: {figure}.", **values, among=among, figure="; ".join(listed))
    else:
        by_size = sorted(ranked or labels, key=lambda label: measure.of(found[label]) or 0)
        sentence = "{measure} of your {trades}, by {grouping}, runs from {figure} to {highest}."
        reply.say(sentence, **values, figure=said[by_size[0]], highest=said[by_size[-1]])
    shown = labels[: max(MOST_RANKED, min(query.most or 0, MOST_ROWS), len(compared))] if order else labels[-MOST_ROWS:]
    rows = [[label, written(measure, found[label]), formats.number(found[label].count, 0)] for label in shown]
    sizes = [measure.of(found[label]) for label in shown]
    drawn = [each for each in sizes if each is not None and math.isfinite(each)]
    head = [grouping.words.capitalize(), str(values["measure"]), "Positions"]
    reply.table = Table(head, rows, drawn if len(drawn) == len(rows) else [])
    if len(labels) > len(shown):
        reply.link(f"All {len(labels)} are on the Journal", "journal")
    if grouping.is_in_time and grouping is not Grouping.WEEKDAY:  # what a month made is a fact, and no estimate
        return
    reply.is_thin = (
        bool(query.order or compared) and len(labels) > 1 and any(found[each].is_thin for each in labels[:2])
    )


def _part_sales(answer: Answer, net: float) -> str:
    wanted = answer.query.filter
    if answer.query.measure not in (Measure.NET, Measure.GROSS) or answer.query.grouping or wanted.last:
        return ""
    if wanted.number or wanted.when:
        return ""
    realised = Realised.of(answer).net
    if abs(realised - net) < 0.5:
        is_of_the_closed = not net or abs(answer.trades["net_pnl"].sum() - net) < 0.5
        return "" if is_of_the_closed else "That counts each sale on its own day, part sales included."
    return f"Counting each sale on its own day, part sales included, you {made_or_lost(realised)}."


def _not_known(answer: Answer) -> str:
    """Of the trades that a condition cannot be checked for."""
    wanted = answer.query.filter
    if not wanted.when:
        return ""
    others = Answer(answer.table, replace(answer.query, filter=replace(wanted, when="", last=None))).trades
    count = int(np.isnan(at_entry.held(answer.table, wanted.when))[answer.table.rows.index.isin(others.index)].sum())
    return f"That leaves out {formats.count(count, 'position')} with too few stored prices to check." if count else ""


def _in_doubt(answer: Answer) -> str:
    wanted = answer.query.filter.symbol
    symbols = sorted(symbol for symbol in answer.table.in_doubt if symbol in wanted or not wanted)
    if not symbols:
        return ""
    return f"That leaves out {formats.some_of(symbols, 5)}, until you answer the Journal's question about a split."


def reply_to(workspace: Workspace, answer: Answer, *, wants_why: bool = False, book_named: str = "") -> Reply:
    """`book_named` is given where the trades are not the open book's."""
    reply, query, of = Reply(), answer.query, answer.figures
    where = f" in the book “{book_named}”" if book_named else ""
    if of is None or not of.count:
        reply.say(
            "You have no {trades} that have closed.", trades=in_words.trades(replace(query.filter, last=None)) + where
        )
        reply.add(_not_known(answer), _part_sales(answer, 0), _in_doubt(answer))
        behind_a_figure.from_history(workspace, query, reply)
        return reply
    reply.values = {
        "trades": in_words.trades(query.filter, of.count) + where,
        "count": formats.count(of.count, "position"),
        "net": formats.gain(of.net),
    }
    if query.measure is Measure.TRADE:
        _each_trade(answer, reply)
    elif query.measure is Measure.DRAWDOWN:
        _drawdown(workspace, answer, reply)
    elif query.measure in (Measure.BROKERAGE, Measure.STT):
        reply.say(
            "You paid {figure} in {line} on your {trades}, out of {charges} in charges.",
            line=in_words.MEASURES[query.measure],
            figure=formats.rupees(answer.charge_line),
            charges=formats.rupees(of.charges),
        )
    elif query.grouping:
        _groups(answer, query.grouping, reply)
    else:
        _one_figure(answer, of, reply)
        reply.is_thin = of.is_thin and (query.measure in ESTIMATES or bool(query.filter.traits) or wants_why)
    reply.add(_not_known(answer), _in_doubt(answer))
    if wants_why:
        behind_a_figure.of_the_result(workspace, answer, reply)
    if query.measure is not Measure.TRADE:
        reply.trades = answer.trades.index[-MOST_LINKED:].tolist()[::-1]
    behind_a_figure.from_history(workspace, query, reply)
    reply.add(
        _part_sales(answer, of.net)
        or (THIN if reply.is_thin and query.measure not in (Measure.COUNT, Measure.CHARGES) else "")
    )
    return reply


def suggested(answer: Answer) -> list[str]:
    """Questions that a book's closed trades can answer. `answer` is of them all."""
    trades = answer.trades
    if not len(trades):
        return []
    symbols = trades["symbol"].value_counts()
    asked = [
        "What is my biggest mistake?",
        "How did I do in my last 10 trades?" if len(trades) > 10 else "How am I doing?",
    ]
    if (symbols > 0).sum() > 1:
        asked.append(f"Do I do better in {symbols.index[0]} or {symbols.index[1]}?")
    if len(answer.labels(Grouping.MONTH).cat.categories) > 1:
        asked.append("Which month was my worst?")
    if len(answer.labels(Grouping.SETUP).cat.categories) > 1:
        asked.append("Which setup works best for me?")
    if Answer(answer.table, replace(answer.query, filter=Filter(result=("lost",)))).figures:
        asked.append("How long do I hold my losing trades?")
    return asked
