"""A lesson on how little a small test set can tell apart."""

from functools import lru_cache

import numpy as np

from dashboard_core.arrays import derive_seed
from dashboard_core.lessons.exhibit import Exhibit, Mark, Panel, corners, shown
from dashboard_core.lessons.lesson import Lesson, Slider
from dashboard_core.lessons.people import draw_people
from dashboard_core.lessons.views import ROC, Judged, roc_marks
from dashboard_core.stats.auc import auc
from dashboard_core.stats.estimate import Estimate

# The size of the vitamin D paper's test set for its rarer outcome.
PEOPLE = 1787
EVENTS = 32
DRAWS = 20
TRUE_AUCS = {"Truly better": 0.80, "Truly worse": 0.78}
LIKENESS = 0.6

AUCS = Panel("Each draw's AUCs", "Draw", "AUC", "d", ".2f")
GAPS = Panel("The difference, with its 95% CI", "Draw", "Better minus worse", "d", ".2f")


@lru_cache(maxsize=DRAWS)
def _test_set(draw: int, seed: int) -> tuple[list[Judged], Estimate]:
    people = draw_people(PEOPLE, EVENTS / PEOPLE, derive_seed(seed, "draw", draw), EVENTS)
    better, worse = TRUE_AUCS.values()
    risks = [people.true_risk(better), people.true_risk(worse, LIKENESS)]
    models = [Judged(people.event, risk) for risk in risks]
    return models, (auc(models[0].held) - auc(models[1].held)).estimate()


def _drawn(position: float, seed: int) -> Exhibit:
    draws = np.arange(1, int(position) + 1)
    models, gaps = zip(*(_test_set(int(draw), seed) for draw in draws), strict=True)
    aucs = np.array([[model.summary["auc"] for model in pair] for pair in models])
    winners = aucs.argmax(axis=1)
    values, lowers, uppers = np.array([(gap.value, gap.lower, gap.upper) for gap in gaps]).T
    across = (0, DRAWS + 1)
    auc_marks = [corners(across, (0.65, 0.9)), Mark("interval", draws, aucs[:, 0], y2=aucs[:, 1])]
    gap_marks = [corners(across, (-0.2, 0.2)), Mark("guide", across, [0, 0])]
    numbers = {}
    for place, (name, true_auc) in enumerate(TRUE_AUCS.items()):
        won = winners == place
        auc_marks += [Mark("truth", across, true_auc, place), Mark("point", draws, aucs[:, place], place)]
        gap_marks.append(Mark("interval", draws[won], lowers[won], place, uppers[won]))
        gap_marks.append(Mark("point", draws[won], values[won], place))
        numbers[name] = {"true_auc": true_auc, "auc": aucs[-1, place], "wins": float(won.sum())}
    gap, lower, upper = (shown("auc", each[-1]) for each in (values, lowers, uppers))
    reading = (
        f"In draw {draws[-1]} the {list(TRUE_AUCS)[winners[-1]].lower()} model wins: the difference is {gap} "
        f"({lower} to {upper}). So far the worse model has won {winners.sum()} of {draws.size}."
    )
    return Exhibit({ROC: roc_marks(models[-1]), AUCS: auc_marks, GAPS: gap_marks}, numbers, reading)


LUCK = Lesson(
    key="Luck",
    title="Draw again",
    question="One model's true AUC is {:.2f} and another's {:.2f}. ".format(*TRUE_AUCS.values())
    + f"You test both on {PEOPLE:,} people, of whom {EVENTS} have the outcome. How often does the worse model win?",
    guesses=("Hardly ever", "About one time in twenty", "About one time in three"),
    answer="About one time in three",
    slider=Slider("Draw a new test set", 1, DRAWS, 1, start=1),
    stage=_drawn,
    try_this="Drag to the right to draw again and again. The models never change; only the people do.",
    keep="With few events, the order of a leaderboard is largely luck: read the interval of the difference.",
)
