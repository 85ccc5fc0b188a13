"""Settings come from the environment first, then from the file that the Settings page writes."""

import json
import os
import re
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from core.base.errors import Refusal
from core.store.faults import as_refusal
from core.store.private_files import write_private

LONGEST_TEXT = 2000
KEY_SHAPE = re.compile(r"\b(gsk|hsk)_[A-Za-z0-9_]{16,}")


def data_folder() -> Path:
    return Path(os.environ.get("TRADEMIND_HOME") or platformdirs.user_data_dir("trademind")).expanduser()


class Settings(BaseSettings):
    """Each field is also an environment variable of the same name in capitals."""

    model_config = SettingsConfigDict(env_ignore_empty=True, extra="ignore", frozen=True)

    groq_api_key: SecretStr | None = None
    groq_base_url: str | None = None
    groq_model: str = Field("openai/gpt-oss-120b", min_length=1, max_length=100)
    groq_spare_model: str = Field("openai/gpt-oss-20b", min_length=1, max_length=100)
    groq_speech_model: str = Field("whisper-large-v3-turbo", min_length=1, max_length=100)
    groq_timeout: float = Field(4.0, gt=0, le=120)
    groq_token_limit: int = Field(8000, ge=3000)
    groq_daily_tokens: int = Field(180_000, ge=0)
    groq_training_cutoff: date = date(2024, 6, 30)
    hindsight_url: str | None = None
    hindsight_api_key: SecretStr | None = None
    hindsight_timeout: float = Field(3.0, gt=0, le=120)
    trademind_local_hindsight: bool = False
    trademind_hindsight_env: Path | None = None
    trademind_hindsight_model: str | None = None
    trademind_hindsight_model_url: str | None = None
    trademind_hindsight_model_key: SecretStr | None = None
    trademind_embedding_model: str = "Xenova/all-MiniLM-L6-v2"

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @field_validator("groq_base_url", "hindsight_url", "trademind_hindsight_model_url")
    @classmethod
    def _web_address(cls, address: str | None) -> str | None:
        if address is None:
            return None
        address = address.strip().rstrip("/")
        try:
            parts = urlsplit(address)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable or not re.fullmatch(r"[!-~]+", address) or re.search(r"[@?#]", address):
            raise ValueError("give an address such as http://127.0.0.1:8888, with no key or password in it")
        return address

    @field_validator("trademind_hindsight_model")
    @classmethod
    def _model_name(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[!-~]{1,200}", name):
            raise ValueError("a model's name is one word, such as gpt-oss:20b")
        return name

    @field_validator("groq_api_key", "hindsight_api_key", "trademind_hindsight_model_key")
    @classmethod
    def _one_word(cls, key: SecretStr | None) -> SecretStr | None:
        if key is None:
            return None
        text = key.get_secret_value().strip()
        if not re.fullmatch(r"[!-~]{1,500}", text):
            raise ValueError("a key is one word of plain characters; paste it again")
        return SecretStr(text)


def _saved(home: Path) -> dict[str, Any]:
    path = home / "settings.json"
    try:
        saved = json.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}. Check TRADEMIND_HOME.") from None
    except ValueError:
        saved = None
    if not isinstance(saved, dict):
        raise Refusal(f"{path} is not a JSON object. Fix the file, or delete it to start from the defaults.")
    return saved


def _refusal(error: ValidationError) -> Refusal:
    first = error.errors(include_input=False)[0]
    cause = first["msg"].removeprefix("Value error, ")
    return Refusal(f"The setting {str(first['loc'][0]).upper()} is not usable: {cause}.")


def _changed(home: Path, changes: Mapping[str, str | bool | None]) -> dict[str, Any]:
    return {name: value for name, value in (_saved(home) | dict(changes)).items() if value is not None}


def load_settings(home: Path, **changes: str | bool | None) -> Settings:
    """As they would be if any `changes` were saved. Refused if the file or a value is not usable."""
    try:
        return Settings(
            **{name: value for name, value in _changed(home, changes).items() if name in Settings.model_fields}
        )
    except ValidationError as error:
        raise _refusal(error) from None


def save_settings(home: Path, **changes: str | bool | None) -> None:
    """Keeps the changes if all are usable. None forgets a setting."""
    saved = _changed(home, changes)
    try:
        # Each value is checked itself, since the environment would hide a bad one from a plain load.
        for name, value in changes.items():
            if value is not None:
                Settings.__pydantic_validator__.validate_assignment(Settings.model_construct(), name, value)
    except ValidationError as error:
        raise _refusal(error) from None
    path = home / "settings.json"
    try:
        write_private(path, json.dumps(saved, indent=2), durable=True)
    except OSError as error:
        raise as_refusal(error, path) or Refusal(f"{path} cannot be written: {error.strerror}.") from None


def safe_text(text: str, name: str, keys: list[str]) -> str:
    """A trader's own words, kept as typed except for any key pasted into them."""
    if len(text) > LONGEST_TEXT:
        raise Refusal(f"The {name} has {len(text):,} characters; the limit is {LONGEST_TEXT:,}. Shorten it.")
    text = text.encode(errors="replace").decode().replace("\0", "")
    for key in keys:
        text = text.replace(key, "[key removed]")
    return KEY_SHAPE.sub("[key removed]", text).strip()
