"""The scan, its events, and the setups' records."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

import core
from core.market import event_dates
from core.trading import trade_rows
from tests.desks import LONG, STEEL, cli, cli_json, flat, made_up, stored, take


def test_each_row_is_what_the_desk_would_say_and_the_advised_come_first(demo):
    found = core.run_scan(demo, "practice")
    for row in found.rows:
        desk = core.analyze(demo, row.snapshot.symbol, "practice")
        assert (row.hypothesis, row.base_rate) == (desk.hypothesis, desk.base_rate)
    worth = [row.is_worth_a_look for row in found.rows]
    assert len(worth) == 4 and worth == sorted(worth, reverse=True)
    assert found.headline.startswith(f"{sum(bool(row.hypothesis.setup) for row in found.rows)} of 4 instruments show")
    assert "SIM-INDEX closed at" in found.market


def test_nothing_tonight_is_an_answer_and_short_series_are_named(workspace):
    stored(workspace, "FLAT", history := flat(400))
    stored(workspace, "NEW", flat(50))
    core.new_book(workspace, "p", history.day(-1))
    found = core.run_scan(workspace, "p")
    assert found.headline == "Nothing tonight: 1 instrument shows no setup." and "needs 200" in found.passed_over["NEW"]


def test_old_prices_are_never_worth_a_look(demo):
    found = core.run_scan(demo, "live")
    assert all("days old" in row.doubt for row in found.rows) and found.headline.startswith("Nothing tonight")


def test_the_index_is_as_old_in_the_summary_as_in_its_row(workspace, clock):
    stored(workspace, "NIFTY50", history := made_up(count=400))
    clock.set(f"{history.day(-1) + timedelta(days=30)} 08:00")
    found = core.run_scan(workspace, "live")
    assert found.rows[0].doubt == "30 days old" and found.market.endswith("are 30 days old.")


def test_a_watchlist_narrows_the_scan_and_needs_no_yahoo_for_stored_prices(workspace):
    for symbol in ("TCS", "ACME", "BETA"):
        stored(workspace, symbol, made_up(count=250))
    assert len(cli_json("scan")) == 3
    core.watch(workspace, "beta")
    assert ({row["symbol"] for row in cli_json("scan")}, len(cli_json("scan", "--all"))) == ({"TCS", "BETA"}, 3)


def test_the_scan_is_done_again_when_anything_behind_it_changes(demo):
    book = core.get_book(demo, "practice")
    inputs = [core.scan.scan_inputs(demo, book)]
    for change in (
        take,
        lambda w: core.mark_wrong(w, "M-1", "no"),
        lambda w: core.scan.add_event(w, book.clock, "RBI"),
    ):
        assert core.scan.scan_inputs(demo, book) == inputs[-1]
        change(demo)
        inputs.append(core.scan.scan_inputs(demo, book))
        assert inputs[-1] not in inputs[:-1]


@pytest.mark.parametrize(
    ("first", "expiry"), [("2024-06-01", 27), ("2025-08-01", 28), ("2025-09-01", 30), ("2026-02-01", 24)]
)
def test_futures_expire_on_the_last_thursday_and_later_the_last_tuesday(first, expiry):
    day = date.fromisoformat(first)
    assert event_dates.expiries(day, day.replace(day=28 + 2 * (day.month != 2))) == [day.replace(day=expiry)]


def test_the_scan_and_the_ticket_warn_of_what_falls_within_the_holding_time(demo):
    today = core.get_book(demo, "practice").clock

    def later(days):
        return np.busday_offset(today, days).item()

    core.scan.add_event(demo, later(8), "Results", STEEL)
    core.scan.add_event(demo, later(2), "RBI policy")
    core.scan.add_event(demo, later(2), "Results", "SIM-BANK")
    core.scan.add_event(demo, later(30), "Budget")
    [row] = [row for row in core.run_scan(demo, "practice").rows if row.snapshot.symbol == STEEL]
    assert [event.title for event in row.events] == ["Results", "RBI policy"]

    def warnings(symbol, hold):
        seen = core.analyze(demo, symbol, "practice", side=LONG)
        order = replace(core.recommended_ticket(demo, seen).order, hold=hold)
        return {event.title for event in core.desk.quote(demo, seen, order).events}

    assert (warnings(STEEL, 3), warnings("SIM-INDEX", 25)) == ({"RBI policy"}, {"RBI policy", "futures expiry"})


def test_events_import_once_and_can_be_edited(workspace, tmp_path):
    (path := tmp_path / "board.csv").write_text(
        'Board meetings\n"SYMBOL \n","COMPANY \n","PURPOSE \n","DATE \n"\n'
        "tcs,Tata Consultancy,Financial Results,12-Jan-2027\n\n,,Union Budget,01-Feb-2027\n",
        "utf-8-sig",
    )
    assert [cli("event", "import", path).stdout for _ in range(2)] == [
        "Imported 2 new events.\n",
        "Imported 0 new events.\n",
    ]
    core.scan.add_event(workspace, date(2027, 1, 13), "Results", "TCS", replacing=1)
    listed = [(each["date"], each["symbol"]) for each in cli_json("event", "list")]
    assert listed == [("2027-01-13", "TCS"), ("2027-02-01", None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("date,event\n2027-01-12,Results\nsoon,Budget\n", "row 3: 'soon' is not a date"),
        ("date,event\n2027-01-12,\n", "row 2: it names no event"),
        ("date,event\n01/02/2027,Budget\n", "day or the month first"),
        ("date,open,close\n2027-01-12,1,2\n", "no header"),
        ("date,event\n", "holds no events"),
    ],
)
def test_a_bad_file_of_events_is_refused_whole(workspace, content, message):
    with pytest.raises(core.Refusal, match=message):
        core.scan.import_events(workspace, [core.PriceFile("events.csv", content.encode())])
    assert core.scan.list_events(workspace) == []


def test_a_setups_record_is_of_its_trades_in_this_instrument_and_regime_up_to_today(demo):
    analysis = core.analyze(demo, STEEL, "practice")
    record, snapshot = core.desk.read_setup_records(demo, analysis)[0], analysis.snapshot
    assert snapshot.setups[record.setup.side] is record.setup.name
    trades = trade_rows.select(
        demo.store, "symbol = ? AND side = ? AND seen_through <= ?", STEEL, record.setup.side, str(snapshot.day)
    )
    here = [
        (trade, thesis) for trade in trades if (thesis := core.paper.thesis_of(demo, trade)).setup == record.setup.name
    ]
    like = [trade.r for trade, thesis in here if thesis.regime.broad == snapshot.regime.broad]
    assert (record.here.count, record.here_and_now.count) == (len(here), len(like)) and len(like) < record.now.count
    assert record.here_and_now.mean_r.mean == pytest.approx(np.mean(like))


def test_a_repeat_scan_is_the_same_after_damage_and_sees_a_revised_candle(workspace, home):
    stored(workspace, "ACME", history := made_up(count=300))
    first, repeat = core.run_scan(workspace), core.run_scan(workspace)
    for path in (home / "models").iterdir():
        path.write_bytes(path.read_bytes().replace(b"0", b"1"))
    assert first == repeat == core.run_scan(workspace)
    stored(workspace, "ACME", history[-1:].scaled(1.01))
    assert core.run_scan(workspace).rows[0].snapshot.close > first.rows[0].snapshot.close


def test_breadth_comes_with_its_count(workspace):
    for symbol in ("NIFTY50", "TCS", "INFY", "ITC", "SBIN", "WIPRO"):
        stored(workspace, symbol, history := flat(260))
    core.new_book(workspace, "p", history.day(-1))
    assert "0 of 5 large shares (0%)" in core.run_scan(workspace, "p").market


def test_a_setup_that_cannot_be_sized_gives_the_reason_and_follows_those_that_can(demo):
    core.teaching.add_rule(demo, core.teaching.Limit.BAN, None, STEEL)
    line = next(
        line for line in cli("--profile", "demo", "scan", "--book", "practice").stdout.splitlines() if STEEL in line
    )
    assert "your rule" in line.lower() and f"0 {STEEL}" not in line
    sized = [bool(row.ticket.size.quantity) for row in core.run_scan(demo, "practice").rows if row.hypothesis.setup]
    assert sized == sorted(sized, reverse=True) and not sized[-1]
