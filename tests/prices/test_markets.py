"""A list of shares, fetched from the canned Yahoo."""

import io
from datetime import date
from unittest import mock

import pandas as pd
import pytest

import core
from core.market import market_list, missing_days
from core.market.instruments import Instrument, InstrumentKind, canonical
from core.prices import yahoo_sync
from core.upkeep import auto_sync
from tests.app.test_pages import press, visit, words
from tests.desks import QUIET, candles, cli, cli_json, made_up, stored
from tests.prices.test_yahoo import DEFAULT_TICKERS, open_a_page

HEADER = "Company Name,Industry,Symbol,Series,ISIN Code"
NSE = f"""{HEADER}
Acme Ltd.,Power,ACME,EQ,INE000A01011
"Bolt, Nut & Co. Ltd.",Capital Goods,B&N,EQ,INE000B01011
Cog Auto Ltd.,Services,COG-AUTO,BE,INE000C01011
"""
THREE = ("ACME", "B&N", "COG-AUTO")
CURRENT = candles([QUIET] * 2)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr(yahoo_sync, "sleep", slept.append)
    return slept


@pytest.fixture
def choose(workspace, clock, yahoo):
    """Chooses shares S0, S1 and so on, which Yahoo has up to the last close. Returns Yahoo's replies."""
    clock.set("2024-03-04 17:00")

    def chosen(count):
        names = tuple(f"S{number}" for number in range(count))
        core.prices.choose_market(workspace, core.prices.MarketList("Mine", workspace.today, names))
        replies = dict.fromkeys([*DEFAULT_TICKERS, *(f"{name}.NS" for name in names)], CURRENT)
        yahoo.list(replies)
        return replies

    return chosen


def read(workspace, content, name="list.csv"):
    return core.prices.read_market(
        workspace, [core.PriceFile(name, content.encode() if isinstance(content, str) else content)]
    )


def asked(yahoo):
    tickers = [ticker for ticker, _ in yahoo.asked]
    yahoo.asked.clear()
    return tickers


def as_workbook(text):
    content = io.BytesIO()
    pd.read_csv(io.StringIO(text)).to_excel(content, index=False)
    return content.getvalue()


def test_each_built_in_list_has_its_count_of_shares_and_lies_inside_the_next():
    fifty, hundred, every = (set(core.prices.built_in_market(name).symbols) for name in market_list.MEMBERS)
    assert [len(members) for members in market_list.MEMBERS.values()] == [50, 100, 200]
    assert fifty - hundred == {"BSE"}  # which joined at a later review than the wider lists are of
    assert fifty < every and hundred < every and len(every) == 200
    assert all(canonical(symbol) == symbol and Instrument(symbol).kind is InstrumentKind.SHARE for symbol in every)


@pytest.mark.parametrize(
    "content",
    [
        NSE,
        NSE.rstrip(),
        NSE.encode("utf-16"),
        as_workbook(NSE),
        NSE.replace(",", ";").replace("\n", "\r\n"),
        f"NIFTY members\n\n{NSE}{NSE}\nSource: NSE\n",
        "symbol\nacme\nNSE:B&N\ncog-auto.ns\nTotal: 3",
    ],
    ids=["nse", "no line end", "utf-16", "xlsx", "semicolons", "titled and repeated", "typed"],
)
def test_a_list_is_read_however_it_was_saved(workspace, content):
    market, notices = read(workspace, content, "ind_nifty500list (1).csv")
    assert (market.name, market.as_of, market.symbols, notices) == ("NIFTY 500", date(2026, 3, 2), THREE, [])


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("Dummy Acme Ltd.,Power,DUMMYACME,EQ,DUM000A01011\n", "placeholder"),
        ("Dye Ltd.,Power,,EQ,INE000D01011\n", "no symbol"),
        ("Dye Ltd.,Power,#N/A,EQ,INE000D01011\n", "not a symbol"),
        ("Dye Ltd.,Power,500325,EQ,INE000D01011\n", "a number"),
        (",,NIFTY 50,,\n", "an index"),
        ("Dye, Ink Ltd.,Power,DYE,EQ,INE000D01011\n", "more cells"),
        ("Dye Ltd.,Power,DY", "cut short"),
    ],
)
def test_a_row_without_a_share_is_reported_and_the_rest_go_on(workspace, row, why):
    market, [notice] = read(workspace, NSE + row)
    assert market.symbols == THREE and "list.csv row 5" in notice and why in notice


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ("Date,Close\n2024-03-01,100\n", "no column headed Symbol"),
        (HEADER, "lists no shares"),
        ("Symbol\n" + "\n".join(f"S{number}" for number in range(1001)), "up to 1,000"),
    ],
    ids=["prices", "empty", "long"],
)
def test_a_file_that_is_no_list_is_refused(workspace, content, why):
    with pytest.raises(core.Refusal, match=why):
        read(workspace, content)


