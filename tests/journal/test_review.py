import io
import zipfile
from datetime import date

import pytest
from PIL import Image

import core
from core import formats
from core.journal.review import HabitInWeek
from tests.advisor.journals import made_up_journal
from tests.desks import QUIET, candles, cli, cli_json, stored

LONG = core.Side.LONG
FALLS = (100, 101, 88, 89)


@pytest.fixture
def widened(workspace):
    """From Monday 4 March 2024, a stop is widened and hit in each of three weeks. The fourth is quiet."""
    week = [QUIET, QUIET, FALLS, (89, 101, 89, 100), QUIET]
    stored(workspace, "ACME", candles([QUIET, *week * 3, *[QUIET] * 10], "2024-03-01"))
    core.new_book(workspace, "p", date(2024, 3, 1))
    for _ in range(3):
        trade = core.place(workspace, core.Order("ACME", LONG, 100, 95, 120), "p").trade
        core.advance(workspace, "p")
        core.amend_trade(workspace, trade.id, stop=90, reason="giving it <b>room</b>")
        core.advance(workspace, "p", 4)
    return core.list_trades(workspace, "p")


def widening(review):
    return next(
        (each["trades"], each["before"], each["trend"]) for each in review["habits"] if each["name"] == "widened_stop"
    )


def test_a_week_has_its_result_the_cost_of_its_changes_and_one_thing_to_fix(workspace, widened):
    review = cli_json("review", "--book", "p")
    [trade] = review["trades"]
    assert (review["from"], review["figures"]["net"]) == ("2024-03-18", float(widened[2].net_pnl))
    assert not trade["plan_followed"] and trade["handling_cost"] == pytest.approx(500, abs=2)  # 100 shares, ₹5 lower
    assert widening(review) == ([3], 2, "rising")
    assert review["to_fix"].startswith("Widening the stop, once this week.")
    assert cli_json("review", "--book", "p", "--week", "2024-03-06")["trades"][0]["id"] == 1
    assert "has not begun" in cli("review", "--book", "p", "--week", "2024-03-25").stderr


@pytest.mark.parametrize(
    ("now", "before", "way"), [(1, 5, (False, False)), (1, 6, (False, True)), (2, 6, (True, False))]
)
def test_a_habit_near_its_weekly_average_is_steady(now, before, way):
    week = HabitInWeek(None, None, tuple(range(now)), before)
    assert (week.is_rising, week.is_fading) == way


def test_a_focus_is_a_memory_that_shows_all_next_week_and_is_graded(workspace, widened):
    def on_the_ticket():
        focus = core.journal.focus_now(workspace, core.get_book(workspace, "p"))
        return focus and focus.note.focus

    core.journal.save_review(workspace, "p", date(2024, 3, 11), "again", "widened_stop")
    assert "You broke it once, on trade 3." in cli_json("review", "--book", "p")["grade"]
    written = cli_json("review", "--book", "p", "--write", "No more hoping", "--focus", "widened_stop")["written"]
    assert "No more hoping" in core.get_memory(workspace, written["memory_id"]).text
    core.place(workspace, core.Order("ACME", LONG, 100, 95, 120), "p")
    core.advance(workspace, "p", 5)
    review = cli_json("review", "--book", "p")
    assert on_the_ticket() == "Leave my stops where they are" and review["grade"].endswith("You kept it.")
    assert widening(review) == ([], 3, "fading")
    core.mark_wrong(workspace, written["memory_id"], "no")
    assert on_the_ticket() is None
    core.restore_memory(workspace, written["memory_id"])
    core.advance(workspace, "p")
    assert on_the_ticket() is None


def test_a_focus_in_the_traders_own_words_is_graded_by_the_trader(workspace, widened):
    cli("review", "--book", "p", "--week", "2024-03-11", "--focus", "Sleep by eleven")
    assert cli_json("review", "--book", "p")["grade"].endswith("Did you keep it?")
    core.paper.rename_book(workspace, "p", "q")
    assert cli_json("review", "--book", "q", "--not-kept")["grade"].endswith("You say that you did not keep it.")


def test_the_review_is_one_page_in_which_words_stay_words(workspace, widened, tmp_path):
    cli_json("review", "--book", "p", "--write", "<script>x</script>", "--html", tmp_path / "week.html")
    page = (tmp_path / "week.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 1 and formats.rupees(-widened[2].net_pnl) in page and " src=" not in page
    assert "&lt;script&gt;" in page and "&lt;b&gt;room" in page and "<script" not in page


def test_the_list_is_searched_and_sorted_and_the_journal_splits_by_financial_year(workspace):
    trades, tags = made_up_journal(workspace, count=30)
    core.paper.set_note(workspace, trades[3].id, "Bought on a 100% TIP")
    journal = core.read_journal(workspace, "broker")

    def listed(*how):
        return [each.id for each in core.journal.list_closed(workspace, journal, *how)]

    assert listed("tip 100%") == [trades[3].id]
    assert listed("news") == [each.id for each in reversed(trades) if "news" in tags[each.id]]
    assert listed("", core.journal.SortBy.WORST) == [each.id for each in sorted(trades, key=lambda each: each.net_pnl)]
    first, last = core.journal.periods(journal, workspace.today)["FY 2023-24"]
    year = core.read_journal(workspace, "broker", first=first, last=last).figures
    early = [each.net_pnl for each in trades if each.exit.day < date(2024, 4, 1)]
    assert journal.by("financial_year")["FY 2023-24"] == year and year.net == float(sum(early))
    wins = [net for net in early if net > 0]
    assert year.average_win == pytest.approx(float(sum(wins) / len(wins)))


def picture(kind="PNG"):
    out = io.BytesIO()
    Image.new("RGB", (40, 20), "teal").save(out, kind)
    return out.getvalue()


def test_a_picture_is_in_backups_and_the_full_export(workspace, widened, tmp_path):
    (tmp_path / "chart.png").write_bytes(picture())
    cli("trade", "picture", 1, tmp_path / "chart.png")
    cli("export", tmp_path / "all.zip")
    assert zipfile.ZipFile(tmp_path / "all.zip").read("pictures/1.png") == picture()
    saved = cli_json("backup")["path"]
    cli("trade", "picture", 1, "--remove")
    assert core.journal.picture_of(workspace, 1) is None
    cli("restore", saved, "--yes")
    assert core.journal.picture_of(core.open_workspace(), 1) == picture()


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"<svg/>", "not a whole"),
        (picture()[:60], "not a whole"),
        (picture("GIF"), "not a whole"),
        (bytes(5_000_001), "5 MB"),
    ],
    ids=["svg", "cut short", "gif", "large"],
)
def test_a_file_that_is_no_picture_is_refused_and_the_old_one_stays(workspace, widened, content, why):
    core.journal.set_picture(workspace, 1, picture("JPEG"))
    with pytest.raises(core.Refusal, match=why):
        core.journal.set_picture(workspace, 1, content)
    assert core.journal.picture_of(workspace, 1) == picture("JPEG")
