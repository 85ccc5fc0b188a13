"""What is studied in the background after a job was cancelled or failed."""

import threading
import time

import pytest

import core
from core.technicals import setup_rows
from tests.desks import cli, made_up, stored


@pytest.fixture
def opened():
    workspace = core.open_workspace()
    stored(workspace, "ACME", made_up(count=260))
    return workspace


def ended(workspace):
    while (job := core.upkeep.current_job(workspace)).is_running:
        time.sleep(0.01)
    return job


def cancel_a_job(workspace):
    asked = threading.Event()
    core.upkeep.start_job(workspace, lambda progress: asked.wait() and progress(0, "Studying")).cancel()
    asked.set()
    return ended(workspace)


def save_a_setup(name):
    assert cli("setup", "add", name, "--when", "close > sma(close, 20)").exit_code == 0


def test_a_setup_saved_after_a_cancelled_study_is_studied(opened):
    save_a_setup("first")
    cancelled = cancel_a_job(opened)
    core.upkeep.keep_studies_fresh(opened)
    assert core.upkeep.current_job(opened) is cancelled

    save_a_setup("second")
    core.upkeep.keep_studies_fresh(opened)
    assert ended(opened).text.startswith("Studied ACME again")
    assert not setup_rows.unstudied(opened.store)


def test_a_failed_fetch_holds_up_no_study_and_is_still_shown(opened):
    save_a_setup("first")
    core.upkeep.start_fetching(opened)
    failed = ended(opened)
    assert failed.failed
    core.upkeep.keep_studies_fresh(opened)
    assert ended(opened) is failed
    assert not setup_rows.unstudied(opened.store)


def test_a_study_that_fails_is_not_tried_on_every_click(opened, monkeypatch):
    def refuse(*given):
        raise core.Refusal("The disk is full.")

    save_a_setup("first")
    monkeypatch.setattr("core.replay.studies.study", refuse)
    core.upkeep.keep_studies_fresh(opened)
    failed = ended(opened)
    core.upkeep.keep_studies_fresh(opened)
    assert core.upkeep.current_job(opened) is failed
