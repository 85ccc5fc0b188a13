"""The experiment, from the design to the exports. benchmarks/fair_test.py tests its verdicts."""

import csv
import io
import json
import re
import shutil
from collections import Counter
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

import core
from app import experiment_page
from core import timeline
from core.lab import offers, results, running, scratch_memory, verdict
from core.lab.verdict import Comparison, Lead
from core.market import series
from core.memory import records, similar_trades
from core.memory.outcomes import Outcome
from core.replay import learning
from core.technicals import indicators
from tests.desks import LONG, SHORT, STEEL, candles, cli, cli_json, made_up, stored
from tests.full.processes import eventually
from tests.stand_ins import completion, groq_answer

BANK = "SIM-BANK"
ON, OFF, PLACEBO = core.Arm.MEMORY_ON, core.Arm.MEMORY_OFF, core.Arm.PLACEBO
YEARS = core.Design((), date(2018, 1, 1), date(2024, 12, 31))
MONTHS = core.Design((STEEL,), date(2024, 5, 1), date(2024, 8, 30))


class Stop(BaseException):
    pass


def run(workspace, design, progress=lambda *_: None):
    report = core.run_experiment(workspace, core.new_experiment(workspace, design).id, progress)
    return report, core.experiment_rulings(workspace, report.experiment.id)


def stop_at(words):
    def progress(share, said):
        if said.startswith(words):
            raise Stop

    return progress


@pytest.fixture(scope="module")
def finished(built_demo, tmp_path_factory):
    folder = shutil.copytree(built_demo, tmp_path_factory.mktemp("lab") / "home")
    workspace = core.open_workspace("demo", home=folder)
    before = list(workspace.store.db.conn.iterdump())
    report, rulings = run(workspace, YEARS)
    assert report.findings.whole.differing > 10
    return workspace, before, report, rulings


def test_the_profile_is_untouched_and_the_throwaway_memory_is_gone(finished):
    workspace, before, *_ = finished
    assert list(workspace.store.db.conn.iterdump()) == before
    assert not [path for path in (workspace.home / "experiments").iterdir() if path.is_dir()]


def test_memory_starts_empty_and_the_traders_rules_play_no_part(finished):
    *_, rulings = finished
    assert not any(each.differs for each in rulings if each.day < date(2018, 10, 1))
    assert max(each.on.quantity for each in rulings if each.symbol == STEEL) > 35  # the demo's rule


def test_memory_off_decides_as_the_desk_does(finished):
    workspace, *_, rulings = finished
    for ruling in [each for each in rulings if each.symbol == BANK][::25]:
        desk = core.analyze(workspace, BANK, as_of=ruling.day, memory=False).hypothesis
        assert (ruling.off.direction, ruling.off.quantity) == (desk.direction, desk.size.quantity * desk.advised)


def test_memory_on_decides_as_the_desk_does_after_a_study(demo):
    [sample_rule] = core.list_memories(demo, core.MemoryFilter(kind=core.MemoryKind.RULE))
    core.mark_wrong(demo, sample_rule.id, "rules play no part in an experiment")
    _, rulings = run(demo, core.Design())
    changed = [each for each in rulings if each.differs]
    assert len(changed) > 10
    for ruling in changed + rulings[::20]:
        desk = core.analyze(demo, ruling.symbol, as_of=ruling.day)
        decided = desk.hypothesis
        assert (ruling.on.direction, ruling.on.quantity) == (decided.direction, decided.size.quantity * decided.advised)
        assert not ruling.differs or ruling.base_rate == str(desk.base_rate)


def test_every_signal_enters_memory_taken_or_not(demo, monkeypatch):
    learned, honest = [], learning.keep

    def watched(store, ended):
        numbers = honest(store, ended)
        learned.extend(Outcome.of(lesson).decided_on for lesson in records.by_numbers(store, list(numbers)))
        return numbers

    monkeypatch.setattr(learning, "keep", watched)
    _, rulings = run(demo, core.Design((STEEL,), date(2023, 1, 1), date(2024, 12, 31)))
    ended = [each for each in rulings if each.signal_r is not None and each.day < date(2024, 11, 1)]
    assert {each.day for each in ended} <= set(learned) and not all(each.on.quantity for each in ended)


