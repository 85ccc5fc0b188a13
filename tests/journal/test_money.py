"""Where the money went, and a broker's capital."""

from datetime import date

import pytest

import core
from core import formats
from tests.desks import cli, cli_json, stored
from tests.journal.test_parts import closes
from tests.released.addresses import visit
from tests.tradebook.files import brought, file, row, trades

WINNER = row(4, "buy", 100, 100), row(5, "sell", 100, 104)
OPEN_LOSER = row(4, "buy", 100, 100, "ZINC"), row(5, "buy", 100, 95, "ZINC")


@pytest.fixture
def priced(workspace):
    stored(workspace, "NIFTY50", closes(1000, 1000, 1010, 1020))
    stored(workspace, "ACME", closes(100, 100, 104, 104))
    stored(workspace, "ZINC", closes(100, 100, 95, 90))


def words(app):
    return " ".join(element.proto.body for element in app.get("html"))


def page(name, query=""):
    return words(visit(f"/{name}?profile=default&book=broker{query}"))


def charges(workspace):
    return float(sum(trade.charges.total for trade in trades(workspace)))


def test_an_open_loser_is_in_the_result_and_does_the_most_harm(workspace, priced):
    brought(workspace, *WINNER, *OPEN_LOSER)
    money = core.read_journal(workspace, "broker").money
    lost = formats.rupees(1500 - 400 + charges(workspace))
    assert money.headline == f"You lost {lost} on 2 positions. The same rupees in NIFTY would have made ₹394."
    assert [(loss.title, loss.held, loss.market) for loss in money.losses] == [
        ("ZINC", "Still open, since 4 Mar 2024", 294.06)
    ]
    assert sum(money.parts.steps.values()) == pytest.approx(money.parts.net)
    assert cli_json("journal", "--book", "broker")["parts"]["market"] == 394.06
    assert money.headline in cli("journal", "--book", "broker").stdout
    assert money.headline in page("journal")


def test_with_no_prices_it_says_what_it_cannot_know(workspace, tmp_path):
    (path := tmp_path / "t.csv").write_bytes(file(*WINNER, *OPEN_LOSER).content)
    said = cli("tradebook", path).stdout
    assert said.startswith(f"You lost {formats.rupees(500 - 400 + charges(workspace))} on 2 positions.\n")
    assert "no NIFTY prices for those days" in said and "as of your last fill" in said
    assert cli_json("journal", "--book", "broker")["parts"]["market"] is None


def test_only_positions_with_a_markets_part_are_set_against_it(workspace, priced):
    earlier = row(date(2023, 1, 2), "buy", 100, 50, "OLD"), row(date(2023, 1, 3), "sell", 100, 60, "OLD")
    brought(workspace, *WINNER, *earlier)
    money = core.read_journal(workspace, "broker").money
    acme = next(trade for trade in trades(workspace) if trade.symbol == "ACME")
    assert money.ahead == pytest.approx(float(acme.realised) - 100)
    assert "NIFTY" not in money.headline and money.against_the_market.startswith("On 1 of the 2")
    assert (money.parts.steps["Your pick"], money.parts.steps["Could not be split"]) == (300, 1000)


def test_a_share_in_doubt_is_left_out_and_named(workspace):
    brought(workspace, *WINNER, row(4, "buy", 10, 1000, "ZINC"), row(6, "sell", 10, 200, "ZINC"))
    journal = cli_json("journal", "--book", "broker")
    assert (journal["in_doubt"], journal["parts"]["pick"]) == (["ZINC"], 400)
    assert "Left out until you answer: ZINC." in page("journal")


def test_the_journal_shows_all_accounts_or_one(workspace, priced):
    for account, rows in (("mine", WINNER), ("joint", OPEN_LOSER)):
        read = core.tradebook.read_tradebook(workspace, [file(*rows)])
        core.tradebook.import_tradebook(workspace, read, "broker", account=account)
    app = visit("/journal?profile=default&book=broker")
    assert "on 2 positions" in words(app)
    next(box for box in app.selectbox if box.label == "Account").select("joint").run()
    assert "on 1 position. The same rupees in NIFTY would have made ₹294." in words(app)


def test_any_lots_address_opens_its_whole_position(workspace, priced):
    brought(workspace, *OPEN_LOSER, row(6, "sell", 150, 90, "ZINC"))
    first, second = trades(workspace)
    core.paper.set_note(workspace, second.id, "averaged down")
    for lot in (first, second):
        said = page("trades", f"&id={lot.id}")
        for expected in (
            "ZINC, open since 4 Mar 2024",
            "Bought 100 at 95.00",
            "50 still held",
            "averaged down",
            "+₹294",
        ):
            assert expected in said


@pytest.mark.parametrize(("stop", "stops"), [(92, [92, 92]), (97, [97, None])])
def test_a_stop_is_given_to_every_lot_that_was_entered_above_it(workspace, priced, stop, stops):
    brought(workspace, *OPEN_LOSER, row(6, "sell", 200, 94, "ZINC"))
    app = visit(f"/trades?profile=default&book=broker&id={trades(workspace)[0].id}")
    next(field for field in app.number_input if field.label.startswith("Your stop")).set_value(stop)
    next(button for button in app.button if button.label == "Save the note and tags").click().run()
    assert [lot.stop for lot in trades(workspace)] == stops


def test_capital_is_the_most_ever_invested_until_it_is_stated(workspace):
    brought(workspace, *WINNER, row(5, "buy", 50, 100, "ZINC", time="11:00"))
    assert core.get_book(workspace, "broker").capital == 10_000
    brought(workspace, row(6, "buy", 100, 100, "ZINC"))
    assert core.get_book(workspace, "broker").capital == 15_000
    assert cli("book", "set", "broker", "--capital", "12000").exit_code == 0
    brought(workspace, row(7, "buy", 100, 100, "ZINC"))
    assert core.get_book(workspace, "broker").capital == 12_000
