"""The only module that talks to Groq."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar, cast

from core.base import deadline
from core.base.errors import ServiceError
from core.base.loopback import is_loopback

if TYPE_CHECKING:
    import groq

T = TypeVar("T")
Messages = list[dict[str, str]]
# Caps on a reply's tokens. A model's hidden reasoning counts against them.
USUAL_CAP, LARGER_CAP = 1200, 4800
CHOOSE_ANOTHER = "Set GROQ_MODEL to one that it lists."
# By Groq's error code, or else the parameter that it faults, or else the HTTP status. Each model has its own limits.
MODEL_FAILURES: dict[str | int, str] = {
    "model_decommissioned": f"Groq has retired the model. {CHOOSE_ANOTHER}",
    "model_not_found": f"Groq does not have the model. {CHOOSE_ANOTHER}",
    "model_permission_blocked_org": "The model is blocked for your Groq organisation. Allow it, or change GROQ_MODEL.",
    "model_permission_blocked_project": "The model is blocked for your Groq project. Allow it, or change GROQ_MODEL.",
    "response_format": "The model cannot answer in a strict JSON schema. Set GROQ_MODEL to one that can.",
    404: f"Groq does not have the model (404). {CHOOSE_ANOTHER}",
    429: "Groq's rate limit was reached (429).",
    498: "Groq is out of capacity (498).",
}
OTHER_FAILURES: dict[str | int, str] = {
    "blocked_api_access": "Your Groq account has reached its spending limit. Raise it in Groq's console.",
    401: "Groq refused the key (401). Check GROQ_API_KEY.",
    403: "Groq refused the request (403). Check the key's permissions and your network.",
    413: "The prompt is over Groq's token limit (413).",
}


class ModelUnavailable(ServiceError):
    """This model cannot answer, but another may."""


class _NothingFits(ServiceError):
    """The model produced nothing that fits the schema."""


class _CutOff(_NothingFits):
    """The model reached the cap before it had anything that fits the schema."""


@dataclass(frozen=True)
class Completion:
    """`text` is empty when the model produced nothing that fits the schema."""

    text: str
    tokens: int
    is_cut_off: bool


def prompt_tokens(messages: Messages, schema: dict[str, Any]) -> int:
    """An estimate. Three bytes a token is generous."""
    return len(f"{messages}{schema}".encode()) // 3


def _failure(status: int, body: object) -> ServiceError:
    error = body.get("error") if isinstance(body, dict) else None
    details = error if isinstance(error, dict) else {}
    if details.get("code") == "json_validate_failed":
        # Under a strict schema Groq reports a cut-off as this error, with these words or with nothing generated.
        generated = details.get("failed_generation")
        is_cut_off = generated == "" or "max completion tokens" in str(generated)
        return (_CutOff if is_cut_off else _NothingFits)("Groq's answer did not fit the schema.", status=status)
    for cause in (str(details.get("code")), str(details.get("param")), status):
        if cause in MODEL_FAILURES:
            return ModelUnavailable(MODEL_FAILURES[cause], status=status)
        if cause in OTHER_FAILURES:
            return ServiceError(OTHER_FAILURES[cause], status=status)
    return ServiceError(f"Groq answered with an error ({status}).", status=status)


@dataclass(frozen=True)
class Groq:
    """An account's key, models and limits. Every call raises ServiceError when it fails."""

    key: str = field(repr=False)
    base_url: str | None
    models: tuple[str, ...]
    timeout: float
    token_limit: int
    daily_tokens: int

    def cap_for(self, messages: Messages, schema: dict[str, Any], wanted: int) -> int:
        """As many of the `wanted` tokens as the limit leaves. Groq counts the prompt and the cap up front."""
        room = self.token_limit - prompt_tokens(messages, schema)
        if room < USUAL_CAP:
            raise ServiceError("The prompt would not fit GROQ_TOKEN_LIMIT, so it was not sent.")
        return min(wanted, room)

    def complete(self, model: str, messages: Messages, schema: dict[str, Any], cap: int, seconds: float) -> Completion:
        """One reply of at most `cap` tokens, within `seconds`."""
        import groq

        most = prompt_tokens(messages, schema) + cap

        def call(client: groq.Groq) -> Completion:
            reply = client.chat.completions.create(
                model=model,
                messages=cast(Any, messages),
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "reply", "strict": True, "schema": schema},
                },
                reasoning_effort="low" if "gpt-oss" in model else groq.omit,
                temperature=0,
                max_completion_tokens=cap,
            )
            choice = reply.choices[0]
            text = (choice.message.content or "").encode(errors="replace").decode().replace(self.key, "[key removed]")
            tokens = min(max(int(reply.usage.total_tokens), 0), 10**6) if reply.usage else most
            return Completion(text, tokens, is_cut_off=choice.finish_reason == "length")

        try:
            return self._within(seconds, call)
        except _NothingFits as failure:
            return Completion("", most, is_cut_off=isinstance(failure, _CutOff))

    def transcribe(self, model: str, recording: bytes, vocabulary: str) -> str:
        """The words in a WAV recording. `vocabulary` shows the model how to spell what it may hear."""

        def call(client: "groq.Groq") -> str:
            heard = client.audio.transcriptions.create(
                model=model, file=("recording.wav", recording), prompt=vocabulary, temperature=0
            )
            return heard.text.strip()

        return self._within(self.timeout, call)

    def listed_models(self) -> list[str]:
        """Proves the key without spending a token."""
        return self._within(self.timeout, lambda client: [model.id for model in client.models.list().data])

    def _within(self, seconds: float, call: Callable[["groq.Groq"], T]) -> T:
        import groq

        def session() -> T:
            direct = groq.DefaultHttpxClient(trust_env=False) if is_loopback(self.base_url or "") else None
            # The SDK's own retries obey Retry-After for up to a minute each, which no page can wait for.
            with groq.Groq(
                api_key=self.key, base_url=self.base_url, timeout=seconds, max_retries=0, http_client=direct
            ) as client:
                return call(client)

        try:
            return deadline.within(seconds, session)
        except (TimeoutError, groq.APITimeoutError):
            raise ServiceError(f"Groq did not answer within {self.timeout:g} s.", timed_out=True) from None
        except groq.APIStatusError as error:
            raise _failure(error.status_code, error.body) from None
        except groq.APIConnectionError:
            raise ServiceError("Groq cannot be reached.") from None
        except (groq.APIError, ValueError, AttributeError, LookupError, TypeError):
            # The SDK does not check a body's shape, so a wrong one fails where it is read.
            raise ServiceError("Groq's reply was not in the form that was asked for.") from None
