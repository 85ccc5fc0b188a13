import subprocess
import sys
from datetime import date

import core

TODAY = "import core; print(core.open_workspace().today)"


def test_every_run_of_the_tests_is_on_one_day_unless_a_test_travels(travel):
    assert core.open_workspace().today == date(2026, 12, 15)
    travel("2030-01-07 17:00")
    assert core.open_workspace().today == date(2030, 1, 7)
    assert subprocess.check_output([sys.executable, "-c", TODAY], text=True).strip() == "2030-01-07"
