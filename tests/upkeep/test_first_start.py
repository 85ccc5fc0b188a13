"""A new profile's first start."""

import sqlite3
from contextlib import closing

import pytest
from sqlite_utils import Database

import core
from core.store import folders
from core.store.migrations import PROFILE
from core.upkeep import first_start
from tests.app.test_pages import field, press, visit, words
from tests.desks import as_file, made_up
from tests.full.processes import eventually

HEAD = "symbol,trade_date,trade_type,quantity,price,trade_id,order_id\n"
FILLS = f"{HEAD}INFY,2018-01-15,buy,10,100,1,1\nINFY,2018-01-16,sell,10,90,2,2\nTCS,2018-01-15,buy,100,520,3,3\n"
NIFTY_50 = core.prices.built_in_market("nifty50")


@pytest.fixture
def new(workspace):
    core.upkeep.remember_profile(workspace)
    return workspace


def tradebook(workspace):
    return core.tradebook.read_tradebook(workspace, [core.PriceFile("mine.csv", FILLS.encode())], core.Hints())


def finished(workspace):
    eventually(lambda: not core.upkeep.current_job(workspace).is_running)
    return core.upkeep.current_job(workspace)


def dropped(app, text):
    return app.file_uploader[0].set_value([("mine.csv", text.encode(), "text/csv")]).run()


def test_a_profile_with_prices_or_a_book_is_not_asked(new):
    assert first_start.is_due(new)
    core.import_files(new, [as_file(made_up(count=30), "ACME.csv")])
    other = core.open_workspace("other")
    core.tradebook.import_tradebook(other, tradebook(other), "kite")
    assert not first_start.is_due(new) and not first_start.is_due(other)


def test_an_empty_profile_of_an_earlier_release_is_not_asked(home):
    path = folders.profile_store(home, "old")
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as connection, connection:
        PROFILE.apply(Database(connection), stop_before="m004_format_4")
    assert not first_start.is_due(core.open_workspace("old"))


def test_skipping_is_for_good_and_changes_nothing(new):
    assert "No prices yet" in [title.value for title in press(visit("desk"), "Skip for now").title]
    assert not first_start.is_due(core.open_workspace())
    assert not core.get_book(new, "live").is_capital_known and core.prices.chosen_market(new) is None


@pytest.mark.parametrize(("capital", "said"), [(None, "Type your capital"), (-5, "must be at least")])
def test_it_does_not_start_without_a_capital(new, capital, said):
    app = visit("desk")
    field(app.number_input, "Capital, ₹").set_value(capital)
    assert said in words(press(app, "Start"))
    assert first_start.is_due(new) and core.upkeep.current_job(new) is None


@pytest.mark.parametrize(
    "text", ["", "Dear client, your note is attached.", "Date,Open,High,Low,Close\n2024-03-15,1,2,1,2\n"]
)
def test_a_file_that_is_no_tradebook_holds_up_the_start(new, text):
    app = dropped(visit("desk"), text)
    assert "notice error" in words(app) and field(app.button, "Start").disabled


def test_a_tradebook_opens_on_where_the_money_went_and_own_files_fetch_nothing(new):
    app = dropped(visit("desk"), FILLS)
    field(app.number_input, "Capital, ₹").set_value(300_000)
    app.radio[0].set_value("My own price files")
    assert "Did the most harm" in words(press(app, "Start"))
    assert [core.funds(new, book).equity for book in core.list_books(new)] == [300_000, 300_000]
    assert core.upkeep.current_job(new) is None and not core.prices.follows_yahoo(new)


def test_the_capital_is_still_what_was_typed_once_the_holdings_have_prices(new, yahoo):
    yahoo.list({"TCS.NS": made_up()})
    first_start.start(new, 300_000, tradebook(new), NIFTY_50)
    finished(new)
    funds = core.funds(new, core.get_book(new, "broker"))
    assert abs(funds.unrealised) > 1000 and abs(funds.equity - 300_000) < 1


def test_an_import_that_was_cut_short_is_asked_for_again_and_counted_once(new):
    def reload(share, _):
        if share:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        first_start.start(new, 300_000, tradebook(new), None, reload)
    app = visit("desk")
    assert "cut short" in words(app) and field(app.number_input, "Capital, ₹").value == 300_000
    first_start.start(new, 300_000, tradebook(new), None)
    assert sorted(trade.quantity for trade in core.list_trades(new, "broker")) == [10, 100]
    assert not first_start.is_due(new)


def test_with_no_internet_the_desk_says_why_and_keeps_the_answers(new, yahoo):
    first_start.start(core.open_workspace(), 300_000, None, NIFTY_50)
    assert finished(new).failed
    assert "You can import a file instead" in words(visit("desk"))
    assert core.prices.chosen_market(new) == NIFTY_50 and core.get_book(new, "live").capital == 300_000


def test_the_desk_opens_on_a_share_and_not_an_index(new):
    core.import_files(new, [as_file(made_up(count=300), f"{name}.csv") for name in ("NIFTY50", "BANKBEES", "ZINC")])
    assert field(visit("desk").selectbox, "Instrument").value == "ZINC"