def test_the_arms_add_up(finished):
    *_, report, rulings = finished
    arms, whole = report.findings.arms, report.findings.whole
    ended = sum(each.signal_r or 0 for each in rulings if each.off.quantity)
    still_open = [each for each in rulings if each.signal_r is None and each.day > date(2024, 12, 1)]
    assert arms[OFF].net_r == pytest.approx(ended, abs=2 * len(still_open) + 1e-6)
    assert whole.over_off.r == pytest.approx(arms[ON].net_r - arms[OFF].net_r)
    assert whole.over_placebo.r == pytest.approx(arms[ON].net_r - arms[PLACEBO].net_r)
    assert arms[ON].abstentions == arms[PLACEBO].abstentions == sum(not each.on.quantity for each in rulings)
    assert {each.calls[core.Arm.LONG_ONLY].direction for each in rulings} == {"long", "no_trade"}
    assert list(arms) == list(core.Arm)


def test_one_trade_by_hand(workspace):
    """Flat at 100 with a range of 2, a breakout to 103, and a rise to the target."""
    rise = [(100, 103, 100, 103), (103, 104, 102, 102), (102, 102, 101, 101), (102, 112, 102, 103)]
    stored(workspace, "ACME", candles([(100, 101, 99, 100)] * 230 + rise, "2023-01-02"))
    report, rulings = run(workspace, core.Design(charges=False))
    [ruling] = rulings
    off, held = report.findings.arms[OFF], report.findings.arms[core.Arm.BUY_AND_HOLD]
    # ATR is 2.07, so the stop is 99.90 and the target 109.20. A fifth of ₹50,00,000 buys 9,708 shares at 103.
    assert (ruling.off.quantity, off.net_r, off.trades, off.charges) == (9708, pytest.approx(2), 1, 0)
    assert [each - 5_000_000 for each in off.equity[-4:]] == pytest.approx([0, -9708, -19416, 60189.6])
    assert off.drawdown == pytest.approx(-19416 / 5_000_000) and held.net_return == pytest.approx(0.03)
    charged = run(workspace, core.Design())[0].findings.arms[OFF]
    assert charged.charges > 2000 and charged.equity[-1] == pytest.approx(off.equity[-1] - charged.charges)


