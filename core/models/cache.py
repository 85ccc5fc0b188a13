"""Fitted models on disk, named by their training data and the code that fitted them."""

from pathlib import Path

from pydantic import BaseModel

from core.models.direction import DirectionModel
from core.models.features import Table
from core.models.volatility import VolatilityModel
from core.store import cache_files


class Models(BaseModel, frozen=True):
    direction: DirectionModel
    volatility: VolatilityModel


def fitted(past: Table, folder: Path) -> Models:
    path = folder / cache_files.digest(cache_files.code_version("models").encode() + past.to_bytes())
    # LightGBM can abort the process on a damaged model, so it is only handed a whole one.
    if kept := cache_files.read(path):
        return Models.model_validate_json(kept)
    models = Models(direction=DirectionModel.fit(past), volatility=VolatilityModel.fit(past))
    cache_files.write(path, models.model_dump_json())
    return models
