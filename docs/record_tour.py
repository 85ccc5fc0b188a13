"""Walks the demo's tour in Chromium, and saves it as the README's animation.

From the checkout, once the tests have installed Playwright: `.venv/bin/python -m docs.record_tour`.
"""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.browsing import TRADEMIND, chromium, painted, serving, settled

SCREEN = 1280, 800
SIZE = 1024, 640
READING, GLANCE, MOVING = 3500, 2000, 250  # milliseconds that a frame is shown


def _walk(tab: Page) -> Iterator[int]:
    """Yields whenever the screen is worth a frame, with the time to show it for."""
    painted(tab)
    tab.get_by_text("Studying the rest").wait_for(state="detached", timeout=120_000)
    yield 2 * READING
    tab.get_by_role("button", name="Take long").click()
    tab.get_by_text("Tour 2 of").wait_for()
    tab.get_by_role("button", name="Next day").click()
    tab.get_by_text("Tour 3 of").wait_for()
    yield GLANCE
    stop = tab.locator(".level[data-name=Stop]").bounding_box()
    assert stop
    tab.mouse.move(500, stop["y"] + 6)
    tab.mouse.down()
    for lower in (14, 22):
        tab.mouse.move(500, stop["y"] + lower)
        yield MOVING
    tab.mouse.up()
    tab.get_by_text("Tour 4 of").wait_for()
    yield 2 * READING
    tab.get_by_role("radio", name="Close", exact=True).click()
    yield GLANCE
    tab.get_by_role("button", name="Close the trade").click()
    tab.get_by_text("Tour 5 of").wait_for()
    yield 2 * READING
    tab.get_by_role("button", name="Next step").click()
    tab.get_by_text("Tour 6 of").wait_for()
    tab.locator(".st-key-record").get_by_role("button", name="Wrong").click()
    tab.get_by_role("textbox", name="wrong?").fill("That record is luck.")
    yield READING
    tab.get_by_role("button", name="Mark wrong").click()
    tab.get_by_text("Tour 7 of").wait_for()
    yield READING
    tab.get_by_role("button", name="Open Setups").click()
    tab.get_by_text("Tour 8 of").wait_for()
    tab.mouse.move(0, 0)  # off the button that has come under it
    yield READING


def _with_one_palette(frames: list[Image.Image]) -> list[Image.Image]:
    """So that a frame stores only what has changed."""
    strip = Image.new("RGB", (SIZE[0], SIZE[1] * len(frames)))
    for place, frame in enumerate(frames):
        strip.paste(frame, (0, SIZE[1] * place))
    palette = strip.quantize(128, Image.Quantize.FASTOCTREE)
    return [frame.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]


def main() -> None:
    frames, times = [], []
    with tempfile.TemporaryDirectory() as home, serving(TRADEMIND, Path(home)) as (url, _), chromium() as browser:
        tab = browser.new_page(viewport={"width": SCREEN[0], "height": SCREEN[1]})
        tab.goto(url)
        for milliseconds in _walk(tab):
            tab.wait_for_timeout(min(milliseconds, 2000))
            settled(tab)
            frames.append(Image.open(io.BytesIO(tab.screenshot())).resize(SIZE, Image.Resampling.LANCZOS))
            times.append(milliseconds)
    frames = _with_one_palette(frames)
    frames[0].save(
        Path(__file__).with_name("tour.gif"), save_all=True, append_images=frames[1:], duration=times, loop=0
    )


if __name__ == "__main__":
    main()
