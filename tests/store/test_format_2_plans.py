"""First plans that the upgrade rebuilds from format 1's records."""

import json

import pytest

from core.store import format_2_plans


@pytest.mark.parametrize(
    ("quantity", "reference_paise", "stop", "target", "first_target"),
    [
        (100, 126_857, "1213.61", "1378.61", "1300.05"),
        (200, 63_429, "606.81", "689.31", "650.03"),  # half a paisa rounds up
        (150, 84_571, "809.07", "919.07", "866.70"),
    ],
)
def test_a_plan_is_restated_by_the_splits_since_to_the_paisa(quantity, reference_paise, stop, target, first_target):
    ordered = {"quantity": 100, "stop": 1213.61, "target": 1378.61, "hold": 10, "tactics": ["40 out at 1,300.05"]}
    row = {
        "symbol": "INFY",
        "ticket": "INFY long 100 1268.57 1213.61 1378.61 10 pending 2026-04-22 40 out at 1,300.05",
        "quantity": quantity,
        "reference": reference_paise,
        "tactics": "{}",
        "action": json.dumps(ordered),
        "evidence": "null",
    }
    plan = format_2_plans._of_own_trade(row)
    assert (plan["stop"], plan["target"], plan["after"]) == (stop, target, "2026-04-22")
    assert plan["tactics"] == {"first_quantity": 40 * quantity // 100, "first_target": first_target}
