"""Programs written against a release's `core` keep working."""

from dataclasses import replace
from decimal import Decimal

import pytest

import core
from tests.released import python_api
from tests.released.examples import examples, tables, traded
from tests.released.records import entries, recorded


@pytest.mark.parametrize(("name", "released"), recorded("python"))
def test_a_public_name_keeps_all_that_it_offered(name, released):
    assert name in core.__all__ or name.startswith("formats.")
    assert python_api.losses(released, python_api.describe(python_api.named(name))) == []


def test_what_a_public_name_leads_to_keeps_all_that_it_offered(workspace, yahoo):
    found, lost = examples(workspace, yahoo), []
    for route, released in entries("reached"):
        kinds = {type(each) for each in python_api.reach(found, route)}
        if not kinds:
            lost.append(f"{route} leads to nothing")
        for kind in kinds:
            lost += [f"{route}: {fault}" for fault in python_api.losses(released, python_api.members(kind))]
    assert lost == []


def test_a_table_keeps_its_columns_in_their_order(workspace, tmp_path):
    today = tables(workspace, tmp_path)
    for name, released in entries("columns"):
        assert [column for column in today.get(name, []) if column in released] == released, name


def test_a_word_does_for_a_choice_whose_class_is_not_public(workspace):
    traded(workspace)
    assert list(core.read_journal(workspace, "p", only={"instrument": "ACME"}).by("instrument")) == ["ACME"]


def test_a_books_broker_can_be_changed_without_naming_its_class(workspace):
    broker = replace(core.get_book(workspace, "live").broker, delivery_percent=Decimal("0.1"))
    assert core.change_book(workspace, "live", broker=broker).broker.delivery_percent == Decimal("0.1")


def test_progress_is_told_a_share_and_some_words(workspace):
    traded(workspace)
    told = []
    core.study(workspace, progress=lambda share, words: told.append((share, words)))
    assert told and all(0 <= share <= 1 and isinstance(words, str) for share, words in told)
