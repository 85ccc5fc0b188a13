"""Starts Streamlit with this project's settings, from any folder."""

import sys
import threading
import tomllib
from collections.abc import Callable
from pathlib import Path

APP = Path(__file__).resolve().parent
CONFIG = APP.parent / ".streamlit" / "config.toml"
# The server sends a page's parts one at a time, and after each waits this long for its turn while the page is still
# being worked out. At Python's usual 5 ms, the chart would leave only when the rest of the page was done.
SWITCH_SECONDS = 0.0002


def config_flags() -> list[str]:
    """Outside a clone Streamlit does not find the config, so the theme goes as a file and the rest as flags."""
    sections = tomllib.loads(CONFIG.read_text(encoding="utf-8"))
    return [f"--theme.base={CONFIG}"] + [
        f"--{section}.{name}={item}"
        for section, options in sections.items()
        if section != "theme"
        for name, value in options.items()
        for item in (value if isinstance(value, list) else [value])
    ]


def open_app(port: int | None, browser: bool, meanwhile: Callable[[], None]) -> None:
    """`meanwhile` runs while the server and the browser start."""
    from streamlit.web.cli import main

    def get_ready() -> None:
        try:
            meanwhile()
        finally:  # or each file that the browser fetches would keep interrupting that work
            sys.setswitchinterval(SWITCH_SECONDS)

    threading.Thread(target=get_ready, daemon=True).start()
    chosen = [*([f"--server.port={port}"] if port else []), *([] if browser else ["--server.headless=true"])]
    main(["run", str(APP / "server.py"), *config_flags(), *chosen], prog_name="streamlit")