def test_the_placebo_changes_as_much_as_memory_in_each_side_and_year(finished):
    *_, rulings = finished
    halved = [
        replace(e, on=replace(e.on, quantity=e.on.quantity // 2)) if at % 7 == 0 else e for at, e in enumerate(rulings)
    ]
    bases = [each.off if each.off.quantity else replace(each.off, quantity=each.off.full) for each in halved]
    drawn = results.placebo_weights(bases, halved, seed=0)

    def tally(weights):
        return Counter((e.off.side, e.day.year, e.off.quantity > 0, w) for e, w in zip(halved, weights, strict=True))

    assert len({row.tobytes() for row in drawn}) == 200
    assert all(tally(row) == tally([each.on.share for each in halved]) for row in drawn[::20])


@pytest.mark.parametrize(
    ("over_off", "over_placebo", "differing", "said"),
    [
        ((1, 9), (1, 9), 50, "helps"),
        ((1, 9), (-1, 9), 50, "inconclusive"),
        ((-1, 9), (1, 9), 50, "inconclusive"),
        ((-9, -1), (-9, 9), 50, "hurts"),
        ((-9, 1), (-9, -1), 50, "inconclusive"),
        ((1, 9), (1, 9), 29, "inconclusive"),
    ],
)
def test_the_verdict(over_off, over_placebo, differing, said):
    leads = (Lead(sum(ends) / 2, *ends, error=2) for ends in (over_off, over_placebo))
    comparison = Comparison(date.min, date.max, 100, differing, 12, *leads)
    assert comparison.verdict == said
    assert ("could have detected is 5.6 R" in comparison.meaning) == (said == "inconclusive" and differing >= 30)


def test_the_interval_allows_for_days_that_move_together():
    random = np.random.default_rng(0)
    leads = [verdict.lead(np.convolve(random.normal(size=1004), np.ones(5), "valid")) for _ in range(100)]
    assert 88 <= sum(each.low < 0 < each.high for each in leads) <= 99  # independent days would cover 62


def test_a_lead_is_a_t_interval_on_its_blocks_totals():
    found = verdict.lead(np.repeat([1.0, 2.0, 3.0, 6.0], 21))
    error = np.std([21, 42, 63, 126], ddof=1) * 2
    assert (found.r, found.error, found.high) == pytest.approx((252, error, 252 + 3.18245 * error), rel=1e-5)


def test_each_further_experiment_is_a_further_chance_of_luck():
    assert "up to 48.2%" in verdict.on_luck(26)  # 1 - 0.975 ** 26


def test_a_longer_replay_begins_with_the_same_decisions(finished):
    workspace, *_, rulings = finished
    last = date(2024, 6, 30)
    _, shorter = run(workspace, replace(YEARS, last=last))
    assert any(each.differs for each in shorter)
    assert [replace(e, signal_r=None) for e in shorter] == [replace(e, signal_r=None) for e in rulings if e.day <= last]


def test_tripling_every_later_price_changes_no_earlier_decision(workspace):
    history, turn = made_up(count=420), 350
    later = np.where(np.arange(420) > turn, 3, 1)
    stored(workspace, "ACME", history)
    stored(workspace, "TRIPLED", history.scaled(later))
    plain, tripled = (
        [(e.day, e.calls) for e in run(workspace, core.Design((name,)))[1] if e.day <= history.day(turn)]
        for name in ("ACME", "TRIPLED")
    )
    assert plain and plain == tripled


def test_a_run_resumes_and_repeats_exactly_on_any_number_of_cores(finished, monkeypatch):
    workspace, _, report, rulings = finished
    monkeypatch.setattr(offers, "WORTH_WORKERS", 0)
    with pytest.raises(Stop):
        run(workspace, YEARS, stop_at("Deciding signal 401"))
    stopped, said = core.list_experiments(workspace)[0], []
    assert (stopped.state, len(core.experiment_rulings(workspace, stopped.id))) == ("stopped", 400)
    again, repeated = run(workspace, YEARS, lambda share, words: said.append(words))
    assert again.experiment.id == stopped.id and not any("signal 1 of" in words for words in said)
    assert (again.findings, repeated) == (report.findings, rulings)
    assert again.tries >= 2 and f"{again.tries} experiments have been run on this data" in again.caveats[1]


def test_a_throwaway_memory_starts_empty_though_windows_kept_the_last_one(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "rmtree", lambda *_, **__: None)
    with scratch_memory.opened(tmp_path / "scratch", None, []) as first, first.store.write():
        first.store.set_meta("learned", "the future")
    with scratch_memory.opened(tmp_path / "scratch", None, []) as second:
        assert second.store.meta("learned") is None


def test_a_run_whose_prices_changed_starts_again(demo, monkeypatch):
    monkeypatch.setattr(running, "BATCH", 5)
    with pytest.raises(Stop):
        run(demo, MONTHS, stop_at("Deciding signal 6"))
    first = core.experiment_rulings(demo, 1)[0]
    stored(demo, STEEL, series.load(demo.store, STEEL).scaled(2))
    assert run(demo, MONTHS)[1][0].off.full < 0.6 * first.off.full


def test_a_planted_leak_in_an_indicator_fails_the_check(workspace, monkeypatch):
    honest = indicators.compute
    monkeypatch.setattr(timeline.indicators, "compute", lambda of: honest(of) | {"macd": np.roll(of.close, -1)})
    stored(workspace, "ACME", made_up(count=300))
    with pytest.raises(core.Refusal, match="look-ahead check failed: the indicators"):
        run(workspace, core.Design())


def test_a_planted_leak_in_the_models_fails_the_check(workspace, monkeypatch):
    stored(workspace, "ACME", made_up(count=300))
    table = type(workspace.timeline("ACME").forecaster._table)
    honest = table.known_at
    monkeypatch.setattr(table, "known_at", lambda self, at: honest(self, len(self.future_return) - 1))
    with pytest.raises(core.Refusal, match="look-ahead check failed: the forecast"):
        run(workspace, core.Design())


def test_a_planted_leak_in_memory_fails_the_check(demo, monkeypatch):
    honest = scratch_memory.Scratch._learn
    monkeypatch.setattr(scratch_memory.Scratch, "_learn", lambda self, day: honest(self, date.max))
    monkeypatch.setattr(similar_trades, "known", lambda rows, *_: rows)
    with pytest.raises(core.Refusal, match="look-ahead check failed: a memory"):
        run(demo, MONTHS)


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ("--from 2010-01-01", "1 Jan 2010 is outside the prices, which run from 2 Jan 2017 to 31 Dec 2025"),
        ("--to 2026-06-01", "1 Jun 2026 is outside the prices"),
        ("--from 2024-01-01 --to 2023-01-01", "Swap the dates"),
        ("--from 2024-01-01 --to 2024-01-12", "too short: SIM-STEEL has 10 usable days"),
        ("--to 2017-06-01", "first 200 candles warm up"),
        ("--from 0001-01-02", "outside the prices"),
        ("--from 2024-01-01 --apart-from 2023-01-01", "must lie inside"),
        ("NOPE", "no prices for NOPE"),
        ("--seed -1", "seed must be"),
        ("--analyst groq", "Groq is not connected"),
        ("--hindsight", "Hindsight is not connected"),
    ],
)
def test_a_design_that_cannot_run_is_refused_before_anything_is_kept(demo, options, why):
    result = cli("--profile", "demo", "experiment", STEEL, *options.split())
    assert result.exit_code == 1 and why in result.stderr and not core.list_experiments(demo)


