import csv
import io
from datetime import date

import openpyxl
import pytest

import core
from tests.desks import LONG, QUIET, candles, cli, stored
from tests.refusals import refused

NOTES = ["=SUM(A1:A9)", '+1 lot, "late"\nदेर से \x07']


@pytest.fixture
def book(paper):
    """ACME wins 100 rupees and then loses 50. BETA is still open, 4 ahead."""
    win, loss = [QUIET, (100, 104, 97, 103), (103, 112, 99, 100)], [(100, 102, 98, 99), (99, 100, 93, 94)]
    paper.market(*win, *loss).order(tags=("Gap", "news"))
    stored(paper.workspace, "BETA", candles([QUIET] * 5 + [(100, 105, 99, 104)]))
    stored(paper.workspace, "NIFTY50", candles([(price,) * 4 for price in (200, 202, 204, 198, 206, 210)]))
    paper.advance(3)
    paper.order(tags=("news",))
    paper.order(1, symbol="BETA")
    paper.advance(2)
    return paper


def test_the_figures_are_those_of_the_closed_trades(book):
    won, lost, _ = core.list_trades(book.workspace, "p")
    figures = core.read_journal(book.workspace, "p").figures
    assert (figures.count, figures.won.mean, figures.is_thin) == (2, 0.5, True)
    assert figures.net == float(50 - won.charges.total - lost.charges.total) == round(50 - figures.charges, 2)
    assert figures.mean_r.mean == pytest.approx(figures.net / 100)
    assert figures.profit_factor == pytest.approx(float(won.net_pnl / -lost.net_pnl))
    # The exit's candle counts only as far as the exit: the high of 112 and the low of 93 came too late.
    assert (figures.best_r, figures.worst_r) == pytest.approx(((2 + 0.4) / 2, (-0.6 - 1) / 2))


def test_equity_is_marked_to_market_each_day_beside_holding_the_index(book):
    curve, paid = core.read_journal(book.workspace, "p").curve, core.get_trade(book.workspace, 1).entry.charges.total
    assert curve["equity"].tolist()[:3] == [100_000, float(100_000 - paid), float(100_030 - paid)]
    assert curve["equity"].iloc[-1] == float(book.funds().equity)
    assert curve["drawdown"].iloc[-1] == pytest.approx(curve["equity"].iloc[-1] / curve["equity"].iloc[3] - 1)
    assert (curve["held"].iloc[-1], curve["held_drawdown"].min()) == pytest.approx((105_000, 198 / 204 - 1))


def test_a_later_split_moves_neither_the_curve_nor_a_closed_trades_figures(book):
    before = core.read_journal(book.workspace, "p")
    stored(book.workspace, "ACME", candles([(47, 48, 46, 47)], "2024-03-11"))
    core.record_split(book.workspace, "ACME", date(2024, 3, 11))
    core.paper.set_note(book.workspace, 1, "written after the split")
    after = core.read_journal(book.workspace, "p")
    assert after.curve.equals(before.curve) and after.figures == before.figures


def test_every_figure_can_be_had_by_tag_and_narrowed_to_one(book):
    journal = core.read_journal(book.workspace, "p")
    assert [(tag, each.count) for tag, each in journal.by(core.journal.Grouping.TAG).items()] == [
        ("news", 2),
        ("gap", 1),
    ]
    only = core.read_journal(book.workspace, "p", {core.journal.Grouping.TAG: "gap"})
    net = float(core.get_trade(book.workspace, 1).net_pnl)
    assert (only.figures.net, only.curve["equity"].iloc[-1], only.daily.tolist()) == (net, 100_000 + net, [net])
    assert (
        core.read_journal(
            book.workspace, "p", {core.journal.Grouping.TAG: "gap", core.journal.Grouping.INSTRUMENT: "BETA"}
        ).figures
        is None
    )


