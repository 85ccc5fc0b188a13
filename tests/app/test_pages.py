"""The pages through Streamlit's own test driver. tests/full drives them in a browser."""

import re
from datetime import timedelta
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import core
from app.session import PAGES
from tests.desks import STEEL, flat, learn, made_up, stored, take
from tests.stand_ins import groq_answer

MAIN = Path(__file__).parents[2] / "app" / "main.py"


def visit(page, **query):
    app = AppTest.from_file(MAIN, default_timeout=60).switch_page(f"../pages/{page}.py")
    app.query_params.update(query)
    return checked(app.run())


def checked(app):
    assert not app.exception, app.exception[0].stack_trace
    return app


def words(app):
    markup = " ".join(element.proto.body for element in app.get("html"))
    return re.sub(r'<(?:abbr [^>]*|span class="amount")>([^<]*)</\w+>', r"\1", markup)


def press(app, label):
    return checked(next(button for button in app.button if button.label == label).click().run())


def opened(app, key_start):
    """With the expanders or popovers of those keys open."""
    for key in list(app.session_state):
        if key.startswith(key_start):
            app.session_state[key] = True
    return checked(app.run())


def field(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


@pytest.mark.parametrize("page", PAGES)
def test_every_demo_page_says_that_it_is_simulated(demo, page):
    assert "Simulated market" in words(visit(page))


@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_on_an_empty_profile(workspace, page):
    core.upkeep.remember_profile(workspace)
    assert "Profile: default" in words(visit(page))


def test_a_ticket_with_no_quantity_is_not_headed_as_an_order(demo):
    app = field(visit("desk").number_input, "Quantity").set_value(0).run()
    assert "long, with no quantity yet" in words(app) and "at the next open" not in words(app)


def test_a_bad_ticket_gets_a_message_and_no_take_button(demo):
    app = visit("desk")
    field(app.number_input, "Stop").set_value(9999.0).run()
    assert "stop must be below its entry" in words(app) and "Take long" not in [button.label for button in app.button]


def test_a_pending_practice_order_can_be_advanced_and_closed(demo):
    take(demo)
    assert "The whole trade" in words(press(visit("trades"), "Advance a day and close"))


def test_the_close_form_keeps_the_trade_open_on_an_impossible_price(demo):
    take(demo), core.advance(demo, "practice")
    app = visit("trades")
    app.radio[0].set_value("My own price and date").run()
    field(app.number_input, "Exit price").set_value(5.0)
    assert "did not trade" in words(press(app, "Close the trade")) and core.get_trade(demo, 1).is_working


def test_stale_prices_offer_a_practice_book(workspace):
    stored(workspace, "ACME", made_up())
    app = visit("desk")
    assert "days old" in words(app)
    assert "days old" not in words(press(app, "Practise on past candles"))
    assert core.list_books(workspace)[-1].clock < made_up().day(-1) - timedelta(100)


def test_a_rule_entered_in_the_form_clamps_the_ticket(demo):
    app = visit("memory")
    field(app.number_input, "At most").set_value(7)
    press(app, "Save the rule")
    assert field(visit("desk").number_input, "Quantity").value == 7


def test_a_wrong_lesson_is_shown_on_the_memory_page_alone(demo):
    lesson = learn(demo, note="<b>secret sauce</b>")
    core.mark_wrong(demo, lesson.id, "no")
    assert "&lt;b&gt;secret sauce" in words(visit("memory", id=lesson.id))
    assert "secret sauce" not in words(visit("trades", id="1")) + words(visit("desk"))


@pytest.mark.parametrize(("page", "message"), [("memory", "no memory"), ("trades", "“&lt;x&gt;” is not a trade")])
def test_a_bad_address_gets_a_message(demo, page, message):
    assert message in words(visit(page, id="<x>"))


def test_a_replayed_trade_from_after_the_clock_stays_hidden(demo):
    future = core.list_memories(demo, core.MemoryFilter(replayed=True, symbol=STEEL), limit=1)[0]
    assert future.id + "<" not in words(visit("memory"))
    assert "had not ended" in words(visit("trades", id=str(future.trade_id)))


def test_the_desk_says_why_groq_did_not_answer(demo, stand_in, monkeypatch):
    stand_in.replies = [groq_answer(risk="It stops at 181.30.")]
    monkeypatch.setenv("GROQ_API_KEY", "made-up-key")
    monkeypatch.setenv("GROQ_BASE_URL", stand_in.url)
    page = words(visit("desk"))
    assert "number of its own" in page and "by Groq" not in page and "181.30" not in page


def test_a_saved_key_never_returns_to_the_page(demo, home):
    core.upkeep.save_settings(home, groq_api_key="made-up-key")
    app = visit("settings")
    assert "key set" in words(app) and "made-up-key" not in str([element.proto for element in app.text_input])


def test_a_stale_close_form_closes_nothing_and_says_why(demo):
    take(demo), core.advance(demo, "practice")
    app = visit("trades")
    core.advance(demo, "practice")
    assert "Another tab" in press(app, "Close the trade").toast[0].value and core.get_trade(demo, 1).is_working


def test_the_traders_note_comes_back_on_the_desk(demo):
    learn(demo, note="I chased it")
    core.paper.jump(demo, "practice", STEEL, core.paper.Jump.SIMILAR_DAY)
    assert "I chased it" in words(visit("desk"))


def test_the_tickets_quantity_follows_the_stop_until_one_is_typed(workspace):
    stored(workspace, "ACME", made_up())
    app, close = visit("desk"), made_up().close[-1]

    def quantity_with_a_stop_of(distance):
        checked(field(app.number_input, "Stop").set_value(round(close, 2) - distance).run())
        return field(app.number_input, "Quantity").value

    assert quantity_with_a_stop_of(200) == 250
    field(app.number_input, "Sizes come from your capital. How much is it, in ₹?").set_value(1_000_000)
    assert "Use this capital" not in [button.label for button in press(app, "Use this capital").button]
    assert quantity_with_a_stop_of(200) == 50
    field(app.number_input, "Quantity").set_value(70).run()
    assert quantity_with_a_stop_of(250) == 70 and "Over 1% of the book at risk" in words(app)


def test_a_modified_ticket_places_its_tactics_and_keeps_the_reason(demo):
    app = opened(visit("desk"), "modify ")
    field(app.radio, "Enter at").set_value("Limit").run()
    limit = round(field(app.number_input, "Limit price").value) - 10
    field(app.number_input, "Limit price").set_value(float(limit))
    field(app.text_input, "Why").set_value("wait for a dip").run()
    press(app, "Take as modified")
    trade = core.get_trade(demo, 1)
    assert (trade.reference, trade.tactics.entry) == (limit, "limit")
    page = words(visit("trades"))
    assert f"waits for its limit at {limit:,.2f}" in page and "Your reason: wait for a dip" in page


def test_a_skip_shows_on_the_desk_and_then_in_the_journal(demo):
    assert "skipped" in words(press(visit("desk"), "Skip"))
    core.advance(demo, "practice", 20)
    assert "Skipped an advised plan" in words(visit("journal"))
    [shadow] = core.list_trades(demo, "practice", shadows=True)
    assert "It used no money" in words(visit("trades", id=str(shadow.id)))


def test_the_close_form_previews_what_the_trade_then_nets(demo):
    take(demo), core.advance(demo, "practice", 2)
    app = visit("trades")
    preview = words(app)
    press(app, "Close the trade")
    assert core.formats.rupees(core.get_trade(demo, 1).net_pnl, 2, signed=True) in preview
    assert "thin evidence" in words(visit("journal"))


def test_closing_a_trade_that_another_tab_has_closed_says_so(demo):
    take(demo), core.advance(demo, "practice")
    app = visit("trades")
    core.close_trade(demo, 1, quantity=5)
    assert "nothing was done" in words(press(app, "Close the trade")) and core.get_trade(demo, 1).remaining == 30


def test_the_what_if_follows_the_tickets_quantity(demo):
    app = visit("desk")
    field(app.number_input, "Quantity").set_value(11).run()
    app.session_state["detail"] = True
    assert "This ticket, 11" in words(checked(app.run()))


def test_the_desk_keeps_how_it_got_here_until_it_is_asked_for(demo):
    app = visit("desk")
    details = ("Reflection", "Without memory; your rules", "Remembered: 31 like this", "It usually rises")
    assert not any(shown in words(app) for shown in details)
    app.session_state["detail"] = True
    opened = words(checked(app.run()))
    assert all(shown in opened for shown in details)
    assert re.search(r"\d\sR</div>\s*<div><span[^>]*>\d trades?, \d+% won: too few to lean on<", opened)


def test_the_hypothesis_cites_by_phrases_and_wrong_is_offered_only_where_it_can_matter(demo):
    app = visit("desk")
    shown = [each.proto.body for each in app.get("html")]
    case = next(each for each in shown if 'class="case"' in each)
    card = re.search(r'href="#(M-\d+)"[^>]*>Trades like this have made money', case)[1]
    assert "[M-" not in case and any(f'id="{card}"' in each and "<img" in each for each in shown)
    asked = [each.label for each in opened(app, "open wrong ").text_input if each.label.startswith("Why is")]
    rule = core.list_memories(demo, core.MemoryFilter(core.MemoryKind.RULE))[0]
    assert asked == [f"Why is {rule.id} wrong?", "Why is the record of long trend wrong?"]


def test_a_second_tab_shows_the_same_scan_until_something_changes(demo, monkeypatch):
    scans, run_scan = [], core.run_scan
    monkeypatch.setattr(core, "run_scan", lambda *given, **named: scans.append(1) or run_scan(*given, **named))
    visit("scan")
    visit("scan")
    assert len(scans) == 1
    core.watch(demo, STEEL)
    visit("scan")
    assert len(scans) == 2


def test_an_event_added_on_the_scan_warns_there_and_on_the_ticket(demo):
    app = visit("scan")
    assert f"symbol={STEEL}" in words(app)
    field(app.date_input, "Date").set_value(core.get_book(demo, "practice").clock + timedelta(3))
    field(app.text_input, "Event").set_value("<b>RBI</b>")
    assert "&lt;b&gt;RBI&lt;/b&gt; on" in words(press(app, "Save the event"))
    assert "&lt;b&gt;RBI&lt;/b&gt; on" in words(visit("desk"))


@pytest.mark.parametrize("page", ["desk", "scan", "lab"])
def test_a_flat_series_shows_no_nan(workspace, page):
    stored(workspace, "ACME", flat(400))
    assert not re.search(r"\b(nan|inf)\b", words(visit(page)), re.IGNORECASE)


def test_the_memory_switch_shows_both_decisions_side_by_side(demo):
    app = visit("desk")
    assert "Without it the size would be" in words(app)
    assert "With memory" not in words(app)
    assert "With memory" in words(checked(field(app.toggle, "Memory").set_value(False).run()))


@pytest.mark.parametrize("kind", core.MemoryKind)
def test_every_kind_of_memory_opens_and_can_be_deleted(demo, kind):
    learn(demo)
    for _ in range(3 if kind is core.MemoryKind.HABIT else 0):
        core.orders.advance_and_close(demo, take(demo).id)
    core.tell(demo, core.read_statement(demo, "I rush on Mondays", book="practice"), as_rule=False)
    core.ask(demo, f"results miss, {STEEL} gapped down, I am long", "practice", is_event=True)
    known = core.MemoryFilter(kind, known_by=core.get_book(demo, "practice").clock)
    memory = core.list_memories(demo, known, limit=1)[0]
    assert "(deleted)" in words(press(visit("memory", id=memory.id), "Delete 1 memory"))
    for page in ("desk", "trades", "advisor", "journal"):
        assert "Simulated market" in words(visit(page))


def test_feedback_given_on_the_desk_comes_back_there(demo):
    app = visit("desk")
    field(app.text_input, "What should it have said?").set_value("<i>too eager</i>")
    page = words(press(app, "Send feedback"))
    assert "You have rated these as off: direction" in page and "&lt;i&gt;too eager" in page


def test_terms_explain_themselves_on_the_page_and_in_the_advisor(demo):
    markup = " ".join(element.proto.body for element in visit("desk").get("html"))
    assert {"R", "ADX", "similar trades", "simulations"} <= set(re.findall(r"<abbr [^>]*>([^<]*)", markup))
    assert "from entry to stop" in core.ask(demo, "What is R?").lines[0]
    assert core.ask(demo, "what is my win rate?").by == "the journal"
