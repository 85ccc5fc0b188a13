"""The one way to Groq: masking, saved replies, the day's budget, backoff, the spare model, and a record."""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from core.analyst.groq_api import LARGER_CAP, USUAL_CAP, Completion, Groq, Messages, ModelUnavailable, prompt_tokens
from core.analyst.grounding import WRONG_FORM, Ungrounded
from core.base import deadline
from core.base.errors import ServiceError
from core.base.masking import masked
from core.store.connection import Row, Store

T = TypeVar("T")
Reply = TypeVar("Reply", bound=BaseModel)
REJECTION_STANDS = timedelta(minutes=5)
NOT_HELPED_BY_WAITING = (400, 401, 403, 404, 413)
REJECTED = "Groq's answer was rejected"


class Rejected(ServiceError):
    """The service works, but the model's answer failed its checks twice, or was cut off at the larger cap too."""


@dataclass(frozen=True)
class Usage:
    """Today's, for one purpose."""

    purpose: str
    calls: int
    tokens: int
    seconds: float  # the mean
    rejections: int
    failures: int


def usage(store: Store, moment: datetime) -> list[Usage]:
    """The calls made on the day of `moment`, by purpose."""
    rows = store.run(
        """SELECT purpose, count(*), sum(tokens), avg(seconds), sum(is_rejected),
                  sum(failure NOT NULL AND NOT is_rejected)
           FROM model_calls WHERE called_at >= ? GROUP BY purpose ORDER BY purpose""",
        moment.date().isoformat(),
    )
    return [Usage(*row) for row in rows]


def rest_left(store: Store) -> float:
    """The seconds until Groq may be tried again after a failure."""
    wait = (store.value("SELECT rest_until FROM model_calls ORDER BY id DESC") or 0) - time.time()
    return float(wait) if 0 < wait <= deadline.LONGEST_BACKOFF else 0


