"""Walks the demo's tour in Chromium, and saves it as the README's animation.

From the checkout, once the tests have installed Playwright: `.venv/bin/python -m docs.record_tour`.
"""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.browsing import TRADEMIND, chromium, new_tab, painted, serving, settled

SIZE = 1080, 675
READING, MOVING = 3500, 250  # milliseconds that a frame is shown


def _walk(tab: Page) -> Iterator[int]:
    """Yields whenever the screen is worth a frame, with the time to show it for."""
    painted(tab)
    yield READING
    stop = tab.locator(".level[data-name=Stop]").bounding_box()
    assert stop
    tab.mouse.move(600, stop["y"] + 6)
    tab.mouse.down()
    for lower in (18, 30, 42):
        tab.mouse.move(600, stop["y"] + lower)
        yield MOVING
    tab.mouse.up()
    tab.get_by_text("Tour 2 of").wait_for()
    yield 2 * READING
    tab.get_by_role("button", name="Open those trades").click()
    tab.get_by_text("Tour 3 of").wait_for()
    yield READING
    tab.get_by_role("button", name="Open Desk").click()
    tab.get_by_role("radio", name="Close", exact=True).click()
    yield READING
    tab.get_by_role("button", name="Close the trade").click()
    tab.get_by_text("Tour 4 of").wait_for()
    yield READING
    tab.locator(".st-key-tour").get_by_role("button", name="Wrong").click()
    tab.get_by_role("textbox", name="wrong?").fill("That cap is too tight.")
    yield READING
    tab.get_by_role("button", name="Mark wrong").click()
    tab.get_by_text("is marked wrong").wait_for()
    yield READING
    tab.get_by_role("button", name="Open Setups").click()
    tab.get_by_text("Tour 6 of").wait_for()
    yield READING


def main() -> None:
    frames, times = [], []
    with tempfile.TemporaryDirectory() as home, serving(TRADEMIND, Path(home)) as (url, _), chromium() as browser:
        tab = new_tab(browser)
        tab.goto(url)
        for milliseconds in _walk(tab):
            tab.wait_for_timeout(min(milliseconds, 2000))
            settled(tab)
            frames.append(Image.open(io.BytesIO(tab.screenshot())).resize(SIZE, Image.Resampling.LANCZOS))
            times.append(milliseconds)
    frames[0].save(
        Path(__file__).with_name("tour.gif"), save_all=True, append_images=frames[1:], duration=times, loop=0
    )


if __name__ == "__main__":
    main()
