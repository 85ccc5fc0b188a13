"""What the journal and the replayed history say about a question. Code works out every figure."""

from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import pandas as pd

from core.base import formats
from core.base.side import Side
from core.journal import summary
from core.journal.summary import Grouping
from core.language.questions import Scope
from core.memory import precedent_rows, precedents, records
from core.memory.lessons import Attribution, Outcome
from core.memory.records import MemoryStatus
from core.technicals import setups
from core.trade_table import statistics
from core.trade_table.statistics import Figures
from core.trading import books
from core.trading.books import Book
from core.workspace import Workspace

LEAST_IN_A_GROUP = 3


@dataclass
class Facts:
    """Sentences with {names} for their figures, so that a model can reword them without touching a number."""

    lines: list[str] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)
    is_thin: bool = True

    def say(self, sentence: str, **values: str) -> None:
        self.lines.append(sentence)
        self.values |= values

    @property
    def filled(self) -> list[str]:
        return [line.format_map(self.values) for line in self.lines]


def _described(scope: Scope) -> str:
    what = " ".join(filter(None, [scope.side, scope.setup, "trades"]))
    parts = {
        f"in {scope.symbol}": scope.symbol,
        f"in {scope.regime}": scope.regime,
        f"tagged {scope.tag}": scope.tag,
        "from {} to {}".format(*map(formats.day, scope.period)) if scope.period else "": scope.period,
    }
    return " ".join([what, *(words for words, applies in parts.items() if applies)])


def _within(read: summary.Journal, scope: Scope) -> "pd.Series[bool]":
    trades, tags = read.trades, read.labels[Grouping.TAG]
    chosen = pd.Series(True, trades.index)
    for column, part in (("setup", scope.setup), ("regime", scope.regime)):
        chosen &= trades[column].astype(str).str.contains(part or "", regex=False)
    for column, value in (("symbol", scope.symbol), ("side", scope.side)):
        chosen &= trades[column].astype(str) == value if value else True
    if scope.tag:
        chosen &= trades.index.isin(tags.index[tags == scope.tag])
    if scope.period:
        chosen &= trades["exit_date"].between(pd.Timestamp(scope.period[0]), pd.Timestamp(scope.period[1]))
    return chosen


def _each(of: Figures) -> str:
    if of.mean_r is None:
        return formats.rupees(of.mean_net.mean, signed=True)
    ends = " to ".join(formats.number(end, signed=True) for end in (of.mean_r.low, of.mean_r.high))
    return formats.r_multiple(of.mean_r.mean) + f" ({ends})" * (of.mean_r.months > 2)


def _causes(workspace: Workspace, read: summary.Journal, trades: pd.DataFrame, found: Facts) -> None:
    groups = {
        label: of
        for grouping in (Grouping.INSTRUMENT, Grouping.SETUP, Grouping.VOLATILITY)
        for label, of in statistics.by_group(trades, read.labels[grouping].loc[trades.index]).items()
        if LEAST_IN_A_GROUP <= of.count < len(trades)
    }
    for name, pick, verb in (("worst", min, "lost"), ("best", max, "made")):
        label = pick(groups, key=lambda each: groups[each].net, default=None)
        if label and (groups[label].net < 0) == (name == "worst"):
            figure = (
                f"{formats.rupees(groups[label].net, signed=True)} over {formats.count(groups[label].count, 'trade')}"
            )
            sentence = f"You {verb} most with {{{name}_group}}: {{{name}_group_result}}."
            found.say(sentence, **{f"{name}_group": label, f"{name}_group_result": figure})
    lessons = (records.lesson_of(workspace.store, int(number)) for number in trades.sort_values("net_pnl").index[:200])
    lost = [each for each in lessons if each and each.status is MemoryStatus.ACTIVE and Outcome.of(each).change < 0]
    if lost:
        cited = "; ".join(f"{each.symbol} {Outcome.of(each).result} [{each.id}]" for each in lost[:2])
        found.say("The largest losses: {largest_losses}.", largest_losses=cited)
    by_chance = sum(Outcome.of(each).reading in (Attribution.BAD_LUCK, Attribution.NOISE) for each in lost)
    if by_chance:
        found.say(
            "Gaps or ordinary noise explain {by_chance} of those that lost.", by_chance=f"{by_chance} of {len(lost)}"
        )


def _own(workspace: Workspace, book: Book, scope: Scope, found: Facts) -> None:
    """From the open book; if nothing has closed there, from the book with the most."""
    today, read = workspace.date_in(book), summary.read_journal(workspace, book.name)
    if read.figures is None:
        read = max(
            (summary.read_journal(workspace, each.name) for each in books.every(workspace.store)),
            key=lambda j: len(j.trades),
        )
    known = read.trades[read.trades["exit_date"] <= pd.Timestamp(today)]
    chosen = _within(replace(read, trades=known), scope)
    of, rest, names = (
        statistics.figures(known[chosen]),
        statistics.figures(known[~chosen]),
        {"scope": _described(scope), "book": read.book.name},
    )
    if of is None:
        found.say("You have no closed {scope} in the book “{book}”, so I know nothing of how you do there.", **names)
        return
    found.is_thin = of.is_thin
    found.say(
        "Your {scope} in the book “{book}”: {count}, netting {net} after {charges} of charges. "
        "{won} won, and the average was {each}.",
        **names,
        count=formats.count(of.count, "trade"),
        net=formats.rupees(of.net, signed=True),
        charges=formats.rupees(of.charges),
        won=f"{of.won.mean:.0%} ({of.won.low:.0%} to {of.won.high:.0%})",
        each=_each(of),
    )
    if rest:
        found.say(
            "Your other {other_count} averaged {other_each}.",
            other_count=formats.count(rest.count, "trade"),
            other_each=_each(rest),
        )
    _causes(workspace, read, known[chosen], found)
    if of.is_thin:
        found.say("That is thin evidence: too few trades or months to tell skill from luck.")


def _history(workspace: Workspace, scope: Scope, today: date, found: Facts) -> None:
    index, aside = precedent_rows.index_of(workspace.store), records.set_aside(workspace.store)
    for side in [side for side in Side if scope.side in (None, side) and scope.setup in setups.of(side)]:
        rows = precedent_rows.known(np.concatenate([index.own[:0], *index.of(side, scope.setup)]), today, aside)
        regime = "" if "mood" in (scope.regime or "") else scope.regime or ""
        rows = rows[
            (np.char.find(rows["regime"], regime.encode()) >= 0)
            & ((rows["symbol"] == (scope.symbol or "").encode()) | (not scope.symbol))
        ]
        if rate := precedents.base_rate_of(rows):
            about = _described(Scope(scope.symbol, side, scope.setup, regime or None))
            sentence = (
                f"Over all remembered history, {{{side}_scope}}: {{{side}_history}}.{' That is thin.' * rate.is_thin}"
            )
            found.say(
                sentence, **{f"{side}_scope": about, f"{side}_history": str(rate).replace(" like this", " of them")}
            )


def about(workspace: Workspace, book: Book, scope: Scope) -> Facts:
    found = Facts()
    _own(workspace, book, scope, found)
    _history(workspace, scope, workspace.date_in(book), found)
    return found
