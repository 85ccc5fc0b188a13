"""Above the scan's table: the market's state, and the alerts that were met."""

import core
from app import markup, session
from app.widgets.scan import alerts, table


def show(found: core.Scan) -> None:
    workspace = session.workspace()
    events = markup.event_chips(sorted(table.events_for_all(found), key=lambda each: each.day))
    markup.show(markup.tag("div", found.headline, style="big"), found.market, *events)
    if doubt := table.shared_doubt(found):
        way_on = "" if workspace.is_simulated else markup.link("Get newer ones", "data")
        markup.notice(f"No prices here can be acted on: {doubt}.", way_on, kind="warning")
    alerts.met()
    has_signals = any(row.hypothesis.setup for row in found.rows)
    if has_signals and not any(row.base_rate for row in found.rows) and not core.replay.studied(workspace):
        markup.notice("Nothing is remembered, so nothing is ranked, until you", markup.link("study history", "data"))
