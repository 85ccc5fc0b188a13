"""Opens pages by their addresses, whichever files draw them."""

from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from streamlit.testing.v1 import AppTest

MAIN = Path(__file__).parents[2] / "app" / "main.py"


def paths(app):
    """Each address's path, with Streamlit's key for its page. AppTest has no public way to open an address."""
    return {f"/{page['url_pathname']}": key for key, page in app._registered_pages.items()}


def visit(address):
    """A new tab at an address such as /trades?id=1."""
    parts = urlsplit(address)
    query = dict(parse_qsl(parts.query))
    app = AppTest.from_file(MAIN, default_timeout=60)
    app.query_params.update(query)
    app.run()
    if parts.path != "/":
        assert parts.path in paths(app), f"there is no page at {parts.path}"
        app._page_hash = paths(app)[parts.path]
        app.query_params.update(query)
        app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def shown(app):
    """Everything on the page, as one text."""
    return " ".join(str(element.proto) for element in app.main if getattr(element, "proto", None) is not None)


def chosen(app):
    """The values of the page's pickers."""
    return [widget.value for widget in (*app.selectbox, *app.radio, *app.get("button_group"))]
