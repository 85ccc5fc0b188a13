import io
import json
import random
import wave
from dataclasses import replace
from datetime import date
from itertools import groupby, pairwise
from statistics import mean

import pytest

import core
from core import formats
from core.journal import Filter
from tests.advisor.journals import SETUPS, SYMBOLS, made_up_journal
from tests.desks import STEEL, cli, cli_json, learn, take
from tests.stand_ins import completion
from tests.tradebook.files import brought, row

FY = date(2024, 4, 1), date(2025, 3, 31)


@pytest.fixture
def journal(built_once):
    return built_once(made_up_journal)


def first_line(workspace, question, book="broker"):
    return core.ask(workspace, question, book).lines[0]


def longest(trades, is_won):
    return max(
        (len(list(run)) for won, run in groupby(each.net_pnl > 0 for each in trades) if won == is_won), default=0
    )


def narrowings(chance, trades, tags):
    """Words, the Journal's filter for them, and a plain test of one trade."""
    symbol, other = chance.sample(SYMBOLS, 2)
    setup = chance.choice(SETUPS)
    after_a_loss = {later.id for earlier, later in pairwise(trades) if earlier.net_pnl <= 0}
    return [
        chance.choice(
            [
                (f"in {symbol}", Filter(symbol=(symbol,)), lambda each: each.symbol == symbol),
                (f"other than {other}", Filter(without=(("symbol", other),)), lambda each: each.symbol != other),
            ]
        ),
        (f"on {setup}s", Filter(setup=(setup,)), lambda each: each.setup == setup),
        ("on longs", Filter(side=("long",)), lambda each: each.side == "long"),
        ("tagged fomo", Filter(tag=("fomo",)), lambda each: "fomo" in tags[each.id]),
        ("on Mondays", Filter(weekday=("monday",)), lambda each: each.entry.day.weekday() == 0),
        ("after a loss", Filter(after=("loss",)), lambda each: each.id in after_a_loss),
        ("in FY 2024-25", Filter(period=FY), lambda each: FY[0] <= each.exit.day <= FY[1]),
    ]


# Each measure's words, its figure in the Journal, and the same worked out from the trades themselves.
MEASURES = {
    "P&L": (formats.gain, lambda of: of.net, lambda trades: sum(each.net_pnl for each in trades)),
    "charges": (formats.rupees, lambda of: of.charges, lambda trades: sum(each.charges.total for each in trades)),
    "win rate": (formats.percent, lambda of: of.won.mean, lambda trades: mean(each.net_pnl > 0 for each in trades)),
    "expectancy": (formats.r_multiple, lambda of: of.mean_r.mean, lambda trades: mean(each.r for each in trades)),
    "holding time": (
        "{:.1f} trading".format,
        lambda of: of.days_held,
        lambda trades: mean(each.days_held for each in trades),
    ),
    "losing streak": ("is {} loss".format, lambda of: of.loss_streak, lambda trades: longest(trades, is_won=False)),
}


def test_every_figure_is_the_journals_under_the_same_filters(workspace, journal):
    trades, tags = journal
    chance, answered = random.Random(0), 0
    for _ in range(80):
        picked = chance.sample(narrowings(chance, trades, tags), chance.randint(0, 3))
        name = chance.choice([*MEASURES, "drawdown"])
        wanted = Filter()
        for _, narrowing, _ in picked:
            wanted = narrowing.over(wanted)
        chosen = [each for each in trades if all(holds(each) for _, _, holds in picked)]
        question = f"What is my {name} {' '.join(words for words, _, _ in picked)}?"
        if chance.random() < 0.3:
            question, wanted, chosen = f"{question[:-1]} over the last 5 trades", replace(wanted, last=5), chosen[-5:]
        line, shown = first_line(workspace, question), core.read_journal(workspace, "broker", wanted=wanted)
        assert shown.trades.index.tolist() == [each.id for each in chosen], question
        if not chosen:
            assert line.startswith("You have no ") and shown.figures is None, question
        elif name == "drawdown":
            deepest = shown.curve["drawdown"].min()
            assert (formats.percent(deepest, 2) if deepest else "no drawdown") in line, question
        else:
            written, in_the_journal, plainly = MEASURES[name]
            assert written(in_the_journal(shown.figures)) in line, question
            assert in_the_journal(shown.figures) == pytest.approx(float(plainly(chosen))), question
            answered += 1
    assert answered > 50


