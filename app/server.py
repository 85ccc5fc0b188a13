"""The app as `trademind` serves it. Streamlit checks Host only on its WebSocket; this checks it on every request."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware


@asynccontextmanager
async def _with_a_browser(_: st.App) -> AsyncIterator[None]:
    if not st.get_option("server.headless"):
        address = f"http://127.0.0.1:{st.get_option('server.port')}"
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    yield


app = st.App(
    Path(__file__).with_name("main.py"),
    lifespan=_with_a_browser,
    middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=st.get_option("server.allowedHosts"))],
)
