"""Answers that the Desk, the Scan, the Trades page, a setup's test or the review of exits gives, with the way there."""

from collections import Counter
from dataclasses import replace

from core import loop
from core.advisor.replies import Reply, Table
from core.base import formats
from core.base.money import ZERO
from core.base.side import Side
from core.journal import exit_review
from core.journal.exit_review import ExitReview
from core.language.asking.asked import Asked
from core.paper import open_trades
from core.scan import evening_scan
from core.setups import account_settings, account_verdict, account_words, backtest_words, backtests, library
from core.setups.backtests import Backtest
from core.setups.universe import Scope
from core.shortlist import picks
from core.technicals import setups
from core.technicals.definitions import Definition
from core.technicals.plan import InR, Level, Plan, Value, in_words
from core.trading.books import Book
from core.workspace import Workspace

MOST_NAMED, MOST_ROWS = 3, 24
USUAL_VALUES = {"stop": (1, 1.5, 2, 3), "target": (2, 3, 4, 6), "hold": (5, 10, 20)}
MOST_EXITS = 5


def verdicts(workspace: Workspace, book: Book, asked: Asked) -> Reply:
    reply, wanted = Reply(by="the Desk"), asked.query.filter
    side = Side(wanted.side[0]) if len(wanted.side) == 1 else None
    for symbol in wanted.symbol[:MOST_NAMED]:
        analysis = loop.analyze(workspace, symbol, book.name, side=side, services=False)
        idea, plan = analysis.hypothesis, analysis.hypothesis.plan
        levels = (
            f", with a stop at {formats.number(plan.stop)} and {idea.confidence} confidence" if idea.advised else ""
        )
        on = formats.day(analysis.snapshot.day)
        reply.add(f"The Desk's verdict on {symbol}, at the close of {on}, is: {idea.verdict}{levels}.", *idea.evidence)
        reply.link(f"{symbol} on the Desk", "desk", symbol=symbol)
    return reply


def tonight(workspace: Workspace, book: Book, asked: Asked) -> Reply:
    reply, wanted = Reply(by="the Scan"), asked.query.filter
    scan = evening_scan.run_scan(workspace, book.name)
    ideas = [
        f"{row.snapshot.symbol} ({idea.plan.side} {idea.setup})"
        for row in scan.rows
        if row.is_worth_a_look and (idea := row.hypothesis).plan.side in (wanted.side or Side)
        if not wanted.setup or any(each.name in wanted.setup for each in row.snapshot.holding)
    ]
    if not wanted.given:
        ideas = [
            f"{pick.symbol} ({pick.setup})" for pick in picks.best_of(workspace, book, scan) if not scan.shared_doubt
        ]
    if ideas:
        reply.add(f"Worth a look tonight: {formats.some_of(ideas, MOST_NAMED)}.")
    else:
        reply.add("Nothing of that kind is worth a look tonight." if wanted.given else scan.headline)
    reply.add(scan.market)
    reply.link("The Scan", "scan")
    return reply


def positions(workspace: Workspace, book: Book, asked: Asked) -> Reply:
    reply, wanted = Reply(), asked.query.filter
    reply.link("Your open trades", "trades")
    held = [
        each
        for each in open_trades.positions(workspace, book)
        if each.trade.entry and each.trade.side in (wanted.side or Side)
        if not wanted.symbol or each.trade.underlying in wanted.symbol
    ]
    if not held:
        reply.add(f"You have no {'such ' if wanted.given else ''}open trade in this book.")
        return reply
    gains = [each.gain for each in held if each.gain is not None]
    of_some = f" for the {len(gains)} with prices" if len(gains) < len(held) else ""
    so_far = f": {formats.gain(sum(gains, ZERO))} so far{of_some}" if gains else ", with no prices to value them by"
    first = held[0].trade
    since = f", in {first.traded_as} since {formats.day(first.entry.day)}" if first.entry and not held[1:] else ""
    if wanted.symbol:
        sizes = Counter[tuple[Side, str]]()
        for each in held:
            sizes[each.trade.side, each.trade.traded_as] += each.trade.remaining
        said = (f"{side} {formats.number(size, 0)} {name}" for (side, name), size in sizes.items())
        reply.add(f"You are {' and '.join(said)}.")
    reply.add(f"You have {formats.count(len(held), 'open trade')}{since}{so_far}.")
    rows = [
        [
            f"{each.trade.side} {formats.number(each.trade.remaining, 0)} {each.trade.traded_as}",
            "" if each.gain is None else formats.gain(each.gain),
        ]
        for each in held[:MOST_ROWS]
    ]
    reply.table = Table(["Trade", "So far"], rows, trades=[each.trade.id for each in held[:MOST_ROWS]])
    return reply


