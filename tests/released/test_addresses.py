"""A bookmark of a release's page opens what it opened."""

from datetime import date

import pytest

import core
from tests.desks import LONG, as_file, made_up
from tests.released.addresses import chosen, shown, visit
from tests.released.records import entries

PATHS = sorted({path for _, paths in entries("pages") for path in paths})
PLACE = "profile=mine&book=p"


@pytest.fixture
def mine(workspace):
    """A profile and a book that the app would not open by itself."""
    core.import_files(workspace, [as_file(made_up(count=30), "OTHER.csv")])
    opened = core.open_workspace("mine")
    core.import_files(opened, [as_file(made_up(count=300), name) for name in ("ACME.csv", "ZINC.csv")])
    core.new_book(opened, "p", date(2018, 1, 15))
    return opened


def closed_trade(workspace, note):
    trade = core.place(workspace, core.Order("ACME", LONG, 10, 100, 900), "p").trade
    core.advance(workspace, "p", 2)
    return core.close_trade(workspace, trade.id, note=note)


@pytest.mark.parametrize("path", PATHS)
def test_a_page_opens_at_its_path(mine, path):
    visit(f"{path}?{PLACE}")


def test_an_address_names_the_profile_and_the_book(mine):
    closed_trade(mine, "only in this book")
    assert "only in this book" in shown(visit("/trades?profile=mine&book=p"))
    assert "only in this book" not in shown(visit("/trades?profile=mine&book=live"))


@pytest.mark.parametrize("path", ["/", "/lab"])
@pytest.mark.parametrize("symbol", ["ACME", "ZINC"])
def test_an_address_names_the_instrument(mine, path, symbol):
    assert symbol in chosen(visit(f"{path}?symbol={symbol}&{PLACE}"))


def test_an_address_names_the_trade(mine):
    first, second = closed_trade(mine, "the first note"), closed_trade(mine, "the second note")
    assert "the first note" in shown(visit(f"/trades?id={first.id}&{PLACE}"))
    assert "the first note" not in shown(visit(f"/trades?id={second.id}&{PLACE}"))


def test_an_address_names_the_memory(mine):
    lesson = core.lesson_of(mine, closed_trade(mine, "a note").id)
    core.mark_wrong(mine, lesson.id, "a reason in its history")
    assert "a reason in its history" in shown(visit(f"/memory?id={lesson.id}&{PLACE}"))
    assert "a reason in its history" not in shown(visit(f"/memory?{PLACE}"))


def test_an_address_names_the_labs_view_and_experiment(mine):
    for symbol in ("ACME", "ZINC"):
        core.run_experiment(mine, core.new_experiment(mine, core.Design((symbol,))).id)
    for number in ("1", "2"):
        assert number in map(str, chosen(visit(f"/lab?view=memory&experiment={number}&{PLACE}")))
    assert "1" not in map(str, chosen(visit(f"/lab?view=models&experiment=1&{PLACE}")))
