from datetime import date

import numpy as np
import pytest

import core
from core.market import series
from tests.desks import QUIET, as_file, candles, cli, cli_json

HIGHER = (100, 103, 99, 102)


def closes(workspace):
    return core.candles(workspace, "ACME")["close"].tolist()


def test_importing_twice_changes_nothing_and_the_source_and_time_are_kept(workspace, clock):
    for _ in range(2):
        core.import_files(workspace, [as_file(candles([QUIET] * 3))])
    [stored], [_] = core.prices.list_series(workspace), core.prices.list_imports(workspace)
    assert (stored.count, stored.source, stored.imported_at) == (3, "ACME.csv", clock())


@pytest.mark.parametrize(("choice", "expected"), [("keep", [100, 100, 102]), ("replace", [100, 102, 102])])
def test_rows_that_disagree_are_reported_and_the_choice_can_be_undone(workspace, choice, expected):
    core.import_files(workspace, [as_file(candles([QUIET] * 2))])
    other = as_file(candles([QUIET, HIGHER, HIGHER]))
    with pytest.raises(core.Refusal, match=r"on 1 day: on 4 Mar 2024 its close is 102\.00, not 100\.00"):
        core.import_files(workspace, [other])
    assert closes(workspace) == [100, 100]
    core.import_files(workspace, [other], on_conflict=core.OnConflict(choice))
    assert closes(workspace) == expected
    assert cli("data", "undo", cli_json("data", "imports")[0]["id"]).exit_code == 0
    assert closes(workspace) == [100, 100] and core.prices.list_series(workspace)[0].count == 2


def test_files_of_one_symbol_are_joined_unless_they_disagree(workspace):
    first, second = as_file(candles([QUIET] * 2), "a.csv"), as_file(candles([QUIET] * 2, "2024-03-04"), "b.csv")
    with pytest.raises(core.Refusal, match=r"a\.csv and c\.csv disagree"):
        core.import_files(workspace, [first, as_file(candles([HIGHER]), "c.csv")], "ACME")
    assert core.import_files(workspace, [second, first], "ACME")[0].merge.added == 3


def test_one_bad_file_keeps_out_the_whole_import(workspace):
    with pytest.raises(core.Refusal, match=r"bad\.csv is empty"):
        core.import_files(workspace, [as_file(candles([QUIET])), core.PriceFile("bad.csv", b"")])
    assert core.prices.list_series(workspace) == []


def test_an_import_that_dies_before_it_is_published_shows_nothing_and_is_swept_up(workspace, monkeypatch):
    core.import_files(workspace, [as_file(candles([QUIET]))])
    with monkeypatch.context() as patch:
        patch.setattr(series, "publish", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            core.import_files(workspace, [as_file(candles([QUIET] * 5))])
    assert closes(workspace) == [100] and series.trading_days_after(workspace.store, date(2024, 3, 1), 9) == []
    core.import_files(workspace, [as_file(candles([QUIET] * 2))])
    assert workspace.store.value("SELECT count(*) FROM candles") == 2


def test_prices_under_a_working_trade_cannot_be_removed_but_its_lesson_outlives_them(paper, workspace):
    paper.market(QUIET).order()
    for remove in (lambda: core.prices.undo_import(workspace, 1), lambda: core.prices.remove_series(workspace, "acme")):
        with pytest.raises(core.Refusal, match="Trade 1 in book p"):
            remove()
    trade = core.orders.advance_and_close(workspace, 1)
    core.prices.remove_series(workspace, "acme")
    assert core.symbols(workspace) == [] and core.list_trades(workspace, "p") == [trade]
    assert (
        core.lesson_of(workspace, 1)
        and core.prices.candles_around(workspace, trade, core.list_books(workspace)[1]).empty
    )


def test_a_gap_is_a_day_or_a_week_on_which_nse_traded(workspace):
    whole = candles([QUIET] * 30)
    holed = whole[~np.isin(np.arange(30), [3, 20, 21, 22, 23, 24])]
    core.import_files(workspace, [as_file(holed), as_file(whole[:10], "NIFTY.csv")])
    assert [(gap.before, gap.after) for gap in core.prices.gaps_in(workspace, "ACME")] == [
        (whole.day(2), whole.day(4)),
        (whole.day(19), whole.day(25)),
    ]


def test_an_import_that_only_replaces_counts_its_replacements(workspace, tmp_path):
    core.import_files(workspace, [as_file(candles([QUIET] * 3))])
    revised = tmp_path / "ACME.csv"
    candles([(100, 105, 99, 100)] * 3).to_frame().to_csv(revised, index=False)
    assert "ACME: 3 replacement candles of 3" in cli("import", revised, "--on-conflict", "replace").stdout
