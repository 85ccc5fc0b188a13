"""The only module that talks to Groq."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar, cast

from core.base import deadline
from core.base.errors import ServiceError

if TYPE_CHECKING:
    import groq

T = TypeVar("T")
COMPLETION_TOKENS = 1200
FAILURES = {
    401: "Groq refused the key (401). Check GROQ_API_KEY.",
    403: "Groq refused the request (403). Check the key's permissions and your network.",
    404: "Groq does not have the model (404). Set GROQ_MODEL to one that it lists.",
    413: "The prompt is over Groq's token limit (413).",
    429: "Groq's rate limit was reached (429).",
    498: "Groq is out of capacity (498).",
}


class _NothingFits(ServiceError):
    """The model produced nothing that fits the schema."""


def most_tokens(messages: list[dict[str, str]], schema: dict[str, Any]) -> int:
    """Groq counts the prompt and the longest possible answer up front. Three bytes a token is generous."""
    return len(f"{messages}{schema}".encode()) // 3 + COMPLETION_TOKENS


@dataclass(frozen=True)
class Groq:
    key: str = field(repr=False)
    base_url: str | None
    models: tuple[str, ...]
    timeout: float
    token_limit: int
    daily_tokens: int

    def complete(
        self, model: str, messages: list[dict[str, str]], schema: dict[str, Any], seconds: float
    ) -> tuple[str, int]:
        """The reply's text, empty when the model produced nothing that fits the schema, and the tokens used."""
        import groq

        most = most_tokens(messages, schema)
        if most > self.token_limit:
            raise ServiceError("The prompt would not fit GROQ_TOKEN_LIMIT, so it was not sent.")

        def call(client: groq.Groq) -> tuple[str, int]:
            reply = client.chat.completions.create(
                model=model,
                messages=cast(Any, messages),
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "reply", "strict": True, "schema": schema},
                },
                reasoning_effort="low" if "gpt-oss" in model else groq.omit,
                temperature=0,
                max_completion_tokens=COMPLETION_TOKENS,
            )
            content = reply.choices[0].message.content
            text = content.encode(errors="replace").decode().replace(self.key, "[key removed]") if content else ""
            return text, min(max(int(reply.usage.total_tokens), 0), 10**6) if reply.usage else most

        try:
            return self._within(seconds, call)
        except _NothingFits:
            return "", most

    def listed_models(self) -> list[str]:
        """Proves the key without spending a token."""
        return self._within(self.timeout, lambda client: [model.id for model in client.models.list().data])

    def _within(self, seconds: float, call: Callable[["groq.Groq"], T]) -> T:
        import groq

        def session() -> T:
            # The SDK's own retries obey Retry-After for up to a minute each, which no page can wait for.
            with groq.Groq(api_key=self.key, base_url=self.base_url, timeout=seconds, max_retries=0) as client:
                return call(client)

        try:
            return deadline.within(seconds, session)
        except (TimeoutError, groq.APITimeoutError):
            raise ServiceError(f"Groq did not answer within {self.timeout:g} s.", timed_out=True) from None
        except groq.APIStatusError as error:
            status = error.status_code
            kind = _NothingFits if status == 400 and "json_validate_failed" in str(error.body) else ServiceError
            raise kind(FAILURES.get(status, f"Groq answered with an error ({status})."), status=status) from None
        except groq.APIConnectionError:
            raise ServiceError("Groq cannot be reached.") from None
        except (groq.APIError, ValueError, AttributeError, LookupError, TypeError):
            # The SDK does not check a body's shape, so a wrong one fails where it is read.
            raise ServiceError("Groq's reply was not in the form that was asked for.") from None
