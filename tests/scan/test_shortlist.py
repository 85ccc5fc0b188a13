"""The shortlist, on 34 made-up shares."""

import html
from dataclasses import replace
from statistics import median

import pytest

import core
from core.market import industries, series
from core.ranks import stored
from core.setups import save_setup, universe
from core.shortlist import Done
from core.technicals.definitions import Definition, Period, Picking
from core.technicals.plan import Plan
from tests.app.test_pages import checked, field, press, visit, words
from tests.desks import LONG, cli
from tests.tradebook import files

EVERY_SHARE = Definition("any", LONG, "close > 0", Plan())
BY_PRICE = replace(EVERY_SHARE, picking=Picking("close"))


@pytest.fixture(autouse=True)
def _in_the_practice_book(market):
    core.upkeep.set_preference(market, "book", "p")


def drawn_up(market, book="p"):
    return core.shortlist.draw_up(market, core.get_book(market, book), core.run_scan(market, book))


def symbols(shortlist):
    return [pick.symbol for pick in shortlist.picks]


def on_the_desk(market, pick):
    book = core.get_book(market, "p")
    quantity = core.setups.quantity_to_buy(market, pick.setup, pick.symbol, book) if pick.is_ordered else None
    return core.analyze(market, pick.symbol, "p", setup=pick.setup, quantity=quantity)


def add_a_setup(*options):
    assert cli("setup", "add", "base", "--when", "close > 0", *options).exit_code == 0


def test_the_accounts_orders_come_first_and_the_rest_follow_the_setups_own_rank(market):
    setup = save_setup(market, BY_PRICE)
    bought = [buy.symbol for buy in core.setups.orders_of(market, setup, core.get_book(market, "p")).buys]
    dearest = sorted(core.run_scan(market, "p").rows, key=lambda row: -row.snapshot.close)
    rest = [row.snapshot.symbol for row in dearest if row.snapshot.symbol not in bought and row.can_be_placed]
    shortlist = drawn_up(market)
    assert 0 < len(bought) < 12 and symbols(shortlist) == [*bought, *rest][:12]
    assert [pick.symbol for pick in shortlist.picks if pick.is_ordered] == bought
    page = html.unescape(words(visit("scan")))
    assert all(page.count(f">{symbol}</a>") == 1 for symbol in symbols(shortlist))


def test_with_no_setup_of_their_own_the_advised_ones_follow_the_models_rank(market, monkeypatch):
    while len(advised := [row for row in core.run_scan(market, "p").rows if row.is_worth_a_look]) < 2:
        core.advance(market, "p")
    ranks = {f"S{at:02}": stored.ShareRank(at * 3, 34, None, None, 0) for at in range(34)}
    monkeypatch.setattr(stored.StoredRanks, "on", lambda *_: ranks)
    by_rank = sorted(advised, key=lambda row: row.snapshot.symbol, reverse=True)
    assert symbols(drawn_up(market)) == [row.snapshot.symbol for row in by_rank][:12]


def test_once_a_setup_is_saved_no_built_in_one_is_listed(market):
    while not drawn_up(market).picks:
        core.advance(market, "p")
    save_setup(market, replace(EVERY_SHARE, when="close > 1000 * sma(close, 5)"))
    assert drawn_up(market).picks == []
    assert "Nothing tonight from your setups." in words(visit("scan"))


def test_each_chart_has_the_desks_plan_where_its_levels_are_read_from_the_chart(market):
    add_a_setup("--entry-above", "high", "--stop", "lowest(low, 10)", "--target", "2R")
    shortlist = drawn_up(market)
    assert len(shortlist.picks) == 12
    for pick in shortlist.picks[0], shortlist.picks[-1]:
        ticket = core.recommended_ticket(market, on_the_desk(market, pick))
        assert (pick.entry, pick.stop, pick.target) == (ticket.plan.entry, ticket.plan.stop, ticket.plan.target)
        assert pick.order == f"Buy {ticket.plan.contract.in_words(ticket.size.quantity)} above {pick.entry:,.2f}"


def test_a_buy_stop_is_never_said_to_be_at_the_next_open(market):
    add_a_setup("--entry-above", "high")
    app = visit("scan")
    app.session_state["rest"] = True
    for said in words(checked(app.run())), cli("analyze", "S00", "--book", "p").stdout:
        assert " above " in said and "at the next open" not in said


def test_a_rotations_chart_draws_no_stop_that_it_does_not_have(market):
    add_a_setup("--rank-by", "close", "--rebalance", Period.WEEKLY, "--stop", "none")
    while not (picks := drawn_up(market).picks):
        core.advance(market, "p")
    assert {(pick.is_ordered, pick.stop, pick.target) for pick in picks} == {(True, None, None)}


