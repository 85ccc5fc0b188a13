"""The price chart's columns as JSON. A tab is sent a history once, and after that only its newest candles."""

import json
from hashlib import sha256
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

SENT = "candles sent"
Columns = dict[str, NDArray[Any]]


def _decimals(values: NDArray[Any]) -> int:
    """A small ratio would be a flight of steps at two."""
    return 5 if values.dtype == float and not (np.abs(values) > 2).any() else 2


def _written(values: NDArray[Any], first: int) -> str:
    if values.dtype.kind == "M":
        return json.dumps(np.datetime_as_string(values[first:], "D").tolist(), separators=(",", ":"))
    return pd.Series(values[first:]).to_json(orient="records", double_precision=_decimals(values))


def _digest(values: NDArray[Any]) -> str:
    return sha256(values.tobytes()).hexdigest()[:16]


def to_send(columns: Columns) -> dict[str, Any]:
    """`starts` says of each column where what is sent of it begins, and the digest that came with the part before."""
    sent, starts = st.session_state.setdefault(SENT, {}), {}
    for name, values in columns.items():
        first, digest = sent.get(name, (0, ""))
        if first >= len(values) or digest != _digest(values[:first]):
            finished = values[:-1]  # the last may be a week that is still going on
            first, digest = 0, _digest(finished)
            sent[name] = len(finished), digest
        starts[name] = {"first": first, "digest": digest}
    written = (f"{json.dumps(name)}:{_written(values, starts[name]['first'])}" for name, values in columns.items())
    return {"candles": "{" + ",".join(written) + "}", "starts": starts}


def send_again(_: object) -> None:
    """For a tab that never got them, as when a click cut the page short."""
    st.session_state.pop(SENT, None)
