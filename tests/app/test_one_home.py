"""Each list is on one page, and the other links to it."""

import core
from tests.app.test_pages import press, visit, words
from tests.desks import take


def test_a_cancelled_order_stays_on_trades_since_the_journal_has_only_positions(demo):
    take(demo)
    core.cancel_order(demo, core.list_trades(demo, "practice")[-1].id)
    app = visit("trades")
    assert "Recent orders that did not fill" in [heading.value for heading in app.subheader]
    assert "view=closed" not in words(app)


def test_an_ended_plan_that_was_skipped_is_in_the_journal_with_its_result(demo):
    press(visit("desk"), "Skip")
    core.advance(demo, "practice", 30)
    [shadow] = core.paper.ended_trades(demo, "practice", limit=1, shadows=True)
    line = words(visit("journal")).partition(f"{shadow.name}</a>")[2].partition("</div>")[0]
    assert core.formats.gain(shadow.net_pnl) in line
    assert f"{shadow.name}</a>" not in words(visit("trades"))