def test_a_note_stays_text_in_both_exports(book):
    for number, note in enumerate(NOTES, 1):
        core.paper.set_note(book.workspace, number, note)
    rows = list(csv.DictReader(io.StringIO(core.export_csv(book.workspace, "p").decode("utf-8-sig"))))
    assert [row["note"] for row in rows] == [*(f"'{note}" for note in NOTES), ""]
    assert (rows[1]["gross_pnl"], rows[0]["tags"]) == ("-50.00", "gap, news")
    workbook = openpyxl.load_workbook(io.BytesIO(core.export_xlsx(book.workspace, "p")))
    cells = {column[0].value: column[1:] for column in workbook["Trades"].columns}
    assert [(cell.value, cell.data_type) for cell in cells["note"][:2]] == [(NOTES[0], "s"), (NOTES[1][:-1] + " ", "s")]
    assert (cells["gross_pnl"][1].value, cells["exit_date"][0].is_date, workbook["Fills"].max_row) == (-50, True, 6)


def test_an_export_does_not_write_over_a_file_unasked(book, tmp_path):
    (path := tmp_path / "mine.csv").write_text("mine")
    assert (cli("export", path, "--book", "p").exit_code, path.read_text()) == (1, "mine")
    assert cli("export", path, "--book", "p", "--force").exit_code == 0 and "ACME" in path.read_text()


def past(**changes):
    terms = {"entry_day": date(2024, 3, 4), "entry_price": 100, "exit_day": date(2024, 3, 6), "exit_price": 108}
    return core.tradebook.PastTrade("ACME", **{"side": LONG, "quantity": 10} | terms | changes)


def test_a_past_trade_has_r_only_with_a_stop_and_can_be_removed(book):
    blind, planned = (
        core.tradebook.add_past_trade(book.workspace, each) for each in (past(), past(exit_price=106, stop=96))
    )
    assert (blind.gross_pnl, blind.r, blind.days_held, planned.risk) == (80, None, 3, 40)
    assert core.lesson_of(book.workspace, blind.id).provenance == "manual"
    figures = core.read_journal(book.workspace).figures
    assert (figures.count, figures.mean_r) == (1, None)  # they overlap, and one has no stop
    core.tradebook.remove_past_trade(book.workspace, blind.id)
    figures = core.read_journal(book.workspace).figures
    assert (figures.net, figures.with_stop) == (float(planned.net_pnl - blind.charges.dp), 1)
    assert blind.id not in [memory.trade_id for memory in core.list_memories(book.workspace)]
    with refused("wrong_state"):
        core.tradebook.remove_past_trade(book.workspace, 1)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({}, "in the book already"),
        ({"exit_price": 150}, "did not trade on 6 Mar 2024"),
        ({"exit_day": date(2024, 3, 1)}, "cannot come before"),
        ({"entry_day": date(2024, 3, 2)}, "no candle on 2 Mar"),
        ({"quantity": 10**8}, "the whole book is"),
        ({"side": core.Side.SHORT}, "cannot be held short"),
        ({"stop": 101}, "stop must be below"),
        ({"entry_price": "nan"}, "entry price must be"),
    ],
)
def test_a_bad_past_trade_is_refused(book, changes, message):
    core.tradebook.add_past_trade(book.workspace, past())
    with pytest.raises(core.Refusal, match=message):
        core.tradebook.add_past_trade(book.workspace, past(**changes))
    assert len(core.list_trades(book.workspace)) == 1


def test_a_past_trade_may_span_a_recorded_split_at_the_prices_of_the_day(workspace):
    stored(workspace, "ACME", candles([QUIET] * 4))
    core.record_split(workspace, "ACME", date(2024, 3, 5), 2)
    trade = core.tradebook.add_past_trade(workspace, past(entry_price=200, exit_price=101, stop=190))
    assert (trade.quantity, trade.cost, trade.gross_pnl, trade.risk) == (20, 100, 20, 100)
