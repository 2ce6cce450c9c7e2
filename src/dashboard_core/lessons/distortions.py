"""Lessons in which risks are spoilt and the ranking is not."""

from dataclasses import replace
from functools import lru_cache

from dashboard_core.lessons.exhibit import Exhibit, Mark, Panel, shown
from dashboard_core.lessons.lesson import Exercise, Lesson, Slider
from dashboard_core.lessons.people import distort, typical_people
from dashboard_core.lessons.playground import Pretend
from dashboard_core.lessons.views import CALIBRATION, ROC, Judged, calibration_marks, four_views, only, roc_marks
from dashboard_core.stats.improvement import discrimination_slope

PEOPLE = 4000
PREVALENCE = 0.2
THRESHOLD = 0.3
HONEST = Pretend(0.8)
SHARP, BLUNT = Pretend(0.85, shift=2), Pretend(0.75)
HARM_THRESHOLDS = Slider("Threshold (%)", 4, 50, 2, start=40)
STRETCH = Slider("Stretch of the log odds", 0.5, 3, 0.25, start=2)
GAINS = {
    "idi": Panel("IDI: higher looks better", "Stretch", "IDI", "~f", "~f"),
    "brier": Panel("Brier: higher is worse", "Stretch", "Brier score", "~f", "~f"),
}


@lru_cache(maxsize=32)
def typical(model: Pretend) -> Judged:
    people = typical_people(PEOPLE, PREVALENCE)
    truth = people.true_risk(model.auc)
    return Judged(people.event, distort(truth, PREVALENCE, model.shift, model.slope), truth)


def _compared(models: dict[str, Pretend], threshold: float = THRESHOLD) -> Exhibit:
    return replace(four_views({name: typical(each) for name, each in models.items()}, threshold, PREVALENCE), notes=())


def _shifted(shift: float, _seed: int) -> Exhibit:
    exhibit = _compared({"Honest": HONEST, "Shifted": replace(HONEST, shift=shift)})
    honest, shifted = exhibit.numbers.values()
    return replace(
        exhibit,
        reading=f"The AUC is {honest['auc']:.3f} before and {shifted['auc']:.3f} after. At a threshold of "
        f"{THRESHOLD:.0%} the honest model flags {honest['flagged']:,.0f} of {PEOPLE:,} people and the shifted "
        f"one {shifted['flagged']:,.0f}.",
    )


def _stretched(slope: float, _seed: int) -> Exhibit:
    exhibit = _compared({"Honest": HONEST, "Stretched": replace(HONEST, slope=slope)})
    stretched = exhibit.numbers["Stretched"]
    if slope == 0:
        reading = (
            f"Everyone is told {stretched['mean_risk']:.0%}, and {stretched['observed']:.0%} have the outcome: "
            f"calibrated. But the AUC is {stretched['auc']:.1f}, so it tells no one apart and has no slope to estimate."
        )
    else:
        fault = "honest" if slope == 1 else "too extreme" if slope > 1 else "too timid"
        reading = (
            f"The AUC is {stretched['auc']:.3f}, like the honest model's. "
            f"The calibration slope is {stretched['slope']:.2f}: the risks are {fault}."
        )
    return replace(exhibit, reading=reading)


def _harmful(percent: float, _seed: int) -> Exhibit:
    exhibit = _compared({"Sharp, too high": SHARP, "Blunt, honest": BLUNT}, percent / 100)
    sharp, blunt = (values["net_benefit"] for values in exhibit.numbers.values())
    return replace(
        exhibit,
        reading=f"At {percent:g}% the sharp model's net benefit is {shown('net_benefit', sharp)} and the blunt one's "
        f"{shown('net_benefit', blunt)}."
        + (" Below 0, it would be better to treat no one." if round(sharp, 3) < 0 else ""),
    )


