"""What the journal and the replayed history say about a question. Code works out every figure."""

from dataclasses import dataclass, field, replace
from datetime import date

from core.base import formats
from core.memory import precedent_rows, precedents, records
from core.memory.lessons import Attribution, Outcome
from core.memory.records import MemoryStatus
from core.paper import settlement
from core.technicals import setup_rows, setups
from core.technicals.regime import REGIME_LABELS
from core.trade_table.query import Answer, Filter, Grouping, Query
from core.trade_table.statistics import Figures
from core.trade_table.table import TradeTable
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


def _described(scope: Filter) -> str:
    words = [str(part) for part in (scope.side, scope.setup, "trades") if part]
    if scope.symbol:
        words.append(f"in {scope.symbol}")
    market = [label for part, label in REGIME_LABELS.items() if part in (scope.trend, scope.volatility, scope.mood)]
    if market:
        words.append(f"in {', '.join(market)}")
    if scope.tag:
        words.append(f"tagged {scope.tag}")
    if scope.period:
        words.append("from {} to {}".format(*map(formats.day, scope.period)))
    return " ".join(words)


def _each(of: Figures) -> str:
    if of.mean_r is None:
        return formats.gain(of.mean_net.mean)
    mean = formats.r_multiple(of.mean_r.mean)
    return f"{mean} ({of.mean_r.ends()})" if of.mean_r.has_interval else mean


def _causes(workspace: Workspace, answer: Answer, found: Facts) -> None:
    trades = answer.trades
    groups = {
        label: of
        for grouping in (Grouping.INSTRUMENT, Grouping.SETUP, Grouping.VOLATILITY)
        for label, of in answer.by(grouping).items()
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


def _closed_in(table: TradeTable) -> int:
    return len(Answer(table, Query()).trades)


def _own(workspace: Workspace, book: Book, scope: Filter, found: Facts) -> None:
    """From the open book; if nothing has closed there, from the book with the most, if any has one."""
    table = TradeTable(workspace.store, book.name)
    if not _closed_in(table):
        settlement.settle_all(workspace)
        names_in_order = [book.name, *(each.name for each in books.every(workspace.store))]
        table = max((TradeTable(workspace.store, name) for name in names_in_order), key=_closed_in)
    answer = Answer(table, Query(scope, known_by=workspace.date_in(book)))
    of, rest = answer.figures, answer.rest
    names = {"scope": _described(scope), "book": table.book}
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
        won=f"{of.won.mean:.0%} ({of.won.ends(formats.percent)})",
        each=_each(of),
    )
    if rest:
        found.say(
            "Your other {other_count} averaged {other_each}.",
            other_count=formats.count(rest.count, "trade"),
            other_each=_each(rest),
        )
    _causes(workspace, answer, found)
    if of.is_thin:
        found.say("That is thin evidence: too few trades or months to tell skill from luck.")


def _history(workspace: Workspace, scope: Filter, today: date, found: Facts) -> None:
    """The setup's record among all precedents, which keep no mood, tag or period."""
    index = precedent_rows.index_of(workspace.store)
    aside = records.set_aside(workspace.store)
    for setup in (*setup_rows.current(workspace.store), *setups.BUILT_IN):
        side = setup.side
        if setup.name != scope.setup or scope.side not in (None, side):
            continue
        about = replace(scope, side=side, mood=None, tag=None, period=None)
        rows = precedent_rows.known(precedent_rows.joined(index.of(side, setup.label)), today, aside)
        for column, value in replace(about, setup=None).given.items():
            rows = rows[rows[column] == str(value).encode()]
        if rate := precedents.base_rate_of(rows):
            thin = " That is thin." if rate.is_thin else ""
            values = {f"{side}_scope": _described(about), f"{side}_history": rate.in_words("of them")}
            found.say(f"Over all remembered history, {{{side}_scope}}: {{{side}_history}}.{thin}", **values)


def about(workspace: Workspace, book: Book, scope: Filter) -> Facts:
    found = Facts()
    _own(workspace, book, scope, found)
    _history(workspace, scope, workspace.date_in(book), found)
    return found
