"""What the app and the command line ask of Hindsight and Groq in the background, and the local server."""

import logging
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from core.advisor import hindsight_answers
from core.analyst import gateway
from core.analyst.gateway import Usage
from core.base.errors import Refusal, ServiceError
from core.memory import own_words
from core.memory.hindsight import outbox, recurring, synthesis
from core.memory.hindsight.bank import Bank, Document
from core.memory.hindsight.local import background, install, model, server, state
from core.memory.hindsight.local.state import LocalServer
from core.memory.hindsight.outbox import Delivery
from core.reflection import with_groq
from core.settings import load_settings, save_settings
from core.store.connection import Store
from core.workspace import Workspace

BUSY_SECONDS = 0.1
IDLE_SECONDS = 2.0
FAILED_SECONDS = 15.0
A_DAY = 24 * 3600
REFLECTED_WITH = "reflected_with"
Chore = Callable[[Workspace], bool]  # True if it did something, so that more may be waiting
_threads: dict[tuple[Path, Chore], threading.Thread] = {}
_starting = threading.Lock()
POLL_SECONDS = 0.5


def send_waiting(workspace: Workspace) -> Delivery:
    """A little, for a few seconds at most. What is left stays in the outbox."""
    bank = workspace.bank
    if bank is None:
        return outbox_state(workspace)
    delivery = outbox.send(workspace.store, bank, bank.timeout, most=outbox.BATCH)
    if not delivery.failure:
        with suppress(ServiceError):  # they go next time
            own_words.send(workspace.store, bank, bank.timeout / 2)
    return delivery


def send_all(workspace: Workspace) -> Delivery:
    """Until the outbox is empty or Hindsight fails; then asks for the reflections that are due."""
    with suppress(ServiceError):  # the reflection is whole without it, and it stays due
        with_groq.write_next(workspace)
    bank = workspace.bank
    if bank is None:
        return outbox_state(workspace)
    delivery = outbox.send(workspace.store, bank, A_DAY, insist=True)
    if delivery.failure:
        return delivery
    try:
        own_words.send(workspace.store, bank, A_DAY, patient=True)
        while _reflect_once(workspace.store, bank):
            pass
    except ServiceError as error:
        return replace(delivery, failure=str(error))
    return delivery


def outbox_state(workspace: Workspace) -> Delivery:
    """How many memories are waiting, and the last failure. It sends nothing."""
    failure = outbox.last_failure(workspace.store) if workspace.bank else None
    return Delivery(0, outbox.waiting(workspace.store), failure)


def _send_some(store: Store, bank: Bank) -> bool:
    delivery = outbox.send(store, bank, 5, patient=True)
    has_sent_words = not delivery.failure and own_words.send(store, bank, 5, patient=True)
    return has_sent_words or delivery.sent > 0


def _reflect_once(store: Store, bank: Bank) -> bool:
    if (store.meta(REFLECTED_WITH) or "") != bank.model:
        synthesis.retry_now(store)
        recurring.retry_now(store)
        store.set_meta(REFLECTED_WITH, bank.model)
    if hindsight_answers.finish_next(store, bank):
        return True
    # Before the lessons, of which a newly connected model may have hundreds to get through.
    if recurring.is_due(store):
        return recurring.write(store, bank)
    return synthesis.reflect_on_next(store, bank)


def refresh_summary(workspace: Workspace) -> None:
    """Waits for Hindsight to sum up the recurring mistakes again, if memory has changed. That may take minutes."""
    bank = workspace.bank
    if bank is None or bank.down:
        return
    recurring.retry_now(workspace.store)
    if recurring.is_due(workspace.store):
        recurring.write(workspace.store, bank)


def _with_hindsight(chore: Callable[[Store, Bank], bool]) -> Chore:
    def run(workspace: Workspace) -> bool:
        bank = workspace.bank
        return bool(bank and not bank.down and chore(workspace.store, bank))

    return run


# A thread for each, since a reflection can take minutes and a correction must not wait behind it.
HINDSIGHT_CHORES = (_with_hindsight(_send_some), _with_hindsight(_reflect_once))


def _repeat(workspace: Workspace, chore: Chore) -> None:
    while workspace.store.path.exists():
        pause = IDLE_SECONDS
        try:
            current = replace(workspace, settings=load_settings(workspace.home))
            if chore(current):
                pause = BUSY_SECONDS
        except ServiceError as error:
            logging.getLogger(__name__).debug("Not sending: %s", error)
            pause = FAILED_SECONDS
        except Refusal as refusal:  # a bad setting or a busy store, which the pages report too
            logging.getLogger(__name__).debug("Not sending: %s", refusal)
        time.sleep(pause)


