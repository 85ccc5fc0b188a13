"""What the browser can load for the Desk while the page is still being worked out."""

from functools import cache
from pathlib import Path

import streamlit as st

from app.charts import price

# Streamlit would fetch each kind of widget only on meeting the first. A name that it no longer has is passed over.
WIDGETS = ("BidiComponent", "Button", "ButtonGroup", "Checkbox", "MenuButton", "NumberInput", "Selectbox", "TextInput")


@cache
def _widgets() -> str:
    folder = Path(st.__file__).with_name("static") / "static" / "js"
    return "".join(f'import("./static/js/{path.name}");' for name in WIDGETS for path in folder.glob(f"{name}.*.js"))


def script() -> str:
    return price.loader() + _widgets()
