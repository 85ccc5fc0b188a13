"""Against a real Hindsight server."""

from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

import pytest
from hindsight_client import Hindsight
from hindsight_client_api.exceptions import NotFoundException
from hindsight_client_api.models.bank_config_update import BankConfigUpdate

import core
from core.memory import notes, own_words, recall
from core.memory.hindsight import outbox
from core.upkeep import repairs
from tests import desks
from tests.desks import LONG, QUIET, STEEL, as_file, candles, cli, cli_json, made_up, recalled, stored
from tests.stand_ins import free_port, proxy_for_everything

learn = partial(desks.learn, on_the_desk=False)


@contextmanager
def connected(server):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"URL": server.url, "API_KEY": server.key, "TIMEOUT": "30"}.items():
            patch.setenv(f"HINDSIGHT_{name}", value)
        yield server


def units(workspace, **filters):
    bank = workspace.bank
    with closing(Hindsight(bank.url, bank.key)) as client:
        return client.list_memories(bank.id, limit=1000, **filters).items


def journal(profile="default"):
    workspace = core.open_workspace(profile)
    stored(workspace, "TCS", made_up(count=700))
    core.new_book(workspace, "p", date(2019, 1, 15))
    return workspace


def told(workspace, **options):
    return recalled(core.analyze(workspace, "TCS", **options), "hindsight")


def noted(workspace, text):
    return core.tell(workspace, core.read_statement(workspace, text), as_rule=False).memory


def searched(workspace, words, **wanted):
    found, trouble = core.teaching.search_hindsight(workspace, words, core.MemoryFilter(**wanted))
    assert trouble is None
    return [memory.id for memory in found]


def alike(workspace, words, known_by=None):
    found = own_words.like(workspace.store, workspace.bank, words, known_by or workspace.today)
    assert (found.by, found.trouble) == ("Hindsight, by meaning", None)
    return [memory.id for memory in found.memories]


def sentences(workspace):
    bank = workspace.bank.for_own_words
    with closing(Hindsight(bank.url, bank.key)) as client:
        return [unit.text for unit in client.list_memories(bank.id).items]


def held(bank):
    with closing(Hindsight(bank.url, bank.key)) as client:
        try:
            return len(client.list_memories(bank.id, state="valid").items)
        except NotFoundException:
            return 0


