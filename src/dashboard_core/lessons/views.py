"""The four usual views of some models' risks, with their numbers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dashboard_core.arrays import Flags, Floats
from dashboard_core.lessons.exhibit import Exhibit, Mark, Numbers, Panel, corners
from dashboard_core.stats import calibration
from dashboard_core.stats.curves import roc
from dashboard_core.stats.held_out import HeldOut, one_class_reason
from dashboard_core.stats.loess import loess_band
from dashboard_core.stats.metrics import METRICS
from dashboard_core.stats.net_benefit import flag_everyone, highest_useful_threshold, net_benefit, threshold_grid
from dashboard_core.stats.sampling import Sampling
from dashboard_core.stats.thresholds import Ranking

ROC = Panel("ROC curve", "False positive rate", "Sensitivity")
CALIBRATION = Panel("Calibration", "Predicted risk", "Observed share")
DECISIONS = Panel("Decision curve", "Threshold", "Net benefit", up_format="~f")
SPREAD = Panel("Spread of risks", "Predicted risk", "Share of group", up_format="")

SUMMARY = {
    "auc": "auc",
    "observed": "observed_share",
    "mean_risk": "mean_risk",
    "intercept": "calibration_intercept",
    "slope": "calibration_slope",
    "brier": "brier",
}
AXIS_ENDS = (0.05, 0.1, 0.2, 0.3, 0.5, 1.0)
ROC_POINTS = 80
CURVE_POINTS = 30
BINS = 20
FEW_PEOPLE = 10


@dataclass(frozen=True, eq=False)
class Judged:
    """One model's risks for some people. What needs no threshold is worked out once.

    `truth` is the true risk of the people who are given each of those risks, where it is known.
    """

    event: Flags
    risk: Floats
    truth: Floats | None = None
    sampling: Sampling | None = None

    @cached_property
    def held(self) -> HeldOut:
        return HeldOut(self.event, self.risk, self.sampling or Sampling.of(self.event.size))

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.held)

    @cached_property
    def summary(self) -> dict[str, float]:
        return {name: METRICS[key].influence(self.held).value for name, key in SUMMARY.items()}

    def at(self, threshold: float) -> dict[str, float]:
        counts = self.ranking.counts(threshold)
        return self.summary | {"flagged": counts.flagged.item(), "net_benefit": net_benefit(counts).item()}

    @cached_property
    def smooth(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Predicted risks, with the observed share and its limits: a loess curve, or groups if risks are few."""
        if not calibration.has_curve(self.risk):
            groups = calibration.risk_groups(self.held)
            return groups.mean_risk, groups.observed, groups.lower, groups.upper
        lowest, highest = np.quantile(self.risk, [0.005, 0.995])
        at = np.linspace(lowest, highest, CURVE_POINTS)
        band = loess_band(self.held, at)
        return at, band.fitted, band.lower, band.upper


def four_views(models: Mapping[str, Judged], threshold: float, prevalence: float) -> Exhibit:
    judged = list(models.values())
    end = _axis_end(judged, threshold)
    panels = {
        ROC: roc_marks(judged, threshold),
        CALIBRATION: calibration_marks(judged, end),
        DECISIONS: decision_marks(judged, threshold, prevalence),
        SPREAD: _spread_marks(judged, threshold, end),
    }
    return Exhibit(panels, {name: model.at(threshold) for name, model in models.items()}, notes=_notes(models))


def along_slider(every: Mapping[float, Numbers], position: float, metric: str) -> list[Mark]:
    """Each model's metric at every position, with a dot at this one."""
    marks = []
    for place, (name, here) in enumerate(every[position].items()):
        marks.append(Mark("line", list(every), [each[name][metric] for each in every.values()], place))
        marks.append(Mark("point", position, here[metric], place))
    return marks


def legend(exhibits: Collection[Exhibit]) -> list[str]:
    """What a lesson's plots leave unsaid: a threshold that its slider does not set, and the dashed curves."""

    def dashed(panel: Panel) -> list[Mark]:
        return [mark for each in exhibits for mark in each.panels.get(panel, []) if mark.shape == "truth"]

    thresholds = {np.asarray(mark.x)[0] for mark in dashed(DECISIONS)}
    said = [f"Dots mark a threshold of {thresholds.pop():.0%}."] if len(thresholds) == 1 else []
    return (
        [*said, "In Calibration, solid is a smoothed estimate and dashed is the truth."]
        if dashed(CALIBRATION)
        else said
    )


def only(numbers: Mapping[str, float], *metrics: str) -> dict[str, float]:
    return {metric: numbers[metric] for metric in metrics}


