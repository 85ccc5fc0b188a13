"""What renaming and deleting do to a real Hindsight."""

from contextlib import closing
from dataclasses import replace

from hindsight_client import Hindsight
from hindsight_client_api.exceptions import NotFoundException

import core
from tests.desks import cli_json, learn
from tests.full.test_hindsight import connected, journal, told


def held(bank):
    with closing(Hindsight(bank.url, bank.key)) as client:
        try:
            return len(client.list_memories(bank.id, state="valid").items)
        except NotFoundException:
            return 0


def test_memories_follow_a_profile_and_go_with_their_book_or_profile(serve, monkeypatch):
    with serve() as server, connected(server):
        workspace = journal("swing")
        lesson, first_bank = learn(workspace, "TCS", "p", on_the_desk=False), workspace.bank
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