class TestAServerWithNoModel:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def server(serve):
        with serve(PYTHONIOENCODING="cp1252") as started, connected(started):
            yield started

    def test_check_passes_with_the_key_and_fails_without(self, monkeypatch):
        assert cli("memory", "check").exit_code == 0
        monkeypatch.setenv("HINDSIGHT_API_KEY", "not-the-key")
        result = cli("memory", "check")
        assert result.exit_code == 1 and "refused the key" in result.stderr

    def test_an_experiment_recalls_from_a_bank_of_its_own_and_removes_it(self, demo, monkeypatch):
        told, banks, honest = [], set(), recall.ask_hindsight

        def watched(store, bank, snapshot, *rest):
            story = honest(store, bank, snapshot, *rest)
            banks.add(bank)
            told.extend(memory.known_on <= snapshot.day for memory in story.memories)
            return story

        monkeypatch.setattr(recall, "ask_hindsight", watched)
        design = core.Design((STEEL,), date(2024, 1, 1), date(2024, 12, 31), hindsight=True)
        core.run_experiment(demo, core.new_experiment(demo, design).id)
        [bank] = banks
        left = bank._call(30, lambda client: client.banks.list_banks()).banks
        assert told and all(told) and bank.id != demo.bank.id
        assert not {bank.id, demo.bank.id} & {each.bank_id for each in left}

    def test_a_lesson_is_recalled_invalidated_and_restored(self):
        workspace = journal()
        lesson = learn(workspace, "TCS", "p", note="mine")
        assert told(workspace, book="p") == [lesson.id]
        assert [unit.text for unit in units(workspace)] == [lesson.text]
        for change, state, found in (
            (lambda: core.mark_wrong(workspace, lesson.id, "no"), "invalidated", []),
            (lambda: core.restore_memory(workspace, lesson.id), "valid", [lesson.id]),
        ):
            change()
            assert told(workspace, book="p") == found
            assert [unit.document_id for unit in units(workspace, state=state)] == [lesson.document_id]

    def test_the_server_itself_returns_nothing_from_after_the_as_of_date(self, monkeypatch):
        workspace = journal()
        core.study(workspace)
        assert core.send_all(workspace).waiting == 0
        monkeypatch.setattr(core.Memory, "is_known_by", lambda *_: True)  # the journal's own check, switched off
        found = 0
        for memory in core.list_memories(workspace, core.MemoryFilter(core.MemoryKind.OUTCOME))[5::8]:
            day = core.teaching.Outcome.of(memory).decided_on
            analysis = core.analyze(workspace, "TCS", as_of=day, side=core.teaching.Outcome.of(memory).side)
            assert analysis.recall.story.link is recall.Link.ONLINE
            for each in analysis.recall.story.memories:
                assert each.known_on <= day
                assert core.teaching.Outcome.of(each).regime.volatility == analysis.snapshot.regime.volatility
                found += 1
        assert found >= 10

    def test_a_retain_that_fails_and_then_succeeds_leaves_one_document(self, monkeypatch):
        with monkeypatch.context() as patch:
            patch.setenv("HINDSIGHT_URL", f"http://127.0.0.1:{free_port()}")
            workspace = journal()
            lesson = learn(workspace, "TCS", "p")
            assert core.send_all(workspace).failure and core.get_memory(workspace, lesson.id).is_waiting
        workspace = core.open_workspace()
        core.send_all(workspace), core.send_all(workspace)
        assert [unit.document_id for unit in units(workspace)] == [lesson.document_id]
        assert "has no language model" in core.teaching.synthesis_of(workspace, lesson).text

    def test_a_confirmed_lesson_replaces_its_unconfirmed_document(self, clock):
        clock.set("2024-03-04 12:00")
        workspace = core.open_workspace(now=clock)
        stored(workspace, "ACME", candles([QUIET]))
        core.close_trade(
            workspace, core.place(workspace, core.Order("ACME", LONG, 1, 95, 110, 5, 100)).trade.id, price=101
        )
        core.send_all(workspace)
        clock.set("2024-03-04 18:00")
        core.import_files(workspace, [as_file(candles([QUIET], "2024-03-04"))])
        core.send_all(workspace)
        [unit] = units(workspace)
        assert unit.document_id.endswith(".2") and "Unconfirmed" not in unit.text

    def test_profiles_have_banks_of_their_own_and_a_lost_bank_is_rebuilt(self):
        mine, theirs = journal(), journal("other")
        lesson = learn(mine, "TCS", "p")
        core.send_all(mine), core.advance(theirs, "p")
        assert (told(theirs, book="p"), units(theirs)) == ([], [])
        mine.bank.delete(30)
        assert [told(mine, book="p") for _ in range(2)] == [[], [lesson.id]]

    def test_an_emptied_bank_is_rebuilt_and_a_mark_made_while_it_was_down_holds(self, monkeypatch):
        workspace = journal()
        kept, marked, erased = (learn(workspace, "TCS", "p", note=note) for note in ("kept", "marked", "erased"))
        core.send_all(workspace)
        with monkeypatch.context() as patch:
            patch.setenv("HINDSIGHT_URL", f"http://127.0.0.1:{free_port()}")
            offline = core.open_workspace()
            core.mark_wrong(offline, marked.id, "no"), core.teaching.delete_memories(offline, erased.id)
            assert core.send_all(offline).failure
        core.send_all(workspace)
        lessons = {kept.text, marked.text, erased.text}
        assert {unit.text for unit in units(workspace, state="valid")} & lessons == {kept.text}
        assert erased.text not in [unit.text for unit in units(workspace, state="invalidated")]
        workspace.bank.delete(30), workspace.bank.create(30)
        assert told(workspace, book="p") == []
        core.send_all(workspace)
        assert set(told(workspace, book="p")) & {kept.id, marked.id, erased.id} == {kept.id}

    def test_a_skip_and_its_reason_are_recalled(self):
        workspace = journal()
        decision = core.skip(workspace, core.analyze(workspace, "TCS", "p"), "results are due")
        assert told(workspace, book="p") == [decision.id]

    def test_a_search_finds_a_note_by_its_meaning(self):
        workspace = journal()
        said = ("I get nervous and sell my winners too soon", "The monsoon was late this year")
        nervous, _ = (noted(workspace, text) for text in said)
        lesson = learn(workspace, "TCS", "p")
        core.send_all(workspace)
        assert searched(workspace, "anxious, selling winning stocks early")[0] == nervous.id
        assert lesson.id not in searched(workspace, lesson.text, known_by=date(2019, 1, 1))

    def test_a_search_keeps_to_its_kind_and_instrument(self):
        workspace = journal()
        stored(workspace, "INFY", made_up(count=700))
        tcs, infy = (noted(workspace, f"I panic and sell {symbol} on results day") for symbol in ("TCS", "INFY"))
        lesson = learn(workspace, "TCS", "p", note="I panicked and sold before the results")
        core.send_all(workspace)
        words = "frightened into selling around earnings"
        assert set(searched(workspace, words)) >= {tcs.id, infy.id, lesson.id}
        assert searched(workspace, words, kind=core.MemoryKind.NOTE, symbol="INFY") == [infy.id]
        assert searched(workspace, words, kind=core.MemoryKind.OUTCOME) == [lesson.id]

    def test_deleted_and_reworded_words_leave_the_server(self):
        workspace = journal()
        said = ("I borrowed from my brother to trade", "I trade when I am angry", "The monsoon was late")
        deleted, reworded, kept = (noted(workspace, text) for text in said)
        core.send_all(workspace)
        assert searched(workspace, "a loan from family")[0] == deleted.id
        core.teaching.delete_memories(workspace, deleted.id)
        core.teaching.edit_memory(workspace, reworded.id, "I trade when I am tired")
        assert core.send_all(workspace).waiting == 0
        bank = workspace.bank
        left = bank._call(30, lambda client: client.documents.list_documents(bank.id)).items
        assert {each.id for each in left} == {kept.document_id, core.get_memory(workspace, reworded.id).document_id}
        assert {unit.text for unit in units(workspace)} == {kept.text, "I trade when I am tired"}
        assert units(workspace, state="invalidated") == []
        assert deleted.id not in searched(workspace, "a loan from family")

    def test_a_bank_gets_its_settings_and_its_memories_past_any_proxy(self, monkeypatch):
        workspace = journal()
        note = noted(workspace, "I get nervous and sell my winners too soon")
        bank = workspace.bank
        with proxy_for_everything(monkeypatch) as proxy:
            assert core.send_all(workspace).waiting == 0 and searched(workspace, "selling winners early") == [note.id]
            config = bank._call(30, lambda client: client.banks.get_bank_config(bank.id)).config
        assert proxy.requests == []
        assert (config["retain_extraction_mode"], config["disposition_skepticism"]) == ("chunks", 5)
        assert config["reflect_mission"].startswith("Remember one NSE swing trader")

    def test_a_banks_own_settings_outlast_later_sends(self):
        workspace = journal()
        noted(workspace, "I trade when I am tired")
        core.send_all(workspace)
        bank = workspace.bank
        theirs = {"reflect_mission": "Be brief.", "disposition_skepticism": 2, "retain_extraction_mode": "verbatim"}
        bank._call(30, lambda client: client.banks.update_bank_config(bank.id, BankConfigUpdate(updates=theirs)))
        noted(workspace, "The monsoon was late")
        assert core.send_all(workspace).sent == 1
        overrides = bank._call(30, lambda client: client.banks.get_bank_config(bank.id)).overrides
        assert {name: overrides[name] for name in theirs} == theirs

    def test_a_standing_note_is_found_from_an_earlier_date_even_if_it_was_once_tagged_by_date(self, monkeypatch):
        workspace = journal()
        note = noted(workspace, "I get nervous and sell my winners too soon")
        with monkeypatch.context() as patch:
            patch.setattr(notes, "shows_on", core.Memory.is_known_by)
            core.send_all(workspace)
        assert searched(workspace, "selling winners early", known_by=date(2019, 1, 15)) == []
        workspace.store.set_meta("repair note tags", "due")
        repairs.run_due(workspace)
        core.send_all(workspace)
        assert searched(workspace, "selling winners early", known_by=date(2019, 1, 15)) == [note.id]

    def test_giving_it_some_room_finds_the_widened_stop_and_an_unrelated_reason_finds_nothing(self):
        workspace = journal()
        lesson = learn(workspace, "TCS", "p", note="I widened my stop and hoped")
        tip = core.skip(workspace, core.analyze(workspace, "TCS", "p"), "Only a tip from a Telegram group")
        monsoon = noted(workspace, "A late monsoon hurts tractor makers")
        core.send_all(workspace)
        assert alike(workspace, "giving it some room") == [lesson.id]
        assert own_words.like(workspace.store, None, "giving it some room", workspace.today).memories == ()
        assert alike(workspace, "giving it some room", lesson.known_on - timedelta(1)) == []
        assert alike(workspace, "hot call in the WhatsApp group") == [tip.id]
        assert alike(workspace, "tractor companies suffer when the rains are late") == [monsoon.id]
        for unrelated in ("Pullback to the 50 DMA in an uptrend", "Trailing the stop up to lock in profit", "ok"):
            assert alike(workspace, unrelated) == []
        assert alike(workspace, "RSI 🙂" * 300) == []

    def test_own_words_follow_edits_marks_and_deletions_and_a_lost_bank_is_filled_again(self):
        workspace = journal()
        padding = "The chart was a clean flag on the daily, and the sector had been strong for the whole of the month. "
        lesson = learn(workspace, "TCS", "p", note=f"{padding}I widened my stop and hoped.")
        core.send_all(workspace)
        assert alike(workspace, "giving it some room") == [lesson.id]
        core.teaching.edit_memory(workspace, lesson.id, "Bought on a Telegram tip")
        assert alike(workspace, "giving it some room") == []
        assert alike(workspace, "hot call in the WhatsApp group") == [lesson.id]
        assert sentences(workspace) == ["Bought on a Telegram tip"]
        core.mark_wrong(workspace, lesson.id, "no")
        assert alike(workspace, "hot call in the WhatsApp group") == []
        core.restore_memory(workspace, lesson.id)
        workspace.bank.for_own_words.delete(30)
        lost = own_words.like(workspace.store, workspace.bank, "a tip on Telegram", workspace.today)
        assert (lost.by, len(lost.memories)) == ("text search", 1) and "not read all" in lost.trouble
        core.send_all(workspace)
        assert alike(workspace, "a tip on Telegram") == [lesson.id]
        core.teaching.delete_memories(workspace, lesson.id)
        core.upkeep.send_waiting(workspace)
        assert sentences(workspace) == []

    def test_own_words_that_were_sent_only_inside_their_lesson_are_indexed_and_go_with_the_bank(self):
        workspace = journal()
        lesson = learn(workspace, "TCS", "p", note="I widened my stop and hoped")
        assert outbox.send(workspace.store, workspace.bank, 60, insist=True).waiting == 0  # all that a release did
        core.send_all(workspace)
        assert alike(workspace, "giving it some room") == [lesson.id]
        workspace.bank.delete(30)
        with pytest.raises(NotFoundException):
            sentences(workspace)

    def test_memories_follow_a_profile_and_go_with_their_book_or_profile(self, monkeypatch):
        workspace = journal("swing")
        lesson, first_bank = learn(workspace, "TCS", "p"), workspace.bank
        cli_json("--profile", "swing", "tell", "mind the gap")
        core.send_all(workspace)
        count = held(first_bank)

        cli_json("profile", "rename", "swing", "positional")
        renamed = core.open_workspace("positional")
        assert (held(first_bank), held(renamed.bank)) == (0, count) and lesson.id in told(renamed, book="p")

        cli_json("--profile", "positional", "book", "delete", "p", "--yes")
        bank = renamed.bank
        assert held(bank) == 1 < count

        with monkeypatch.context() as patch:
            patch.setattr(core.Workspace, "bank", replace(bank, down="It is stopped."))
            cli_json("profile", "delete", "positional", "--yes")
        assert held(bank) == 1 and any(each.is_repairable for each in core.diagnose())
        cli_json("doctor", "--repair")
        assert held(bank) == 0 and not any(each.is_repairable for each in core.diagnose())

    def test_at_two_thousand_memories_the_top_five_share_the_querys_regime(self, demo):
        for symbol in ("SIM-SOFT", "SIM-BANK"):
            stored(demo, f"{symbol}2", made_up(symbol, 1100))
        core.study(demo)
        assert core.teaching.count_memories(demo) >= 2000 and core.send_all(demo).waiting == 0
        alike = []
        for candle in made_up(count=2300)[1700:][::12]:
            analysis = core.analyze(demo, STEEL, as_of=candle.day)
            found = [each for each in analysis.recall.story.memories[:5] if each.kind is core.MemoryKind.OUTCOME]
            alike += [core.teaching.Outcome.of(each).regime == analysis.snapshot.regime for each in found]
            assert all(each.known_on <= candle.day for each in found)
        print(f"{sum(alike)} of {len(alike)}, among {core.teaching.count_memories(demo)} memories")
        assert len(alike) > 100 and sum(alike) >= 0.95 * len(alike)
