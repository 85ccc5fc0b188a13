"""The language model that the local server reflects with."""

import hashlib
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from core.base.errors import Refusal
from core.settings import Settings

GROQ = "https://api.groq.com"
GROQ_MODEL = "openai/gpt-oss-120b"


@dataclass(frozen=True)
class Model:
    """`provider` is Hindsight's name for the kind of API."""

    provider: str
    name: str
    url: str
    key: str = field(repr=False)

    @property
    def fingerprint(self) -> str:
        """Changes with any of its settings, and gives no key away."""
        return hashlib.sha256(f"{self.name} {self.url} {self.key}".encode()).hexdigest()[:16]

    @property
    def in_words(self) -> str:
        return f"{self.name} at {'Groq' if self.provider == 'groq' else self.url}"


def chosen(settings: Settings) -> Model | None:
    """A key alone means Groq, and an address any OpenAI-compatible server. Refuses half of either.

    GROQ_API_KEY is never borrowed, since a free key cannot drive Hindsight and a paid one would be spent unasked.
    """
    name = settings.trademind_hindsight_model
    url = settings.trademind_hindsight_model_url
    secret = settings.trademind_hindsight_model_key
    key = secret.get_secret_value() if secret else None
    if url:
        if not name:
            raise Refusal("Hindsight's model has an address but no name. Give one (TRADEMIND_HINDSIGHT_MODEL).")
        # Ollama and LM Studio show their address without /v1. They need no key, but the client insists on one.
        return Model("openai", name, url if urlsplit(url).path else f"{url}/v1", key or "none")
    if key:
        return Model("groq", name or GROQ_MODEL, f"{settings.groq_base_url or GROQ}/openai/v1", key)
    if name:
        raise Refusal(
            "Hindsight's model needs a paid Groq key or an address. "
            "Give one (TRADEMIND_HINDSIGHT_MODEL_KEY or TRADEMIND_HINDSIGHT_MODEL_URL)."
        )
    return None
