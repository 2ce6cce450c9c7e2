"""Lessons in which risks are spoilt and the ranking is not."""

from dataclasses import replace

from dashboard_core.lessons.exhibit import Exhibit, shown
from dashboard_core.lessons.lesson import Lesson, Slider
from dashboard_core.lessons.playground import Pretend, Setting, play

PEOPLE = 4000
HONEST = Pretend(0.8)
HARM_THRESHOLDS = Slider("Threshold (%)", 4, 50, 2, start=40)


def _named(setting: Setting, *names: str) -> Exhibit:
    exhibit = play(setting)
    return replace(exhibit, numbers=dict(zip(names, exhibit.numbers.values(), strict=True)), notes=())


def _shifted(shift: float, seed: int) -> Exhibit:
    exhibit = _named(Setting((HONEST, replace(HONEST, shift=shift)), people=PEOPLE, seed=seed), "Honest", "Shifted")
    honest, shifted = exhibit.numbers.values()
    return replace(
        exhibit,
        reading=f"The AUC is {honest['auc']:.3f} before and {shifted['auc']:.3f} after. At a threshold of "
        f"{Setting.threshold:.0%} the honest model flags {honest['flagged']:,.0f} people and the shifted one "
        f"{shifted['flagged']:,.0f}.",
    )


def _stretched(slope: float, seed: int) -> Exhibit:
    exhibit = _named(Setting((HONEST, replace(HONEST, slope=slope)), people=PEOPLE, seed=seed), "Honest", "Stretched")
    honest, stretched = exhibit.numbers.values()
    if slope == 0:
        reading = (
            f"Everyone is told {stretched['mean_risk']:.0%}, and {stretched['observed']:.0%} have the outcome: "
            f"calibrated. But the AUC is {stretched['auc']:.1f}, so it tells no one apart and has no slope to estimate."
        )
    else:
        reading = (
            f"The AUC stays at {stretched['auc']:.3f}. The calibration slope goes from {honest['slope']:.2f} to "
            f"{stretched['slope']:.2f}: below 1 the risks are too extreme, and above 1 too timid."
        )
    return replace(exhibit, reading=reading)


def _harmful(percent: float, seed: int) -> Exhibit:
    setting = Setting(people=PEOPLE, threshold=percent / 100, seed=seed)
    exhibit = _named(setting, "Sharp, too high", "Blunt, honest")
    sharp, blunt = (values["net_benefit"] for values in exhibit.numbers.values())
    return replace(
        exhibit,
        reading=f"At {percent:g}% the sharp model's net benefit is {shown('net_benefit', sharp)} and the blunt one's "
        f"{shown('net_benefit', blunt)}." + (" Below 0, it would be better to treat no one." if sharp < 0 else ""),
    )


SHIFT = Lesson(
    key="Shift",
    title="Shift the intercept",
    question="A good model moves to a new hospital, where every risk that it gives is too high. "
    "What happens to its ROC curve?",
    guesses=("It sags", "It does not move", "It rises"),
    answer="It does not move",
    slider=Slider("Shift of the log odds", -2, 2, 0.25, start=1.5),
    stage=_shifted,
    try_this="Drag the shift, and watch the dot slide along a curve that stays put.",
    keep="The ROC curve sees only the order of the risks; decisions depend on their size.",
)
SLOPE = Lesson(
    key="Slope",
    title="Change the slope",
    question="A model gives every patient the same risk: the share of all patients who have the outcome. "
    "Is it calibrated?",
    guesses=("No, it is wrong for nearly everyone", "Yes, and so it is useful", "Yes, and it is useless"),
    answer="Yes, and it is useless",
    slider=Slider("Slope: the stretch of the log odds", 0, 3, 0.25, start=0),
    stage=_stretched,
    try_this="At 0 everyone gets the prevalence. Drag through 1, where the model is honest, into overconfidence.",
    keep="Calibration is not enough either: a model must also tell people apart.",
)
HARM = Lesson(
    key="Harm",
    title="Sharp or honest?",
    question="A sharp model has the higher AUC, but its risks are too high. A blunt one is honest. You treat anyone "
    f"whose risk reaches {HARM_THRESHOLDS.start:g}%. Which does more good?",
    guesses=("The sharp model", "The blunt model", "They do the same"),
    answer="The blunt model",
    slider=HARM_THRESHOLDS,
    stage=_harmful,
    try_this="Drag the threshold, and find where the sharp model falls below treating no one.",
    keep="Choose a model by its net benefit at your threshold, not by its AUC.",
)