def test_a_comparison_and_a_best_are_in_the_first_line(workspace, journal):
    trades, _ = journal
    net = {symbol: formats.gain(sum(each.net_pnl for each in trades if each.symbol == symbol)) for symbol in SYMBOLS}
    both = first_line(workspace, "Do I do better in TCS or Infosys or Wipro?")
    assert f"TCS {net['TCS']}" in both and f"INFY {net['INFY']}" in both and "WIPRO no trades" in both
    best = max(trades, key=lambda each: each.net_pnl)
    assert f"trade {best.id}, {best.side} {best.symbol}: {formats.gain(best.net_pnl)}" in first_line(
        workspace, "my best trade"
    )
    months = [
        (sum(each.net_pnl for each in own), month)
        for month, own in groupby(trades, lambda each: f"{each.exit.day:%b %Y}")
    ]
    worst, month = min(months)
    assert f"{month} has the lowest net P&L: {formats.gain(worst)}" in first_line(
        workspace, "Which month was my worst?"
    )
    held = [f"{mean(each.days_held for each in trades if (each.net_pnl > 0) == won):.1f}" for won in (False, True)]
    assert f"{held[0]} trading days on average. You held your winners for {held[1]}" in first_line(
        workspace, "How long do I hold losers?"
    )


@pytest.mark.parametrize(
    "question",
    [
        "",
        "???",
        "x" * 200_000,
        "is the moon made of cheese",
        "Will the market crash next month?",
        "P&L {on} *rainy* days",
    ],
)
def test_what_it_cannot_answer_is_declined_with_questions_that_it_can_and_is_no_memory(workspace, journal, question):
    before = core.teaching.count_memories(workspace, core.MemoryFilter(core.MemoryKind.NOTE))
    answer = cli_json("ask", question, "--book", "broker")
    assert answer["lines"][0].startswith("I can't answer that") and not answer["understood"]
    assert core.teaching.count_memories(workspace, core.MemoryFilter(core.MemoryKind.NOTE)) == before
    assert all(core.ask(workspace, each, "broker").understood for each in answer["suggestions"])


def test_every_suggestion_is_answered(demo):
    for _ in range(3):
        learn(demo)
    answers = [
        core.ask(demo, each, "practice") for each in core.advisor.suggestions(demo, core.get_book(demo, "practice"))
    ]
    assert len(answers) > 4 and [each.lines for each in answers if "can't" in each.lines[0]] == []


def test_other_parts_answer_their_own_questions_with_a_link(demo):
    take(demo)
    core.advance(demo, "practice")
    verdict = core.analyze(demo, STEEL, "practice").hypothesis.verdict
    expected = {
        f"Should I buy {STEEL} tomorrow?": (f"is: {verdict}", "desk"),
        "what do I have open": ("You have 1 open trade", "trades"),
        "Would a 2 ATR stop work better than 1.5 for pullbacks?": ("with a 1.5 ATR stop", "setups"),
        "kal ke liye kaunsa stock accha hai?": ("show a setup", "scan"),
        "Do I widen my stops?": ("You have never widened a stop", "journal"),
        "What should I fix this week?": ("The week of", "journal"),
    }
    for question, (words, page) in expected.items():
        answer = core.ask(demo, question, "practice")
        assert words in answer.lines[0] and answer.links[0].page == page, answer


def test_a_note_is_that_of_the_trade_asked_about(workspace):
    rows = row(4, "buy", 1, 100, "TITAN"), row(5, "sell", 1, 90, "TITAN"), row(6, "buy", 2, 100, "TITAN")
    brought(workspace, *rows, row(7, "sell", 2, 99, "TITAN"))
    core.paper.set_note(workspace, 1, "never {again}")
    question = "What did I tell myself after my last Titan trade?"
    assert first_line(workspace, question).startswith("You wrote nothing on that trade")
    core.paper.set_note(workspace, 2, "wait for the close")
    assert core.ask(workspace, question, "broker").lines == [
        "On your TITAN trade of 7 Mar 2024 you wrote: “wait for the close” [M-2]"
    ]
    assert "never {again}" in first_line(workspace, "my notes on Titan about never")
    assert "can't tell" in first_line(workspace, "Do I widen my stops?")