@lru_cache(maxsize=len(STRETCH.positions))
def _against_truth(stretch: float) -> dict[str, float]:
    model, honest = typical(replace(HONEST, slope=stretch)), typical(HONEST)
    idi = discrimination_slope(model.held) - discrimination_slope(honest.held)
    return only(model.summary, "auc", "slope", "brier") | {"idi": idi.value}


def _fooled(stretch: float, _seed: int) -> Exhibit:
    models = [typical(HONEST), typical(replace(HONEST, slope=stretch))]
    honest, stretched = _against_truth(1), _against_truth(stretch)
    panels = {ROC: roc_marks(models), CALIBRATION: calibration_marks(models)}
    for metric, panel in GAINS.items():
        panels[panel] = [
            Mark("guide", [STRETCH.low, STRETCH.high], honest[metric]),
            Mark("line", STRETCH.positions, [_against_truth(each)[metric] for each in STRETCH.positions], 1),
            Mark("point", 1, honest[metric], 0),
            Mark("point", stretch, stretched[metric], 1),
        ]
    reading = (
        f"The stretched model knows nothing new. Its IDI against the truth is {shown('idi', stretched['idi'])}, and "
        f"its Brier score is {stretched['brier']:.3f} where the truth's is {honest['brier']:.3f}."
    )
    return Exhibit(panels, {"The true risks": honest, "Stretched": stretched}, reading)


SHIFT = Lesson(
    key="Shift",
    title="Shift the intercept",
    question="You add the same amount to the log odds of every risk that a good model gives, so all are too high. "
    "What happens to its ROC curve?",
    guesses=("It sags", "It does not move", "It rises"),
    answer="It does not move",
    slider=Slider("Shift of the log odds", -2, 2, 0.25, start=1.5),
    stage=_shifted,
    try_this="Drag the shift, and watch the dot slide along a curve that stays put.",
    keep="The ROC curve sees only the order of the risks; decisions depend on their size.",
    exercise=Exercise(-1.5, ("auc", "flagged")),
)
SLOPE = Lesson(
    key="Slope",
    title="Change the slope",
    question="A model gives every patient the same risk: the share of all patients who have the outcome. "
    "Is it calibrated?",
    guesses=("No, it is wrong for nearly everyone", "Yes, and it tells people apart", "Yes, but it tells no one apart"),
    answer="Yes, but it tells no one apart",
    slider=Slider("Slope: the stretch of the log odds", 0, 3, 0.25, start=0),
    stage=_stretched,
    try_this="At 0 everyone gets the prevalence. Drag through 1, where the model is honest, into overconfidence.",
    keep="Calibration is not enough either: a model must also tell people apart.",
    exercise=Exercise(2, ("auc", "slope")),
)
HARM = Lesson(
    key="Harm",
    title="Sharp or honest?",
    question=f"A sharp model has an AUC of {SHARP.auc}, but predicts over twice as many cases as there are. A blunt "
    f"one has an AUC of {BLUNT.auc} and is honest. You treat anyone whose risk reaches {HARM_THRESHOLDS.start:g}%. "
    "Which does more good?",
    guesses=("The sharp model", "The blunt model", "They do the same"),
    answer="The blunt model",
    slider=HARM_THRESHOLDS,
    stage=_harmful,
    try_this="Drag the threshold, and find where the sharp model falls below treating no one.",
    keep="Choose a model by its net benefit at your threshold, not by its AUC.",
    exercise=Exercise(10, ("auc", "net_benefit")),
)
IDI = Lesson(
    key="IDI",
    title="Stretch the log odds",
    question="You take the true risks and stretch their log odds to twice the spread, adding no information. What "
    "does the integrated discrimination improvement (IDI) say of the new model?",
    guesses=("It is better", "It is no different", "It is worse"),
    answer="It is better",
    slider=STRETCH,
    stage=_fooled,
    try_this="Drag to the right of 1: the worse the model gets, the more the IDI likes it.",
    keep="The IDI rewards overconfidence, so always read it beside the Brier score.",
    exercise=Exercise(3, ("idi", "brier")),
)
