"""Takes each guide's picture from the demo, in Chromium.

From the checkout, once the tests have installed Playwright: `.venv/bin/python -m docs.take_pictures`.
"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.browsing import TRADEMIND, chromium, painted, serving, settled

GUIDES = Path(__file__).with_name("guides")
PAGES = {"evening": "scan", "history": "journal", "setup": "setups"}
PATIENCE = 240_000  # milliseconds, for the demo's study
DRAWING = 3000  # milliseconds in which charts are drawn


def _save(tab: Page, guide: str) -> None:
    tab.mouse.move(0, 0)
    tab.wait_for_timeout(DRAWING)
    settled(tab)
    tab.wait_for_timeout(DRAWING)
    picture = Image.open(io.BytesIO(tab.screenshot())).convert("RGB")
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(GUIDES / f"{guide}.png", optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as home, serving(TRADEMIND, Path(home)) as (url, _), chromium() as browser:
        tab = browser.new_page(viewport={"width": 1280, "height": 800})
        tab.set_default_timeout(PATIENCE)
        tab.goto(url)
        painted(tab)
        tab.get_by_text("Studying the rest").wait_for(state="detached")
        tab.get_by_role("button", name="Demo").click()
        tab.get_by_role("button", name="Hide the tour").click()
        tab.get_by_text("Tour 1 of").wait_for(state="detached")
        _save(tab, "memory")
        for guide, page in PAGES.items():
            tab.goto(f"{url}/{page}")
            _save(tab, guide)


if __name__ == "__main__":
    main()
