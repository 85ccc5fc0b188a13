"""Renaming and deleting books."""

import json
from datetime import date

import pytest
from pydantic import BaseModel

import core
from core.memory import records
from tests.app.test_pages import press, visit, words
from tests.desks import STEEL, cli, cli_json, flat, learn, recalled, stored, take


class AboutABook(BaseModel):
    book: str


@pytest.fixture
def used(demo):
    """The demo's practice book, with a closed trade, a working one, a skip's shadow, an answer and a memory."""
    lesson = learn(demo, note="I chased it")
    core.paper.set_tags(demo, lesson.trade_id, ["fomo"])
    core.skip(demo, core.analyze(demo, "SIM-BANK", "practice", side=core.Side.LONG, services=False))
    take(demo)
    core.advance(demo, "practice")
    core.ask(demo, "how am I doing?", "practice")
    with demo.store.write():
        kind, origin, details = core.MemoryKind.NOTE, core.Provenance.STATED, AboutABook(book="practice")
        records.add(demo.store, kind, origin, "about it", details, known_on=date(2030, 1, 1), symbol=None)
    return demo


def books_named_in_memories(workspace):
    return [json.loads(each.details)["book"] for each in records.select(workspace.store, "text = 'about it'")]


def test_everything_follows_a_renamed_book(used):
    used.store.run("CREATE TABLE later (account TEXT REFERENCES books (name))")
    used.store.run("INSERT INTO later VALUES ('practice'), ('live')")
    before = cli_json("--profile", "demo", "journal", "--book", "practice")
    assert cli_json("--profile", "demo", "book", "rename", "PRACTICE", "My May")["name"] == "My May"
    assert cli_json("--profile", "demo", "journal", "--book", "my may") == before | {"book": "My May"}
    assert [trade.book for trade in core.list_trades(used, "My May")] == ["My May"] * 2
    assert used.store.run("SELECT * FROM later").fetchall() == [("My May",), ("live",)]
    assert books_named_in_memories(used) == ["My May"] and core.upkeep.preference(used, "book") == "My May"
    assert len(core.advisor.conversation(used, "My May")) == 1
    assert core.paper.rename_book(used, "My May", "my may").name == "my may"
    used.store.check()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["rename", "live", "x"], "live book cannot be renamed"),
        (["rename", "p", "LIVE"], "already a book"),
        (["rename", "p", "(study)"], "cannot name a book"),
        (["delete", "Live", "--yes"], "live book cannot be deleted"),
        (["delete", "(study)", "--yes"], "no book named"),
        (["delete", "p"], "with 1 trade (1 open or pending). To go ahead, add --yes"),
    ],
)
def test_a_slip_is_refused(paper, workspace, arguments, said):
    paper.market().order()
    result = cli("book", *arguments)
    assert result.exit_code == 1 and said in result.stderr
    assert [book.name for book in core.list_books(workspace)] == ["live", "p"]


def test_a_deleted_book_leaves_no_trade_figure_or_memory_and_frees_its_name(used):
    lesson, book = core.lesson_of(used, 1), core.get_book(used, "practice")
    used.store.run("DELETE FROM outbox")
    gone = cli_json("--profile", "demo", "book", "delete", "practice", "--yes")
    assert (gone["trades"], gone["memories"], gone["answers"]) == (2, 5, 1)
    own = core.list_memories(used, core.MemoryFilter(replayed=False))
    assert [each.provenance for each in own] == ["sample"] and core.lesson_of(used, 1).is_waiting
    assert [each.name for each in core.list_books(used)] == ["live"] and core.paper.known_tags(used) == []

    again = core.new_book(used, "practice", book.clock)
    assert core.list_trades(used, "practice") == core.list_trades(used, "practice", shadows=True) == []
    assert core.funds(used, again).equity == again.capital and core.advisor.conversation(used, "practice") == []
    assert lesson.id not in recalled(core.analyze(used, STEEL, "practice", services=False))
    assert "practice" not in books_named_in_memories(used) and core.diagnose("demo")[0].status == "ok"
    assert "book has been deleted" in cli("--profile", "demo", "trade", "close", 2).stderr
    assert "Its book was deleted" in words(visit("trades", id="1"))

    core.paper.delete_book(used, "practice")
    assert cli_json("--profile", "demo", "restore", core.backup(used))["trades"] == 0
    assert cli_json("--profile", "demo", "restore", gone["kept"])["trades"] == 2


def test_a_deleted_tradebook_can_be_imported_again_and_holds_no_prices_back(workspace, tmp_path):
    stored(workspace, "ACME", flat(30))
    fills = tmp_path / "fills.csv"
    fills.write_text("symbol,trade_date,trade_type,quantity,price\nACME,2020-01-14,buy,10,100\n")
    for _ in range(2):
        assert cli_json("tradebook", fills, "--yes")["fills"] == 1
        assert cli_json("book", "delete", "broker", "--yes")["working"] == 1
    core.prices.remove_series(workspace, "ACME")
    assert core.symbols(workspace) == []


def test_a_click_meant_for_a_deleted_book_does_not_reach_the_live_one(demo):
    app = visit("settings")
    core.paper.delete_book(demo, "practice")
    assert "practice has been renamed or deleted" in press(app, "Save the book's settings").toast[0].value
    assert not core.get_book(demo, "live").is_capital_stated
