"""Fitted models on disk, named by their training data and the code that fitted them."""

import hashlib
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel

from core.files import write_private
from core.models.direction import DirectionModel
from core.models.features import Table
from core.models.volatility import VolatilityModel


class Models(BaseModel, frozen=True):
    direction: DirectionModel
    volatility: VolatilityModel


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@cache
def _code_version() -> bytes:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return _digest(b"".join(path.read_bytes() for path in sources) + version("lightgbm").encode()).encode()


def fitted(past: Table, folder: Path) -> Models:
    path = folder / _digest(_code_version() + past.to_bytes())
    with suppress(OSError, ValueError):
        checksum, _, body = path.read_text(encoding="utf-8").partition("\n")
        # LightGBM can abort the process on a damaged model, so it is only handed a whole one.
        if checksum == _digest(body.encode()):
            return Models.model_validate_json(body)
    models = Models(direction=DirectionModel.fit(past), volatility=VolatilityModel.fit(past))
    body = models.model_dump_json()
    with suppress(OSError):
        write_private(path, f"{_digest(body.encode())}\n{body}")
    return models
