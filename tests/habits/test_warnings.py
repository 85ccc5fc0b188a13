from datetime import date

import pytest

import core
from tests.desks import QUIET, Paper, candles, cli, cli_json, stored
from tests.habits.traders import three_early_exits_that_cost

NOTE = "I widened my stop AGAIN and hoped. Never widen the stop."
LOSES = [QUIET, (99, 99, 94, 96), (95, 95, 89, 90), *[QUIET] * 6]
TO_THE_NEXT = len(LOSES) - 1  # days from the first candle of one such trade


def widen_and_lose(paper, note=NOTE):
    paper.order(quantity=100)
    core.amend_trade(paper.workspace, paper.advance().id, stop=90, override=True)
    core.paper.set_note(paper.workspace, paper.advance(TO_THE_NEXT).id, note)


def five_and_a_sixth(workspace):
    paper = Paper(workspace).market(*LOSES * 12)
    for _ in range(5):
        widen_and_lose(paper)
    paper.order(quantity=100)
    return paper.advance()


@pytest.fixture
def sixth(built_once):
    """After five such trades, the last two against a warning, a sixth is open and will go the same way."""
    return built_once(five_and_a_sixth)


def names(result):
    return [each["habit"] for each in result["warnings"]]


def habits(book="p"):
    return {each["name"]: each for each in cli_json("habits", "--book", book)}


def test_it_warns_from_the_third_time_and_states_the_facts_from_the_first(paper):
    paper.market(*LOSES * 4)
    warned = []
    for _ in range(4):
        trade = paper.order(quantity=100)
        paper.advance()
        warned.append(names(cli_json("trade", "amend", trade.id, "--stop", 90)))
        paper.advance(TO_THE_NEXT)
        assert habits()["widened_stop"]["count"] == len(warned)
    assert warned == [[], [], [], ["widened_stop"]]


def test_the_warning_gives_the_record_and_the_last_words_and_a_dry_run_changes_nothing(sixth, workspace):
    habit = habits()["widened_stop"]
    assert (habit["count"], habit["trades"], round(habit["cost"])) == (5, [1, 2, 3, 4, 5], 2495)
    before = list(workspace.store.db.conn.iterdump())
    result = cli("trade", "amend", sixth.id, "--stop", 90, "--dry-run")
    assert (
        "Warning: This widens the stop. You have widened a stop 5 times. All 5 lost, and you are ₹2,495 worse off than "
        f"with your original stops. Too few to rule out chance. On your ACME trade of 25 Apr 2024 you wrote: “{NOTE}” "
        f"[{habit['memory_id']}]"
    ) in result.stderr
    for command in (f"close {sixth.id}", "open ACME --book p --side long --quantity 5 --stop 90 --target 120"):
        assert cli_json("trade", *command.split(), "--dry-run")["warnings"] == []
    assert list(workspace.store.db.conn.iterdump()) == before
    assert names(cli_json("trade", "amend", sixth.id, "--stop", 97)) == []


def test_heeding_is_priced_against_what_was_declined_and_going_ahead_is_counted(sixth, paper):
    assert cli_json("trade", "amend", sixth.id, "--stop", 90, "--heed")["stop"] == 90
    assert core.get_trade(paper.workspace, sixth.id).stop == 95
    paper.advance()
    assert habits()["widened_stop"]["warnings"] == {"heeded": 1, "ignored": 2, "saved": 0}  # not priced yet
    paper.advance(TO_THE_NEXT - 1)
    widen_and_lose(paper)
    assert habits()["widened_stop"]["warnings"] == {"heeded": 1, "ignored": 3, "saved": pytest.approx(499, abs=1)}
    assert "You heeded 1 of 4 warnings, which saved ₹499." in cli("habits", "--book", "p").stdout


def test_going_ahead_on_the_same_day_takes_back_the_heeding(sixth):
    for flags in (["--heed"], []):
        cli("trade", "amend", sixth.id, "--stop", 90, *flags)
    assert habits()["widened_stop"]["warnings"] == {"heeded": 0, "ignored": 3, "saved": 0}


def test_a_habit_marked_wrong_is_silent_until_it_is_restored_whatever_happens_next(sixth, paper, workspace):
    memory_id = habits()["widened_stop"]["memory_id"]
    core.mark_wrong(workspace, memory_id, "those were tests")
    assert names(cli_json("trade", "amend", sixth.id, "--stop", 90)) == []
    paper.advance(TO_THE_NEXT)
    assert "widened_stop" not in habits() and not core.journal.read_habits(workspace, "p").established
    core.restore_memory(workspace, memory_id)
    assert (habits()["widened_stop"]["count"], habits()["widened_stop"]["memory_id"]) == (6, memory_id)


