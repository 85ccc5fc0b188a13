"""An action reaches the value, book, setup and record that the page shows."""

import csv
import html
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

import core
from app.widgets.settings import backups
from app.widgets.shared import job_progress
from core import blind_practice
from core.market import series
from core.setups import Definition, Plan
from tests.app.test_pages import checked, field, opened, press, visit, words
from tests.desks import LONG, SHORT, cli, learn, made_up, stored, take

HISTORY = made_up(count=420)
DAY = HISTORY.day(400)


@pytest.fixture
def acme(workspace):
    stored(workspace, "ACME", HISTORY)
    core.new_book(workspace, "p", DAY, 1_000_000)
    core.upkeep.remember_profile(workspace)
    core.upkeep.set_preference(workspace, "book", "p")
    return workspace


@pytest.fixture
def two_setups(acme):
    core.setups.save_setup(acme, Definition("first", LONG, "close > 1", Plan(1, 2, 5)))
    core.setups.save_setup(acme, Definition("second", LONG, "close > 2", Plan(3, 6, 30)))
    return acme


def sheet_of(rows):
    return list(csv.DictReader(core.scan.as_sheet(rows).decode("utf-8-sig").splitlines()))


def take_button(app):
    return next((button for button in app.button if button.label.startswith("Take")), None)


def toasts(app):
    return " ".join(toast.value for toast in app.toast).replace("\\", "")


@pytest.mark.parametrize("name", ["first", "second", "trend"])
def test_a_scan_narrowed_to_a_setup_has_that_setups_plan_link_and_export(two_setups, name, tmp_path):
    desk = core.analyze(two_setups, "ACME", "p", setup=name).hypothesis
    [row] = core.scan.with_setups(two_setups, core.run_scan(two_setups, "p").rows, [name])
    assert row.hypothesis == desk and desk.setup == name
    cli("scan", "--book", "p", "--setup", name, "--export", tmp_path / "scan.csv")
    [line] = csv.DictReader((tmp_path / "scan.csv").read_text("utf-8-sig").splitlines())
    assert (line["setup"], float(line["stop"])) == (desk.setup, float(desk.plan.stop))

    app = visit("scan")
    page = html.unescape(words(checked(field(app.multiselect, "Setup").set_value([name]).run())))
    assert str(desk.plan) in page and f"symbol=ACME&setup={name}" in page
    assert field(visit("desk", symbol="ACME", setup=name).number_input, "Stop").value == float(desk.plan.stop)


def test_a_scan_narrowed_to_a_short_that_cannot_be_held_shows_no_other_plan(two_setups):
    core.setups.save_setup(two_setups, Definition("fade", SHORT, "close > 3", Plan()))
    [row] = core.scan.with_setups(two_setups, core.run_scan(two_setups, "p").rows, ["fade"])
    assert row.hypothesis.setup is None and not row.is_worth_a_look


def test_the_sheet_has_no_minus_zero(market):
    row = core.run_scan(market, "p").rows[0]
    [line] = sheet_of([replace(row, standing=replace(row.standing, from_high=-0.0001))])
    assert line["from_high_percent"] == "0.0"


def test_skipping_one_setup_does_not_stand_for_another(two_setups):
    first, second = (core.analyze(two_setups, "ACME", "p", setup=name) for name in ("first", "second"))
    core.skip(two_setups, first)
    assert core.desk.skipped(two_setups, second) is None
    shadow = core.get_trade(two_setups, core.skip(two_setups, second).trade_id)
    assert (shadow.stop, shadow.hold, shadow.is_working) == (second.hypothesis.plan.stop, 30, True)


def test_the_best_plan_is_one_that_the_book_can_place_and_a_skip_says_what_follows(acme):
    core.setups.save_setup(acme, Definition("fade", SHORT, "close > 3", Plan()))
    series.set_lot(acme.store, "ACME", 10)
    assert core.analyze(acme, "ACME", "p").hypothesis.plan.side is SHORT
    series.set_lot(acme.store, "ACME", 5000)
    best = core.analyze(acme, "ACME", "p").hypothesis
    assert best.plan.side is LONG and best.size.quantity
    assert core.run_scan(acme, "p").rows[0].hypothesis == best
    app = visit("desk")
    assert field(app.number_input, "Quantity").value == best.size.quantity
    assert "runs on with no money" in toasts(press(app, "Skip"))
    field(app.segmented_control, "The case for").set_value("Short").run()
    assert "nothing to follow" in toasts(press(app, "Skip"))
    assert [shadow.side for shadow in core.list_trades(acme, "p", shadows=True)] == [LONG]


def test_a_first_target_takes_half_and_is_drawn(acme):
    app = opened(visit("desk"), "modify ")
    field(app.number_input, "Quantity").set_value(51)
    first = round(HISTORY.close[400]) + 5
    field(app.number_input, "First target").set_value(first).run()
    assert "notice error" not in words(app)
    assert f'"name": "First target", "price": {first}.0' in app.get("bidi_component")[0].proto.json
    checked(take_button(app).click().run())
    assert core.get_trade(acme, 1).tactics.first_quantity == 25


def test_a_first_target_below_zero_is_refused_on_the_ticket(acme):
    app = opened(visit("desk"), "modify ")
    checked(field(app.number_input, "First target").set_value(-5).run())
    assert "notice error" in words(app) and take_button(app) is None and app.get("bidi_component")


def test_an_exit_condition_that_cannot_be_read_stops_the_order(acme):
    app = opened(visit("desk"), "modify ")
    field(app.text_input, "Also leave when").set_value("close <").run()
    assert "notice error" in words(app) and take_button(app) is None


