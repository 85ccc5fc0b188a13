"""The table of a real book's holdings, and a position's chart."""

import core
from tests.desks import QUIET, as_file, candles
from tests.full.processes import app_at
from tests.full.steps import press, sees, settled
from tests.full.test_chart_in_a_browser import drag
from tests.tradebook.files import brought, row, trades

NAME, COST, STOP = 0.03, 0.3, 0.58  # how far across the table each column lies
ROW_PIXELS = 32


def click_cell(tab, across):
    settled(tab)
    table = tab.get_by_test_id("stDataFrame").first
    table.click(position={"x": table.bounding_box()["width"] * across, "y": 1.5 * ROW_PIXELS})
    settled(tab)


def type_stop(tab, price):
    click_cell(tab, COST)  # since a click on a cell that is selected already would open it
    click_cell(tab, STOP)
    tab.keyboard.press("Enter")
    tab.locator("#portal input").fill(price)
    tab.keyboard.press("Enter")


def test_a_stop_is_typed_into_the_table_and_a_target_is_dragged(browser, home):
    workspace = core.open_workspace()
    core.import_files(workspace, [as_file(candles([QUIET] * 30))])
    brought(workspace, row(4, "buy", 10, 100), row(5, "buy", 10, 100))
    with app_at(home) as url:
        tab = browser(f"{url}/trades?profile=default&book=broker")
        sees(tab, "Type a stop or a target")
        type_stop(tab, "950")
        sees(tab, "a stop at 950.00 is broken already")
        type_stop(tab, "95")
        settled(tab)
        tab.get_by_role("button", name="Save the change").dblclick()
        sees(tab, "Place a GTT to sell 20 ACME: stop 95.00.")
        click_cell(tab, STOP)
        tab.keyboard.press("Delete")
        sees(tab, "ACME keeps its stop of 95.00")
        click_cell(tab, NAME)
        sees(tab, "20 held at 100.00.")
        drag(tab, '"Drag to set a target"', 20)
        press(tab, "Save the change")
    first, second = trades(workspace)
    assert (first.stop, second.stop, len(second.amendments)) == (95, 95, 2)
    assert 100 < first.target == second.target < 105
