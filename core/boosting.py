"""LightGBM, loaded on first use. A model is kept as its text, so that it can be cached."""

import sys
from collections.abc import Mapping
from functools import lru_cache
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.errors import Refusal
from core.market.candles import Floats

Features = NDArray[np.floating]
# Small trees on large leaves: LightGBM's defaults are confidently wrong on prices.
PARAMETERS = {
    "num_leaves": 7,
    "min_data_in_leaf": 100,
    "learning_rate": 0.05,
    "max_bin": 31,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "feature_pre_filter": False,
    "seed": 0,
    "verbose": -1,
}
OPENMP_REMEDY = {
    "darwin": "Run: brew install libomp",
    "win32": "Install Microsoft's Visual C++ Redistributable",
    "linux": "Run: sudo apt-get install libgomp1 (on Fedora: sudo dnf install libgomp)",
}


def library() -> ModuleType:
    try:
        import lightgbm
    except OSError as error:
        remedy = OPENMP_REMEDY.get(sys.platform, OPENMP_REMEDY["linux"])
        raise Refusal(f"LightGBM needs the OpenMP library, which did not load. {remedy}.") from error
    return lightgbm


def fit(own: Mapping[str, object], features: Features, target: Floats, rounds: int, start: Floats | None = None) -> str:
    """Trees that correct `start`, a raw score for each row. `own` are the model's own parameters."""
    data = library().Dataset(features, target, init_score=start)
    booster = library().train({**PARAMETERS, **own}, data, rounds, keep_training_booster=True)
    return str(booster.model_to_string())


def correction(model: str, features: Features) -> Floats:
    return np.asarray(library().Booster(model_str=model).predict(features, raw_score=True, num_threads=1))


@lru_cache(maxsize=4)
def _read(model: str) -> Any:
    """The rank's trees are read for every share and day that the Desk shows."""
    return library().Booster(model_str=model)


def contributions(model: str, row: Features) -> Floats:
    """Each feature's part in one row's correction, as LightGBM shares it out."""
    return np.asarray(_read(model).predict(row, pred_contrib=True, num_threads=1))[0, :-1]
