"""Commands that try other exits on a book's positions, and give them a usual stop."""

from __future__ import annotations

import click

from app.cli.base import book_option, core, json_option, report, workspace


@click.command()
@book_option
@click.option("--stop", default="", metavar="D", help="From the first entry: 2 is in ATRs, and 5% also reads.")
@click.option("--target", default="", metavar="D", help="Likewise, or times the stop, as 2R.")
@click.option("--trail", default="", metavar="D", help="Trail the stop behind each close.")
@click.option("--hold", type=int, metavar="DAYS", help="Ignore the real exits, and sell at this day's close.")
@json_option
def exits(book: str, stop: str, target: str, trail: str, hold: int | None, as_json: bool) -> None:
    """What your own entries would have made with other exits."""
    distance = core.setups.distance_in
    plan = core.journal.exit_plan(distance(stop), distance(target), distance(trail), hold)
    review = core.journal.read_exits(workspace(), book)
    result = review.under(plan, ignores_real_exits=hold is not None)
    value = {
        "actual": round(float(result.actual.sum()), 2),
        "instead": round(float(result.instead.sum()), 2),
        "difference": result.difference,
        "unchecked": result.unchecked,
        "in_doubt": review.in_doubt,
        "positions": [
            {"id": number, "actual": round(actual, 2), "instead": round(instead, 2)}
            for number, actual, instead in zip(result.actual.index.tolist(), result.actual, result.instead, strict=True)
        ],
    }
    report(as_json, value, "\n".join(review.answer(result)))


@click.command("usual-stop")
@click.argument("distance")
@book_option
@json_option
def usual_stop(distance: str, book: str, as_json: bool) -> None:
    """Give a stop such as 5% to each closed trade made elsewhere that has none. With "none", take those away."""
    opened, stop = workspace(), core.setups.distance_in(distance)
    if stop:
        count = core.tradebook.give_usual_stop(opened, book, stop)
    else:
        count = core.tradebook.take_usual_stop_away(opened, book)
    report(as_json, {"trades": count}, f"{core.formats.count(count, 'trade')} changed.")
