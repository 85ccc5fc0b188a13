"""What lies behind a figure: where the money went, and how a setup has done in all remembered history."""

from core.advisor.replies import Reply
from core.base import formats
from core.language.asking import in_words
from core.memory import records, similar_index, similar_rows, similar_trades
from core.memory.outcomes import Outcome
from core.memory.records import MemoryStatus
from core.technicals import setup_rows, setups
from core.trade_table.filters import Filter
from core.trade_table.groups import Grouping
from core.trade_table.query import Answer, Measure, Query
from core.workspace import Workspace

LEAST_IN_A_GROUP, LOOKED_AT = 3, 20


def of_the_result(workspace: Workspace, answer: Answer, reply: Reply) -> None:
    trades = answer.trades
    groups = {
        label: of
        for grouping in (Grouping.INSTRUMENT, Grouping.SETUP, Grouping.VOLATILITY)
        for label, of in answer.by(grouping).items()
        if LEAST_IN_A_GROUP <= of.count < len(trades) and of.net < 0
    }
    if worst := min(groups, key=lambda each: groups[each].net, default=None):
        of = groups[worst]
        reply.add(f"You lost most with {worst}: {formats.gain(of.net)} over {formats.count(of.count, 'position')}.")
    losers = trades[trades["net_pnl"] < 0].nsmallest(LOOKED_AT, "net_pnl")
    lessons = (records.lesson_of(workspace.store, number) for number in losers.index.tolist())
    if lost := [each for each in lessons if each and each.status is MemoryStatus.ACTIVE][:2]:
        reply.add(
            f"The largest losses: {'; '.join(f'{each.symbol} {Outcome.of(each).result} [{each.id}]' for each in lost)}."
        )


def from_history(workspace: Workspace, query: Query, reply: Reply) -> None:
    """For a question about one setup, narrowed by no more than precedents keep."""
    wanted = query.filter
    kept = {"symbol", "side", "setup", "trend", "volatility"}
    if len(wanted.setup) != 1 or not kept.issuperset(wanted.given) or query.grouping or query.measure is Measure.TRADE:
        return
    index = similar_index.index_of(workspace.store)
    aside = records.set_aside(workspace.store)
    for setup in (*setup_rows.current(workspace.store), *setups.BUILT_IN):
        if setup.name not in wanted.setup or (wanted.side and setup.side not in wanted.side):
            continue
        rows = similar_rows.known(similar_rows.joined(index.of(setup.side, setup.label)), query.known_by, aside)
        for column in ("symbol", "trend", "volatility"):
            if values := getattr(wanted, column):
                rows = rows[sum(rows[column] == value.encode() for value in values) > 0]
        if rate := similar_trades.base_rate_of(rows):
            about = in_words.trades(Filter(**wanted.traits | {"side": (setup.side,)}))  # type: ignore[arg-type]
            reply.add(f"Over all remembered history, {about}: {rate.in_words('of them')}.")
