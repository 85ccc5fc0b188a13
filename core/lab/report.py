"""An experiment in words and rows, for the page, the command line and the exports alike."""

from dataclasses import dataclass

from core.base import formats
from core.lab.design import Arm
from core.lab.experiment_store import Experiment
from core.lab.results import ArmResult, ExperimentResults
from core.lab.verdict import Comparison, on_luck

HEADINGS = (
    "Arm",
    "Net R",
    "Return",
    "Drawdown",
    "Sharpe",
    "Exposure",
    "Trades",
    "Charges",
    "Abstained",
    "Model failures",
)
NONE = "\N{EN DASH}"


def _cells(arm: Arm, of: ArmResult) -> tuple[str, ...]:
    return (
        arm.label,
        NONE if of.net_r is None else formats.number(of.net_r, 1, signed=True),
        formats.percent(of.net_return, 1, signed=True),
        formats.percent(of.drawdown, 1),
        NONE if of.sharpe is None else formats.number(of.sharpe),
        formats.percent(of.exposure),
        formats.number(of.trades, 0),
        formats.rupees(of.charges),
        formats.number(of.abstentions, 0),
        formats.number(of.model_failures, 0),
    )


@dataclass(frozen=True)
class ExperimentReport:
    """A finished experiment's findings, with the tables and sentences that present them."""

    experiment: Experiment
    findings: ExperimentResults
    tries: int  # finished experiments on overlapping instruments and dates, this one included
    is_simulated: bool

    @property
    def title(self) -> str:
        return f"Experiment {self.experiment.id}: {self.experiment.design}"

    @property
    def meaning(self) -> str:
        """Of the verdict, with the warning that must go wherever it does."""
        whole, cutoff = self.findings.whole, self.experiment.design.cutoff
        if cutoff is None or cutoff < whole.first:
            return whole.meaning
        is_all = cutoff >= whole.last
        seen = "all of these days" if is_all else f"the days up to {formats.day(cutoff)}"
        trust = "do not rely on this verdict" if is_all else "rely only on the rows for later dates"
        return (
            f"{whole.meaning} Groq's model may have read about {seen}, which masking does not fully cure, so {trust}."
        )

    @property
    def on_picks(self) -> str:
        """Memory against the same-day placebo. Empty for a result that an earlier release stored."""
        picks = self.findings.whole.picks
        return picks.meaning(with_charges=self.experiment.design.charges) if picks else ""

    @property
    def arms(self) -> list[tuple[str, ...]]:
        """The headings, and then a row for each arm."""
        return [HEADINGS, *(_cells(arm, result) for arm, result in self.findings.arms.items())]

    @property
    def periods(self) -> list[tuple[str, ...]]:
        """The headings, the whole window, and then its parts."""

        def cells(of: Comparison) -> tuple[str, ...]:
            changed = f"{formats.number(of.differing, 0)} of {formats.number(of.signals, 0)}"
            detectable = NONE if of.detectable is None else f"{formats.number(of.detectable, 1)} R"
            dates = f"{formats.day(of.first)} to {formats.day(of.last)}"
            return (
                dates,
                "too thin to say" if of.is_thin else of.verdict,
                changed,
                str(of.over_off),
                str(of.over_placebo),
                detectable,
                f"{of.picks.verdict}, {of.picks.lead}" if of.picks and not of.picks.is_thin else NONE,
            )

        head = "Dates", "Verdict", "Decisions changed", "Lead over memory off (95%)", "Lead over the placebo (95%)"
        return [
            (*head, "Detectable", "Lead over random picks (95%)"),
            *map(cells, (self.findings.whole, *self.findings.parts)),
        ]

    @property
    def caveats(self) -> list[str]:
        whole = self.findings.whole
        said = []
        if self.is_simulated:
            said.append("This is a simulated market. It says nothing of real prices.")
        said.append(on_luck(self.tries))
        if whole.over_placebo.r < 0 and not whole.is_thin:
            said.append(
                "The placebo is told how often to skip in each year, which is hindsight, so it tends to lead a little."
            )
        return [*said, *self.findings.notices]