def test_a_changed_reading_is_answered_and_a_follow_up_builds_on_it(workspace, journal):
    changed = core.advisor.ask_query(
        workspace, core.journal.Query(Filter(symbol=("TCS",)), core.journal.Measure.COUNT), "broker"
    )
    count = sum(each.symbol == "TCS" for each in journal[0])
    assert changed.lines[0].startswith(f"You have closed {count} positions in TCS")
    assert "Read as: Number of my short trades in TCS." in cli("ask", "and shorts?", "--book", "broker").stdout


@pytest.fixture
def with_groq(stand_in, monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", "made-up-key")
    monkeypatch.setenv("GROQ_BASE_URL", stand_in.url)
    return core.open_workspace()


def groq_reads(*filters, **changes):
    narrowed = [{"field": field, "value": value, "excluded": False} for field, value in filters]
    form = {"topic": "trades", "habit": "none", "about": "", "measure": "win_rate", "filters": narrowed, "last": None}
    return completion(json.dumps(form | {"grouping": "none", "order": "none", "not_understood": []} | changes))


def test_groq_fills_the_query_and_code_works_out_its_dates(journal, with_groq, stand_in):
    question = "How frequently did Infosys come good in the fiscal that began in April '24?"
    stand_in.replies = [groq_reads(("symbol", "Infosys"), ("period", "FY 2024-25"))]
    answer = core.ask(with_groq, "How frequently did Infosys come good two fiscals ago?", "broker")
    assert answer.reading == "Win rate of my trades in INFY in FY 2024-25"
    assert stand_in.requests[0]["body"]["response_format"]["json_schema"]["strict"]
    stand_in.replies = [groq_reads(("symbol", "Infosys"), not_understood=["the fiscal"])]
    assert "did not understand “the fiscal”" in first_line(with_groq, question)


@pytest.mark.parametrize("reply", [groq_reads(), groq_reads(("symbol", "TCS"), ("setup", "moonshot")), (429, {})])
def test_when_groq_drops_or_invents_a_filter_or_fails_the_parser_reads_it(journal, with_groq, stand_in, reply):
    stand_in.replies = [reply]
    answer = core.ask(with_groq, "charges in TCS", "broker")
    assert answer.reading == "Charges of my trades in TCS" and "The parser read it instead" in answer.notices[0]


def recording(seconds, loudness=9000):
    out = io.BytesIO()
    with wave.open(out, "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(loudness.to_bytes(2, "little") * int(16_000 * seconds))
    return out.getvalue()


def test_a_recording_becomes_text_and_one_that_is_no_use_is_never_sent(with_groq, stand_in):
    stand_in.replies = [(200, {"text": " how did I do? "}), (429, {})]
    assert core.advisor.transcribe(with_groq, recording(1)) == "how did I do?"
    assert stand_in.requests[0]["path"] == "/openai/v1/audio/transcriptions"
    for sound, why in (
        (recording(1, 0), "Nothing was heard"),
        (recording(121), "up to 120"),
        (b"x", "cannot be read"),
        (recording(1), "rate limit"),
    ):
        with pytest.raises(core.Refusal, match=why):
            core.advisor.transcribe(with_groq, sound)
    assert len(stand_in.requests) == 2


@pytest.mark.parametrize(
    ("question", "pick"), [("Where did I lose the most money?", min), ("What do I make most on?", max)]
)
def test_where_the_most_was_made_or_lost_is_a_share(workspace, journal, question, pick):
    trades, _ = journal
    symbol = pick(SYMBOLS, key=lambda symbol: sum(each.net_pnl for each in trades if each.symbol == symbol))
    assert f"{symbol} has the" in first_line(workspace, question)
