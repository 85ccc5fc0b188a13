"""The app as `trademind` serves it. Streamlit checks Host only on its WebSocket; this checks it on every request."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
import streamlit.delta_generator
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

# To see whether it should warn of being run outside a server, Streamlit would read the file of every loaded module.
streamlit.delta_generator._use_warning_has_been_displayed = True


def _uncompressed(inner: ASGIApp) -> ASGIApp:
    """The browser is on this machine, so compressing the chart's library would only delay it."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope["headers"] = [(name, value) for name, value in scope["headers"] if name != b"accept-encoding"]
        await inner(scope, receive, send)

    return serve


@asynccontextmanager
async def _with_a_browser(_: st.App) -> AsyncIterator[None]:
    if not st.get_option("server.headless"):
        address = f"http://127.0.0.1:{st.get_option('server.port')}"
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    yield


app = st.App(
    Path(__file__).with_name("main.py"),
    lifespan=_with_a_browser,
    middleware=[
        Middleware(TrustedHostMiddleware, allowed_hosts=st.get_option("server.allowedHosts")),
        Middleware(_uncompressed),
    ],
)
