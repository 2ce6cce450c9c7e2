"""A lesson on recalibration, tried in many hospitals so that the part played by chance can be seen."""

import numpy as np
from scipy.special import expit, logit

from dashboard_core.arrays import Floats, derive_seed
from dashboard_core.lessons.distortions import PREVALENCE, THRESHOLD, typical
from dashboard_core.lessons.exhibit import Exhibit, Mark, Panel, shown
from dashboard_core.lessons.lesson import Exercise, Lesson, Slider
from dashboard_core.lessons.people import distort, draw_people, recalibrate
from dashboard_core.lessons.playground import Pretend
from dashboard_core.lessons.views import DECISIONS, ROC, Judged, decision_marks, only, roc_marks

BROKEN = Pretend(0.8, shift=1.5, slope=2)
HOSPITALS = 20
LOCAL_PEOPLE = Slider("Patients used to recalibrate", 50, 1000, 50, start=1000)
TRUE_RISKS = expit(np.linspace(logit(0.01), logit(0.99), 25))
REPAIRS = Panel(f"{HOSPITALS} repairs", "Predicted risk", "True risk")


def _broken(truth: Floats) -> Floats:
    return distort(truth, PREVALENCE, BROKEN.shift, BROKEN.slope)


def _mended(hospital: int, size: int, seed: int, risk: Floats) -> Floats:
    """A hospital whose patients give no finite fit leaves the risks as they were."""
    local = draw_people(size, PREVALENCE, derive_seed(seed, "hospital", hospital))
    mended = recalibrate(local.event, _broken(local.true_risk(BROKEN.auc)), risk)
    return risk if mended is None else mended


def _points_off(risks: Floats) -> Floats:
    return 100 * np.abs(risks - typical(Pretend(BROKEN.auc)).risk).mean(axis=-1)


def _repaired(size: float, seed: int) -> Exhibit:
    before = typical(BROKEN)
    both = np.append(_broken(TRUE_RISKS), before.risk)
    repairs = np.array([_mended(hospital, int(size), seed, both) for hospital in range(HOSPITALS)])
    curves, risks = np.hsplit(repairs, [TRUE_RISKS.size])
    middle, worst = _points_off(risks).argsort()[[HOSPITALS // 2, -1]]
    models = [before, Judged(before.event, risks[middle]), Judged(before.event, risks[worst])]
    lines = [_broken(TRUE_RISKS), curves[middle], curves[worst]]
    panels = {
        REPAIRS: [
            Mark("guide", [0, 1], [0, 1]),
            *(Mark("trace", curve, TRUE_RISKS, 1) for curve in curves),
            *(Mark("line", line, TRUE_RISKS, place) for place, line in enumerate(lines)),
        ],
        ROC: roc_marks(models),
        DECISIONS: decision_marks(models, THRESHOLD, PREVALENCE),
    }
    numbers = {
        name: only(model.at(THRESHOLD), "auc", "intercept", "slope", "net_benefit")
        | {"error": _points_off(model.risk).item()}
        for name, model in zip(("Miscalibrated", "Middling repair", "Worst repair"), models, strict=True)
    }
    was, usually, at_worst = (shown("error", each["error"]) for each in numbers.values())
    reading = (
        f"{HOSPITALS} hospitals each repair the model on {size:,.0f} patients. A risk was {was} percentage "
        f"points off on average; now it is {usually} in a middling hospital and {at_worst} in the worst."
    )
    return Exhibit(panels, numbers, reading)


REPAIR = Lesson(
    key="Repair",
    title="Recalibrate",
    question="A model's risks are too high on average, and too extreme. You refit just an intercept and a slope on "
    "your own patients. What improves?",
    guesses=("Calibration and the AUC", "Calibration, but not the AUC", "Neither"),
    answer="Calibration, but not the AUC",
    slider=LOCAL_PEOPLE,
    stage=_repaired,
    try_this="Drag left: with fewer patients the repairs fan out. All are tested on the same new people.",
    keep="Two numbers can mend this kind of miscalibration; a better ranking needs a better model.",
    exercise=Exercise(50, ("auc", "error")),
)
