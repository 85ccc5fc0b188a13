"""The main job, on NSE's own candles."""

from datetime import date

import pytest

import core
from tests.desks import learn, recalled

DEFAULTS = ["NIFTY 50", "BANK NIFTY", "Reliance", "TCS", "Infosys"]


@pytest.fixture(scope="module")
def studied(shared, tmp_path_factory):
    workspace = core.open_workspace(home=tmp_path_factory.mktemp("real"))
    core.import_files(workspace, core.files_at([shared / "market"]))
    core.study(workspace, DEFAULTS)
    return workspace


def test_every_row_of_every_series_is_imported(studied, shared):
    rows = {path.stem: len(path.read_text().splitlines()) - 1 for path in (shared / "market").glob("*.csv")}
    assert {series.symbol: series.count for series in core.prices.list_series(studied)} == rows


@pytest.mark.parametrize("symbol", DEFAULTS)
def test_a_lesson_is_learned_recalled_and_withdrawn(studied, symbol):
    book = core.new_book(studied, symbol, date(2023, 6, 1)).name
    core.paper.jump(studied, book, symbol, core.paper.Jump.NEXT_SETUP)
    lesson = learn(studied, symbol, book)
    core.paper.jump(studied, book, symbol, core.paper.Jump.SIMILAR_DAY)
    analysis = core.analyze(studied, symbol, book)
    assert recalled(analysis)[0] == lesson.id and lesson.id in analysis.hypothesis.cited
    assert analysis.hypothesis.size.quantity > 0
    assert all(item.memory.known_on <= analysis.snapshot.day for item in analysis.recall.memories)
    core.mark_wrong(studied, lesson.id, "a test")
    assert lesson.id not in recalled(core.analyze(studied, symbol, book))


@pytest.mark.parametrize("symbol", DEFAULTS)
def test_the_models_record_is_neither_broken_nor_too_good_to_be_true(studied, symbol):
    record = core.analyze(studied, symbol, as_of=date(2020, 12, 31)).forecast.record
    assert abs(record.brier_skill) < 0.01 and 0.75 < record.qlike_over_har < 1.1 and 0.72 < record.coverage < 0.88
