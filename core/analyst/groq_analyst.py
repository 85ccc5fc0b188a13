"""Groq as the analyst: one answer, one chance to repair it, and every call on record."""

import hashlib
import json
import time
from datetime import datetime
from typing import Any

from core import deadline
from core.analyst import prompt
from core.analyst.brief import Argument, Brief
from core.analyst.groq_api import Groq
from core.analyst.grounding import Ungrounded, ground
from core.errors import ServiceError
from core.store.connection import Store

NAME = "groq"
REJECTION_STANDS_SECONDS = 300
TRY_THE_SPARE = (404, 429, 498)  # each model has its own limits
REJECTED = "Groq's answer was rejected"


class GroqAnalyst:
    """A question that was answered once is answered from the store, so a rerun of a page costs no tokens."""

    def __init__(self, groq: Groq, store: Store, brief: Brief, moment: datetime) -> None:
        self._groq, self._store, self._brief, self._moment = groq, store, brief, moment
        self._messages = prompt.messages(brief)
        self._schema: dict[str, Any] = prompt.schema(brief)
        question = json.dumps([groq.base_url, groq.models, self._messages])
        self._hash = hashlib.sha256(question.encode()).hexdigest()
        self._service = f"groq {groq.base_url}"
        self._model = groq.models[0]
        self._stop_at: float | None = None

    def _record(self, reply: str | None = None, failure: str | None = None) -> None:
        call = {"prompt_hash": self._hash, "model": self._model, "called_at": self._moment.isoformat()}
        with self._store.write():
            self._store.insert("model_calls", {**call, "reply": reply, "failure": failure})

    def _complete(self, messages: list[dict[str, str]]) -> str:
        self._stop_at = self._stop_at or time.monotonic() + self._groq.timeout * 1.5
        seconds = min(self._groq.timeout, max(self._stop_at - time.monotonic(), 0.1))
        try:
            return self._groq.complete(self._model, messages, self._schema, seconds)
        except ServiceError as error:
            self._record(failure=str(error))
            if error.timed_out:
                deadline.note_hang(self._service)
            if error.status not in TRY_THE_SPARE or self._model == self._groq.models[-1]:
                raise
        self._model = self._groq.models[-1]
        return self._complete(messages)

    def _from_the_store(self) -> Argument | None:
        calls = self._store.rows("SELECT * FROM model_calls WHERE prompt_hash = ? ORDER BY id DESC", self._hash)
        if not calls:
            return None
        if calls[0]["reply"]:
            try:
                return ground(calls[0]["reply"], self._brief, NAME)
            except Ungrounded:
                return None  # saved under an earlier release's checks
        age = (self._moment - datetime.fromisoformat(calls[0]["called_at"])).total_seconds()
        if calls[0]["failure"].startswith(f"{REJECTED} twice") and age < REJECTION_STANDS_SECONDS:
            raise ServiceError(calls[0]["failure"])
        return None

    def _attempt(self, messages: list[dict[str, str]], times: str) -> Argument:
        content = self._complete(messages)
        try:
            argument = ground(content, self._brief, NAME)
        except Ungrounded as fault:
            self._record(failure=f"{REJECTED} {times}: {fault}.")
            raise
        self._record(reply=content)
        return argument

    def argue(self) -> Argument:
        """Raises ServiceError, with the reason for the page, when Groq gives nothing usable."""
        if saved := self._from_the_store():
            return saved
        if deadline.hung_lately(self._service):
            raise ServiceError("Groq did not answer in time a moment ago.")
        try:
            return self._attempt(self._messages, "once")
        except Ungrounded as fault:
            repair = f"Your answer was rejected because {fault}. Answer again, following every instruction."
        try:
            return self._attempt([*self._messages, {"role": "user", "content": repair}], "twice")
        except Ungrounded as fault:
            raise ServiceError(f"{REJECTED} twice: {fault}.") from None
