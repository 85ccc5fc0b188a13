"""A precedent's edge over its day's market: how it is kept, when it is known, and what the analyst does with it."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

import core
from core import loop
from core.base.intervals import Estimate
from core.market import panel
from core.memory import similar_index, similar_rows
from core.memory.hindsight import outbox
from core.memory.similar_trades import Edge
from core.technicals.plan import Plan
from core.trading.market_control import Control
from tests.desks import LONG, as_file, cli, shares, stored, take


def edges(workspace):
    sql = "SELECT symbol, setup, decided_on, edge, edge_known_on FROM precedents WHERE edge NOT NULL"
    return {(symbol, setup, day): (edge, known) for symbol, setup, day, edge, known in workspace.store.run(sql)}


def with_an_edge(workspace, book="p"):
    row = next(row for row in core.run_scan(workspace, book).rows if row.edge)
    return core.analyze(workspace, row.snapshot.symbol, book)


def test_an_edge_is_the_trades_r_less_its_days_and_waits_for_the_holding_time(market):
    rows = similar_rows.select(market.store, "edge NOT NULL AND days_held < 5")
    results = Control(panel.load(market.store, core.symbols(market)), market.market).by_day(LONG, Plan())
    assert len(rows) > 100 and (rows["edge_known_on"] > rows["known_on"]).all()
    np.testing.assert_allclose(rows["r"] - rows["edge"], [results[day].r for day in rows["decided_on"].tolist()])


@pytest.mark.parametrize("then", ["nothing", "a lesson is added", "a row changes", "the file is damaged"])
def test_a_new_process_remembers_the_same_with_the_file_of_results_as_without(market, monkeypatch, then):
    def as_a_new_process():
        similar_index.release(market.store)
        return {idea: rows.tobytes() for idea, rows in similar_index.index_of(market.store).by_idea.items()}

    def learn_from(symbol):
        trade = take(market, symbol, "p")
        core.advance(market, "p")
        core.close_trade(market, trade.id)
        core.advance(market, "p")

    monkeypatch.setattr(similar_index, "WORTH_A_FILE", 1)
    learn_from("S01")
    similar_index.save(market.store)
    [file] = market.home.glob("models/lessons-*")
    if then == "a lesson is added":
        learn_from("S02")
    elif then == "a row changes":
        with market.store.write():
            similar_rows.remove(market.store, [5])
    elif then == "the file is damaged":
        file.write_bytes(file.read_bytes()[:5000])
    with_the_file = as_a_new_process()
    file.unlink()
    assert with_the_file == as_a_new_process()
    assert len(similar_index.index_of(market.store).own) == (2 if then == "a lesson is added" else 1)


def test_the_desk_on_a_date_is_unchanged_without_later_candles(market):
    seen = with_an_edge(market)
    day, early = seen.snapshot.day, core.open_workspace("early")
    for symbol, history in shares(34, 620).items():
        stored(early, symbol, history.through(day))
    core.study(early)
    assert edges(early) == {key: value for key, value in edges(market).items() if value[1] <= day.isoformat()}
    then = core.analyze(early, seen.snapshot.symbol, as_of=day).base_rate
    assert then.edge.mean == seen.base_rate.edge.mean and len(then.edge.members) == len(seen.base_rate.edge.members)


def test_a_market_is_studied_without_models(market):
    assert not list((market.home / "models").glob("*"))


@pytest.mark.parametrize(
    ("raw", "edge", "is_advised", "words"),
    [
        ((-0.05, -0.15, 0.05), (0.06, 0.01, 0.11), True, "0.06\xa0R better than any share bought on those days."),
        ((0.2, 0.1, 0.3), (-0.04, -0.1, 0.02), False, "worse than any share bought on those days, which could"),
        ((-0.2, -0.3, -0.1), (0.06, 0.01, 0.11), False, "Against: Trades like this have lost money"),
    ],
)
def test_the_analyst_goes_by_the_edge_unless_the_trades_clearly_lost(market, raw, edge, is_advised, words):
    seen = with_an_edge(market)
    rate = replace(seen.base_rate, mean_r=Estimate(*raw, 20), edge=Edge(range(100), Estimate(*edge, 20)))
    idea = loop.decide(replace(seen.brief, recall=replace(seen.recall, base_rates={LONG: rate})))
    assert idea.advised is is_advised and words in " ".join(idea.evidence)


def test_a_lesson_marked_wrong_leaves_the_edge(market):
    before = with_an_edge(market)
    wrong = before.base_rate.edge.members[0]
    core.mark_wrong(market, f"M-{wrong}", "a bad print")
    after = core.analyze(market, before.snapshot.symbol, "p").base_rate.edge
    assert set(before.base_rate.edge.members) - set(after.members) == {wrong}


def test_edges_follow_the_markets_shares(market, tmp_path):
    before = edges(market)
    file = as_file(shares(40, 620, seed=1)["S39"], "NEW.csv")
    (tmp_path / file.name).write_bytes(file.content)
    cli("import", tmp_path / file.name)
    assert edges(market).keys() == before.keys() and edges(market) != before
    for symbol in ("NEW", "S00", "S01", "S02", "S03", "S04"):
        core.prices.remove_series(market, symbol)
    assert core.replay.edges_are_behind(market)
    core.replay.measure_edges(market)
    assert edges(market) == {} and not core.replay.edges_are_behind(market)


def test_the_lessons_of_a_setup_that_ranks_follow_every_share(market):
    def signals():
        return {key for key in edges(market) if key[1] == "leaders"}

    core.setups.save_setup(market, core.setups.Definition("leaders", LONG, "rs_rank(20) > 90"))
    core.study(market)
    before = signals()
    stored(market, "NEW", shares(40, 620, seed=1)["S39"])
    core.replay.measure_edges(market)
    assert "S00" in core.replay.needing_study(market)
    core.study(market)
    holding = {symbol: market.timeline(symbol) for symbol, *_ in signals()}
    assert signals() != before and signals()
    assert all(holding[symbol].held_on("rs_rank(20) > 90", date.fromisoformat(day)) for symbol, _, day in signals())


def test_only_so_many_replayed_lessons_go_to_hindsight_and_the_traders_own_always_do(market, monkeypatch):
    monkeypatch.setattr(outbox, "MOST_REPLAYED", 50)
    trade = core.orders.advance_and_close(market, take(market, with_an_edge(market).snapshot.symbol, "p").id)
    outbox.resend_all(market.store)
    sql = (
        "SELECT count(*) FROM outbox JOIN memories ON id = memory_id WHERE kind = 'outcome' AND provenance = 'replayed'"
    )
    assert market.store.value(sql) == 50 and core.lesson_of(market, trade.id).is_waiting
    kept_back = [
        core.teaching.is_kept_from_hindsight(market, core.get_memory(market, each)) for each in ("M-50", "M-51")
    ]
    assert kept_back == [False, True]
