"""A lesson on why consensus looks better than it is."""

import numpy as np
from scipy.special import ndtr, ndtri

from dashboard_core.arrays import Floats
from dashboard_core.lessons.exhibit import Exhibit, Mark, Panel
from dashboard_core.lessons.lesson import Exercise, Lesson, Slider
from dashboard_core.stats.consensus import consensus_score, mean_among_flagged
from dashboard_core.stats.estimate import ratio
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.thresholds import Ranking

PEOPLE = 20_000
MODELS = 6
# A marker like vitamin D, of which the predictors explain a part. Each model errs a little, in its own way.
MARKER_MEAN, EXPLAINED_SD, UNEXPLAINED_SD, MODEL_ERROR_SD = 65, 13, 18, 2.5
PREVALENCE = 0.25
THRESHOLDS = Slider("Threshold (%)", 20, 60, 4, start=40)

BY_THRESHOLD = Panel("At the same threshold", "Threshold", "Mean marker of the flagged", up_format="d")
COUNTS = Panel("Consensus flags fewer", "Threshold", "People flagged", up_format=",d")
BY_COUNT = Panel("At the same number flagged", "People flagged", "Mean marker of the flagged", ",d", "d")


def _rankings(seed: int) -> tuple[Floats, Ranking, Ranking]:
    rng = np.random.default_rng(seed)
    expected = rng.normal(MARKER_MEAN, EXPLAINED_SD, PEOPLE)
    marker = rng.normal(expected, UNEXPLAINED_SD)
    cut = MARKER_MEAN + ndtri(PREVALENCE) * np.hypot(EXPLAINED_SD, UNEXPLAINED_SD)
    risks = [ndtr((cut - rng.normal(expected, MODEL_ERROR_SD)) / UNEXPLAINED_SD) for _ in range(MODELS)]
    return (
        marker,
        Ranking(HeldOut.of(marker < cut, risks[0])),
        Ranking(HeldOut.of(marker < cut, consensus_score(risks))),
    )


def _flagging(ranking: Ranking, marker: Floats, thresholds: Floats) -> dict[str, Floats]:
    counts = ranking.counts(thresholds)
    mean, _, _ = mean_among_flagged(ranking, marker, thresholds)
    return {"flagged": counts.flagged, "ppv": ratio(*counts.effective("ppv")), "marker": mean}


def _agreed(percent: float, seed: int) -> Exhibit:
    marker, one, agreed = _rankings(seed)
    grid, here = np.array(THRESHOLDS.positions) / 100, THRESHOLDS.positions.index(percent)
    stricter = one.held.risk[agreed.places(grid) - 1]
    rules = {"One model": (one, grid), "All six agree": (agreed, grid), "One model, stricter": (one, stricter)}
    curves = {name: {"at": at, **_flagging(ranking, marker, at)} for name, (ranking, at) in rules.items()}
    axes = {BY_THRESHOLD: ("at", "marker"), COUNTS: ("at", "flagged"), BY_COUNT: ("flagged", "marker")}
    panels: dict[Panel, list[Mark]] = {panel: [] for panel in axes}
    for panel, (x, y) in axes.items():
        panels[panel] += [Mark("line", each[x], each[y], place) for place, each in enumerate([*curves.values()][:2])]
        panels[panel] += [
            Mark("point", each[x][here], each[y][here], place) for place, each in enumerate(curves.values())
        ]
    numbers = {name: {key: each[key][here] for key in ("flagged", "ppv", "marker")} for name, each in curves.items()}
    alone, together, matched = numbers.values()
    reading = (
        f"At {percent:g}%, consensus raises the PPV from {alone['ppv']:.1%} to {together['ppv']:.1%}. One model with a "
        f"threshold of {stricter[here]:.0%} flags the same number of people, with a PPV of {matched['ppv']:.1%}."
    )
    return Exhibit(panels, numbers, reading)


CONSENSUS = Lesson(
    key="Consensus",
    title="When models agree",
    question="Six similar models look for people with a low blood marker. Flagging only those on whom all six agree "
    "gives a purer group than one model does at the same threshold. What is the main reason?",
    guesses=("Their errors cancel out", "Fewer people are flagged", "Six models know more than one"),
    answer="Fewer people are flagged",
    slider=THRESHOLDS,
    stage=_agreed,
    try_this="A lower marker is a purer group. Drag, and compare the gap in the first panel with that in the last.",
    keep="Compare rules at the same number flagged, not at the same threshold.",
    exercise=Exercise(24, ("flagged", "ppv")),
)
