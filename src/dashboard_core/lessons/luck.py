"""A lesson on how little a small test set can tell apart."""

from functools import lru_cache

import numpy as np

from dashboard_core.arrays import Floats, derive_seed
from dashboard_core.lessons.exhibit import Exhibit, Mark, Panel, corners
from dashboard_core.lessons.lesson import Exercise, Lesson, Slider
from dashboard_core.lessons.people import draw_people
from dashboard_core.stats.auc import auc
from dashboard_core.stats.held_out import HeldOut

# The size of the vitamin D paper's test set for its rarer outcome.
PEOPLE = 1787
EVENTS = 32
TRUE_AUCS = {"Truly better": 0.80, "Truly worse": 0.78}
LIKENESS = 0.4
IN_VIEW = 20
# A count of upsets in 20 draws is itself mostly luck: it takes hundreds to show their rate.
DRAWS = Slider("Test sets drawn", IN_VIEW, 400, IN_VIEW, start=400)

AUCS = Panel(f"The last {IN_VIEW} draws", "Draw", "AUC", "d", ".1f")
GAPS = Panel("Difference and 95% CI", "Draw", "Better minus worse", "d", ".1f")
UPSETS = Panel("The worse model wins", "Draws so far", "Share of draws", "d")


@lru_cache(maxsize=int(DRAWS.high))
def _test_set(draw: int, seed: int) -> Floats:
    """Each model's AUC, and the limits of their difference."""
    people = draw_people(PEOPLE, EVENTS / PEOPLE, derive_seed(seed, "draw", draw), EVENTS)
    better, worse = (
        auc(HeldOut.of(people.event, people.true_risk(true_auc, likeness)))
        for true_auc, likeness in zip(TRUE_AUCS.values(), (1, LIKENESS), strict=True)
    )
    gap = (better - worse).estimate()
    return np.array([better.value, worse.value, gap.lower, gap.upper])


def _drawn(position: float, seed: int) -> Exhibit:
    draws = np.arange(1, int(position) + 1)
    *aucs, lowers, uppers = np.array([_test_set(int(draw), seed) for draw in draws]).T
    winners, recent = np.argmax(aucs, axis=0), draws > position - IN_VIEW
    across = (position - IN_VIEW, position + 1)
    auc_marks = [corners(across, (0.6, 0.95)), Mark("interval", draws[recent], aucs[0][recent], y2=aucs[1][recent])]
    gap_marks = [corners(across, (-0.25, 0.25)), Mark("guide", across, [0, 0])]
    numbers = {}
    for place, (name, true_auc) in enumerate(TRUE_AUCS.items()):
        won = winners == place
        here = won & recent
        auc_marks += [Mark("truth", across, true_auc, place), Mark("point", draws[recent], aucs[place][recent], place)]
        gap_marks.append(Mark("interval", draws[here], lowers[here], place, uppers[here]))
        gap_marks.append(Mark("point", draws[here], (aucs[0] - aucs[1])[here], place))
        numbers[name] = {"true_auc": true_auc, "wins": float(won.sum()), "win_share": float(won.mean())}
    upset_marks = [
        corners((0, DRAWS.high), (0, 1)),
        Mark("truth", [0, DRAWS.high], 1 / 3),
        Mark("label", DRAWS.high, 0.25, text="One in three"),
        Mark("line", draws[4::5], (winners.cumsum() / draws)[4::5], 1),
        Mark("point", position, winners.mean(), 1),
    ]
    reading = (
        f"The worse model has won {winners.sum()} of {draws.size} draws, or {winners.mean():.0%}. "
        f"The interval of the difference holds 0 in {np.sum((lowers < 0) & (uppers > 0))} of the {draws.size}."
    )
    return Exhibit({AUCS: auc_marks, GAPS: gap_marks, UPSETS: upset_marks}, numbers, reading)


LUCK = Lesson(
    key="Luck",
    title="Draw again",
    question="Two models with different predictors have true AUCs of {:.2f} and {:.2f}. ".format(*TRUE_AUCS.values())
    + f"You test both on {PEOPLE:,} people, of whom {EVENTS} have the outcome. How often does the worse model win?",
    guesses=("Hardly ever", "About one time in twenty", "About one time in three"),
    answer="About one time in three",
    slider=DRAWS,
    stage=_drawn,
    try_this="Drag back through the draws. The models never change; only the people do.",
    keep="With few events, the order of close models is largely luck: read the interval of the difference.",
    exercise=Exercise(IN_VIEW, ("wins", "win_share")),
)
