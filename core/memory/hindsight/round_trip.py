"""Proves that a Hindsight server gives back what it is given."""

import time
import uuid
from contextlib import suppress
from dataclasses import replace
from datetime import date

from core.base.errors import Refusal, ServiceError
from core.memory.hindsight.bank import Bank, Document

POLL_SECONDS = 0.5


def round_trip(bank: Bank, today: date, patience: float) -> float:
    """Retains a marker in a scratch bank, polls recall for it, and cleans up. Returns the seconds taken."""
    marker = uuid.uuid4().hex
    scratch = replace(bank, id=f"trademind-check-{marker}")
    text = f"Connection check marker {marker}"
    try:
        scratch.create(bank.timeout * 2)
    except ServiceError as error:
        raise Refusal(str(error)) from None
    started = time.monotonic()
    try:
        scratch.retain([Document(marker, text, today, ["check"])], patience)
        while marker not in scratch.recall(text, [{"tags": ["check"], "match": "all_strict"}], patience):
            if time.monotonic() - started > patience:
                raise Refusal(f"Hindsight took the marker but did not recall it within {patience:g} s. See its log.")
            time.sleep(POLL_SECONDS)
        return time.monotonic() - started
    except ServiceError as error:
        raise Refusal(str(error)) from None
    finally:
        with suppress(ServiceError):
            scratch.delete(bank.timeout * 2)
