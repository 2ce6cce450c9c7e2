"""Lessons on a remedy that works, and on a measure that rewards the disease."""

from dataclasses import replace
from functools import lru_cache

from dashboard_core.lessons.exhibit import Exhibit, Mark, Panel, shown
from dashboard_core.lessons.lesson import Lesson, Slider
from dashboard_core.lessons.people import distort, draw_people, recalibrate
from dashboard_core.lessons.views import CALIBRATION, ROC, Judged, calibration_marks, four_views, roc_marks
from dashboard_core.stats.calibration import brier
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.improvement import discrimination_slope

PREVALENCE = 0.2
THRESHOLD = 0.3
PEOPLE = 4000
TRUE_AUC = 0.8
LOCAL_PEOPLE = Slider("Other patients used to recalibrate", 50, 1000, 50, start=1000)
STRETCH = Slider("Stretch of the log odds", 0.5, 3, 0.25, start=2)
GAINS = (
    Panel("IDI: higher looks better", "Stretch", "IDI", "~f", "~f"),
    Panel("Brier: higher is worse", "Stretch", "Change in Brier score", "~f", "~f"),
)


def _repaired(local_people: float, seed: int) -> Exhibit:
    people = draw_people(PEOPLE + int(local_people), PREVALENCE, seed)
    truth = people.true_risk(TRUE_AUC)
    broken = distort(truth, PREVALENCE, shift=1.5, slope=2)
    test, local = slice(PEOPLE), slice(PEOPLE, None)
    mended = recalibrate(people.event[local], broken[local], broken[test])
    risks = {"Miscalibrated": broken[test], "Recalibrated": broken[test] if mended is None else mended}
    models = {name: Judged(people.event[test], risk, truth[test]) for name, risk in risks.items()}
    exhibit = four_views(models, THRESHOLD, PREVALENCE)
    before, after = exhibit.numbers.values()
    reading = ", ".join(
        f"{words} goes from {shown(key, before[key])} to {shown(key, after[key])}"
        for key, words in {"slope": "The calibration slope", "net_benefit": "net benefit", "auc": "and the AUC"}.items()
    )
    return replace(exhibit, reading=f"{reading}.")


@lru_cache(maxsize=len(STRETCH.positions))
def _stretched(stretch: float, seed: int) -> tuple[Judged, float, float]:
    """A true model with stretched log odds, and its IDI and Brier difference against the unstretched one."""
    people = draw_people(PEOPLE, PREVALENCE, seed)
    truth = people.true_risk(TRUE_AUC)
    model, honest = (
        Judged(people.event, distort(truth, PREVALENCE, slope=stretch), truth),
        HeldOut.of(people.event, truth),
    )
    idi, error = ((measure(model.held) - measure(honest)).value for measure in (discrimination_slope, brier))
    return model, idi, error


def _fooled(stretch: float, seed: int) -> Exhibit:
    _, *curves = zip(*(_stretched(each, seed) for each in STRETCH.positions), strict=True)
    (honest, no_gain, _), (model, *gains) = _stretched(1, seed), _stretched(stretch, seed)
    panels = {ROC: roc_marks([honest, model]), CALIBRATION: calibration_marks([honest, model])}
    for panel, curve, gain in zip(GAINS, curves, gains, strict=True):
        panels[panel] = [
            Mark("guide", [STRETCH.low, STRETCH.high], 0),
            Mark("line", STRETCH.positions, curve, 1),
            Mark("point", 1, 0, 0),
            Mark("point", stretch, gain, 1),
        ]
    numbers = {
        name: {**{key: judged.summary[key] for key in ("auc", "slope", "brier")}, "idi": gain}
        for name, judged, gain in (("The true risks", honest, no_gain), ("Stretched", model, gains[0]))
    }
    reading = (
        f"The stretched model knows nothing new. Its IDI against the truth is {shown('idi', gains[0])}, while its "
        f"Brier score goes from {honest.summary['brier']:.3f} to {model.summary['brier']:.3f}."
    )
    return Exhibit(panels, numbers, reading)


REPAIR = Lesson(
    key="Repair",
    title="Recalibrate",
    question="A model's risks are too high and too extreme. You refit just an intercept and a slope on your own "
    "patients. What improves?",
    guesses=("Calibration and the AUC", "Calibration, but not the AUC", "Neither"),
    answer="Calibration, but not the AUC",
    slider=LOCAL_PEOPLE,
    stage=_repaired,
    try_this="Drag down: with fewer patients the repair depends more on chance. It is tested on others.",
    keep="Two numbers can mend this kind of miscalibration; a better ranking needs a better model.",
)
IDI = Lesson(
    key="IDI",
    title="Stretch the log odds",
    question="You take the true risks and double their log odds, adding no information. What does the integrated "
    "discrimination improvement (IDI) say of the new model?",
    guesses=("It is worse", "It is no different", "It is better"),
    answer="It is better",
    slider=STRETCH,
    stage=_fooled,
    try_this="Drag to the right: the worse the model gets, the more the IDI likes it.",
    keep="The IDI rewards overconfidence, so always read it beside the Brier score.",
)
