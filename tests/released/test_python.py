"""Programs written against a release's `core` keep working."""

import pytest

import core
from tests.released import python_api
from tests.released.examples import tables, traded
from tests.released.records import entries, recorded


@pytest.mark.parametrize(("name", "released"), recorded("python"))
def test_a_public_name_keeps_all_that_it_offered(name, released):
    assert name in core.__all__
    assert python_api.losses(released, python_api.describe(name)) == []


def test_a_table_keeps_its_columns_in_their_order(workspace, tmp_path):
    today = tables(workspace, tmp_path)
    for name, released in entries("columns"):
        assert [column for column in today.get(name, []) if column in released] == released, name


def test_progress_is_told_a_share_and_some_words(workspace):
    traded(workspace)
    told = []
    core.study(workspace, progress=lambda share, words: told.append((share, words)))
    assert told and all(0 <= share <= 1 and isinstance(words, str) for share, words in told)