def keep_services_running(workspace: Workspace) -> None:
    """For the life of this process: the local server, if it was chosen, and the threads that send and reflect."""
    chores = [*(HINDSIGHT_CHORES if workspace.bank else ()), *([with_groq.write_next] if workspace.groq else [])]
    if workspace.bank and not workspace.settings.hindsight_url:
        background.start(workspace.home, again=False)
    with _starting:
        for chore in chores:
            key = (workspace.store.path, chore)
            if key not in _threads or not _threads[key].is_alive():
                _threads[key] = threading.Thread(target=_repeat, args=[workspace, chore], daemon=True)
                _threads[key].start()


def _round_trip(bank: Bank, today: date, patience: float) -> float:
    """Retains a marker in a scratch bank, polls recall for it, and cleans up. Returns the seconds taken."""
    marker = uuid.uuid4().hex
    scratch = replace(bank, id=f"trademind-check-{marker}")
    text = f"Connection check marker {marker}"
    scratch.create(bank.timeout * 2)
    started = time.monotonic()
    try:
        scratch.retain([Document(marker, text, today, ["check"])], patience)
        while marker not in scratch.recall(text, [{"tags": ["check"], "match": "all_strict"}], patience):
            if time.monotonic() - started > patience:
                raise Refusal(f"Hindsight took the marker but did not recall it within {patience:g} s. See its log.")
            time.sleep(POLL_SECONDS)
        return time.monotonic() - started
    finally:
        with suppress(ServiceError):
            scratch.delete(bank.timeout * 2)


def check_hindsight(workspace: Workspace, patience: float = 20) -> float:
    """The seconds that a marker took to come back."""
    if workspace.bank is None:
        raise Refusal("Hindsight is not connected. Set HINDSIGHT_URL, or run `trademind memory serve`.")
    try:
        return _round_trip(workspace.bank, workspace.today, patience)
    except ServiceError as error:
        raise Refusal(str(error)) from None


def groq_usage(workspace: Workspace) -> list[Usage]:
    """Today's calls in this profile, by purpose."""
    return gateway.usage(workspace.store, workspace.now())


def local_hindsight(workspace: Workspace) -> LocalServer:
    """The local server as it stands, whichever process runs it."""
    return state.current(workspace.home)


def local_download(workspace: Workspace) -> str | None:
    """What running the local server would download, or None if it is installed."""
    return None if install.is_installed(install.environment(workspace.settings)) else install.DOWNLOAD


def choose_local_hindsight(workspace: Workspace, chosen: bool) -> None:
    """Saves the choice, and starts or stops the local server in the background."""
    save_settings(workspace.home, trademind_local_hindsight=chosen)
    if chosen:
        background.start(workspace.home, again=True)
    else:
        background.stop(workspace.home)


def hindsight_model(workspace: Workspace) -> str | None:
    """The local server's language model, in words. Refused if its settings are incomplete."""
    chosen = model.chosen(workspace.settings)
    return chosen.in_words if chosen else None


def choose_hindsight_model(workspace: Workspace, name: str, address: str, key: str) -> None:
    """Saves the local server's model, and a running server restarts with it. Refuses half a model.

    A blank key keeps the saved one, unless the address has changed: a key belongs to its server.
    """
    url = address.strip().rstrip("/") or None
    changes = {"trademind_hindsight_model": name.strip() or None, "trademind_hindsight_model_url": url}
    if key or url != workspace.settings.trademind_hindsight_model_url:
        changes["trademind_hindsight_model_key"] = key or None
    if model.chosen(load_settings(workspace.home, **changes)) is None:
        raise Refusal("Give a paid Groq key, or the address and name of another model.")
    save_settings(workspace.home, **changes)


def forget_hindsight_model(workspace: Workspace) -> None:
    """Removes the saved model and its key, and a running server restarts without it."""
    save_settings(
        workspace.home,
        trademind_hindsight_model=None,
        trademind_hindsight_model_url=None,
        trademind_hindsight_model_key=None,
    )


def serve_local_hindsight(workspace: Workspace, port: int | None, report: Callable[[LocalServer], None]) -> None:
    """In the foreground, until interrupted. This profile's memories are sent to it meanwhile."""

    def on_change(now: LocalServer) -> None:
        report(now)
        if now.phase is state.Phase.RUNNING:
            keep_services_running(replace(workspace, settings=load_settings(workspace.home)))

    background.interrupt_once()
    server.serve(workspace.home, port, on_change)