def test_the_command_keeps_its_contract(demo):
    said = cli_json("--profile", "demo", "experiment", STEEL, "--from", "2024-05-01", "--to", "2024-08-30")
    assert (said["verdict"], said["interval"], said["smallest_detectable"]) == ("inconclusive", [0, 0], None)
    assert all(list(each) == ["symbol", "date", "arm", "direction", "quantity"] for each in said["decisions"])
    assert len(said["decisions"]) == 4 * said["signals"] > 0
    assert cli_json("--profile", "demo", "experiments", "show", 1) == said


def test_the_exports_hold_every_decision_and_need_no_network(finished):
    workspace, _, report, rulings = finished
    rows = list(csv.DictReader(io.StringIO(core.lab.experiment_csv(workspace, 1).decode("utf-8-sig"))))
    assert [int(row["quantity"]) for row in rows if row["arm"] == ON] == [each.on.quantity for each in rulings]
    page = experiment_page.html(workspace, 1).decode()
    assert page.count("<details>") == report.findings.whole.differing and "Happened: " in page and "<polyline" in page
    assert "http" not in page and "<script" not in page


def test_a_background_run_can_be_cancelled_and_resumed(demo):
    number = core.new_experiment(demo, replace(YEARS, symbols=(STEEL,))).id

    def state():
        return core.lab.get_experiment(demo, number).state

    core.lab.start_experiment(demo, number)
    eventually(lambda: state() != "starting")
    core.lab.cancel_experiment(demo, number)
    eventually(lambda: state() == "stopped")
    assert "cancelled" in core.lab.get_experiment(demo, number).words
    assert cli("--profile", "demo", "experiments", "resume", number, "--background").exit_code == 0
    eventually(lambda: state() == "done", 180)


def test_a_run_that_died_shows_as_interrupted(demo):
    number = core.new_experiment(demo, MONTHS).id
    notebook = running.Notebook(demo)
    notebook.note(number, state="running")
    with notebook.lock(number, 0):
        assert core.lab.get_experiment(demo, number).state == "running"
    assert "interrupted" in core.lab.get_experiment(demo, number).words
    notebook.path_for(number, "scratch").mkdir()
    core.lab.cancel_experiment(demo, number)
    assert not notebook.path_for(number, "scratch").exists()
    assert core.run_experiment(demo, number).experiment.state == "done"