def _varied(plan: Plan, asked: Asked) -> dict[str, Plan]:
    """A single value is set beside the setup's own, in whatever way that is given."""
    part = asked.exit_part
    values = [*(asked.exit_values or USUAL_VALUES[part])]
    is_single = len(values) == 1
    if part == "hold":
        holds = [*map(int, values), plan.hold] if is_single else map(int, values)
        return {formats.count(days, "day"): replace(plan, hold=days) for days in holds}
    levels: list[Level | None] = [InR(each) if asked.is_in_r else each for each in values]
    if is_single:
        levels.append(getattr(plan, part))
    if part == "stop":
        return {_exit_in_words(level, part): replace(plan, stop=level) for level in levels}
    return {_exit_in_words(level, part): replace(plan, target=level) for level in levels}


def _exit_in_words(level: Level | None, part: str) -> str:
    if level is None:
        return f"no {part}"
    return f"a {part} {in_words(level)}" if isinstance(level, Value) else f"a {in_words(level)} {part}"


def _as_an_account(workspace: Workspace, book: Book, tested: Backtest) -> str:
    """A rotation has no answer trade by trade."""
    rules = account_settings.rules_for(workspace, tested.setup, book)
    account = account_verdict.try_account(workspace, tested.setup, tested.universe, rules)
    return account_words.headline(account) if account else backtest_words.headline(tested)


def _definition(workspace: Workspace, name: str, sides: tuple[str, ...]) -> Definition | None:
    """The trader's own comes first, and of a built-in one the long."""
    alike = [each for each in library.list_setups(workspace).values() if each.name.casefold() == name.casefold()]
    return next((each for each in alike if each.side in (sides or Side)), None)


def setup_test(workspace: Workspace, book: Book, asked: Asked) -> Reply:
    """A practice book sees no date after its own. Each plan counts as a try."""
    reply, wanted = Reply(by="the setup's test"), asked.query.filter
    for name in wanted.setup[:MOST_NAMED]:
        setup = _definition(workspace, name, wanted.side)
        if setup is None:
            reply.add(f"I can't test {name}: it is a name on your trades, with no condition. Give it one on Setups.")
            reply.link("Setups", "setups")
            continue
        title = setups.title(setup)
        tested = backtests.backtest(workspace, setup, Scope(wanted.symbol, book=book))
        reply.link(f"Test {title}", "setups", name=title)
        if setup.is_rotation:
            reply.add(f"{title[0].upper()}{title[1:]}. {_as_an_account(workspace, book, tested)}")
            if asked.exit_part:
                reply.add(f"I can't compare a rotation's exits. Change its {asked.exit_part} on Setups to see.")
            continue
        if not (asked.exit_part and len(tested.trades)):
            reply.add(f"{title[0].upper()}{title[1:]}. {backtest_words.headline(tested)}")
            continue
        plans = _varied(setup.plan, asked)
        cells = dict(zip(plans, backtests.try_exits(workspace, tested, list(plans.values())), strict=True))
        ranked = sorted((each for each in cells if cells[each].trades), key=lambda each: -cells[each].mean_r)
        made = [
            f"{backtest_words.in_rupees(cells[each].mean_r)} ({formats.r_multiple(cells[each].mean_r)}) with {each}"
            for each in ranked
        ]
        reply.add(
            f"For each {formats.rupees(backtest_words.RISKED)} risked, {title} made {'; '.join(made)}, after charges."
        )
        rows = [
            [each, formats.r_multiple(cells[each].mean_r), formats.number(cells[each].trades, 0)] for each in ranked
        ]
        reply.table = Table(["Exit", "Average", "Trades"], rows, [cells[each].mean_r for each in ranked])
    if reply.table:
        reply.add("The best of several exits is partly luck, so trust only a large difference.")
    return reply


def _review_of_exits(workspace: Workspace, book: Book, asked: Asked) -> tuple[Reply, ExitReview]:
    reply, review = Reply(), exit_review.read_exits(workspace, book.name, asked.query.filter)
    reply.link("Other exits", "journal", view="exits")
    if not len(review.positions):
        reply.add(f"The book {book.name} has no {'such ' if asked.query.filter.given else ''}position to look at.")
    return reply, review


def other_exits(workspace: Workspace, book: Book, asked: Asked) -> Reply:
    reply, review = _review_of_exits(workspace, book, asked)
    if not len(review.positions):
        return reply
    if asked.other_exit:
        reply.add(*review.answer(review.under(asked.other_exit, ignores_real_exits=asked.ignores_real_exits)))
        return reply
    ranked = sorted(review.grid, key=lambda cell: -cell.difference)
    reply.add(*review.answer(ranked[0], tries=len(ranked)))
    if review.can_be_checked:
        reply.add(f"That is the best of {len(ranked)} stops and targets. {exit_review.HINDSIGHT}")
        rows = [
            [exit_review.rule_in_words(cell.plan, ignores_real_exits=False), formats.gain(cell.difference)]
            for cell in ranked[:MOST_EXITS]
        ]
        reply.table = Table(["With", "Difference"], rows)
    return reply


def after_sale(workspace: Workspace, book: Book, asked: Asked) -> Reply:
    reply, review = _review_of_exits(workspace, book, asked)
    reply.add(*(str(after) for days in exit_review.DAYS_AFTER if (after := review.after_sale(days))))
    if not reply.lines:
        reply.add("No stored prices go on past those sales, so I cannot say.")
    return reply
