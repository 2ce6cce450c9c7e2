"""A lesson on two ways of ignoring censoring, beside the way that allows for it."""

import numpy as np

from dashboard_core.lessons.exhibit import Exhibit, Mark, Panel, corners
from dashboard_core.lessons.lesson import Exercise, Lesson, Slider
from dashboard_core.lessons.people import even_pairs
from dashboard_core.lessons.views import Judged, calibration_marks
from dashboard_core.stats.censoring import allow_for_censoring
from dashboard_core.stats.follow_up import CENSORED, EVENT, FollowUp
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.sampling import Sampling

YEARS = 5
TRUE_RISKS = np.array([0.1, 0.2, 0.3, 0.4, 0.5])
AT_EACH_RISK = 1000
TIMES = np.linspace(0, YEARS, 11)
OVER_TIME = Panel("Risk over time", "Years", "Share with the event", "d")
CALIBRATION = Panel("A true model, judged", "Predicted risk", "Observed share")


def _handled(leaving: float, horizon: float) -> dict[str, HeldOut]:
    """Events and leaving each come at a steady rate, and neither has anything to do with the other."""
    risk = TRUE_RISKS.repeat(AT_EACH_RISK)
    first, second = YEARS * np.log(np.tile(even_pairs(AT_EACH_RISK), TRUE_RISKS.size))
    falls_ill, leaves = first / np.log1p(-risk), second / np.log1p(-leaving) if leaving else np.inf
    followed = FollowUp(np.minimum(falls_ill, leaves), np.where(falls_ill < leaves, EVENT, CENSORED), horizon)
    everyone = HeldOut.of(followed.event, risk)
    return {
        "Kaplan-Meier": HeldOut(followed.event, risk, allow_for_censoring(Sampling.of(risk.size), followed)),
        "Lost are left out": everyone.take(~followed.censored_early),
        "Lost are event-free": everyone,
    }


def _lost(percent: float, _seed: int) -> Exhibit:
    over_time = [_handled(percent / 100, time) for time in TIMES]
    curves = {name: [each[name].sampling.average(each[name].event) for each in over_time] for name in over_time[-1]}
    truth = 1 - np.mean((1 - TRUE_RISKS[:, None]) ** (TIMES / YEARS), axis=0)
    models = [Judged(held.event, held.risk, sampling=held.sampling) for held in over_time[-1].values()]
    panels = {
        OVER_TIME: [
            corners((0, YEARS), (0, 0.5)),
            *(Mark("line", TIMES, curve, place) for place, curve in enumerate(curves.values())),
            *(Mark("point", YEARS, curve[-1], place) for place, curve in enumerate(curves.values())),
            Mark("truth", TIMES, truth),
        ],
        CALIBRATION: calibration_marks(models, 0.8),
    }
    numbers = {
        name: {"counted": held.event.size, "true_risk": truth[-1], "observed": curves[name][-1]}
        for name, held in over_time[-1].items()
    }
    allowed, left_out, as_free = numbers.values()
    reading = (
        f"With {allowed['counted'] - left_out['counted']:,} of {allowed['counted']:,} lost, Kaplan-Meier finds a risk "
        f"of {allowed['observed']:.0%}. Leaving them out gives {left_out['observed']:.0%}, and calling them event-free "
        f"gives {as_free['observed']:.0%}."
    )
    return Exhibit(panels, numbers, reading)


CENSORING = Lesson(
    key="Censoring",
    title="Lost to follow-up",
    question="The true risk of an event within five years is 30%. Many people leave your study early, for reasons "
    "that have nothing to do with their health. You leave out all who were lost before any event. What risk do you "
    "find in the rest?",
    guesses=("Under 30%", "About 30%", "Over 30%"),
    answer="Over 30%",
    slider=Slider("Chance of leaving within five years (%)", 0, 70, 10, start=50),
    stage=_lost,
    try_this="An event can be seen early, but its absence takes five years to prove. Drag to 0, and all agree.",
    keep="Use each person for as long as they were followed, or even a true model will look miscalibrated.",
    exercise=Exercise(20, ("counted", "observed")),
)
