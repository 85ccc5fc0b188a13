"""Memory and the Advisor: nothing is stored unasked, and nothing typed is lost."""

import core
from tests.app.test_pages import checked, field, press, visit, words
from tests.desks import STEEL

TEACH = "Teach it a rule or a note, in your own words"


def stated(workspace):
    wanted = core.MemoryFilter(provenance=core.Provenance.STATED, status=core.MemoryStatus.ACTIVE)
    return [each.text for each in core.list_memories(workspace, wanted)]


def say(app, text, mode=None):
    if mode:
        app.session_state["mode"] = mode
    return checked(app.chat_input[0].set_value(text).run())


def test_the_rule_form_asks_which_stands(demo):
    core.teaching.add_rule(demo, core.teaching.Limit.QUANTITY, 40, "SIM-BANK")
    app = visit("memory")
    field(app.number_input, "At most").set_value(500)
    field(app.selectbox, "For").set_value("SIM-BANK")
    assert "Which stands?" in words(press(app, "Save the rule"))
    assert stated(demo) == ["Hold at most 40 of SIM-BANK."]
    press(app, "The new one stands")
    assert stated(demo) == ["Hold at most 500 of SIM-BANK."]


def test_a_refused_sentence_stays_in_its_box_and_a_second_rule_waits_beside_the_first(demo):
    app = visit("memory")
    for text in ("max 7 lots", "risk max 0.5% per trade", "risk max 500%"):
        field(app.text_input, TEACH).set_value(text)
        press(app, "Tell it")
    assert field(app.text_input, TEACH).value == "risk max 500%"
    assert [button.label for button in app.button].count("Confirm the rule") == 2


def test_a_report_is_remembered_only_on_a_click_and_the_next_message_is_a_question(demo):
    app = say(visit("advisor"), f"{STEEL} fell hard", "Report an event")
    assert stated(demo) == [] and app.session_state["mode"] == "Ask"
    assert "Accept" in str([button.label for button in press(app, "This happened: remember it").button])
    say(app, f"Show my trades where {STEEL} gapped down", "Report an event")
    assert len(stated(demo)) == 1 and "I did not understand “gapped" in words(app)


def test_a_correction_comes_back_whole_with_its_instrument_day_and_link(demo):
    analysis = core.analyze(demo, STEEL, "practice")
    text = "The stop was far too tight for this share. " * 4 + "Give it room."
    core.teaching.give_feedback(demo, analysis, core.teaching.Category.STOP, is_up=False, text=text, book="practice")
    shown = words(visit("desk", symbol=STEEL))
    assert f"On {core.formats.day(core.get_book(demo, 'practice').clock)}, of {STEEL}" in shown
    assert text in shown and "view=feedback" in shown


def test_a_sentence_that_is_not_read_opens_the_form_filled_in(demo):
    app = say(visit("advisor"), "Max 3 trades a week in pharma", "Tell it a rule or note")
    assert "Not understood: “pharma”" in words(app)
    assert (field(app.selectbox, "Rule").value, field(app.number_input, "At most").value) == ("Trades a week", 3)
    assert stated(demo) == ["Max 3 trades a week in pharma"]
    assert "Not understood" not in words(press(app, "Save this rule"))
    assert set(stated(demo)) == {"Max 3 trades a week in pharma", "At most 3 trades a week."}


def test_the_form_offers_every_kind_of_rule(demo):
    assert len(field(visit("memory").selectbox, "Rule").options) == len(core.teaching.Limit)