def roc_marks(models: list[Judged], threshold: float | None = None) -> list[Mark]:
    marks = [Mark("guide", [0, 1], [0, 1])]
    for place, model in enumerate(models):
        x, y = roc(model.ranking.every_threshold())
        kept = np.unique(np.linspace(0, x.size - 1, ROC_POINTS).round().astype(int))
        marks.append(Mark("line", x[kept], y[kept], place))
        if threshold is not None:
            marks.append(Mark("point", *roc(model.ranking.counts(threshold)), place))
    return marks


def calibration_marks(models: list[Judged], end: float = 1.0) -> list[Mark]:
    marks = [Mark("guide", [0, end], [0, end])]
    for place, model in enumerate(models):
        x, y, lower, upper = (values[model.smooth[0] <= end] for values in model.smooth)
        curved = model.smooth[0].size == CURVE_POINTS
        marks.append(Mark("band" if curved else "interval", x, np.minimum(lower, end), place, np.minimum(upper, end)))
        marks.append(Mark("line" if curved else "point", x, _within(y, 0, end), place))
        if model.truth is not None and curved:
            truth = np.interp(x, model.ranking.held.risk[::-1], model.truth[model.ranking.order[::-1]])
            marks.append(Mark("truth", x, _within(truth, 0, end), place))
    return marks


def decision_marks(models: list[Judged], threshold: float, prevalence: float) -> list[Mark]:
    end = max(highest_useful_threshold(prevalence), highest_useful_threshold(threshold / 2.5))
    grid = threshold_grid(end)
    top = 1.1 * max(prevalence, models[0].summary["observed"])
    floor = -0.5 * top
    everyone = _within(net_benefit(flag_everyone(models[0].ranking.counts(grid))), floor, top)
    beside = np.nan_to_num(np.abs(everyone - floor / 2), nan=np.inf).argmin()
    marks = [
        corners((0, end), (floor, top)),
        Mark("guide", [0, end], [0, 0]),
        Mark("label", end, 0, text="None"),
        Mark("guide", grid, everyone),
        Mark("label", grid[beside], everyone[beside], text="All"),
        Mark("truth", [threshold, threshold], [floor, top]),
    ]
    for place, model in enumerate(models):
        curve, here = (_within(net_benefit(model.ranking.counts(at)), floor, top) for at in (grid, threshold))
        marks += [Mark("line", grid, curve, place), Mark("point", threshold, here, place)]
    return marks


def _spread_marks(models: list[Judged], threshold: float, end: float) -> list[Mark]:
    """Those with the outcome stand above the line and the rest hang below it.

    Each side has its own scale, or a rare outcome would not show. The models share it, so their areas can be compared.
    """
    edges = np.linspace(0, end, BINS + 1)
    steps = edges.repeat(2)
    marks = [
        Mark("truth", [threshold, threshold], [-1, 1]),
        Mark("guide", [0, end], [0, 0]),
        corners((0, end), (-1.27, 1.27)),
        Mark("label", end, 1.27, text="With the outcome"),
        Mark("label", end, -0.98, text="Without it"),
    ]
    for direction, group in ((1, models[0].event), (-1, ~models[0].event)):
        weights = models[0].held.sampling.weight[group]
        bars = np.array([np.histogram(np.minimum(each.risk[group], end), edges, weights=weights)[0] for each in models])
        for place, counts in enumerate(bars):
            outline = direction * np.pad(counts.repeat(2), 1) / (bars.max() or 1)
            marks += [Mark("band", steps, 0, place, outline), Mark("outline", steps, outline, place)]
    return marks


def _axis_end(models: list[Judged], threshold: float) -> float:
    risks = [each for model in models for each in (model.risk, model.truth) if each is not None]
    highest = max(threshold, *(float(np.quantile(risk, 0.99)) for risk in risks))
    return next(end for end in AXIS_ENDS if end >= highest)


def _within(values: Floats, low: float, high: float) -> Floats:
    """A curve stops where it leaves the panel."""
    return np.where((values >= low) & (values <= high), values, np.nan)


def _notes(models: Mapping[str, Judged]) -> tuple[str, ...]:
    event = next(iter(models.values())).event
    if one_class_reason(event):
        who = "Everyone" if event.any() else "No one"
        return (f"{who} in this sample has the outcome, so there is no ROC curve, AUC or calibration slope.",)
    notes = []
    if (fewest := min(event.sum(), (~event).sum())) < FEW_PEOPLE:
        notes.append(f"The smaller group has only {fewest} of these {event.size:,} people, so much of this is chance.")
    for name, model in models.items():
        if not np.ptp(model.risk):
            notes.append(f"{name}: everyone has the same risk, so the AUC is 0.5 and there is no slope to estimate.")
        elif np.isnan(model.summary["slope"]):
            notes.append(f"{name}: the risks separate these people perfectly, so there is no slope to estimate.")
    return tuple(notes)