def test_an_override_ticked_for_one_order_is_not_ticked_for_the_next(demo):
    app = visit("desk")
    for quantity in (40, 41):
        field(app.number_input, "Quantity").set_value(quantity).run()
        [override] = [box for box in app.checkbox if box.label.startswith("Override")]
        assert not override.value
        override.check().run()
        checked(take_button(app).click().run())
    assert [trade.quantity for trade in core.list_trades(demo, "practice")] == [40, 41]


def everything_sent(app):
    return " ".join(str(getattr(node, "proto", "")) for node in app._tree)


def test_nothing_that_names_a_blind_share_or_its_dates_reaches_the_browser(workspace):
    stored(workspace, "ACME", made_up(count=1400))
    series.set_lot(workspace.store, "ACME", 1375)
    book = blind_practice.start(workspace, core.list_books(workspace)[0], seed=1)
    core.scan.add_event(workspace, made_up(count=1400).after(book.clock).day(2), "Anvil results", "ACME")
    core.upkeep.remember_profile(workspace)
    core.upkeep.set_preference(workspace, "book", book.name)
    app = visit("desk")
    sent = [everything_sent(app)]
    checked(field(app.segmented_control, "Side").set_value("Short").run())
    sent.append(everything_sent(app))
    field(app.number_input, "Quantity").set_value(1375 * 2)
    field(app.number_input, "Stop").set_value(field(app.number_input, "Stop").value * 1.1).run()
    sent.append(everything_sent(checked(take_button(app).click().run())))
    sent.append(everything_sent(press(app, "Next day")))
    sent.append(everything_sent(checked(field(app.segmented_control, "Do what").set_value("Close").run())))
    assert core.get_trade(workspace, 1).side is SHORT and "How many" in sent[-1]
    telling = (
        rf"ACME|Anvil|expiry on|(step: |lots? of )1,?375|{book.clock.year}-\d\d-\d\d|[A-Z][a-z]{{2}} {book.clock.year}"
    )
    assert [found[0] for page in sent for found in re.finditer(telling, page)] == []


def test_a_mark_is_told_of_only_in_the_book_in_which_it_was_made(demo):
    lesson = learn(demo)
    app = opened(visit("memory", id=lesson.id), "open wrong ")
    field(app.text_input, f"Why is {lesson.id} wrong?").set_value("a slip")
    press(app, "Mark wrong")
    assert "is marked wrong" in words(visit("desk"))
    core.upkeep.set_preference(demo, "book", "live")
    assert "is marked wrong" not in words(visit("desk"))


def test_a_draft_does_not_follow_into_another_profile(acme):
    stored(core.upkeep.new_profile("other"), "ACME", HISTORY)
    app = visit("setups", name="")
    app.text_area[0].set_value("close > 123").run()
    app.switch_page("../pages/settings.py").run()
    field(app.selectbox, "Open profile").set_value("other").run()
    app.switch_page("../pages/setups.py").query_params["name"] = ""
    assert checked(app.run()).text_area[0].value == ""


def test_a_deleted_profiles_backup_is_offered_in_a_new_one(acme):
    core.upkeep.new_profile("gone")
    core.backup(core.upkeep.new_profile("alive"))
    kept = core.upkeep.delete_profile("gone").kept
    assert field(visit("settings").selectbox, "A backup in the data folder").options == [kept.name]


def test_the_last_price_of_a_position_has_its_date(acme):
    take(acme, "ACME", "p")
    assert f"{HISTORY.close[400]:.2f} on {core.formats.day(DAY)}" in words(visit("trades"))


def test_the_tour_starts_again_with_a_long_to_take_and_its_rule(demo):
    app = press(visit("desk"), "Show the tour")
    assert "Tour 2 of 8" in words(press(app, "Take long"))
    assert "Tour 3 of 8" in words(press(app, "Next day"))
    stop = field(app.number_input, "New stop")
    assert "Tour 4 of 8" in words(checked(stop.set_value(stop.value * 0.95).run()))
    [held] = core.paper.positions(demo, core.get_book(demo, "sample"))
    core.close_trade(demo, held.trade.id)
    assert "Tour 5 of 8" in words(app.run())
    assert "Tour 6 of 8" in words(press(app, "Next step"))
    [rule] = core.list_memories(demo, core.MemoryFilter(kind=core.MemoryKind.RULE))
    core.mark_wrong(demo, rule.id, "a sample")
    assert "Tour 7 of 8" in words(app.run())
    assert "Tour 1 of 8" in words(press(app, "Start the tour again"))
    assert core.get_memory(demo, rule.id).status is core.MemoryStatus.ACTIVE
    assert core.analyze(demo, "SIM-STEEL", "sample").hypothesis.verdict == "long"


def test_a_dialog_stays_open_when_a_job_ends(acme, monkeypatch):
    app = visit("settings")
    ended = [SimpleNamespace(is_running=False, text="Studied ACME.")]
    # In a browser a timer runs this fragment, some time after the dialog was drawn.
    monkeypatch.setattr(backups, "show", lambda: ended and job_progress._running_briefly(ended.pop()))
    assert "Make it" in [button.label for button in press(app, "New profile").button] and not ended


def test_take_orders_the_quantity_shown_though_a_stop_typed_with_it_would_change_that(acme):
    app = visit("desk")
    shown, stop = field(app.number_input, "Quantity").value, round(HISTORY.close[400] * 0.8)
    field(app.number_input, "Stop").set_value(stop)
    assert "Your limits are" in words(checked(take_button(app).click().run()))
    assert (core.get_trade(acme, 1).quantity, core.get_trade(acme, 1).stop) == (shown, stop)