def test_a_habit_follows_its_trades_and_its_book(sixth, workspace):
    core.paper.void_trade(workspace, 1)
    core.mark_wrong(workspace, core.lesson_of(workspace, 2).id, "a slip")
    core.teaching.delete_memories(workspace, core.lesson_of(workspace, 5).id)
    core.paper.set_note(workspace, 4, "again")
    core.paper.rename_book(workspace, "p", "q")
    habit = habits("q")["widened_stop"]
    assert habit["trades"] == [3, 4] and habit["text"].endswith("you wrote: “again”")
    core.paper.delete_book(workspace, "q")
    assert core.get_memory(workspace, habit["memory_id"]).status == "withdrawn"


def test_a_habit_that_has_stopped_is_noticed(sixth, paper):
    paper.advance(TO_THE_NEXT)
    for _ in range(4):
        assert not habits()["widened_stop"]["stopped"]
        paper.order(quantity=100)
        paper.advance(len(LOSES))
    assert "You have stopped: none of your last 5 positions had it." in habits()["widened_stop"]["text"]


def test_the_rule_made_of_a_habit_binds_and_an_override_is_a_habit(sixth, paper, workspace):
    [line] = core.journal.read_habits(workspace, "p").habits
    core.teaching.add_rule(workspace, core.paper.rule_against(line.habit).limit, None)
    refused = cli("trade", "amend", sixth.id, "--stop", 90)
    assert refused.exit_code == 1 and "Never widen the stop" in refused.stderr
    assert cli_json("trade", "amend", sixth.id, "--stop", 90, "--override")["stop"] == 90
    loss = -paper.advance(TO_THE_NEXT).net_pnl
    for _ in range(2):
        widen_and_lose(paper)
    report = core.journal.read_habits(workspace, "p")
    assert {each.habit.name: each.habit.count for each in report.habits} == {"broke_rule": 3, "widened_stop": 8}
    assert [each.habit.cost for each in report.habits] == pytest.approx([8 * 499, 3 * float(loss)], abs=5)


def test_a_rule_against_closing_early_binds_on_the_close(paper, workspace):
    paper.market(QUIET, QUIET).order()
    core.teaching.add_rule(workspace, core.teaching.Limit.NO_EARLY_EXIT, None)
    assert cli("trade", "close", paper.advance().id).exit_code == 1
    assert cli_json("trade", "close", 1, "--override")["status"] == "closed"
    assert habits().keys() == {"early_exit", "broke_rule"}


def test_words_typed_as_a_reason_bring_back_the_trades_with_such_words(sixth):
    warnings = cli_json("trade", "amend", sixth.id, "--hold", 12, "--reason", "widening my stop", "--dry-run")[
        "warnings"
    ]
    assert [each["habit"] for each in warnings] == ["own_words"]
    assert "The 5 trades on which you wrote so lost ₹5,189, and changing the plan cost ₹2,495." in warnings[0]["text"]
    assert "text search" in warnings[0]["text"]


def test_another_book_hears_of_a_habit_only_once_all_of_it_is_past(sixth, workspace):
    for name, start, expected in (("early", date(2024, 4, 1), []), ("late", date(2024, 5, 7), ["widened_stop"])):
        core.new_book(workspace, name, start)
        trade = core.place(workspace, core.Order("ACME", core.Side.LONG, 10, 80, 120), name).trade
        assert names(cli_json("trade", "amend", trade.id, "--stop", 70)) == expected


def test_a_habit_from_paper_warns_in_a_real_book(sixth, workspace):
    core.tradebook.start_real_book(workspace, "broker", 100_000)
    order = core.Order("ACME", core.Side.LONG, 10, 80, 120, entry_price=100)
    trade = core.place(workspace, order, "broker").trade
    assert names(cli_json("trade", "amend", trade.id, "--stop", 70)) == ["widened_stop"]


