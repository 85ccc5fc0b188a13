"""How each setup has done on an instrument."""

from core.analysis import Analysis
from core.base.side import Side
from core.memory import precedents, records
from core.memory.precedents import SetupRecord
from core.technicals import setups
from core.trading.contracts import obstacle
from core.workspace import Workspace


def read_setup_records(workspace: Workspace, analysis: Analysis) -> list[SetupRecord]:
    """Every setup that the instrument can be traded on, today's first."""
    snapshot = analysis.snapshot
    set_aside = records.set_aside(workspace.store)
    sides = [side for side in Side if not obstacle(snapshot.instrument, side, snapshot.day)]
    found = [
        precedents.setup_record(workspace.store, snapshot, side, setup, set_aside)
        for side in sides
        for setup in setups.of(side)
    ]
    return sorted(found, key=lambda each: snapshot.setups.get(each.side) is not each.setup)
