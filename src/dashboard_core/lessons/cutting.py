"""A lesson on what is lost when a measurement is cut in two."""

import numpy as np

from dashboard_core.lessons.distortions import HONEST, PREVALENCE, THRESHOLD, typical
from dashboard_core.lessons.exhibit import Exhibit, Mark, Panel, corners
from dashboard_core.lessons.lesson import Exercise, Lesson, Slider
from dashboard_core.lessons.views import DECISIONS, ROC, Judged, decision_marks, only, roc_marks

BY_RESULT = Panel("The risk given", "Percentile of the result", "Risk", "d")
PERCENTILES = np.linspace(0.5, 99.5, 45)


def _cut(percentile: float, _seed: int) -> Exhibit:
    whole = typical(HONEST)
    # Risk rises with the result, so a percentile of one is that percentile of the other.
    high = whole.risk > np.percentile(whole.risk, percentile)
    below, above = (whole.held.sampling.share(whole.event, side).value for side in (~high, high))
    models = [whole, Judged(whole.event, np.where(high, above, below))]
    by_result = [
        corners((0, 100), (0, 1)),
        Mark("line", PERCENTILES, np.percentile(whole.risk, PERCENTILES), 0),
        Mark("line", [0, percentile, percentile, 100], [below, below, above, above], 1),
    ]
    panels = {BY_RESULT: by_result, ROC: roc_marks(models), DECISIONS: decision_marks(models, THRESHOLD, PREVALENCE)}
    numbers = {
        name: only(model.at(THRESHOLD), "auc", "brier", "net_benefit")
        for name, model in zip(("Kept whole", "Cut in two"), models, strict=True)
    }
    kept, cut = numbers.values()
    reading = (
        f"Two people just either side of the cut have a true risk of {whole.risk[high].min():.0%}, yet one is told "
        f"{below:.0%} and the other {above:.0%}. The AUC falls from {kept['auc']:.3f} to {cut['auc']:.3f}."
    )
    return Exhibit(panels, numbers, reading)


CUT = Lesson(
    key="Cut",
    title="High or low",
    question=f"A blood test predicts an outcome with an AUC of {HONEST.auc:.2f}. To keep the model simple, you cut the "
    "result at its median, into high and low. What is the AUC now?",
    guesses=("About 0.71", "About 0.77", "Still 0.80"),
    answer="About 0.71",
    slider=Slider("Cut at this percentile", 10, 90, 5, start=50),
    stage=_cut,
    try_this="Drag the cut: none wins back the AUC, and each keeps the net benefit only near one threshold.",
    keep="Keep a measurement whole in the model, and cut only the risk, when you decide.",
    exercise=Exercise(75, ("auc", "net_benefit")),
)
