import json

import pytest

import core
from core import blind_practice
from tests.app.test_pages import press, visit, words
from tests.desks import made_up, stored


def started(workspace, seed=1):
    book = blind_practice.start(workspace, core.list_books(workspace)[0], seed)
    return book, blind_practice.session_of(workspace, book)


def bought(workspace, book, symbol):
    close = float(core.analyze(workspace, symbol, book.name).snapshot.close)
    order = core.Order(symbol, core.Side.LONG, 10, round(close * 0.6), round(close * 1.6), hold=8)
    return core.place(workspace, order, book.name).trade


def finished(workspace, book):
    blind_practice.finish(workspace, book)
    book = next(each for each in core.list_books(workspace) if each.name == book.name)
    return blind_practice.score(workspace, book, blind_practice.session_of(workspace, book))


def test_sessions_differ_in_share_and_date_and_each_has_a_book_of_its_own(demo):
    drawn = [started(demo, seed) for seed in range(6)]
    assert len({book.name for book, _ in drawn}) == len({session.start for _, session in drawn}) == 6
    assert len({session.symbol for _, session in drawn}) > 1


def test_it_is_refused_with_too_few_candles(workspace):
    stored(workspace, "TCS", made_up(count=300))
    with pytest.raises(core.Refusal, match="unbroken candles"):
        started(workspace)


def test_the_score_sets_an_early_exit_beside_what_the_same_order_made_untouched(demo):
    (alone, session), (meddled, _) = started(demo), started(demo)
    for book in (alone, meddled):
        trade = bought(demo, book, session.symbol)
        core.advance(demo, book.name, 2)
    core.close_trade(demo, trade.id)
    left_alone, changed = finished(demo, alone), finished(demo, meddled)
    assert left_alone.trades[0].exit_reason == "time" and left_alone.untouched == left_alone.net
    assert changed.untouched == left_alone.net != changed.net
    assert changed.unfinished == 0


def test_the_desk_hides_the_name_the_dates_and_the_verdict_until_their_time(demo):
    book, session = started(demo)
    core.upkeep.set_preference(demo, "book", book.name)

    def shown(app):
        [chart] = app.get("bidi_component")
        assert max(json.loads(json.loads(chart.proto.json)["candles"])["day"]) < 3
        return words(app) + chart.proto.json + " ".join(each.value for each in app.toast)

    app = visit("desk")
    assert "confidence" not in shown(app)
    press(app, "Take long")
    assert "The Desk would have said" in shown(app)
    press(app, "Next day")
    assert "XYZ, in at" in shown(app) and session.symbol not in shown(app)
    assert f" {session.start.year}" not in words(app)
    assert "Blind practice, day 1" in words(visit("journal"))
    assert f"That was {session.symbol}, {core.formats.day(session.start)}" in words(press(app, "Finish and reveal"))


def test_a_skip_ends_the_days_deciding_and_the_reveal_leaves_an_ordinary_desk(demo):
    book, session = started(demo)
    core.upkeep.set_preference(demo, "book", book.name)
    app = press(visit("desk"), "Skip")
    assert "The Desk would have said" in words(app) and not [each for each in app.button if "Take" in each.label]
    press(app, "Finish and reveal")
    other = next(each for each in core.symbols(demo) if each != session.symbol)
    assert app.selectbox[0].value == session.symbol
    assert app.selectbox[0].set_value(other).run().selectbox[0].value == other
    assert "That was" not in words(press(app, "Next day"))
