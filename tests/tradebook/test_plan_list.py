"""What Trades lists of a real book's plans. ACME closes at 100 on Monday 1 July 2024."""

import pytest

import core
from tests.desks import QUIET
from tests.tradebook.files import brought, row
from tests.tradebook.test_real_book import july, plan, prices


@pytest.fixture
def book(workspace, clock):
    clock.set("2024-07-01 19:00")
    prices(workspace)
    return core.tradebook.start_real_book(workspace, "broker", 100_000)


def waiting(workspace, book):
    return [(each.order.quantity, each.filled, each.last_day) for each in core.tradebook.waiting_plans(workspace, book)]


def test_a_plan_is_listed_until_its_last_day_has_closed(workspace, book, clock):
    plan(workspace)
    clock.set("2024-07-03 19:00")
    prices(workspace, QUIET, QUIET)
    assert waiting(workspace, book) == [(100, 0, july(4))]
    clock.set("2024-07-04 19:00")
    prices(workspace, QUIET, QUIET, QUIET)
    assert waiting(workspace, book) == []


def test_a_part_fill_leaves_the_rest_waiting(workspace, book, clock):
    plan(workspace)
    clock.set("2024-07-03 19:00")
    brought(workspace, row(july(2), "buy", 40, 100))
    assert waiting(workspace, book) == [(100, 40, july(4))]
    brought(workspace, row(july(3), "buy", 60, 100))
    assert waiting(workspace, book) == []


def test_each_new_entry_has_its_plan_and_a_positions_cost_is_given_once(workspace, book, clock):
    brought(workspace, row(july(1), "buy", 5, 50, "OLD"))
    made = plan(workspace)
    clock.set("2024-07-03 19:00")
    brought(workspace, row(july(2), "buy", 40, 101), row(july(3), "buy", 60, 101), row(july(2), "buy", 7, 50, "TIP"))
    listed = {
        (entry.day.day, entry.lots[0].symbol): (entry.plan and entry.plan.id, [each.cost for each in entry.departures])
        for entry in core.tradebook.latest_entries(workspace, book)
    }
    assert listed == {(3, "ACME"): (made.id, [100]), (2, "ACME"): (made.id, []), (2, "TIP"): (None, [None])}
    clock.set("2024-07-15 19:00")
    assert core.tradebook.latest_entries(workspace, book) == []