def test_the_ticket_warns_of_the_costliest_first_and_offers_the_usual_size(paper, workspace):
    paper.market(*LOSES * 12)
    for quantity in (10, 10, 10, 10, 10, 100, 100, 100):
        paper.order(quantity=quantity, tags=("fomo",))
        paper.advance(len(LOSES))
    order = core.Order("ACME", core.Side.LONG, 50, 95, 110, tags=("FOMO",))
    assert [each.name for each in core.desk.check_order(workspace, order, "p").warnings] == ["tag:fomo", "oversized"]
    untagged = core.desk.check_order(workspace, core.Order("ACME", core.Side.LONG, 50, 95, 110), "p")
    assert (
        untagged.warnings[0].now == "This risks 5.0 times your usual ₹50."
        and core.desk.usual_quantity(untagged, 1) == 10
    )
    ten, hundred = (core.get_trade(workspace, number).net_pnl for number in (1, 8))
    assert habits()["oversized"]["cost"] == pytest.approx(3 * float(ten - hundred), abs=3)  # STT is in whole rupees


def test_a_tradebook_shows_the_habits_that_need_no_plan_and_says_which_it_cannot(workspace, tmp_path):
    history = candles([(100, 104, 96, 100)] * 140, first="2025-01-01")
    stored(workspace, "ACME", history)
    rows = ["Date,Scrip,B/S,Qty,Rate"]
    for first in range(0, 120, 20):
        fills = [(0, "B", 100), (1, "S", 103), (4, "B", 100), (6, "B", 98), (14, "S", 97), (14, "S", 97)]
        rows += [
            f"{history.day(first + day)},ACME,{way},10,{price + at / 100}" for at, (day, way, price) in enumerate(fills)
        ]
    (tmp_path / "fills.csv").write_text("\n".join(rows))
    cli("tradebook", tmp_path / "fills.csv", "--book", "broker", "--yes")
    assert {name: each["count"] for name, each in habits("broker").items()} == {
        "averaged_down": 6,
        "held_losers": 6,
    }
    said = cli("habits", "--book", "broker")
    assert "a loser for 11.0 trading days on average, and a winner for 2.0." in habits("broker")["held_losers"]["text"]
    assert (
        "No plan is known for your 12 positions" in said.stderr and "missing for 2 of your 12 positions" in said.stderr
    )


@pytest.mark.parametrize(("first_winner", "has_stopped"), [(62, False), (92, True)])
def test_holding_losers_has_not_stopped_while_one_is_still_held(workspace, tmp_path, first_winner, has_stopped):
    day = candles([QUIET] * 140, first="2025-01-01").day
    losers = [("SLOW", first, first + 29, 97) for first in (0, 30, 60)]
    winners = [("QUICK", first, first + 1, 103) for first in range(first_winner, first_winner + 18, 3)]
    rows = [f"{day(a)},{name},B,10,100\n{day(b)},{name},S,10,{price}" for name, a, b, price in losers + winners]
    (tmp_path / "fills.csv").write_text("\n".join(["Date,Scrip,B/S,Qty,Rate", *rows]))
    cli("tradebook", tmp_path / "fills.csv", "--book", "broker", "--yes")
    assert habits("broker")["held_losers"]["stopped"] is has_stopped
    review = cli_json("review", "--book", "broker", "--week", str(day(89)))
    assert review["to_fix"] == "None stands out this week."  # three losers could be chance


def test_the_hypothesis_cites_a_habit_that_has_cost_and_not_with_memory_off(workspace):
    three_early_exits_that_cost(workspace)
    habit = habits()["early_exit"]
    said = cli_json("analyze", "ACME", "--book", "p")
    assert {
        "habit": "early_exit",
        "text": " ".join(habit["text"].split("\n")),
        "memory_id": habit["memory_id"],
    } in said["warnings"]
    assert habit["memory_id"] in said["hypothesis"]["cited"] and habit["memory_id"] in [
        m["id"] for m in said["memories"]
    ]
    assert cli_json("analyze", "ACME", "--book", "p", "--no-memory")["warnings"] == []


def test_the_reason_for_an_order_placed_away_from_the_desk_is_recalled_until_its_lesson_is_wrong(paper, workspace):
    paper.market(*LOSES * 2)
    order = ["trade", "open", "ACME", "--book", "p", "--side", "long", "--quantity", 9, "--stop", 95, "--target", 110]
    cli(*order, "--reason", "a tip from my cousin")
    paper.advance(len(LOSES))
    [warning] = cli_json(*order, "--reason", "my cousin has another tip", "--dry-run")["warnings"]
    assert "“a tip from my cousin” That ACME trade lost ₹" in warning["text"]
    core.mark_wrong(workspace, warning["memory_id"], "a slip")
    assert cli_json(*order, "--reason", "my cousin has another tip", "--dry-run")["warnings"] == []