class Gateway:
    """For one question. One that was answered before is answered from the store, so a rerun costs no tokens."""

    def __init__(
        self, groq: Groq, store: Store, moment: datetime, purpose: str, rejection_stands: timedelta = REJECTION_STANDS
    ) -> None:
        self._groq = groq
        self._store = store
        self._moment = moment
        self._purpose = purpose
        self._rejection_stands = rejection_stands
        self._service = f"groq {groq.base_url}"
        self._model = groq.models[0]
        self._wanted_cap = USUAL_CAP
        self._hash = ""
        self._stop_at: float | None = None

    def _record(self, started: float, tokens: int = 0, **outcome: object) -> None:
        call = {"prompt_hash": self._hash, "purpose": self._purpose, "model": self._model, "tokens": tokens}
        timing = {"called_at": self._moment.isoformat(), "seconds": time.monotonic() - started}
        with self._store.write():
            self._store.insert("model_calls", call | timing | outcome)

    def _rest_after(self, error: ServiceError) -> float:
        """Until when to leave Groq alone. No page can wait out a backoff, so later calls fail at once instead."""
        if error.status in NOT_HELPED_BY_WAITING or error.timed_out:
            return 0
        last_good = "SELECT coalesce(max(id), 0) FROM model_calls WHERE NOT rest_until"
        sql = f"SELECT count(*) FROM model_calls WHERE id > ({last_good})"
        return time.time() + deadline.backoff(self._store.value(sql) + 1)

    def _check_budget(self, tokens: int) -> None:
        spent = sum(each.tokens for each in usage(self._store, self._moment))
        if spent + tokens > self._groq.daily_tokens:
            raise ServiceError(
                f"Today's budget of {self._groq.daily_tokens:,} Groq tokens is spent (GROQ_DAILY_TOKENS)."
            )

    def _complete(self, messages: Messages, schema: dict[str, Any], cap: int) -> Completion:
        """From the chosen model, or else from the spare."""
        self._check_budget(prompt_tokens(messages, schema) + cap)
        started = time.monotonic()
        self._stop_at = self._stop_at or started + self._groq.timeout * 1.5
        seconds = min(self._groq.timeout, max(self._stop_at - started, 0.1))
        try:
            return self._groq.complete(self._model, messages, schema, cap, seconds)
        except ServiceError as error:
            self._record(started, failure=str(error), rest_until=self._rest_after(error))
            if error.timed_out:
                deadline.note_hang(self._service)
            if not isinstance(error, ModelUnavailable) or self._model == self._groq.models[-1]:
                raise
        self._model = self._groq.models[-1]
        return self._complete(messages, schema, cap)

    def _attempt(self, messages: Messages, schema: dict[str, Any], check: Callable[[str], T], times: str) -> T:
        """Raises Ungrounded for a whole answer that fails `check`. One that was cut off is given a larger cap."""
        started = time.monotonic()
        cap = self._groq.cap_for(messages, schema, self._wanted_cap)
        reply = self._complete(messages, schema, cap)
        try:
            answer = check(reply.text)
        except Ungrounded as fault:
            if not reply.is_cut_off:
                self._record(started, reply.tokens, failure=f"{REJECTED} {times}: {fault}.", is_rejected=True)
                raise
            failure = f"Groq's answer was cut off at its cap of {cap:,} tokens, which its reasoning counts against."
            self._record(started, reply.tokens, failure=failure, is_rejected=True)
            self._wanted_cap = LARGER_CAP
            if self._groq.cap_for(messages, schema, LARGER_CAP) == cap:
                raise Rejected(failure) from None
            return self._attempt(messages, schema, check, times)
        self._record(started, reply.tokens, reply=reply.text)
        return answer

    def _stands_rejected(self, latest: Row) -> bool:
        """Whether an answer and its repair were both rejected lately. The calls of one asking share `called_at`."""
        sql = "SELECT sum(is_rejected) FROM model_calls WHERE prompt_hash = ? AND called_at = ?"
        is_recent = self._moment - datetime.fromisoformat(latest["called_at"]) < self._rejection_stands
        return bool(latest["is_rejected"] and is_recent and self._store.value(sql, self._hash, latest["called_at"]) > 1)

    def ask(
        self, instructions: str, told: str, schema: dict[str, Any], form: type[Reply], accept: Callable[[Reply], T]
    ) -> T:
        """Asks for JSON of this schema, and reads it as `form`. Raises ServiceError.

        `accept` turns the reply into a value, or raises Ungrounded, which earns one repair.
        """

        def check(content: str) -> T:
            try:
                return accept(form.model_validate_json(content))
            except ValidationError:
                raise Ungrounded(WRONG_FORM) from None

        messages = [{"role": "system", "content": masked(instructions)}, {"role": "user", "content": masked(told)}]
        self._hash = hashlib.sha256(json.dumps([self._groq.base_url, self._groq.models, messages]).encode()).hexdigest()
        for call in self._store.rows(
            "SELECT * FROM model_calls WHERE prompt_hash = ? ORDER BY id DESC LIMIT 1", self._hash
        ):
            if call["reply"]:
                with suppress(Ungrounded):  # saved under an earlier release's checks
                    return check(call["reply"])
            elif self._stands_rejected(call):
                raise Rejected(call["failure"])
        if deadline.hung_lately(self._service):
            raise ServiceError("Groq did not answer in time a moment ago.")
        if wait := rest_left(self._store):
            failure = self._store.value("SELECT failure FROM model_calls ORDER BY id DESC")
            raise ServiceError(f"{failure} It will be tried again in {wait + 1:.0f} s.")
        try:
            return self._attempt(messages, schema, check, "once")
        except Ungrounded as fault:
            repair = f"Your answer was rejected because {fault}. Answer again, following every instruction."
        try:
            return self._attempt([*messages, {"role": "user", "content": repair}], schema, check, "twice")
        except Ungrounded as fault:
            raise Rejected(f"{REJECTED} twice: {fault}.") from None