def test_what_was_done_keeps_its_place_for_the_evening_and_no_longer(market):
    save_setup(market, BY_PRICE)
    book, before = core.get_book(market, "p"), drawn_up(market)
    taken, skipped, watched = before.picks[1], before.picks[4], before.picks[-1]
    seen = on_the_desk(market, taken)
    trade = core.place(market, core.recommended_ticket(market, seen).order, "p", seen=seen).trade
    core.skip(market, on_the_desk(market, skipped))
    core.shortlist.watch(market, book, watched)
    after = drawn_up(market)
    assert symbols(after) == symbols(before) and after.tally == "1 planned, 1 skipped, 1 watched"
    assert after.done == {taken.symbol: Done.PLANNED, skipped.symbol: Done.SKIPPED, watched.symbol: Done.WATCHED}
    assert after.next_to_do(after=3) == after.picks[5] and after.next_to_do(after=10) == after.picks[0]

    core.cancel_order(market, trade.id)
    assert taken.symbol not in core.shortlist.read_shortlist(market, book).done
    core.advance(market, "p")
    assert core.shortlist.read_shortlist(market, core.get_book(market, "p")).picks == []
    assert drawn_up(market).done == {}


def test_old_prices_still_have_their_charts_under_one_warning(market):
    save_setup(market, BY_PRICE)
    assert len(drawn_up(market, "live").picks) == 12
    core.upkeep.set_preference(market, "book", "live")
    assert words(visit("scan")).count("No prices here can be acted on") == 1


def test_the_desk_steps_on_after_a_skip_and_records_it(market):
    save_setup(market, BY_PRICE)
    first, second, *_, last = drawn_up(market).picks
    app = press(visit("desk", symbol=first.symbol, setup="any", sized="account", shortlist="1"), "Skip")
    assert "2 of 12" in words(app) and field(app.selectbox, "Instrument").value == second.symbol
    assert core.desk.skipped(market, on_the_desk(market, first))
    assert "Skipped" in words(press(app, "Back"))
    assert field(press(app, "Back").selectbox, "Instrument").value == last.symbol


def test_choosing_another_share_leaves_the_shortlist_and_its_order_behind(market):
    save_setup(market, BY_PRICE)
    first, *_, last = drawn_up(market).picks
    app = visit("desk", symbol=first.symbol, setup="any", sized="account", shortlist="1")
    page = words(checked(field(app.selectbox, "Instrument").set_value(last.symbol).run()))
    assert " of 12" not in page and "next orders" not in page


def test_an_order_that_is_no_longer_the_accounts_says_so(market):
    save_setup(market, BY_PRICE)
    unordered = drawn_up(market).picks[-1].symbol
    page = words(visit("desk", symbol=unordered, setup="any", sized="account"))
    assert f"{unordered} is not among the next orders of any in this book. The ticket below is not that order." in page


def test_an_industrys_strength_is_its_middle_shares_change_and_takes_five_shares(market):
    every = core.symbols(market)
    named = {"Power": every[:5], "Realty": every[5:11], "Textiles": every[11:15]}
    industries.save(market.store, {symbol: name for name, members in named.items() for symbol in members})
    day = core.get_book(market, "p").clock

    def change(symbol):
        closes = series.cached(market.store, symbol).through(day).close
        return closes[-1] / closes[-60] - 1

    expected = sorted(((median(map(change, named[name])), name) for name in ("Power", "Realty")), reverse=True)
    found = core.scan.industries_of(market, core.run_scan(market, "p").rows)
    assert [(each.change, each.name) for each in found] == [(pytest.approx(value), name) for value, name in expected]
    assert "Strongest in three months" in words(visit("scan"))


def test_a_reason_that_leaves_several_charts_with_no_size_is_given_once(market):
    save_setup(market, BY_PRICE)
    files.brought(market, files.row(market.today, "buy", 4000, 50, "UNPRICED"))
    core.tradebook.state_worth(market, "broker", 1_000_000)
    core.upkeep.set_preference(market, "book", "broker")
    unsized = [pick for pick in drawn_up(market, "broker").picks if not pick.has_size]
    page = words(visit("scan")).partition("See the rest")[0]
    assert len(unsized) > 1 and page.count(">No size<") == len(unsized)
    assert page.count(f"{len(unsized)} of these have no size. You hold ₹2,00,000 with no stop") == 1


def test_an_account_that_leaves_out_the_less_traded_shares_says_so(market, monkeypatch):
    save_setup(market, BY_PRICE)
    assert "Its account picks among" not in words(visit("scan"))
    monkeypatch.setattr(universe, "MARKET_SIZE", 20)
    assert "Its account picks among the 20 most traded shares." in words(visit("scan"))
