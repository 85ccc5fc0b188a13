"""Every button that restores, renames, deletes or resets, clicked twice in Chromium."""

import pytest
from playwright.sync_api import expect

import core
from tests.desks import flat, made_up, stored, take
from tests.full.processes import app_at
from tests.full.steps import press, sees, settled

GAPS = [0, 250]  # milliseconds: before the page has answered the first click, and after


def click_twice(tab, name, gap):
    """The second click goes to the same spot, whatever is there by then."""
    settled(tab)
    button = tab.get_by_role("button", name=name, exact=True).last
    button.hover()
    for _ in range(2):
        tab.mouse.down()
        tab.mouse.up()
        tab.wait_for_timeout(gap)
    settled(tab)


def answer(tab, label, gap, name=None):
    dialog = tab.get_by_role("dialog")
    if name:
        dialog.get_by_role("textbox").fill(name)
    elif not dialog.get_by_role("checkbox").is_checked():
        dialog.get_by_text("Yes, I am sure").click()
    click_twice(tab, label, gap)
    expect(dialog).to_have_count(0)


def books(workspace):
    return [book.name for book in core.list_books(workspace)]


@pytest.mark.parametrize("gap", GAPS)
def test_each_change_to_a_book_or_a_profile_happens_once(browser, demo, home, gap):
    for name in ("default", "swing"):
        workspace = core.open_workspace(name)
        stored(workspace, "ACME", flat(30))
    for name in ("first", "second"):
        core.new_book(workspace, name, flat(30).day(5))
    with app_at(home) as url:
        tab, other = (browser(f"{url}/settings?profile=swing&book=first") for _ in range(2))
        tab.bring_to_front()
        click_twice(tab, "Rename this book", gap)
        answer(tab, "Rename it", gap, "third")
        assert books(workspace) == ["live", "third", "second"]
        click_twice(tab, "Delete this book", gap)
        answer(tab, "Delete it", gap)
        assert books(workspace) == ["live", "second"] and len(core.upkeep.list_backups(workspace)) == 1

        tab.get_by_role("combobox", name="Open profile").fill("swi")
        tab.keyboard.press("Enter")
        tab.keyboard.press("Escape")
        click_twice(tab, "New profile", gap)
        answer(tab, "Make it", gap, "trial")
        sees(tab, "Profile: trial")
        click_twice(tab, "Rename this profile", gap)
        answer(tab, "Rename it", gap, "tried")
        sees(tab, "Profile: tried")
        assert core.list_profiles() == ["default", "demo", "swing", "tried"]

        tab.goto(f"{url}/settings?profile=swing")
        click_twice(tab, "Delete this profile", gap)
        answer(tab, "Delete it", gap)
        other.bring_to_front()
        sees(other, "Profile: tried")
        settled(other)
    assert core.list_profiles() == ["default", "demo", "tried"] and len(core.upkeep.list_backups(workspace)) == 2


@pytest.mark.parametrize("gap", GAPS)
def test_a_restore_and_a_reset_happen_once(browser, demo, home, tmp_path, gap):
    workspace, theirs = core.open_workspace(), core.open_workspace("theirs")
    stored(workspace, "OURS", flat(30))
    stored(theirs, "THEIRS", made_up())
    take(demo)
    with app_at(home) as url:
        tab = browser(f"{url}/settings?profile=default")
        tab.get_by_text("Restore a backup").click()
        tab.locator("input[type=file]").set_input_files(core.backup(theirs, tmp_path / "mine.zip"))
        expect(tab.get_by_role("button", name="Restore this backup")).to_be_enabled()
        click_twice(tab, "Restore this backup", gap)
        expect(tab.get_by_role("dialog")).to_contain_text("mine.zip is a backup of the theirs profile, not of default")
        answer(tab, "Restore it", gap)
        [kept] = core.upkeep.list_backups(workspace)
        core.restore_backup(kept, "before")
        assert (core.symbols(workspace), core.symbols(core.open_workspace("before"))) == (["THEIRS"], ["OURS"])

        workspace.store.run("UPDATE series SET count = 7")
        press(tab, "Check everything")
        click_twice(tab, "Repair", gap)
        sees(tab, "Repaired THEIRS")
        assert len(core.upkeep.list_backups(workspace)) == 2

        tab.goto(f"{url}/?profile=demo")
        press(tab, "Demo")
        click_twice(tab, "Reset the demo", gap)
        sees(tab, "Tour 1 of 8")
        press(tab, "Demo")
        click_twice(tab, "Hide the tour", gap)
        assert core.list_trades(demo, "practice") == [] and core.upkeep.preference(demo, "tour") == "off"