@pytest.fixture
def with_groq(demo, stand_in, monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", "gsk_madeUpForTests0123456789")
    monkeypatch.setenv("GROQ_BASE_URL", stand_in.url)
    monkeypatch.setattr(core.base.deadline, "backoff", lambda attempts: 0.05)
    stand_in.replies = [groq_answer()]
    return core.open_workspace("demo")


ASKED = replace(MONTHS, groq=True)


def test_groq_is_not_called_until_the_count_is_accepted(with_groq, stand_in):
    result = cli(
        "--profile", "demo", "experiment", STEEL, "--from", ASKED.first, "--to", ASKED.last, "--analyst", "groq"
    )
    assert result.exit_code == 1 and not stand_in.requests
    assert f"needs {2 * len(run(with_groq, MONTHS)[1])} calls" in result.stderr and "--yes" in result.stderr


def test_an_outage_stops_the_run_and_no_answer_is_paid_for_twice(with_groq, stand_in):
    stand_in.replies = [groq_answer()] * 4 + [(503, {})]
    with pytest.raises(core.Refusal, match=r"error \(503\).*experiments resume 1"):
        run(with_groq, ASKED)
    assert 0 < len(core.experiment_rulings(with_groq, 1)) < 5
    stand_in.replies = [(429, {}), groq_answer()]
    report, rulings = run(with_groq, ASKED)
    prompts = Counter(json.dumps(request["body"]["messages"]) for request in stand_in.requests)
    assert sorted(prompts.values())[-2:] == [1, 3]  # the one that met the outage and then the rate limit
    assert len(rulings) < len(prompts) <= core.lab.groq_calls(with_groq, ASKED) == 2 * len(rulings)
    assert {(each.on.side, each.on.style) for each in rulings} == {(LONG, "wide")} and report.experiment.id == 1
    stand_in.requests.clear()
    again, repeated = run(with_groq, ASKED)
    assert (again.findings, repeated, stand_in.requests) == (report.findings, rulings, [])
    assert [part.first for part in report.findings.parts] == [date(2024, 5, 1), date(2024, 7, 1)]  # the model's cutoff


def test_no_prompt_holds_a_ticker_date_or_price_even_in_its_memories(with_groq, stand_in):
    run(with_groq, ASKED)
    briefs = [request["body"]["messages"][1]["content"] for request in stand_in.requests]
    assert any(json.loads(brief)["memories"] for brief in briefs)
    told = " ".join(briefs)
    assert not re.search(r"SIM|STEEL|20[12]\d|\d,?\d{3}|\d{3}\.\d|\b(May|Jun|Jul|Aug)\b", told)


def test_a_rejected_answer_counts_as_a_model_failure_and_is_not_asked_again(with_groq, stand_in):
    stand_in.replies = [completion("not JSON")]
    report, rulings = run(with_groq, ASKED)
    assert report.findings.arms[ON].model_failures == report.findings.arms[OFF].model_failures == len(rulings)
    assert [each.on.order for each in rulings] == [each.on.order for each in run(with_groq, MONTHS)[1]]
    stand_in.requests.clear()
    run(replace(with_groq, now=lambda: with_groq.now().replace(year=2100)), ASKED)
    assert not stand_in.requests


def test_a_verdict_on_days_that_the_model_may_have_read_says_so(with_groq):
    report, _ = run(with_groq, replace(ASKED, apart_from=date(2024, 6, 3)))
    assert len(report.findings.parts) == 3 and "read about the days up to 30 Jun 2024" in report.meaning
    assert "do not rely on this verdict" in run(with_groq, replace(ASKED, last=date(2024, 6, 28)))[0].meaning
    assert "may have read" not in run(with_groq, replace(ASKED, first=date(2024, 7, 1)))[0].meaning


def test_groq_may_take_the_other_side(with_groq, stand_in):
    stand_in.replies = [groq_answer(direction="short", plan="short-wide")]
    report, rulings = run(with_groq, ASKED)
    assert {each.on.side for each in rulings} == {SHORT} and report.findings.arms[core.Arm.LONG_ONLY].trades == 0


def test_a_hindsight_that_is_down_stops_the_run_and_keeps_it(demo, stand_in, monkeypatch):
    monkeypatch.setenv("HINDSIGHT_URL", stand_in.url)
    stand_in.replies = [(503, {})]
    with pytest.raises(core.Refusal, match=r"Hindsight answered with an error \(503\).*resume"):
        run(core.open_workspace("demo"), replace(MONTHS, hindsight=True))
    assert core.lab.get_experiment(demo, 1).state == "stopped"