def test_one_command_fetches_and_studies_a_list_and_clearing_it_keeps_the_prices(yahoo, tmp_path):
    (tmp_path / "mine.csv").write_text(NSE)
    yahoo.list({"ACME.NS": made_up(count=400), "B&N.NS": made_up(count=30)})
    shown = cli_json("market", tmp_path / "mine.csv")
    assert (shown["fetched"], shown["without_prices"]) == ({"ACME": 400, "B&N": 30}, ["COG-AUTO"])
    workspace = core.open_workspace()
    assert list(core.replay.studied(workspace)) == ["ACME"] and core.watchlist(workspace) == []
    assert cli_json("market", "Nifty 100", "--no-fetch")["as_of"] == "2026-03-30"
    assert cli("market").stdout.count("flatters the past") == 1
    assert len(market_list.symbols(workspace.store)) == 100
    assert cli_json("market", "--clear") is None and core.symbols(workspace) == ["ACME", "B&N"]


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["market", "nifty500"], "nifty50, nifty100, nifty200 or a file"),
        (["market", "nifty50"], "and 47 more: Yahoo cannot be reached"),
        (["--profile", "demo", "market", "nifty50"], "only its simulated"),
    ],
)
def test_a_market_that_cannot_be_had_is_an_error(demo, arguments, why):
    result = cli(*arguments)
    assert result.exit_code == 1 and why in result.stderr


def test_only_a_long_fetch_pauses_and_only_between_requests(choose, workspace, pauses):
    choose(2)
    core.refresh(workspace)
    assert pauses == []
    choose(14)
    assert sum(core.refresh(workspace).added.values()) == 24 and pauses == [0.5] * 11


def test_unknown_names_take_one_line_and_are_not_asked_for_again_that_day(choose, workspace, yahoo, clock):
    choose(12)
    yahoo.list(dict.fromkeys([*DEFAULT_TICKERS, "S11.NS"], CURRENT))
    assert "S7 and 3 more: Yahoo has no prices for these" in open_a_page(workspace).text
    assert len(set(asked(yahoo))) == 20 and "S11" in core.symbols(workspace)
    clock.set("2024-03-04 23:00")
    open_a_page(workspace)
    assert asked(yahoo) == []


@pytest.mark.parametrize("is_cleared", [False, True])
def test_a_rate_limit_stops_the_asking_and_the_rest_of_the_list_comes_later(
    choose, workspace, yahoo, clock, is_cleared
):
    replies = choose(7)
    yahoo.list(replies | {f"S{number}.NS": 429 for number in range(2, 7)})
    assert "5 symbols will be tried again" in open_a_page(workspace).text and asked(yahoo)[-1] == "S4.NS"
    yahoo.list(replies)
    if is_cleared:
        core.prices.clear_market(workspace)
    clock.set("2024-03-04 17:02")
    open_a_page(workspace)
    assert asked(yahoo) == ([] if is_cleared else ["S2.NS", "S3.NS", "S4.NS", "S5.NS", "S6.NS"])
    assert core.upkeep.next_retry(workspace) is None


def test_a_first_fetch_that_died_carries_on_when_the_app_is_next_opened(choose, workspace, yahoo):
    def die(_, text):
        if "S2" in text:
            raise KeyboardInterrupt

    choose(4)
    with pytest.raises(KeyboardInterrupt):
        core.refresh(workspace, progress=die)
    asked(yahoo)
    open_a_page(workspace)
    assert asked(yahoo) == ["S2.NS", "S3.NS"] and core.prices.members_without_prices(workspace) == []


def test_a_member_that_stays_behind_is_left_until_the_next_close(choose, workspace, yahoo, clock, monkeypatch):
    monkeypatch.setattr(auto_sync, "MARKET_ATTEMPTS", 2)
    yahoo.list(choose(1) | dict.fromkeys(["S0.NS", "TCS.NS"], CURRENT[:1]))
    for moment in ("17:00", "18:00", "19:00"):
        asked(yahoo)
        clock.set(f"2024-03-04 {moment}")
        open_a_page(workspace)
    assert asked(yahoo) == ["TCS.NS"]


def test_one_more_share_does_not_have_the_others_read_again_for_their_sessions(workspace):
    for number in range(5):
        stored(workspace, f"S{number}", candles([QUIET], f"2027-01-0{4 + number}"))
        runs = mock.Mock(wraps=workspace.store.run)
        with mock.patch.object(workspace.store, "run", runs):
            assert len(missing_days.sessions(workspace.store).traded) == number + 1
        assert {call.args[1] for call in runs.call_args_list if "FROM candles" in call.args[0]} == {f"S{number}"}


def test_the_data_page_chooses_and_clears_a_market(workspace):
    core.upkeep.remember_profile(workspace)
    core.prices.follow_yahoo(workspace, False)
    app = press(visit("data"), "NIFTY 100")
    open_a_page(workspace)
    assert "NIFTY 100: 100 shares, as of 30 Mar 2026. No prices yet for" in words(app.run())
    press(app, "Clear the list")
    assert market_list.chosen(workspace.store) is None and not core.prices.follows_yahoo(workspace)
