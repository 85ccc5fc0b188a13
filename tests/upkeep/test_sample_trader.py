import core
from tests.desks import take


def test_the_sample_trader_joins_a_used_demo_and_takes_nothing_away(demo):
    mine = take(demo)
    book = core.upkeep.add_sample_trader(demo)
    assert core.upkeep.add_sample_trader(demo) == book == "sample"
    assert core.list_trades(demo, "practice") == [core.get_trade(demo, mine.id)]
    trades = core.list_trades(demo, book)
    assert (trades[-1].decided_on - trades[0].decided_on).days > 150 and trades[-1].is_working
    [habit] = [each.habit for each in core.journal.read_habits(demo, book).habits if each.habit.name == "widened_stop"]
    assert habit.trades == tuple(trade.id for trade in trades if trade.amendments) and habit.cost > 0
